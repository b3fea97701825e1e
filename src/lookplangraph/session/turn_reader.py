"""What the dialogue and the handlers use to understand one turn, and to ask its speaker."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar

from lookplangraph.agent import Agent
from lookplangraph.agent.control import NO, YES
from lookplangraph.events import Event, ModelReplied
from lookplangraph.knowledge.words import singular
from lookplangraph.language.confirmation import NONE_OF_THESE
from lookplangraph.language.patterns import read_by_pattern
from lookplangraph.language.readings import Context, Doubt, Inquiry, Reading, Topic
from lookplangraph.memory import Memory
from lookplangraph.scene.goals import Selector, matching
from lookplangraph.scene.goals.selection import selector_by_name
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.names import slug, words
from lookplangraph.scene.node import Node
from lookplangraph.scene.wording import label
from lookplangraph.session.phrases.patterns import without_article
from lookplangraph.session.queue import TurnQueue
from lookplangraph.session.turn import Turn
from lookplangraph.site import Site

T = TypeVar("T")
MAX_OPTIONS = 8
_PRONOUNS = ("it", "that", "this", "them", "they", "those", "these", "that one", "this one")


class UnclearError(Exception):
    """Ends a turn that cannot be understood. `doubt` is the reply that its speaker gets."""

    def __init__(self, message: str, options: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.doubt = Doubt(message, options=tuple(options))


@dataclass
class TurnReader:
    """Reads sentences and names for one turn, as its speaker means them, and asks when in doubt.

    It lasts while that turn is being understood, and also gives a handler the site and the queue.
    """

    turn: Turn
    site: Site
    queue: TurnQueue
    agent: Agent
    memory: Memory
    """A copy of what is believed, which is never saved."""
    context: Context

    @property
    def scene(self) -> Scene:
        """The building as it is believed to be."""
        return self.memory.scene

    @property
    def speaker(self) -> str | None:
        """The id of whoever said it, if that is known."""
        return self.turn.record.speaker

    def read(self, sentence: str, *, may_ask: bool = True) -> Reading | None:
        """Have the agent read a sentence. It is `None` if the planner takes the bare words."""
        control = self.turn.control
        ask = self._ask if may_ask and control.interactive else None

        def read_with_agent() -> Reading | None:
            usage, notify = self.turn.usage, self._publish
            return self.agent.read(
                sentence, self.scene, self.context, usage=usage, notify=notify, ask=ask
            )

        reading = control.unless_cancelled(read_with_agent)
        # Memory answers the simplest questions, whichever planner the agent has.
        return reading or read_by_pattern(sentence, self.scene, self.context.it)

    def ask(self, question: str, choices: Mapping[str, T]) -> T:
        """Have the speaker pick one of some choices by its words, and return what that stands for.

        It raises `UnclearError` if they pick none, or if there is no one to ask.
        """
        if not self.turn.control.interactive:
            raise UnclearError(question, list(choices))
        reply = self._ask(question, [*choices, NONE_OF_THESE])
        if reply is None or reply not in choices:
            raise UnclearError("Nothing was done.")
        return choices[reply]

    def confirm(self, question: str, *, by_owner: bool = False) -> None:
        """Return only after a yes. It raises `UnclearError` after a no, or with no one to ask."""
        if not self.turn.control.interactive:
            raise UnclearError(question, (YES, NO))
        if self._ask(question, (YES, NO), confirmation=by_owner) != YES:
            raise UnclearError("Nothing was done.")

    def wait_for(self, earlier: Turn) -> None:
        """Wait until an earlier turn has ended. Later turns are read meanwhile."""
        self.turn.next_may_be_read.set()
        while not earlier.wait(0.1):
            self.turn.control.check()

    def selector_for(self, name: str) -> Selector | None:
        """What a name means: as a taught word, as the map has it, or as the reader takes it."""
        name = without_article(name)
        if name in _PRONOUNS:
            return self._selector_of(self.context.it) if self.context.it else None
        if not slug(name):
            return None
        taught = self.context.words
        if meaning := taught.get(name) or taught.get(words(singular(slug(name)))):
            return self._selector_of(meaning)
        if selector := selector_by_name(slug(name), self.scene):
            return selector
        reading = self.read(f"Where is the {name}?", may_ask=False)
        if isinstance(reading, Inquiry) and len(reading.points) == 1:
            topic, claim = reading.points[0]
            if topic is Topic.WHERE and not claim.within:
                return claim.subject
        return None

    def nodes_named(self, name: str) -> list[Node]:
        """All the nodes that a name can mean."""
        selector = self.selector_for(name)
        return matching(selector, self.scene) if selector else []

    def choose(self, name: str, nodes: Sequence[Node]) -> Node:
        """The one of some nodes that the speaker means by a name. If there are several, it asks.

        It raises `UnclearError` if there is none, or if no answer settles it.
        """
        if not nodes:
            raise UnclearError(f'The map has nothing called "{name}", so nothing was done.')
        if len(nodes) == 1:
            return nodes[0]
        options = {label(node, self.scene): node for node in nodes[:MAX_OPTIONS]}
        return self.ask(f"Which {without_article(name)}?", options)

    def _selector_of(self, id_or_class: str) -> Selector:
        is_an_id = id_or_class in self.scene and self.scene[id_or_class].cls != id_or_class
        return Selector((id_or_class,), exact=is_an_id)

    def _ask(self, text: str, options: Sequence[str], *, confirmation: bool = False) -> str | None:
        """Ask the speaker, and wait for the answer. Later turns are read meanwhile."""
        self.turn.next_may_be_read.set()
        return self.turn.control.ask(self._publish, text, options, confirmation=confirmation)

    def _publish(self, event: Event) -> None:
        if isinstance(event, ModelReplied):
            self.turn.model_calls.append(event)
        self.queue.publish(self.turn, event)
