"""Writes a scene as compact text for a prompt: all of it, or the part that some words are about.

Each place takes one line, such as `kitchen: counter(milk, mug_1/2[red]), fridge{egg}`.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping
from itertools import groupby

from lookplangraph.language.matcher import similarities
from lookplangraph.language.reader.verbs import ways_to_say
from lookplangraph.language.text import stems
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.names import class_of
from lookplangraph.scene.node import RESTING_STATE, Kind, Node, Relation, State
from lookplangraph.scene.skills import Skill

LEGEND = "room: furniture(on it){in it}"
MAX_WHOLE = 8000
"""A map of more characters than this, which is about 3,000 tokens, is shown in slices."""
MAX_SLICE = 2400
"""A slice has about so many characters, whatever the building's size."""

_MAX_ALIKE = 4
"""A slice shows so many nodes that have the same class and attributes."""
_MAX_OF_A_CLASS = 12
_MAX_SKILLS = 12
_MAX_ATTRIBUTES = 6
_MAX_ATTRIBUTE_LENGTH = 60
_NAMED, _DESCRIBED, _PLACED = 1.0, 0.6, 0.3
"""What a word adds to a node's relevance, if it is its class, its own word, or its place's."""
_USUAL_STATES = {*RESTING_STATE.values(), State.UNLOCKED}
_NUMBERED = re.compile(r"(\w+_)(\d+)(\[[^]]*]|)")
_MARKUP = re.compile(r"[^\w'%./+-]+")

Contents = Mapping[str | None, list[Node]]
"""The nodes to show under each parent's id. Those that have no parent are under None."""


