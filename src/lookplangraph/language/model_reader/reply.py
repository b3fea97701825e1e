"""Reads a language model's reply as a draft. `prompt.txt` teaches its form."""

import re
from collections.abc import Iterator
from dataclasses import replace

from lookplangraph.errors import InputError
from lookplangraph.knowledge.enumerations import Ability, Relation, State, Verb
from lookplangraph.language.drafts import EXACT_NAME, WHICHEVER, Except, Near
from lookplangraph.language.readings import (
    Ban,
    Claim,
    Conditional,
    Doubt,
    Inquiry,
    Prohibition,
    Reading,
    Remark,
    ReportedFact,
    Request,
    Statement,
    Topic,
    Undo,
)
from lookplangraph.scene.formulas.tree import Filter
from lookplangraph.scene.goals import (
    And,
    Fact,
    From,
    Goal,
    Like,
    Not,
    Predicate,
    Selector,
    matching,
    parse_goal,
    rewrite,
)
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.names import slug
from lookplangraph.scene.rules import Rule
from lookplangraph.scene.rules.grammar import APPROACH, PUT, TAKE_FROM, TOUCH

_LABELS = "goal cannot never rule if else ask check fact find undo none impossible unclear".split()
_LABELLED = re.compile(rf"(?:[\w ]*? )??({'|'.join(_LABELS)})\s*(?::\s*(.*))?", re.IGNORECASE)
_CALL = re.compile(r"(\w+)\((.*)\)")
_TOPICS = {"where": Topic.WHERE, "count": Topic.COUNT}
_WAYS = {"blocked": False, "clear": True}
_QUOTED = re.compile(r'["\u201c]([^"\u201c\u201d]*)["\u201d]')
_VERBS: dict[str, tuple[str, ...]] = {
    **dict.fromkeys(("goto", "near", "enter"), APPROACH),
    **{word: (word,) for word in (TAKE_FROM, Ability.HEAT, Ability.COOL, Ability.WASH)},
}
"""What a ban's action stands for, where it is no skill. An unknown action bans all handling."""
_PAIRED = {*PUT, TAKE_FROM, Verb.HAND_OVER}
"""The actions that may be banned for one thing with one holder."""
_MAX_SHOWN, _MAX_SOUGHT = 200, 3


