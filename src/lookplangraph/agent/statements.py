"""Puts what a person states, such as "the milk is on the table", into memory."""

from lookplangraph.errors import InputError
from lookplangraph.language.readings import ReportedFact, Statement
from lookplangraph.memory import Memory
from lookplangraph.planners.base import Outcome, Stop
from lookplangraph.scene.goals import Like, Selector, matching
from lookplangraph.scene.goals.description import noun
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.names import words
from lookplangraph.scene.node import Kind, Node, State
from lookplangraph.scene.wording import at, is_, sentence


def record_statement(statement: Statement, memory: Memory) -> Stop:
    """Take each fact of a statement into memory, and return a reply that says what was noted."""
    noted: list[str] = []
    try:
        for fact in statement.reports:
            noted += _record_fact(fact, memory)
    except InputError as error:
        return Stop(Outcome.UNCLEAR, " ".join([*noted, sentence(str(error))]))
    return Stop(Outcome.NOTED, f"Noted, until a look shows otherwise: {' '.join(noted)}")


def _record_fact(fact: ReportedFact, memory: Memory) -> list[str]:
    """Take in one fact, and return a sentence for each thing that is now believed."""
    scene, state = memory.scene, fact.state
    where = _first_match(fact.where, scene) if fact.where else None
    node = _subject_of(fact, where, memory)
    if node.kind is Kind.PLACE and state in (State.OPEN, State.CLOSED):
        is_open = (state is State.OPEN) != fact.negated
        return _record_ways(node, where, is_open, memory)
    if fact.passable is not None:
        return _record_ways(node, where, fact.passable, memory)
    if state:
        return [memory.tell_state(node.id, state.opposite if fact.negated else state)]
    if where and not fact.negated:
        return [memory.tell_place(node.id, where.id, fact.relation)]
    if where and where not in scene.ancestors(node.id):  # Memory did not have it there either.
        return [sentence(f"{is_(node, scene, placed=False)} not {at(where, scene)}")]
    return [memory.tell_gone(node.id)]


def _subject_of(fact: ReportedFact, where: Node | None, memory: Memory) -> Node:
    """Find the node that a fact is about. A new object that is given a place is added."""
    scene, subject = memory.scene, fact.subject
    if where is None or fact.negated or matching(subject, scene):
        return _first_match(subject, scene)
    attributes = [words(test.names[0]) for test in subject.filters if isinstance(test, Like)]
    return scene[memory.tell_new(subject.names[0], where.id, None, attributes)]


def _record_ways(node: Node, other: Node | None, is_open: bool, memory: Memory) -> list[str]:
    """Open or block the way through a door, the way between two places, or every way to a place."""
    floor = memory.scene.floor
    if node.between:
        ways = [node.between]
    elif other:
        ways = [(node.id, other.id)]
    elif node.kind is not Kind.PLACE:
        raise InputError(sentence(f"{is_(node, memory.scene)} not a room or a door"))
    elif is_open:
        ways = [ends for ends in sorted(floor.blocked) if node.id in ends]
    else:
        ways = [(node.id, neighbour) for neighbour in floor.neighbours(node.id)]
    if not ways:
        return [sentence(f"{is_(node, memory.scene)} as I thought")]
    return [memory.tell_way(start, end, is_open) for start, end in ways]


def _first_match(selector: Selector, scene: Scene) -> Node:
    nodes = matching(selector, scene)
    if not nodes:
        raise InputError(f"The map has no {noun(selector, scene=scene)}.")
    return nodes[0]
