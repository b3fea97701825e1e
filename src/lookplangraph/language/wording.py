"""Readings in ordinary English, for reading back and for the options of a question."""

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
from lookplangraph.scene.goals.description import intention, named
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.names import words
from lookplangraph.scene.rules.grammar import TOUCH
from lookplangraph.scene.wording import listed, preposition, several, state_in_words


def read_back(reading: Reading, scene: Scene | None = None) -> str:
    """A sentence such as "I'll bring you the blue mug from the desk."."""
    if isinstance(reading, Conditional):
        then, otherwise = in_words(reading.then, scene), in_words(reading.otherwise, scene)
        return f"If {_condition(reading, scene)}, I'll {then}. If not, I'll {otherwise}."
    return f"I'll {in_words(reading, scene)}."


def in_words(reading: Reading | None, scene: Scene | None = None) -> str:
    """A reading as what follows "I'll" or "Shall I": "bring you the blue mug from the desk"."""
    match reading:
        case Request(goal, bans):
            spared = [_not_doing(ban, scene) for ban in bans if not ban.sparing]
            return ", and ".join([intention(goal, scene), *spared])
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
    """A claim as a clause: "the door is open", "there is some milk in the fridge"."""
    where = f" {within(claim.within, scene)}" if claim.within else ""
    many = claim.at_least > 1
    if claim.every:
        subject = named(Term(claim.subject, Amount.EACH), scene)
        so = f" {state_in_words(claim.state)}" if claim.state else ""
        text = f"{subject}{where} is{so}" if so else f"{subject} is{where or ' there'}"
    elif claim.state and not many:
        text = f"{named(claim.subject, scene)}{where} is {state_in_words(claim.state)}"
    else:
        things = named(Term(claim.subject, Amount.AT_LEAST, claim.at_least), scene)
        things = f"at least {things}" if many else things
        verb = "are" if many else "is"
        if claim.state:
            text = f"{things}{where} {verb} {state_in_words(claim.state)}"
        else:
            text = f"{things} {verb}{where or ' there'}"
    return f"it is not true that {text}" if claim.negated else text


def _condition(reading: Conditional, scene: Scene | None) -> str:
    return " and ".join(claim_in_words(claim, scene) for claim in reading.claims)


def within(holder: Selector, scene: Scene | None) -> str:
    """Such as "in the fridge" or "on the desk"."""
    nodes = matching(holder, scene) if scene is not None else []
    return f"{preposition(nodes[0]) if nodes else 'at'} {named(holder, scene)}"


def _not_doing(ban: Ban, scene: Scene | None) -> str:
    thing = named(ban.thing, scene) if ban.thing else "anything"
    if set(TOUCH) <= set(ban.verbs):
        return f"keep away from {thing}"
    verbs = (words(verb).replace("put ", "put anything ") for verb in ban.verbs)
    return f"not {listed(list(verbs), 'or')} {thing}"