class WrittenReading:
    """A model's reply. It may be fenced, labelled, spread over lines or explained.

    A faulty one raises an `InputError`, whose message is for the model.
    """

    def __init__(self, text: str, scene: Scene) -> None:
        self._scene = scene
        self.quoted: set[str] = set()
        """The names, among those read so far, that the model says the map lacks."""
        self.unknown: list[str] = []
        """The names, among those read so far, that match nothing and were not quoted."""
        self._lines: dict[str, list[str]] = {}
        for line in _content(text.rpartition("</think>")[2]):
            labelled = _LABELLED.fullmatch(line)
            label, rest = (labelled[1].lower(), labelled[2] or "") if labelled else ("goal", line)
            self._lines.setdefault(label, []).append(rest.strip(" `"))

    @property
    def sought(self) -> list[str]:
        """What the model asks to have looked up before it answers."""
        return self._alternatives("find")[:_MAX_SOUGHT]

    def draft(self) -> Reading:
        """The reading that the reply amounts to, not yet grounded."""
        lines = self._lines
        for refusal in ("impossible", "unclear"):
            if refusal in lines:
                reason = _shown(lines[refusal][0].partition(" | ")[0]) or f"It is {refusal}."
                return Doubt(reason, impossible=refusal == "impossible")
        bans = tuple(map(self._ban, self._parts("never")))
        if "rule" in lines:
            if any(map(_states_a_fact, lines.get("goal", ()))):
                raise InputError("A rule stands alone. Beside a goal, write never: ACTION(A).")
            return Prohibition(rules=tuple(Rule.read(text, self._scene) for text in lines["rule"]))
        beyond = self._beyond()
        if beyond and ("if" in lines or not any(map(_states_a_fact, lines.get("goal", ())))):
            quoted = " or ".join(f'"{part}"' for part in beyond)
            return Doubt(f"I cannot do {quoted}.", impossible=True)
        if "if" in lines:
            claims = tuple(claim for part in self._parts("if") for _, claim in self._points(part))
            then, otherwise = (self._request(label, bans) for label in ("goal", "else"))
            return Conditional(claims, then, otherwise)
        if request := self._request("goal", bans):
            return replace(request, beyond=beyond)
        if asked := [*self._parts("ask"), *self._parts("check")]:
            return Inquiry(tuple(p for part in asked for p in self._points(part)), "check" in lines)
        if bans:
            raise InputError("With no goal, write a ban in plain words, as rule: never ...")
        if "fact" in lines:
            return Statement(tuple(map(self._report, self._parts("fact"))))
        if "undo" in lines or "none" in lines:
            return Undo() if "undo" in lines else Remark()
        return Request(self._goal("; ".join(lines.get("goal", ()))))

    def options(self) -> list[Request]:
        """The goals that an `unclear` offers."""
        bans = tuple(map(self._ban, self._parts("never")))
        offered = self._alternatives("unclear")[1:]
        return [Request(self._goal(text), bans, beyond=self._beyond()) for text in offered]

    def _beyond(self) -> tuple[str, ...]:
        return tuple(_printable(part).strip('"') for part in self._alternatives("cannot"))

    def _alternatives(self, label: str) -> list[str]:
        parts = (part.strip() for line in self._lines.get(label, ()) for part in line.split(" | "))
        return [part for part in parts if part]

    def _parts(self, label: str) -> list[str]:
        parts = (part.strip() for line in self._lines.get(label, ()) for part in line.split(";"))
        return [part for part in parts if part]

    def _request(self, label: str, bans: tuple[Ban, ...]) -> Request | None:
        facts = [line.rstrip(";") for line in self._lines.get(label, ()) if _states_a_fact(line)]
        return Request(self._goal("; ".join(facts)), bans) if facts else None

    def _goal(self, text: str) -> Goal:
        self.quoted |= set(map(slug, _QUOTED.findall(text)))
        bare = _QUOTED.sub(lambda quoted: slug(quoted[1]), text)
        return rewrite(parse_goal(bare, self._scene.domain), self._drafted)

    def _call(self, text: str) -> tuple[str, list[Selector]]:
        """The name and the arguments of what looks like a fact, but need not be one."""
        if (call := _CALL.fullmatch(text)) is None:
            return text, []
        try:
            fact = self._goal(f"near({call[2]})")
        except InputError:
            fact = self._goal(f"at({call[2]})")
        assert isinstance(fact, Fact)
        return call[1].lower(), [term.selector for term in fact.terms]

    def _ban(self, text: str) -> Ban:
        word, things = self._call(text)
        skill = self._scene.domain.skills.get(word)
        if not (things or skill):
            raise InputError("Write never: ACTION(A), with one of the actions that were listed.")
        verbs = _VERBS.get(word) or ((skill.verb,) if skill else TOUCH)
        if len(things) < 2:
            return Ban(tuple(verbs), next(iter(things), None))
        thing, holder = things
        if len(holder.names) > 1 or not set(verbs) <= _PAIRED:
            raise InputError(f"Only {', '.join(sorted(_PAIRED))} take a B, which is one name.")
        return Ban(tuple(verbs), thing, holder=holder.names[0])

    def _points(self, text: str) -> Iterator[tuple[Topic, Claim]]:
        if (word := text.partition("(")[0].lower()) not in _TOPICS:
            yield from ((Topic.WHETHER, claim) for claim in _claims(self._goal(text)))
            return
        for subject in self._call(text)[1][:1]:
            sources = [test.source for test in subject.filters if type(test) is From]
            others = tuple(test for test in subject.filters if type(test) is not From)
            yield _TOPICS[word], Claim(replace(subject, filters=others), next(iter(sources), None))

    def _report(self, text: str) -> ReportedFact:
        word = text.partition("(")[0].lower()
        if word in _WAYS and (ends := self._call(text)[1]):
            return ReportedFact(ends[0], next(iter(ends[1:]), None), passable=_WAYS[word])
        claim = next(_claims(self._goal(text)))
        relation = Relation(word) if word in list(Relation) else None
        return ReportedFact(
            claim.subject, claim.within, relation, claim.state, negated=claim.negated
        )

    def _drafted(self, selector: Selector) -> Selector:
        """The scene's own names are trusted as they stand."""
        scene, names = self._scene, selector.names
        unmatched = (name for name in names if not matching(Selector((name,)), scene))
        self.unknown += [name for name in unmatched if name not in {*self.quoted, *self.unknown}]
        if all(name in scene and scene[name].cls != name for name in names):
            return replace(selector, filters=(EXACT_NAME,))
        classes = {node.cls for node in scene}
        marker = EXACT_NAME if all(n in classes or n in scene for n in names) else WHICHEVER
        return replace(selector, filters=(*map(_draft_filter, selector.filters), marker))


def _claims(goal: Goal, negated: bool = False) -> Iterator[Claim]:
    match goal:
        case Fact(predicate, (subject, *places)) if predicate is not Predicate.NEAR:
            state = predicate if isinstance(predicate, State) else None
            within = places[0].selector if places else None
            yield Claim(subject.selector, within, state, negated, subject.count, subject.universal)
        case Not(Fact() as fact):
            yield from _claims(fact, negated=True)
        case And(parts):
            yield from (claim for part in parts for claim in _claims(part))
        case _:
            raise InputError("Write plain facts there, joined by ;.")


def _draft_filter(test: Filter) -> Filter:
    if isinstance(test, Like) and test.negated:
        return Except(Selector(test.names))
    if isinstance(test, Like) and test.names[0].startswith(("near_", "with_")):
        return Near(Selector((test.names[0].partition("_")[2],)))
    return test


def _states_a_fact(line: str) -> bool:
    return bool(re.search(r"\w\(", line))


def _content(reply: str) -> Iterator[str]:
    for line in reply.splitlines():
        is_fence = line.lstrip().startswith("```") and line.count("```") == 1
        if not is_fence and (line := line.replace("**", "").strip(" \t`-.")):
            yield line


def _printable(text: str) -> str:
    return "".join(filter(str.isprintable, text)).strip()[:_MAX_SHOWN]


def _shown(text: str) -> str:
    """A model's words as a plain sentence."""
    plain = _printable(text)
    return plain and f"{plain[0].upper()}{plain[1:]}{'' if plain.endswith('?') else '.'}"
