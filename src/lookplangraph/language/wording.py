"""Puts readings into ordinary English, to read them back and to offer them as options."""

from collections.abc import Iterable

from lookplangraph.language.readings import (
    Ban,
    Claim,
    Conditional,
    Reading,
    Request,
    Stocktaking,
    Undo,
)
from lookplangraph.scene.goals import Amount, Selector, Term, matching
from lookplangraph.scene.goals.description import intention, named, noun
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.names import words
from lookplangraph.scene.resolver import ANY_OBJECT
from lookplangraph.scene.rules import TOUCH
from lookplangraph.scene.wording import listed, preposition, several, state_in_words


def read_back(reading: Reading, scene: Scene | None = None) -> str:
    """A whole sentence that says what the robot will do: "I'll bring you the blue mug."."""
    if isinstance(reading, Conditional):
        then, otherwise = in_words(reading.then, scene), in_words(reading.otherwise, scene)
        return f"If {_condition(reading, scene)}, I'll {then}. If not, I'll {otherwise}."
    return f"I'll {in_words(reading, scene)}."


def in_words(reading: Reading | None, scene: Scene | None = None) -> str:
    """A reading as the words that follow "I'll" or "Shall I": "bring you the blue mug"."""
    match reading:
        case Request(goal, bans):
            avoided = [_not_doing(ban, scene) for ban in bans if not ban.sparing]
            return ", and ".join([intention(goal, scene), *avoided])
        case Conditional(_, then, otherwise):
            text = f"{in_words(then, scene)} if {_condition(reading, scene)}"
            return f"{text}, and otherwise {in_words(otherwise, scene)}" if otherwise else text
        case Stocktaking(spots):
            where = several(spots, scene) if spots and scene else "the whole site"
            return f"take stock of {where}"
        case Undo():
            return "undo the last task"
    return "do nothing"


def claim_in_words(claim: Claim, scene: Scene | None = None) -> str:
    """A claim as a clause, such as "the door is open" or "at least two mugs are in the sink"."""
    subject, verb = _subject_and_verb(claim, scene)
    where = f" {within(claim.within, scene)}" if claim.within else ""
    is_of_one = not claim.every and claim.at_least == 1
    if claim.negated and is_of_one and claim.state:
        return f"{subject}{where} {verb} not {state_in_words(claim.state)}"
    if claim.negated and is_of_one:
        is_anything = claim.subject.names == (ANY_OBJECT,)
        nothing = "nothing" if is_anything else f"no {noun(claim.subject, scene=scene)}"
        return f"there is {nothing}{where}"
    if claim.state:
        text = f"{subject}{where} {verb} {state_in_words(claim.state)}"
    else:
        text = f"{subject} {verb}{where or ' there'}"
    return f"it is not true that {text}" if claim.negated else text


def within(holder: Selector, scene: Scene | None) -> str:
    """A holder with its preposition, such as "in the fridge" or "on the desk"."""
    nodes = matching(holder, scene) if scene is not None else []
    return f"{preposition(nodes[0]) if nodes else 'at'} {named(holder, scene)}"


def cannot_do(parts: Iterable[str]) -> str:
    """The sentence that refuses some parts of a request, quoting the speaker's words."""
    quoted = " or ".join(f'"{part}"' for part in parts)
    return f"I cannot do {quoted}."


def _subject_and_verb(claim: Claim, scene: Scene | None) -> tuple[str, str]:
    if claim.every:
        return named(Term(claim.subject, Amount.EACH), scene), "is"
    counted = named(Term(claim.subject, Amount.AT_LEAST, claim.at_least), scene)
    if claim.at_least > 1:
        return f"at least {counted}", "are"
    if claim.state:
        return named(claim.subject, scene), "is"
    return counted, "is"


def _condition(reading: Conditional, scene: Scene | None) -> str:
    return " and ".join(claim_in_words(claim, scene) for claim in reading.claims)


def _not_doing(ban: Ban, scene: Scene | None) -> str:
    thing = named(ban.thing, scene) if ban.thing else "anything"
    if set(TOUCH) <= set(ban.verbs):
        return f"keep away from {thing}"
    verbs = [words(verb).replace("put ", "put anything ") for verb in ban.verbs]
    return f"not {listed(verbs, 'or')} {thing}"
