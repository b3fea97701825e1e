"""A scene as compact text for a prompt: all of it, or the part that some words are about."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from itertools import groupby

from lookplangraph.knowledge.enumerations import Relation, State
from lookplangraph.language.matcher import similarities
from lookplangraph.language.text import stem
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.names import class_of, slug, words
from lookplangraph.scene.node import RESTING_STATE, Kind, Node
from lookplangraph.scene.skills import Skill

MAX_WHOLE = 8000
"""Characters, or about 3,000 tokens. A map that is longer than this is shown in slices."""
MAX_SLICE = 2400
"""Characters of nodes in one slice, whatever the building's size."""
LEGEND = "room: furniture(on it){in it}"

_MAX_OF_A_SORT, _MAX_SKILLS, _MAX_ATTRIBUTES, _MAX_ATTRIBUTE = 4, 12, 6, 60
_NAMED, _DESCRIBED, _PLACED = 1.0, 0.6, 0.3
"""What a word adds to a node's relevance, if it is its class, its own word, or its place's."""
_USUAL = {*RESTING_STATE.values(), State.UNLOCKED}
_BRACKETS = {Relation.ONTOP: ("(", ")"), Relation.INSIDE: ("{", "}"), None: ("{", "}")}
_NUMBERED = re.compile(r"(\w+_)(\d+)(\[[^]]*]|)")
_MARKUP = re.compile(r"[^\w'%./+-]+")


