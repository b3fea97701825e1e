"""Parses a language model's reply as a draft. `prompt.txt` teaches the model its form.

A reply has lines such as `goal: inside(milk, fridge)` or `never: turn_on(stove)`. A line that has
no label is taken for a goal.
"""

import re
from collections.abc import Iterator
from dataclasses import replace

from lookplangraph.errors import InputError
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
from lookplangraph.language.wording import cannot_do
from lookplangraph.scene.actions import Verb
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
from lookplangraph.scene.node import Ability, Relation, State
from lookplangraph.scene.resolver import is_only_an_id
from lookplangraph.scene.rules import APPROACH, PUT, TAKE_FROM, TOUCH, Rule

_LABELS = "goal cannot never rule if else ask check fact find undo none impossible unclear".split()
_LABELLED = re.compile(rf"(?:[\w ]*? )??({'|'.join(_LABELS)})\s*(?::\s*(.*))?", re.IGNORECASE)
_CALL = re.compile(r"(\w+)\((.*)\)")
_QUOTED = re.compile(r'["\u201c]([^"\u201c\u201d]*)["\u201d]')
_TOPICS = {"where": Topic.WHERE, "count": Topic.COUNT}
_IS_PASSABLE = {"blocked": False, "clear": True}
_BANNED_VERBS: dict[str, tuple[str, ...]] = {
    **dict.fromkeys(("goto", "near", "enter"), APPROACH),
    **{word: (word,) for word in (TAKE_FROM, Ability.HEAT, Ability.COOL, Ability.WASH)},
}
"""What a ban's action stands for, where it is no skill. An unknown action bans all handling."""
_PAIRED = {*PUT, TAKE_FROM, Verb.HAND_OVER}
"""The actions that may be banned for one thing with one holder."""
_MAX_SHOWN = 200
"""The most characters of a model's own words that reach the user."""
_MAX_SOUGHT = 3


class WrittenReading:
    """A model's reply, which may be fenced, spread over lines or explained.

    A faulty one raises an `InputError`, whose message is for the model.
    """

    def __init__(self, text: str, scene: Scene) -> None:
        self._scene = scene
        self.quoted: set[str] = set()
        """The names, among those read so far, that the model says the map lacks."""
        self.unknown: list[str] = []
        """The names, among those read so far, that match nothing and were not quoted."""
        self._lines: dict[str, list[str]] = {}
        for line in _content_lines(text):
            label, rest = "goal", line
            if labelled := _LABELLED.fullmatch(line):
                label, rest = labelled[1].lower(), labelled[2] or ""
            self._lines.setdefault(label, []).append(rest.strip(" `"))

    @property
    def sought(self) -> list[str]:
        """What the model asks to have looked up before it answers."""
        return self._parts("find", " | ")[:_MAX_SOUGHT]

    def draft(self) -> Reading:
        """The reading that the reply amounts to, not yet grounded."""
        labels = self._lines.keys()
        for refusal in ("impossible", "unclear"):
            if refusal in labels:
                reason = _as_sentence(self._lines[refusal][0].partition(" | ")[0])
                return Doubt(reason or f"It is {refusal}.", impossible=refusal == "impossible")
        bans = self._bans()
        if "rule" in labels:
            return self._prohibition()
        beyond = self._beyond()
        if beyond and ("if" in labels or not self._facts("goal")):
            return Doubt(cannot_do(beyond), impossible=True)
        if "if" in labels:
            claims = tuple(claim for _, claim in self._points("if"))
            return Conditional(claims, self._request("goal", bans), self._request("else", bans))
        if request := self._request("goal", bans):
            return replace(request, beyond=beyond)
        if self._parts("ask") or self._parts("check"):
            return Inquiry((*self._points("ask"), *self._points("check")), look="check" in labels)
        if bans:
            raise InputError("With no goal, write a ban in plain words, as rule: never ...")
        if "fact" in labels:
            return Statement(tuple(map(self._reported_fact, self._parts("fact"))))
        if "undo" in labels:
            return Undo()
        if "none" in labels:
            return Remark()
        # No line looks like a fact. The goal parser's error will tell the model why.
        return Request(self._goal("; ".join(self._lines.get("goal", ()))))

    def options(self) -> list[Request]:
        """The goals that an `unclear` line offers after its question."""
        bans, offered = self._bans(), self._parts("unclear", " | ")[1:]
        return [Request(self._goal(text), bans, beyond=self._beyond()) for text in offered]

    def _parts(self, label: str, separator: str = ";") -> list[str]:
        """The parts of all the lines that have a label."""
        parts = separator.join(self._lines.get(label, ())).split(separator)
        return list(filter(None, map(str.strip, parts)))

    def _facts(self, label: str) -> list[str]:
        """The lines with a label that look like facts, and not like the model's chatter."""
        return [line.rstrip(";") for line in self._lines.get(label, ()) if re.search(r"\w\(", line)]

    def _beyond(self) -> tuple[str, ...]:
        return tuple(_printable(part).strip('"') for part in self._parts("cannot", " | "))

    def _prohibition(self) -> Prohibition:
        if self._facts("goal"):
            raise InputError("A rule stands alone. Beside a goal, write never: ACTION(A).")
        return Prohibition(
            rules=tuple(Rule.read(text, self._scene) for text in self._lines["rule"])
        )

    def _request(self, label: str, bans: tuple[Ban, ...]) -> Request | None:
        facts = self._facts(label)
        return Request(self._goal("; ".join(facts)), bans) if facts else None

    def _goal(self, text: str) -> Goal:
        self.quoted.update(map(slug, _QUOTED.findall(text)))
        unquoted = _QUOTED.sub(lambda quoted: slug(quoted[1]), text)
        return rewrite(parse_goal(unquoted, self._scene.domain), self._drafted)

    def _call(self, text: str) -> tuple[str, list[Selector]]:
        """The name and the arguments of what is written like a fact, such as `where(mug)`."""
        call = _CALL.fullmatch(text)
        if call is None:
            return text, []
        try:  # The goal parser reads the arguments, under a predicate that takes one or two.
            fact = self._goal(f"near({call[2]})")
        except InputError:
            fact = self._goal(f"at({call[2]})")
        assert isinstance(fact, Fact)
        return call[1].lower(), [term.selector for term in fact.terms]

    def _bans(self) -> tuple[Ban, ...]:
        return tuple(map(self._ban, self._parts("never")))

    def _ban(self, text: str) -> Ban:
        action, things = self._call(text)
        skill = self._scene.domain.skills.get(action)
        if not things and not skill:
            raise InputError("Write never: ACTION(A), with one of the actions that were listed.")
        verbs: tuple[str, ...] = (skill.verb,) if skill else tuple(TOUCH)
        verbs = _BANNED_VERBS.get(action, verbs)
        if len(things) < 2:
            return Ban(verbs, things[0] if things else None)
        thing, holder = things
        if len(holder.names) > 1 or not set(verbs) <= _PAIRED:
            raise InputError(f"Only {', '.join(sorted(_PAIRED))} take a B, which is one name.")
        return Ban(verbs, thing, holder=holder.names[0])

    def _points(self, label: str) -> Iterator[tuple[Topic, Claim]]:
        """What the lines with a label ask or suppose."""
        for text in self._parts(label):
            topic = _TOPICS.get(text.partition("(")[0].lower())
            if topic is None:
                yield from ((Topic.WHETHER, claim) for claim in _claims(self._goal(text)))
                continue
            _, subjects = self._call(text)
            if subjects:
                yield topic, _claim_of_being_there(subjects[0])

    def _reported_fact(self, text: str) -> ReportedFact:
        word = text.partition("(")[0].lower()
        if word in _IS_PASSABLE:
            _, ends = self._call(text)
            if ends:
                far_end = ends[1] if len(ends) > 1 else None
                return ReportedFact(ends[0], far_end, passable=_IS_PASSABLE[word])
        claim = next(_claims(self._goal(text)))
        relation = Relation(word) if word in list(Relation) else None
        return ReportedFact(
            claim.subject, claim.within, relation, claim.state, negated=claim.negated
        )

    def _drafted(self, selector: Selector) -> Selector:
        """A selector in the form of a draft. The scene's own names are trusted as they stand."""
        scene, names = self._scene, selector.names
        for name in names:
            is_noted = name in self.quoted or name in self.unknown
            if not is_noted and not matching(Selector((name,)), scene):
                self.unknown.append(name)
        if all(is_only_an_id(name, scene) for name in names):
            return replace(selector, filters=(EXACT_NAME,))  # Ids need no filters.
        classes = {node.cls for node in scene}
        are_own_names = all(name in classes or name in scene for name in names)
        marker = EXACT_NAME if are_own_names else WHICHEVER
        return replace(selector, filters=(*map(_drafted_filter, selector.filters), marker))


