"""A session as a ROS 2 node: an action for programs, text topics for speech, markers for RViz."""

import json
import threading
import time
from collections.abc import Sequence
from typing import Any

from lookplangraph.episode import Episode
from lookplangraph.errors import LookPlanGraphError
from lookplangraph.events import Acted, Ended, Event, Looked, Questioned
from lookplangraph.frontends.ros2.markers import markers_of
from lookplangraph.planners.base import Outcome
from lookplangraph.robots.ros2.ros_node import RosNode, interface, ros, wait_for
from lookplangraph.session import Session, Turn

_SUCCESSES = (Outcome.DONE, Outcome.ANSWERED, Outcome.NOTED)
_REFRESH_SECONDS = 0.5
_RESULT_SECONDS = 3.0
"""How long the goals of cancelled turns get to end, when the node closes."""
_DELIVERY_SECONDS = 0.3
"""How long a last result then gets to reach its client."""
_TOPIC_DEPTH = 10


class AgentNode:
    """Passes what arrives over ROS to a session, and publishes its replies, alarms and memory.

    All callbacks run in the node's one thread, so none of them may wait for a turn to end.
    """

    def __init__(
        self,
        session: Session,
        arguments: Sequence[str] = (),
        namespace: str = "",
        frame: str = "map",
    ) -> None:
        self._session, self._frame = session, frame
        self._follow = interface("lookplangraph_interfaces/action/FollowInstruction")
        self._text = interface("std_msgs/msg/String")
        self._turns: dict[bytes, Turn] = {}
        """The turn of each open goal of the action, by the goal's id."""
        self._memory_changed = True
        self._alarms: list[dict[str, str]] | None = None
        """As last published."""
        self._has_listener = False
        """Whether anyone has yet subscribed to the replies."""
        self._ros_node = RosNode("lookplangraph", arguments, namespace)
        self._ros_node.call(self._advertise)
        session.listen(self._on_event)

    @property
    def name(self) -> str:
        """The node's full name, under which its topics and its action are found."""
        return str(self._ros_node.node.get_fully_qualified_name())

    def close(self) -> None:
        """Close the session, tell the clients of any goals that this cancels, and leave ROS."""
        self._session.close()
        wait_for(lambda: not self._turns, _RESULT_SECONDS)
        time.sleep(_DELIVERY_SECONDS)
        self._ros_node.close()

    def _advertise(self) -> None:
        node, qos = self._ros_node.node, ros("rclpy.qos")
        latched = qos.QoSProfile(depth=1, durability=qos.DurabilityPolicy.TRANSIENT_LOCAL)
        marker_array = interface("visualization_msgs/msg/MarkerArray")
        self._markers = node.create_publisher(marker_array, "~/markers", latched)
        self._replies = node.create_publisher(self._text, "~/reply", _TOPIC_DEPTH)
        self._alarm_topic = node.create_publisher(self._text, "~/alarms", latched)
        node.create_subscription(self._text, "~/request", self._take_request, _TOPIC_DEPTH)
        node.create_timer(_REFRESH_SECONDS, self._refresh, clock=ros("rclpy.clock").Clock())
        self._server = ros("rclpy.action").ActionServer(
            node,
            self._follow,
            "~/follow_instruction",
            self._execute,
            cancel_callback=self._cancel,
            callback_group=ros("rclpy.callback_groups").ReentrantCallbackGroup(),
        )

    def _take_request(self, message: Any) -> None:
        """Pass on whatever was said: a request, an answer, "stop" or "carry on"."""
        if not message.data.strip():  # Speech recognisers report silence so.
            return
        try:
            self._session.say(message.data)
        except LookPlanGraphError as error:
            self._say(str(error))

    async def _execute(self, handle: Any) -> Any:
        """Carry out one goal of the action `follow_instruction`, and return its result."""
        request, goal_id = handle.request, bytes(handle.goal_id.uuid)
        if handle.is_cancel_requested:
            handle.canceled()
            return self._follow.Result(outcome=Outcome.CANCELLED.value, message="Cancelled.")
        text = f"goal: {request.goal}" if request.goal else request.instruction
        try:
            turn = self._session.say(text)
        except LookPlanGraphError as error:
            handle.abort()
            return self._follow.Result(outcome=Outcome.ERROR.value, message=str(error))
        self._turns[goal_id] = turn
        ending = ros("rclpy.task").Future()
        threading.Thread(target=self._relay, args=(turn, handle, ending), daemon=True).start()
        episode: Episode = await ending
        del self._turns[goal_id]
        if episode.outcome in _SUCCESSES:
            handle.succeed()
        elif handle.is_cancel_requested:
            handle.canceled()
        else:
            handle.abort()
        return self._follow.Result(
            outcome=episode.outcome.value,
            message=_spoken_ending(episode),
            episode_json=episode.model_dump_json(),
        )

    def _cancel(self, handle: Any) -> Any:
        if turn := self._turns.get(bytes(handle.goal_id.uuid)):
            self._session.cancel(turn.id)
        return ros("rclpy.action").CancelResponse.ACCEPT

    def _relay(self, turn: Turn, handle: Any, ending: Any) -> None:
        """Send a turn's events to its goal as feedback, and then set the future `ending`."""
        for event in turn.events():
            event_json = json.dumps(event.to_json())
            feedback = self._follow.Feedback(type=event.type, event_json=event_json)
            self._ros_node.call(handle.publish_feedback, feedback)
            if isinstance(event, Ended):
                self._ros_node.call(ending.set_result, event.episode)

    def _on_event(self, event: Event) -> None:
        if isinstance(event, Acted | Looked | Ended):
            self._memory_changed = True
        if isinstance(event, Questioned):
            self._say(_spoken_question(event.text, event.options))
        if isinstance(event, Ended):
            self._say(_spoken_ending(event.episode))

    def _say(self, text: str) -> None:
        self._replies.publish(self._text(data=text))

    def _refresh(self) -> None:
        self._draw()
        self._publish_alarms()
        if not self._has_listener and self._replies.get_subscription_count():
            self._has_listener = True
            # The first to listen is told what has been waiting for a person.
            for alarm in self._session.alarms:
                self._say(alarm.text)
            if offer := self._session.offer:
                self._say(offer)

    def _publish_alarms(self) -> None:
        """Publish all open alarms on a latched topic when they change, and say each new one."""
        alarms = [{"id": alarm.id, "text": alarm.text} for alarm in self._session.alarms]
        if alarms == self._alarms:
            return
        for alarm in alarms:
            if self._has_listener and alarm not in (self._alarms or []):
                self._say(f"Alarm: {alarm['text']}")
        self._alarms = alarms
        self._alarm_topic.publish(self._text(data=json.dumps(alarms)))

    def _draw(self) -> None:
        if self._memory_changed:
            self._memory_changed = False
            self._markers.publish(markers_of(self._session.site.known, self._frame))


def _spoken_ending(episode: Episode) -> str:
    """How a turn has ended, as one text that can be read aloud."""
    parts = [episode.message]
    if episode.answer and episode.answer not in episode.message:
        parts.insert(0, episode.answer)
    question = episode.question
    if question and question.text not in episode.message:
        parts.append(_spoken_question(question.text, question.options))
    return " ".join(filter(None, parts)) or f"{episode.outcome.replace('_', ' ').capitalize()}."


def _spoken_question(text: str, options: Sequence[str]) -> str:
    return f"{text} Say {', or '.join(options)}." if options else text
