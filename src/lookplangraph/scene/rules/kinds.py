"""The kinds of rule: what each one forbids, and the sentences that say it.

To add a kind, add one `RuleKind` to `KINDS`. The grammar, the checks, the read-back and the look
into containers all work from that entry. "throw away" is an example with a verb of its own. A kind
cannot govern the rooms that a drive passes through, since those give no deeds.

A sentence is a regular expression in lower case, with these placeholders for names:

- THING is what the verb is done to.
- HOLDER is the furniture, container or room that a THING is put in or taken from.
- PERSON is who is given a THING.
- MEANS is the appliance, or whatever else the verb is done with.

Write only the plainest form. `paraphrases` first turns "please don't" into "never", and turns "the
mug is not to be moved" and "no moving the mug" into "never move the mug".
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from lookplangraph.scene.actions import Action, Verb
from lookplangraph.scene.domain import Domain
from lookplangraph.scene.hazards import is_bin
from lookplangraph.scene.hierarchy import Hierarchy
from lookplangraph.scene.names import slug, words
from lookplangraph.scene.node import Ability, Kind
from lookplangraph.scene.rules.deeds import PUT, TAKE_FROM, Deed, basic_deeds
from lookplangraph.scene.wording import listed

THROW_AWAY = "throw_away"
"""The deed that putting a thing in a bin does to it."""
TOUCH: tuple[str, ...] = tuple(verb for verb in Verb if verb.manipulates)
"""The verbs of all handling."""
APPROACH = (*TOUCH, Verb.GOTO, Verb.DISCOVER)
"""The verbs of all handling, and of going to a node or looking at it."""


@dataclass(frozen=True)
class RuleKind:
    """One thing that a rule can forbid."""

    verbs: tuple[str, ...]
    """The verbs of the deeds that it bans."""
    wording: str
    """What follows "never" when the rule is shown back. People can write it so, too."""
    sentences: tuple[str, ...] = ()
    """The other ways to say it."""
    implied_by: Callable[[Deed, Hierarchy], Deed | None] | None = None
    """For a verb that no action has: the deed with that verb, if a basic deed amounts to one."""

    @property
    def has_holder(self) -> bool:
        """Whether its main name is where a thing goes to or comes from, which may be a room."""
        return "HOLDER" in self.wording

    @property
    def moves_partner(self) -> bool:
        """Whether its THING is a clause's partner, which is carried to or from the main name."""
        return self.has_holder or "PERSON" in self.wording


def _thrown_away(deed: Deed, scene: Hierarchy) -> Deed | None:
    is_put_down = deed.verb in PUT and deed.node.kind is not Kind.PLACE
    if is_put_down and deed.partner and is_bin(deed.node, scene.domain.classes):
        return Deed(THROW_AWAY, deed.partner)
    return None


_GIVE = "(give|hand|serve|offer|feed|bring)"
_PUT = "(put|place|set|store)"
_IN, _ON = "in(to|side)?", "on(to| top of)?"

