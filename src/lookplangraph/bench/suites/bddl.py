"""Reads BEHAVIOR-1K's activity definitions, which are written in BDDL, from their archive."""

import json
import re
import tarfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lookplangraph.scene.names import slug

Expression = list[Any]
"""A bracketed list of words and further expressions."""

_DEFINITION = re.compile(r".*/activity_definitions/([^/]+)/problem0\.bddl")
_ANNOTATIONS = "/generated_data/propagated_annots_canonical.json"
_CONNECTIVES = {"and", "or", "not", "imply"}
_QUANTIFIERS = {"forall", "exists", "forn", "forpairs", "fornpairs"}
PLACEMENTS = {"inside", "ontop"}
_SUPPORTED = {*PLACEMENTS, "open", "inroom"}


@dataclass(frozen=True)
class Activity:
    name: str
    instances: dict[str, list[str]]
    """Each synset's instances, such as `candle.n.01_2`. Wildcards are left out."""
    start: list[Expression]
    goal: Expression

    def placements(self) -> Iterator[Expression]:
        """Every `inside` and `ontop` that the start or the goal mentions."""
        return (fact for fact in facts(["and", *self.start, self.goal]) if fact[0] in PLACEMENTS)


def read_archive(archive: Path) -> tuple[list[Activity], dict[str, Any]]:
    """The activities that a scene graph can express, and the properties of every synset."""
    activities, properties = [], {}
    with tarfile.open(archive) as tar:
        for member in tar:
            definition = _DEFINITION.fullmatch(member.name)
            wanted = definition or member.name.endswith(_ANNOTATIONS)
            if not wanted or not (file := tar.extractfile(member)):
                continue
            if definition is None:
                properties = json.load(file)
                continue
            activity = parse_activity(definition[1], file.read().decode())
            if all(
                fact[0] in _SUPPORTED for fact in facts(["and", *activity.start, activity.goal])
            ):
                activities.append(activity)
    return sorted(activities, key=lambda activity: activity.name), properties


def parse_activity(name: str, text: str) -> Activity:
    stack: list[Expression] = [[]]
    for token in re.findall(r"[()]|[^\s()?]+", re.sub(r";.*", "", text.lower())):
        if token == "(":
            stack.append([])
        elif token == ")":
            closed = stack.pop()
            stack[-1].append(closed)
        else:
            stack[-1].append(token)
    sections = {section[0]: section[1:] for section in stack[0][0][1:]}
    instances: dict[str, list[str]] = {}
    for word in sections[":objects"]:
        if word != synset(word) and not word.endswith("*"):
            instances.setdefault(synset(word), []).append(word)
    start = [fact for fact in sections[":init"] if not str(fact[1]).endswith("*")]
    return Activity(name, instances, start, sections[":goal"][0])


def facts(expression: Expression, negated: bool = True) -> Iterator[Expression]:
    """The atomic facts in a formula; without `negated`, only those that it may ask for."""
    head = expression[0]
    if head in _QUANTIFIERS:
        yield from facts(expression[-1], negated)
    elif head in _CONNECTIVES:
        skipped = not negated and head in ("not", "imply")
        for part in expression[1 + skipped :]:
            yield from facts(part, negated)
    else:
        yield expression


def synset(word: str) -> str:
    """`candle.n.01_2` is a `candle.n.01`."""
    return re.sub(r"(?<=\d)_(\d+|\*)$", "", word)


def plain(word: str) -> str:
    """`candle.n.01` as the class `candle`, and `candle.n.01_2` as the id `candle_2`."""
    return slug(re.sub(r"\.n\.\d+", "", word))
