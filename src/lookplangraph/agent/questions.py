"""Answers questions and settles conditions, and says whether the answer rests on a look.

A `Claim` is what a question or a condition is about, such as that there is milk in the fridge.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from lookplangraph.agent.whereabouts import whereabouts
from lookplangraph.language.readings import Claim, Inquiry, Topic
from lookplangraph.language.wording import within
from lookplangraph.memory import Memory
from lookplangraph.memory.beliefs import state_of
from lookplangraph.memory.records import Aspect, BeliefSource
from lookplangraph.planners.base import Outcome, Stop
from lookplangraph.scene.goals import Amount, Fact, From, Goal, Predicate, Selector, Term, matching
from lookplangraph.scene.goals.description import noun
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.names import words
from lookplangraph.scene.node import Kind, Node, State
from lookplangraph.scene.resolver import ANY_OBJECT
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

_OPENING = {True: "Yes. ", False: "No. ", None: ""}


def answer(inquiry: Inquiry, memory: Memory, look: Stop | None) -> str:
    """Word the reply to a question. `look` is how the look for it ended, if the robot looked."""
    return "\n".join(_answer_one(topic, claim, memory, look) for topic, claim in inquiry.points)


def terms_to_look_at(claims: Iterable[Claim], every: bool = False) -> list[Term]:
    """List what the robot must see to settle some claims.

    With `every`, a claim about a state has it see all the things of that name, not just enough.
    """
    terms = []
    for claim in claims:
        needs_every_state = claim.state and (every or claim.at_least > 1)
        if claim.within or claim.every or needs_every_state:
            terms.append(Term(_subject_within(claim), Amount.ALL))
        else:
            terms.append(Term(claim.subject, Amount.AT_LEAST, claim.at_least))
    return terms


def verdict_from_look(claim: Claim, memory: Memory, look: Stop) -> bool | None:
    """Whether a claim holds by this run's own looks, or None if they did not show it."""
    if look.outcome not in (Outcome.DONE, Outcome.NOT_FOUND):
        return None
    nodes = _nodes_of(claim, memory, has_looked=True)
    if not nodes and _is_in_a_packet(claim, memory.scene):
        return None
    if claim.state:
        shown = [node for node in nodes if memory.evident(claim.state, node.id)]
        if not shown or (claim.every and len(shown) < len(nodes)):
            return None
        nodes = shown
    return _holds(claim, nodes, memory)


def describe_situation(claim: Claim, memory: Memory, has_looked: bool = True) -> str:
    """Say how the things that a claim is about stand, as in "There are two mugs in the sink"."""
    scene, nodes = memory.scene, _nodes_of(claim, memory, has_looked)
    if claim.state and nodes:
        listed = nodes[:MAX_LISTED]
        return " ".join(_describe_state(node, claim.state, memory, has_looked) for node in listed)
    where = f" {within(claim.within, scene)}" if claim.within else ""
    if not nodes and claim.subject == Selector((ANY_OBJECT,)):
        return f"There is nothing{where}."
    if not nodes and (people := _people_of(claim, scene)):
        return " ".join(_describe_place(person, scene) for person in people[:MAX_LISTED])
    if not nodes:
        return f"There is no {noun(claim.subject, scene=scene)}{where}."
    if len(nodes) == 1 and where:
        return sentence(is_(nodes[0], scene, placed=False) + where)
    if len(nodes) == 1:
        return _describe_place(nodes[0], scene)
    things = f"{number(len(nodes))} {noun(claim.subject, True, scene)}"
    which = several(nodes, scene, placed=not where)
    if which == things:
        return f"There are {things}{where}."
    return f"There are {things}{where}: {which}."


def describe_what_was_found(goal: Goal, memory: Memory) -> list[str]:
    """Give a sentence that says where a thing is, if the request was to find it."""
    if isinstance(goal, Fact) and goal.predicate is Predicate.NEAR:
        for node in matching(goal.terms[0].selector, memory.scene):
            if node.id in memory.seen and node.parent:
                return [_describe_place(node, memory.scene)]
    return []


def spoken_of(claim: Claim) -> Selector:
    """Return what "it" means next. After "what is in the cupboard?", that is the cupboard."""
    is_about_holder = claim.subject.names == (ANY_OBJECT,)
    return claim.within if claim.within and is_about_holder else claim.subject


def _answer_one(topic: Topic, claim: Claim, memory: Memory, look: Stop | None) -> str:
    scene, has_looked = memory.scene, look is not None
    if topic is Topic.ROBOT:
        held = the(scene.holding, scene) if scene.holding else "nothing"
        return f"I am {standing_at(scene.agent_at, scene)}. I am holding {held}."
    if topic is Topic.WHERE and not has_looked:
        return whereabouts(claim.subject.names[0], matching(claim.subject, scene), memory)
    nodes = _nodes_of(claim, memory, has_looked)
    if not nodes and (ignorance := _why_not_known(claim, scene, has_looked)):
        return ignorance
    if topic is Topic.WHERE and nodes:
        places = [_describe_place(node, scene) for node in nodes[:MAX_LISTED]]
        text = " ".join(dict.fromkeys(places))
    else:
        text = describe_situation(claim, memory, has_looked)
    people = _people_of(claim, scene)
    if has_looked and not all(person.id in memory.seen for person in people):
        return f"I did not see them, so I cannot be sure. This is what I believe: {text}"
    if topic is Topic.WHETHER:
        if look:
            verdict = verdict_from_look(claim, memory, look)
        else:
            verdict = _verdict_from_memory(claim, nodes, memory)
        text = _OPENING[verdict] + text
    holders = _holders_of(claim, scene)
    if not nodes and claim.subject.names != (ANY_OBJECT,):
        nodes = matching(claim.subject, scene)  # A "no" rests on where these are instead.
    return f"{text} {_describe_basis([*nodes, *holders], memory, has_looked)}"


