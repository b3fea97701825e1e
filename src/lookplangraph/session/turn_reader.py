"""All that is needed to make sense of one turn: the site, what is believed, and someone to ask."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from lookplangraph.agent import Agent
from lookplangraph.agent.control import NO, YES
from lookplangraph.events import Event, ModelReplied
from lookplangraph.knowledge.words import singular
from lookplangraph.language.confirmation import NONE_OF_THESE
from lookplangraph.language.patterns import read_by_pattern, selector_by_name
from lookplangraph.language.readings import Context, Doubt, Inquiry, Reading, Topic
from lookplangraph.memory import Memory
from lookplangraph.scene.goals import Selector, matching
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.names import slug, words
from lookplangraph.scene.node import Node
from lookplangraph.scene.wording import label
from lookplangraph.session.phrases.patterns import without_article
from lookplangraph.session.queue import Queue
from lookplangraph.session.turn import Turn
from lookplangraph.site import Site

MAX_OPTIONS = 8
_PRONOUNS = ("it", "that", "this", "them", "they", "those", "these", "that one", "this one")


class UnclearError(Exception):
    """A turn cannot be understood, and `doubt` says why."""

    def __init__(self, message: str, options: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.doubt = Doubt(message, options=tuple(options))


@dataclass
class TurnReader:
    """One turn while it is being understood."""

    turn: Turn
    site: Site
    queue: Queue
    agent: Agent
    memory: Memory
    """A copy, which nothing saves."""
    context: Context

    @property
    def scene(self) -> Scene:
        """The building as it is believed to be."""
        return self.memory.scene

    @property
    def speaker(self) -> str | None:
        """The id of whoever said it, if that is known."""
        return self.turn.record.speaker

    def read(self, sentence: str, *, asking: bool = True) -> Reading | None:
        """What a sentence amounts to. Nothing, if that is for the agent's planner to say."""
        read = partial(
            self.agent.read,
            usage=self.turn.usage,
            notify=self._tell,
            ask=self.ask if asking and self.turn.control.interactive else None,
        )
        reading = self.turn.control.unless_cancelled(read, sentence, self.scene, self.context)
        return reading or read_by_pattern(sentence, self.scene, self.context.it)

    def ask(self, text: str, options: Sequence[str], *, confirmation: bool = False) -> str | None:
        """Put a question to the speaker. What others have said is read meanwhile."""
        if taught := self._taught_answer(text, options):
            return taught
        self.turn.makes_way.set()
        return self.turn.control.ask(self._tell, text, options, confirmation=confirmation)

    def confirm(self, question: str, *, by_owner: bool = False) -> None:
        """Go on only after a yes. It raises `UnclearError` after a no, or with no one to ask."""
        if not self.turn.control.interactive:
            raise UnclearError(question, (YES, NO))
        if self.ask(question, (YES, NO), confirmation=by_owner) != YES:
            raise UnclearError("Nothing was done.")

    def wait_for(self, turn: Turn) -> None:
        """Wait until an earlier turn has ended. What others have said is read meanwhile."""
        self.turn.makes_way.set()
        while not turn.wait(0.1):
            self.turn.control.check()

    def things(self, name: str) -> Selector | None:
        """What a name means: by the map, by a taught word, or else as the reader takes it."""
        bare = without_article(name)
        taught = self.context.words
        meant = self.context.it if bare in _PRONOUNS else taught.get(bare, taught.get(_one(bare)))
        if meant:
            return Selector((meant,), exact=meant in self.scene and self.scene[meant].cls != meant)
        if bare in _PRONOUNS or not slug(bare):
            return None
        if plain := selector_by_name(slug(bare), self.scene):
            return plain
        reading = self.read(f"Where is the {bare}?", asking=False)
        if isinstance(reading, Inquiry) and len(reading.points) == 1:
            topic, claim = reading.points[0]
            return claim.subject if topic is Topic.WHERE and not claim.within else None
        return None

    def nodes(self, name: str) -> list[Node]:
        """The nodes that a name means."""
        selector = self.things(name)
        return matching(selector, self.scene) if selector else []

    def one_of(self, name: str, nodes: Sequence[Node]) -> Node:
        """The node that the speaker means by a name. It raises `UnclearError` if that is open."""
        if not nodes:
            raise UnclearError(f'The map has nothing called "{name}", so nothing was done.')
        if len(nodes) == 1:
            return nodes[0]
        options = {label(node, self.scene): node for node in nodes[:MAX_OPTIONS]}
        question = f"Which {without_article(name)}?"
        if not self.turn.control.interactive:
            raise UnclearError(question, list(options))
        reply = self.ask(question, [*options, NONE_OF_THESE])
        if reply not in options:
            raise UnclearError("Nothing was done.")
        return options[reply]

    def _taught_answer(self, question: str, options: Sequence[str]) -> str | None:
        """The one option that a taught word picks out, if the question is about that word."""
        for phrase, means in self.context.words.items():
            if f'mean by "{phrase}"' in question:
                meant = {
                    label(node, self.scene) for node in matching(Selector((means,)), self.scene)
                }
                fitting = [option for option in options if option in meant]
                return fitting[0] if len(fitting) == 1 else None
        return None

    def _tell(self, event: Event) -> None:
        if isinstance(event, ModelReplied):
            self.turn.calls.append(event)
        self.queue.tell(self.turn, event)


def _one(phrase: str) -> str:
    return words(singular(slug(phrase))) if slug(phrase) else phrase