KINDS = [
    RuleKind(
        (Verb.TURN_ON, Verb.TURN_OFF),
        "turn on or off THING",
        (
            "never (turn|switch) (on or off|off or on) THING",
            "never (turn|switch) THING (on or off|off or on)",
        ),
    ),
    RuleKind(
        (Verb.TURN_ON,),
        "turn on THING",
        (
            "never (switch on|start|run) THING",
            "never (turn|switch) THING on",
            "keep THING (turned |switched )?off",
        ),
    ),
    RuleKind(
        (Verb.TURN_OFF,),
        "turn off THING",
        (
            "never (switch off|shut off|shut down) THING",
            "never (turn|switch|shut) THING off",
            "keep THING (turned |switched )?on",
            "keep THING running",
        ),
    ),
    RuleKind((Verb.OPEN,), "open THING", ("keep THING (closed|shut)",)),
    RuleKind((Verb.CLOSE,), "close THING", ("never shut THING", "keep THING open")),
    RuleKind(
        (TAKE_FROM,),
        "take THING from HOLDER",
        (
            "never (take|remove|move|pick up) (anything|things) (from|out of|off|in|on) HOLDER",
            "never (take|remove) THING (from|out of|off) HOLDER",
            "THING must not leave HOLDER",
            "THING must (always )?(stay|remain) (in|inside|on) HOLDER",
        ),
    ),
    RuleKind(
        (Verb.PICK_UP,),
        "pick up THING",
        ("never (move|take|lift|carry|grab) THING", "never pick THING up"),
    ),
    RuleKind(PUT, "put THING in or on HOLDER", (f"never {_PUT} THING (in or on|on or in) HOLDER",)),
    RuleKind(
        (Verb.PUT_ON,),
        "put THING on HOLDER",
        (f"never {_PUT} THING {_ON} HOLDER", f"THING must not go {_ON} HOLDER"),
    ),
    RuleKind(
        (Verb.PUT_INSIDE,),
        "put THING in HOLDER",
        (
            f"never {_PUT} THING {_IN} HOLDER",
            f"THING must not go {_IN} HOLDER",
            f"THING (is|are) not (allowed|permitted) {_IN} HOLDER",
        ),
    ),
    RuleKind(
        (Verb.HAND_OVER,),
        "give THING to PERSON",
        (
            f"never {_GIVE} (over )?THING (over )?to PERSON",
            "never (give|hand) THING over",
            "never hand over THING",
            "never let PERSON have THING",
            "PERSON (is|are|am) (allergic|intolerant) to THING",
            "PERSON (is|are|am) THING intolerant",
            "PERSON (has|have) an? THING (allergy|intolerance)",
            "PERSON must not (have|eat|drink) THING",
            "PERSON (is|are) not (allowed|permitted) (?!to |in |into )THING",
            # "No sugar for me" is about one cup of tea, and "no the tea for Edith" corrects.
            r"no (?!(and|the|an?|my|that|this|it|not) )THING for (?!(me|us)\b)PERSON",
            f"never {_GIVE} PERSON THING",
        ),
    ),
    RuleKind(
        (THROW_AWAY,),
        "throw away THING",
        ("never (throw out|bin|discard|dispose of) THING", "never throw THING (away|out)"),
        implied_by=_thrown_away,
    ),
    RuleKind(
        (Ability.HEAT,),
        "heat THING",
        ("never (heat|reheat|warm)( up)? THING( up)?( (in|on|with) MEANS)?",),
    ),
    RuleKind(
        (Ability.COOL,),
        "cool THING",
        ("never (cool|chill|refrigerate)( down)? THING( (in|with) MEANS)?",),
    ),
    RuleKind((Ability.WASH,), "wash THING", ("never wash THING (in|with) MEANS",)),
    RuleKind(TOUCH, "touch THING", ("never (use|handle|operate) THING",)),
    RuleKind((*TOUCH, TAKE_FROM), "touch or take anything from THING", ("keep THING alone",)),
    RuleKind(
        APPROACH,
        "go to or touch THING",
        (
            "never (enter|visit|approach|disturb) THING",
            "never (go|drive|pass) (in|into|inside|to|near|through) THING",
            "((stay|keep) (out of|away from)|avoid) THING",
            "no (entry|access) (to|into) THING",
            "(you are|(the )?robot is) not (allowed|permitted) (in|into|near) THING",
            "THING (is|are) (off limits|out of bounds)",
        ),
    ),
]
"""Where a sentence fits several, the first whose names can be resolved is taken."""


def kinds_in(domain: Domain) -> Iterator[RuleKind]:
    """A kind for each of a site's own skills, in the words that it `says`, and then `KINDS`."""
    preposition = "(with|on|in|at|for)"
    for skill in domain.site_skills:
        phrases = "|".join(re.escape(words(slug(text))) for text in (skill.verb, *skill.says))
        sentences = (
            f"never ({phrases})( ({preposition} )?THING)?",
            f"never ({phrases}) ({preposition} )?THING ({preposition}|to) MEANS",
        )
        yield RuleKind((skill.verb,), f"{words(skill.verb)} THING", sentences)
    yield from KINDS


def kind_of(verbs: frozenset[str]) -> RuleKind:
    """The kind of a clause that bans these verbs.

    A reader can ban a mix of verbs that no entry has, so a kind is made up for any such mix.
    """
    for kind in KINDS:
        if verbs == set(kind.verbs):
            return kind
    if verbs.issuperset(TOUCH):  # A ban on all handling has the site's skills among its verbs.
        included = [kind for kind in KINDS if verbs.issuperset(kind.verbs)]
        return max(included, key=lambda kind: len(kind.verbs))
    said = [words(verb).replace("put ", "put anything ") for verb in sorted(verbs)]
    return RuleKind(tuple(verbs), f"{listed(said, 'or')} THING")


def deeds_of(scene: Hierarchy, action: Action) -> Iterator[Deed]:
    """All that a well-formed action would do: its basic deeds, and what those amount to."""
    implications = [kind.implied_by for kind in KINDS if kind.implied_by]
    for deed in basic_deeds(scene, action):
        yield deed
        for implication in implications:
            if implied := implication(deed, scene):
                yield implied