def _claims(goal: Goal, negated: bool = False) -> Iterator[Claim]:
    match goal:
        case Fact(predicate, (subject, *places)) if predicate is not Predicate.NEAR:
            state = predicate if isinstance(predicate, State) else None
            within = places[0].selector if places else None
            yield Claim(subject.selector, within, state, negated, subject.count, subject.universal)
        case Not(Fact() as fact):
            yield from _claims(fact, negated=True)
        case And(parts):
            for part in parts:
                yield from _claims(part)
        case _:
            raise InputError("Write plain facts there, joined by ;.")


def _claim_of_being_there(subject: Selector) -> Claim:
    """In `count(apple[from counter])`, the counter is where the apples are to be counted."""
    sources = [test.source for test in subject.filters if type(test) is From]
    others = tuple(test for test in subject.filters if type(test) is not From)
    return Claim(replace(subject, filters=others), sources[0] if sources else None)


def _drafted_filter(test: Filter) -> Filter:
    if isinstance(test, Like) and test.negated:
        return Except(Selector(test.names))
    if isinstance(test, Like) and test.names[0].startswith(("near_", "with_")):
        return Near(Selector((test.names[0].partition("_")[2],)))
    return test


def _content_lines(reply: str) -> Iterator[str]:
    """The lines of a reply, without the model's thinking and its Markdown."""
    for line in reply.rpartition("</think>")[2].splitlines():
        is_fence = line.lstrip().startswith("```") and line.count("```") == 1
        content = line.replace("**", "").strip(" \t`-.")
        if content and not is_fence:
            yield content


def _printable(text: str) -> str:
    return "".join(filter(str.isprintable, text)).strip()[:_MAX_SHOWN]


def _as_sentence(text: str) -> str:
    """A model's words, with a capital letter and a full stop."""
    shown = _printable(text)
    if not shown:
        return ""
    ending = "" if shown.endswith("?") else "."
    return shown[0].upper() + shown[1:] + ending