class MapText:
    """Writes one line for each place, with what is in it nested in brackets.

    A node that is the only one of its class is called by the class, which costs fewer tokens.
    """

    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self._counts = Counter(node.cls for node in scene)
        self._not_all_clean = {node.cls for node in scene if State.CLEAN not in node.states}

    def whole(self) -> str | None:
        """Every node, unless that would take more than `MAX_WHOLE` characters."""
        if len(self._counts) > MAX_WHOLE // 4:
            return None
        text = self._lines({node.id for node in self._scene})
        return text if len(text) <= MAX_WHOLE else None

    def about(self, text: str, room: int = MAX_SLICE) -> str:
        """The nodes that some words are likeliest to be about, each with all that carries it."""
        shown: set[str] = set()
        sorts: Counter[tuple[str, tuple[str, ...]]] = Counter()
        classes: Counter[str] = Counter()
        for node in self._by_relevance(text):
            sort = (node.cls, node.attributes)
            if sorts[sort] >= _MAX_OF_A_SORT or classes[node.cls] >= 3 * _MAX_OF_A_SORT:
                continue
            added = [n for n in (node, *self._scene.ancestors(node.id)) if n.id not in shown]
            room -= sum(len(self._label(n)) + len(", ") for n in added)
            if room < 0:
                break
            shown.update(n.id for n in added)
            sorts[sort] += 1
            classes[node.cls] += 1
        return self._lines(shown)

    def skills(self, text: str = "") -> str:
        """The site's own skills. Where there are many, those that share most words with a text."""
        said, declared = _stems(text), self._scene.domain.site_skills
        if len(declared) > _MAX_SKILLS:
            declared = tuple(sorted(declared, key=lambda s: -len(said & _stems(_sayings(s)))))
        return "\n".join(map(_skill, declared[:_MAX_SKILLS]))

    def name(self, node_id: str) -> str:
        """What the text calls a node."""
        node = self._scene[node_id]
        is_alone = self._counts[node.cls] == 1 and node.cls not in self._scene
        return node.cls if is_alone and node.id == f"{node.cls}_1" else node.id

    def _lines(self, shown: Collection[str]) -> str:
        carried: dict[str | None, list[Node]] = defaultdict(list)
        for node in self._scene:
            if node.id in shown:
                carried[node.parent].append(node)

        def nested(node: Node) -> str:
            text = self._label(node)
            objects = [child for child in carried.get(node.id, ()) if child.kind is Kind.OBJECT]
            for opening, closing in dict.fromkeys(_BRACKETS.values()):
                if load := [o for o in objects if _BRACKETS[o.relation] == (opening, closing)]:
                    text += f"{opening}{listed(load)}{closing}"
            return text

        def listed(nodes: Iterable[Node]) -> str:
            return ", ".join(_with_runs_joined(map(nested, nodes)))

        roots: dict[Kind, list[Node]] = defaultdict(list)
        for node in carried[None]:
            roots[node.kind].append(node)
        lines = []
        for place in roots[Kind.PLACE]:
            assets = [child for child in carried.get(place.id, ()) if child.kind is Kind.ASSET]
            lines.append(f"{nested(place)}: {listed(assets)}" if assets else nested(place))
        others = {
            "Doors": [f"{nested(d)} between {self._names(d.between)}" for d in roots[Kind.DOOR]],
            "People": [nested(p) + self._whereabouts(p) for p in roots[Kind.PERSON]],
            "Elsewhere": [nested(node) for node in roots[Kind.ASSET] + roots[Kind.OBJECT]],
        }
        lines += [f"{title}: {', '.join(items)}" for title, items in others.items() if items]
        return "\n".join(_with_runs_joined(lines))

    def _names(self, ids: Iterable[str] | None) -> str:
        return " and ".join(map(self.name, ids or ()))

    def _whereabouts(self, person: Node) -> str:
        return f" at {self.name(person.at)}" if person.at else ""

    def _label(self, node: Node) -> str:
        """A name with what it does not say. Brackets and line breaks in a map's text are lost."""
        is_classed = node.cls in (class_of(node.id), node.id) or node.kind is Kind.PERSON
        notes = [] if is_classed or node.cls == node.kind else [node.cls]
        notes += [plain(text)[:_MAX_ATTRIBUTE] for text in node.attributes[:_MAX_ATTRIBUTES]]
        usual = _USUAL if node.cls in self._not_all_clean else {*_USUAL, State.CLEAN}
        notes += sorted(node.states - usual)
        return self.name(node.id) + (f"[{', '.join(notes)}]" if notes else "")

    def _by_relevance(self, text: str) -> list[Node]:
        scene, said, classes = self._scene, _stems(text), self._scene.domain.classes
        names = list(self._counts)
        by_class = dict(zip(names, similarities(text, names), strict=True))
        for cls in names:
            if any(_stems(name) <= said for name in (*classes.kinds(cls), *classes.names(cls))):
                by_class[cls] += _NAMED
        hits = {node.id: said & _stems(" ".join((node.id, *node.attributes))) for node in scene}

        def relevance(node: Node) -> float:
            own = hits[node.id]
            around = {word for above in scene.ancestors(node.id) for word in hits[above.id]} - own
            return by_class[node.cls] + _DESCRIBED * len(own) + _PLACED * len(around)

        return sorted(scene, key=relevance, reverse=True)


def plain(text: str) -> str:
    """Free text on one line, without the marks that give a prompt its structure."""
    return _MARKUP.sub(" ", text.replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")).strip()


def _with_runs_joined(entries: Iterable[str]) -> Iterable[str]:
    """Like neighbours as one entry: `cup_1[red], cup_2[red]` becomes `cup_1/2[red]`."""
    parts = [found.groups() if (found := _NUMBERED.fullmatch(e)) else (e, "", "") for e in entries]
    for (name, notes), run in groupby(parts, key=lambda part: (part[0], part[2])):
        yield name + "/".join(number for _, number, _ in run) + notes


def _sayings(skill: Skill) -> str:
    return " or ".join(dict.fromkeys(map(plain, (words(skill.verb), *skill.says))))


def _skill(skill: Skill) -> str:
    takes = ", ".join(f"{parameter.name}: {parameter.wanted}" for parameter in skill.takes)
    gives = "; ".join(map(str, skill.gives))
    return f"The action {skill.verb}({takes}), to {_sayings(skill)}, gives {gives}"


def _stems(text: str) -> set[str]:
    return {stem(word) for word in slug(text).split("_") if word} - {"s"}