def _why_not_known(claim: Claim, scene: Scene, has_looked: bool) -> str | None:
    """Say so where the lack of a thing in memory does not show that there is none."""
    holders = _holders_of(claim, scene)
    are_portable = bool(holders) and all(node.kind is Kind.OBJECT for node in holders)
    if _is_in_a_packet(claim, scene) or (are_portable and not has_looked):
        return f"I do not know what is in or on {several(holders, scene, placed=False)}."
    name = claim.subject.names[0]
    is_named = name == ANY_OBJECT or scene.domain.classes.is_known(name)
    if not (has_looked or is_named or matching(Selector(claim.subject.names), scene)):
        return f'I cannot tell, since I know of nothing called "{words(name)}".'
    return None


def _is_in_a_packet(claim: Claim, scene: Scene) -> bool:
    """Whether a claim is about the inside of a pill box or a cake, which no look shows."""
    holders = _holders_of(claim, scene)
    return any(
        (node.kind is Kind.OBJECT and scene.domain.classes.filling(node.cls))
        or (node.kind in (Kind.OBJECT, Kind.ASSET) and not node.can_carry)
        for node in holders
    )


def _verdict_from_memory(claim: Claim, nodes: Sequence[Node], memory: Memory) -> bool | None:
    """Whether a claim is believed. It is None if a state is unknown, or true of only some."""
    if claim.state:
        states = {state_of(node, claim.state) for node in nodes}
        if None in states or (len(states) != 1 and not claim.every):
            return None
    return _holds(claim, nodes, memory)


def _holds(claim: Claim, nodes: Sequence[Node], memory: Memory) -> bool:
    """Whether a claim is true, given the nodes that are where it says."""
    if claim.state:
        fitting = sum(claim.state in node.states for node in nodes)
        total = len(nodes)
    else:
        fitting = len(nodes)
        total = len(matching(claim.subject, memory.scene))
    needed = max(total, 1) if claim.every else claim.at_least
    return (fitting >= needed) != claim.negated


def _subject_within(claim: Claim) -> Selector:
    """Narrow a claim's subject down to the things in the place that it names, if any."""
    if not claim.within:
        return claim.subject
    return replace(claim.subject, filters=(*claim.subject.filters, From(claim.within)))


def _believed_within(claim: Claim, scene: Scene) -> list[Node]:
    """List the things of a claim's subject that are in its place, if it names one.

    People are not inside a room as furniture is, but they are there, and so is what they hold.
    """
    inside = set(matching(_subject_within(claim), scene))
    places = {node.id for node in _holders_of(claim, scene)}

    def is_there(node: Node) -> bool:
        spots = {scene.site(node.id), scene.place_of(node.id)}
        is_with_a_person = scene.root(node.id).kind is Kind.PERSON
        return node in inside or (is_with_a_person and not places.isdisjoint(spots))

    return list(filter(is_there, matching(claim.subject, scene)))


def _holders_of(claim: Claim, scene: Scene) -> list[Node]:
    """List the nodes of the place that a claim names, if it names one."""
    return matching(claim.within, scene) if claim.within else []


def _people_of(claim: Claim, scene: Scene) -> list[Node]:
    return [node for node in matching(claim.subject, scene) if node.kind is Kind.PERSON]


def _nodes_of(claim: Claim, memory: Memory, has_looked: bool) -> list[Node]:
    """List the nodes that a claim is about. After a look, an object counts only if it was seen."""
    nodes = []
    for node in _believed_within(claim, memory.scene):
        is_unseen = node.kind is Kind.OBJECT and node.id not in memory.seen
        if memory.scene.site(node.id) and not (has_looked and is_unseen):
            nodes.append(node)
    return nodes


def _describe_basis(nodes: Sequence[Node], memory: Memory, has_looked: bool) -> str:
    if has_looked:
        return "I have just looked."
    sources = {memory.belief(node.id, Aspect.PLACE).source for node in nodes}
    if BeliefSource.TOLD in sources:
        return "That is what I was told; I have not looked."
    if any(node.id in memory.remembered for node in nodes):
        return "That is from memory; I have not looked again."
    return "That is what the map says; I have not looked."


def _describe_place(node: Node, scene: Scene) -> str:
    if node.id == scene.holding:
        return f"I am holding {the(node, scene)}."
    carrier = node.at or node.parent
    if carrier is None:
        return sentence(f"{is_(node, scene)} on the map")
    return sentence(f"{is_(node, scene, placed=False)} {location(carrier, scene, node.relation)}")


def _describe_state(node: Node, asked: State, memory: Memory, has_looked: bool) -> str:
    subject, known = is_(node, memory.scene), state_of(node, asked)
    if has_looked and not memory.evident(asked, node.id):
        return f"I could not see whether {subject} {state_in_words(asked)}."
    if known:
        return sentence(f"{subject} {state_in_words(known)}")
    if has_looked:
        return sentence(f"{subject} not {state_in_words(asked)}")
    return f"I do not know whether {subject} {state_in_words(asked)}."
