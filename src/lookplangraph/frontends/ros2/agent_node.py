"""An action for programs, a pair of text topics for speech nodes, and markers for RViz."""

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

_WELL_ENDED = (Outcome.DONE, Outcome.ANSWERED, Outcome.NOTED)
_REDRAW_EVERY = 0.5
_RESULTS_DUE = 3.0
"""The seconds that the goals of cancelled runs get to end."""
_LAST_WORDS = 0.3
"""The seconds that a last result gets to leave, before the node goes."""
_QUEUE = 10


class AgentNode:
    """Its callbacks run in the link's thread, and none of them waits for a run."""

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
        self._runs: dict[bytes, Turn] = {}
        """By the id of its goal."""
        self._memory_changed = True
        self._alarms: list[dict[str, str]] | None = None
        """As last published."""
        self._offered = False
        self._link = RosNode("lookplangraph", arguments, namespace)
        self._link.call(self._advertise)
        session.listen(self._hear)

    @property
    def name(self) -> str:
        return str(self._link.node.get_fully_qualified_name())

    def close(self) -> None:
        """Any run is cancelled, and its client told."""
        self._session.close()
        wait_for(lambda: not self._runs, _RESULTS_DUE)
        time.sleep(_LAST_WORDS)
        self._link.close()

    def _advertise(self) -> None:
        node, qos = self._link.node, ros("rclpy.qos")
        latched = qos.QoSProfile(depth=1, durability=qos.DurabilityPolicy.TRANSIENT_LOCAL)
        marker_array = interface("visualization_msgs/msg/MarkerArray")
        self._markers = node.create_publisher(marker_array, "~/markers", latched)
        self._replies = node.create_publisher(self._text, "~/reply", _QUEUE)
        self._alarm_topic = node.create_publisher(self._text, "~/alarms", latched)
        node.create_subscription(self._text, "~/request", self._take_request, _QUEUE)
        node.create_timer(_REDRAW_EVERY, self._refresh, clock=ros("rclpy.clock").Clock())
        self._server = ros("rclpy.action").ActionServer(
            node,
            self._follow,
            "~/follow_instruction",
            self._execute,
            cancel_callback=self._cancel,
            callback_group=ros("rclpy.callback_groups").ReentrantCallbackGroup(),
        )

    def _take_request(self, message: Any) -> None:
        """Whatever is said: a request, an answer, "stop" or "carry on"."""
        if not message.data.strip():  # Speech recognisers report silence so.
            return
        try:
            self._session.say(message.data)
        except LookPlanGraphError as error:
            self._say(str(error))

    async def _execute(self, handle: Any) -> Any:
        request, goal_id = handle.request, bytes(handle.goal_id.uuid)
        if handle.is_cancel_requested:
            handle.canceled()
            return self._follow.Result(outcome=Outcome.CANCELLED.value, message="Cancelled.")
        text = f"goal: {request.goal}" if request.goal else request.instruction
        try:
            run = self._session.say(text)
        except LookPlanGraphError as error:
            handle.abort()
            return self._follow.Result(outcome=Outcome.ERROR.value, message=str(error))
        self._runs[goal_id], ending = run, ros("rclpy.task").Future()
        threading.Thread(target=self._report, args=(run, handle, ending), daemon=True).start()
        episode: Episode = await ending
        del self._runs[goal_id]
        if episode.outcome in _WELL_ENDED:
            handle.succeed()
        elif handle.is_cancel_requested:
            handle.canceled()
        else:
            handle.abort()
        return self._follow.Result(
            outcome=episode.outcome.value,
            message=_spoken(episode),
            episode_json=episode.model_dump_json(),
        )

    def _cancel(self, handle: Any) -> Any:
        if run := self._runs.get(bytes(handle.goal_id.uuid)):
            self._session.cancel(run.id)
        return ros("rclpy.action").CancelResponse.ACCEPT

    def _report(self, run: Turn, handle: Any, ending: Any) -> None:
        for event in run.events():
            event_json = json.dumps(event.to_json())
            feedback = self._follow.Feedback(type=event.type, event_json=event_json)
            self._link.call(handle.publish_feedback, feedback)
            if isinstance(event, Ended):
                self._link.call(ending.set_result, event.episode)

    def _hear(self, event: Event) -> None:
        if isinstance(event, Acted | Looked | Ended):
            self._memory_changed = True
        if isinstance(event, Questioned):
            self._say(_asked(event.text, event.options))
        if isinstance(event, Ended):
            self._say(_spoken(event.episode))

    def _say(self, text: str) -> None:
        self._replies.publish(self._text(data=text))

    def _refresh(self) -> None:
        self._draw()
        self._publish_alarms()
        if not self._offered and self._replies.get_subscription_count():
            self._offered = True
            for text in [*(alarm.text for alarm in self._session.alarms), self._session.offer]:
                if text:
                    self._say(text)

    def _publish_alarms(self) -> None:
        """The latched topic lists all that stand. Each new one is also said."""
        alarms = [{"id": alarm.id, "text": alarm.text} for alarm in self._session.alarms]
        if alarms == self._alarms:
            return
        for alarm in alarms:
            if self._offered and alarm not in (self._alarms or []):
                self._say(f"Alarm: {alarm['text']}")
        self._alarms = alarms
        self._alarm_topic.publish(self._text(data=json.dumps(alarms)))

    def _draw(self) -> None:
        if self._memory_changed:
            self._memory_changed = False
            self._markers.publish(markers_of(self._session.site.known, self._frame))


def _spoken(episode: Episode) -> str:
    parts = [episode.message]
    if episode.answer and episode.answer not in episode.message:
        parts.insert(0, episode.answer)
    question = episode.question
    if question and question.text not in episode.message:
        parts.append(_asked(question.text, question.options))
    return " ".join(filter(None, parts)) or f"{episode.outcome.replace('_', ' ').capitalize()}."


def _asked(text: str, options: Sequence[str]) -> str:
    return f"{text} Say {', or '.join(options)}." if options else text
