"""Answers questions and settles conditions from memory, and says what each answer rests on."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import islice

from lookplangraph.agent.whereabouts import whereabouts
from lookplangraph.language.readings import Claim, Inquiry, Topic
from lookplangraph.language.wording import within
from lookplangraph.memory import Memory
from lookplangraph.planners.base import Outcome, Stop
from lookplangraph.scene.goals import Amount, Fact, From, Goal, Predicate, Selector, Term, matching
from lookplangraph.scene.goals.description import noun
from lookplangraph.scene.goals.selection import ANY_OBJECT
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.node import Kind, Node
from lookplangraph.scene.wording import (
    MAX_LISTED,
    is_,
    location,
    number,
    sentence,
    several,
    standing_at,
    state_in_words,
    the,
)


def to_look_at(claims: Iterable[Claim], every: bool = False) -> list[Term]:
    terms = []
    for claim in claims:
        is_whole = claim.within or claim.every or (claim.state and claim.at_least > 1)
        if is_whole or (every and claim.state):
            terms.append(Term(_subject(claim), Amount.ALL))
        else:
            terms.append(Term(claim.subject, Amount.AT_LEAST, claim.at_least))
    return terms


def observed(claim: Claim, memory: Memory, look: Stop) -> bool | None:
    """Whether a claim holds, by this run's own looks; nothing if they did not show it."""
    if look.outcome not in (Outcome.DONE, Outcome.NOT_FOUND):
        return None
    nodes = _there(claim, memory, seen=True)
    if claim.state:
        told = [node for node in nodes if _is_evident(node, claim, memory)]
        if not told or (len(told) < len(nodes) and claim.every):
            return None
        nodes = told
    return _holds(claim, nodes, memory)


def how_it_stands(claim: Claim, memory: Memory, seen: bool = True) -> str:
    nodes = _there(claim, memory, seen)
    if claim.state and nodes:
        return " ".join(_state_of(node, claim, memory, seen) for node in nodes[:MAX_LISTED])
    scene = memory.scene
    where = f" {within(claim.within, scene)}" if claim.within else ""
    if not nodes:
        is_anything = claim.subject == Selector((ANY_OBJECT,))
        nothing = "nothing" if is_anything else f"no {noun(claim.subject, scene=scene)}"
        return f"There is {nothing}{where}."
    if len(nodes) == 1:
        return (
            _is_at(nodes[0], scene)
            if not where
            else sentence(is_(nodes[0], scene, placed=False) + where)
        )
    things = f"{number(len(nodes))} {noun(claim.subject, True, scene)}"
    which = several(nodes, scene, placed=not where)
    return f"There are {things}{where}{'' if which == things else f': {which}'}."


def _is_at(node: Node, scene: Scene) -> str:
    """A sentence that says where a node is."""
    if node.id == scene.holding:
        return f"I am holding {the(node, scene)}."
    carrier = node.at or node.parent
    if carrier is None:
        return sentence(f"{is_(node, scene)} on the map")
    return sentence(f"{is_(node, scene, placed=False)} {location(carrier, scene, node.relation)}")


def answer(inquiry: Inquiry, memory: Memory, look: Stop | None) -> str:
    """The reply to a question, from a look that has just ended or else from memory."""
    return "\n".join(_answer(topic, claim, memory, look) for topic, claim in inquiry.points)


def what_was_found(goal: Goal, memory: Memory) -> list[str]:
    """Where a thing is, if the request was to find it."""
    if not (isinstance(goal, Fact) and goal.predicate is Predicate.NEAR):
        return []
    scene = memory.scene
    found = (n for n in matching(goal.terms[0].selector, scene) if n.id in memory.seen and n.parent)
    return [_is_at(node, scene) for node in islice(found, 1)]


def _answer(topic: Topic, claim: Claim, memory: Memory, look: Stop | None) -> str:
    scene = memory.scene
    if topic is Topic.ROBOT:
        held = the(scene.holding, scene) if scene.holding else "nothing"
        return f"I am {standing_at(scene.agent_at, scene)}. I am holding {held}."
    named = matching(claim.subject, scene)
    if topic is Topic.WHERE and look is None:
        return whereabouts(claim.subject.names[0], named, memory)
    nodes = _there(claim, memory, seen=look is not None)
    text = how_it_stands(claim, memory, seen=look is not None)
    if topic is Topic.WHERE and nodes:
        text = " ".join(dict.fromkeys(_is_at(node, scene) for node in nodes[:MAX_LISTED]))
    if topic is Topic.WHETHER:
        verdict = observed(claim, memory, look) if look else _believed(claim, nodes, memory)
        text = {True: "Yes. ", False: "No. ", None: ""}[verdict] + text
    holders = matching(claim.within, scene) if claim.within else []
    return f"{text} {_basis([*nodes, *holders], memory, look)}"


def spoken_of(claim: Claim) -> Selector:
    """What "it" means next. After "what is in the cupboard?", that is the cupboard."""
    is_about_holder = claim.subject.names == (ANY_OBJECT,)
    return claim.within if claim.within and is_about_holder else claim.subject


def _believed(claim: Claim, nodes: Sequence[Node], memory: Memory) -> bool | None:
    """Nothing, where it is so of some of the things and not of others, or is not known."""
    if claim.state:
        known = {frozenset(node.states & {claim.state, claim.state.opposite}) for node in nodes}
        if (len(known) != 1 and not claim.every) or frozenset() in known:
            return None
    return _holds(claim, nodes, memory)


def _holds(claim: Claim, nodes: Sequence[Node], memory: Memory) -> bool:
    so = [node for node in nodes if claim.state is None or claim.state in node.states]
    whole = nodes if claim.state else matching(claim.subject, memory.scene)
    needed = max(len(whole), 1) if claim.every else claim.at_least
    return (len(so) >= needed) != claim.negated


def _basis(nodes: Sequence[Node], memory: Memory, look: Stop | None) -> str:
    if look:
        return "I have just looked."
    if any(node.id in memory.remembered for node in nodes):
        return "That is from memory; I have not looked again."
    return "That is what the map says; I have not looked."


def _subject(claim: Claim) -> Selector:
    within = (From(claim.within),) if claim.within else ()
    return replace(claim.subject, filters=(*claim.subject.filters, *within))


def _there(claim: Claim, memory: Memory, seen: bool) -> list[Node]:
    """The nodes that a claim is about. With `seen`, objects count only if this run saw them."""
    nodes = [node for node in matching(_subject(claim), memory.scene) if memory.scene.site(node.id)]
    return [n for n in nodes if not seen or n.kind is not Kind.OBJECT or n.id in memory.seen]


def _is_evident(node: Node, claim: Claim, memory: Memory) -> bool:
    assert claim.state
    return memory.evident(claim.state, node.id)


def _state_of(node: Node, claim: Claim, memory: Memory, seen: bool) -> str:
    assert claim.state
    known = node.states & {claim.state, claim.state.opposite}
    subject, asked = is_(node, memory.scene), state_in_words(claim.state)
    if seen and not _is_evident(node, claim, memory):
        return f"I could not see whether {subject} {asked}."
    if not (known or seen):
        return f"I do not know whether {subject} {asked}."
    return sentence(f"{subject} {state_in_words(min(known)) if known else f'not {asked}'}")
