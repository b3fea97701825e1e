"""Keeps what a person states as hints in memory, and what they forbid as rules."""

from collections.abc import Iterable

from lookplangraph.errors import InputError
from lookplangraph.knowledge.enumerations import State
from lookplangraph.language.prohibitions import rules_in
from lookplangraph.language.readings import Prohibition, ReportedFact
from lookplangraph.memory import Memory
from lookplangraph.planners.base import Outcome, Stop
from lookplangraph.scene.goals import Like, Selector, matching
from lookplangraph.scene.goals.description import noun
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.names import words
from lookplangraph.scene.node import Kind, Node
from lookplangraph.scene.wording import at, is_, sentence


def show_rules(prohibition: Prohibition, said: str, scene: Scene) -> Stop:
    """The reply to a prohibition where there is no session to keep it."""
    try:
        rules = rules_in(prohibition, said, scene)
    except InputError as error:
        return Stop(Outcome.UNCLEAR, str(error))
    shown = " ".join(rule.shown(scene) for rule in rules)
    return Stop(Outcome.NOTED, f"Nothing was done. To keep it, give it as a rule: {shown}")


def keep_facts(reports: Iterable[ReportedFact], memory: Memory) -> Stop:
    """Take what a person states into memory, and say what was noted."""
    kept: list[str] = []
    try:
        for report in reports:
            kept += _keep(report, memory)
    except InputError as error:
        return Stop(Outcome.UNCLEAR, " ".join([*kept, as_sentence(error)]))
    return Stop(Outcome.NOTED, f"Noted, until a look shows otherwise: {' '.join(kept)}")


def _keep(report: ReportedFact, memory: Memory) -> list[str]:
    scene, state = memory.scene, report.state
    nodes = matching(report.subject, scene)
    where = _one(report.where, scene) if report.where else None
    if where and not (nodes or report.negated):
        described = [words(t.names[0]) for t in report.subject.filters if isinstance(t, Like)]
        nodes = [scene[memory.tell_new(report.subject.names[0], where.id, None, described)]]
    node = nodes[0] if nodes else _one(report.subject, scene)
    passable = report.passable
    if node.kind is Kind.PLACE and state in (State.OPEN, State.CLOSED):
        passable = (state is State.OPEN) != report.negated
    if passable is not None:
        return _keep_way(node, where, passable, memory)
    if state:
        return [memory.tell_state(node.id, state.opposite if report.negated else state)]
    if where and not report.negated:
        return [memory.tell_place(node.id, where.id, report.relation)]
    if where and where not in scene.ancestors(node.id):
        return [sentence(f"{is_(node, scene, placed=False)} not {at(where, scene)}")]
    return [memory.tell_gone(node.id)]


def _keep_way(node: Node, other: Node | None, passable: bool, memory: Memory) -> list[str]:
    """A place that is blocked has all its ways blocked, and a door the one that it is in."""
    floor = memory.scene.floor
    if node.between:
        ways = [node.between]
    elif other:
        ways = [(node.id, other.id)]
    elif node.kind is Kind.PLACE:
        blocked = [(a, b) for a, b in sorted(floor.blocked) if node.id in (a, b)]
        ways = blocked if passable else [(node.id, other) for other in floor.neighbours(node.id)]
    else:
        raise InputError(sentence(f"{is_(node, memory.scene)} not a room or a door"))
    told = [memory.tell_way(a, b, passable) for a, b in ways]
    return told or [sentence(f"{is_(node, memory.scene)} as I thought")]


def _one(selector: Selector, scene: Scene) -> Node:
    if not (nodes := matching(selector, scene)):
        raise InputError(f"The map has no {noun(selector, scene=scene)}.")
    return nodes[0]


def as_sentence(error: InputError) -> str:
    """An error's message, fit to be said."""
    return sentence(str(error))