class MapText:
    """The text that a language model is shown of one scene."""

    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self._counts = Counter(node.cls for node in scene)
        self._not_all_clean = {node.cls for node in scene if State.CLEAN not in node.states}

    def whole(self) -> str | None:
        """Every node, unless that would take more than `MAX_WHOLE` characters."""
        if len(self._counts) > MAX_WHOLE // 4:  # It cannot fit, so do not write it.
            return None
        text = self._lines({node.id for node in self._scene})
        return text if len(text) <= MAX_WHOLE else None

    def about(self, topic: str, length: int = MAX_SLICE) -> str:
        """The nodes that some words are likeliest to be about, each with all that carries it."""
        shown: set[str] = set()
        alike: Counter[tuple[str, tuple[str, ...]]] = Counter()
        of_class: Counter[str] = Counter()
        for node in self._by_relevance(topic):
            look = (node.cls, node.attributes)
            if alike[look] >= _MAX_ALIKE or of_class[node.cls] >= _MAX_OF_A_CLASS:
                continue
            added = [
                each for each in (node, *self._scene.ancestors(node.id)) if each.id not in shown
            ]
            length -= sum(len(self._label(each)) + len(", ") for each in added)
            if length < 0:
                break
            shown.update(each.id for each in added)
            alike[look] += 1
            of_class[node.cls] += 1
        return self._lines(shown)

    def skills(self, topic: str = "") -> str:
        """The site's own skills. Of many, those that share the most words with a topic."""
        skills = list(self._scene.domain.site_skills)
        if len(skills) > _MAX_SKILLS:
            said = _content_stems(topic)
            skills.sort(key=lambda skill: -len(said & _content_stems(_sayings(skill))))
        return "\n".join(map(_skill_line, skills[:_MAX_SKILLS]))

    def name(self, id_or_class: str) -> str:
        """What the text calls a node. The only one of its class goes by that, to save tokens."""
        if id_or_class not in self._scene:
            return plain(id_or_class)
        node = self._scene[id_or_class]
        is_alone = self._counts[node.cls] == 1 and node.cls not in self._scene
        return node.cls if is_alone and node.id == f"{node.cls}_1" else node.id

    def _lines(self, shown: Collection[str]) -> str:
        contents: dict[str | None, list[Node]] = defaultdict(list)
        for node in self._scene:
            if node.id in shown:
                contents[node.parent].append(node)
        roots: dict[Kind, list[Node]] = defaultdict(list)
        for node in contents[None]:
            roots[node.kind].append(node)

        lines = []
        for place in roots[Kind.PLACE]:
            assets = [node for node in contents[place.id] if node.kind is Kind.ASSET]
            furniture = f": {self._listed(assets, contents)}" if assets else ""
            lines.append(self._nested(place, contents) + furniture)
        others = {
            "Doors": roots[Kind.DOOR],
            "People": roots[Kind.PERSON],
            "Elsewhere": roots[Kind.ASSET] + roots[Kind.OBJECT],
        }
        for title, nodes in others.items():
            if nodes:
                entries = [self._nested(node, contents) + self._position(node) for node in nodes]
                lines.append(f"{title}: {', '.join(entries)}")
        return "\n".join(_with_runs_joined(lines))

    def _nested(self, node: Node, contents: Contents) -> str:
        """A node's label, with the objects that are on it and in it."""
        objects = [child for child in contents[node.id] if child.kind is Kind.OBJECT]
        on_top = [child for child in objects if child.relation is Relation.ONTOP]
        inside = [child for child in objects if child.relation is not Relation.ONTOP]
        text = self._label(node)
        if on_top:
            text += "(" + self._listed(on_top, contents) + ")"
        if inside:
            text += "{" + self._listed(inside, contents) + "}"
        return text

    def _listed(self, nodes: list[Node], contents: Contents) -> str:
        return ", ".join(_with_runs_joined([self._nested(node, contents) for node in nodes]))

    def _position(self, node: Node) -> str:
        if node.kind is Kind.DOOR:
            return " between " + " and ".join(map(self.name, node.between or ()))
        if node.kind is Kind.PERSON and node.at:
            return f" at {self.name(node.at)}"
        return ""

    def _label(self, node: Node) -> str:
        """A node's name, with whatever the name does not say: its class, attributes and states."""
        notes: list[str] = []
        is_implied = node.cls in (class_of(node.id), node.id, node.kind) or node.kind is Kind.PERSON
        if not is_implied:
            notes.append(node.cls)
        for attribute in node.attributes[:_MAX_ATTRIBUTES]:
            notes.append(plain(attribute)[:_MAX_ATTRIBUTE_LENGTH])
        states = node.states - _USUAL_STATES
        if node.cls not in self._not_all_clean:
            states -= {State.CLEAN}
        notes += sorted(states)
        name = self.name(node.id)
        return f"{name}[{', '.join(notes)}]" if notes else name

    def _by_relevance(self, topic: str) -> list[Node]:
        scene, classes, said = self._scene, self._scene.domain.classes, _content_stems(topic)
        names = list(self._counts)
        by_class = dict(zip(names, similarities(topic, names), strict=True))
        for cls in names:
            other_names = (*classes.kinds(cls), *classes.names(cls))
            if any(_content_stems(name) <= said for name in other_names):
                by_class[cls] += _NAMED
        shared: dict[str, set[str]] = {}
        for node in scene:
            shared[node.id] = said & _content_stems(" ".join((node.id, *node.attributes)))

        def relevance(node: Node) -> float:
            own, around = shared[node.id], set()
            for holder in scene.ancestors(node.id):
                around |= shared[holder.id]
            return by_class[node.cls] + _DESCRIBED * len(own) + _PLACED * len(around - own)

        return sorted(scene, key=relevance, reverse=True)


def plain(text: str) -> str:
    """Free text on one line, without the brackets and other marks that structure a prompt."""
    return _MARKUP.sub(" ", text.replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")).strip()


def _with_runs_joined(entries: list[str]) -> Iterator[str]:
    """Like neighbours as one entry: `cup_1[red], cup_2[red]` becomes `cup_1/2[red]`."""
    parts = []
    for entry in entries:
        numbered = _NUMBERED.fullmatch(entry)
        parts.append(numbered.groups() if numbered else (entry, "", ""))
    for (name, notes), run in groupby(parts, key=lambda part: (part[0], part[2])):
        yield name + "/".join(number for _, number, _ in run) + notes


def _sayings(skill: Skill) -> str:
    return " or ".join(dict.fromkeys(map(plain, ways_to_say(skill))))


def _skill_line(skill: Skill) -> str:
    takes = ", ".join(f"{parameter.name}: {parameter.wanted}" for parameter in skill.takes)
    gives = "; ".join(map(str, skill.gives))
    return f"The action {skill.verb}({takes}), to {_sayings(skill)}, gives {gives}"


def _content_stems(text: str) -> set[str]:
    """The stems of a text, without the ending of a possessive."""
    return stems(text) - {"s"}
