"""The paper's text view of memory: places, the agent, what is near, and what was discovered."""

import json
import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace

from lookplangraph.memory.memory import Memory
from lookplangraph.scene.names import class_of, slug, words
from lookplangraph.scene.node import Kind, Node, Relation, State

_MAX_ATTRIBUTE_LENGTH = 60
_PREPOSITIONS = {Relation.ONTOP: "on", Relation.INSIDE: "in", None: "with"}
_POSSESSIVE = re.compile(r"['\u2019]s\b")


@dataclass(frozen=True)
class MemoryView:
    """The part of memory that a prompt shows."""

    memory: Memory
    assets: list[Node]
    priors: list[Node]
    """Unseen objects, where the map has them."""
    discovered: list[Node]

    @staticmethod
    def of(
        memory: Memory,
        *,
        full: bool = False,
        priors: bool = True,
        terse: bool = False,
        visited: Collection[str | None] = (),
    ) -> "MemoryView":
        """What is in the agent's place (or, if `full`, anywhere), and what was seen or handled.

        The furniture of the `visited` places is shown too. A `terse` view leaves out the states
        that say nothing.
        """
        scene = memory.scene
        here = scene.place_of(scene.agent_at)

        def near(node: Node) -> bool:
            return full or scene.place_of(node.id) in (here, None)

        objects = [node for node in scene.objects() if node.id not in memory.missing]
        unseen = [node for node in objects if priors and node.id not in memory.seen and near(node)]
        furniture = (scene[asset] for asset in scene.assets)
        assets = [n for n in furniture if near(n) or n.id in memory.handled or n.parent in visited]
        groups = [assets, unseen, [node for node in objects if node.id in memory.seen]]
        if terse:
            unclean = {node.cls for node in scene if State.CLEAN not in node.states}
            groups = [[_telling(n, memory, unclean) for n in group] for group in groups]
        return MemoryView(memory, *groups)

    def text(self) -> str:
        """Plain sentences. What changes least comes first, so that a model can reuse its cache."""
        memory, scene = self.memory, self.memory.scene
        here = scene.place_of(scene.agent_at)
        by_place = defaultdict(list)
        for asset in self.assets:
            by_place[asset.parent].append(_label(asset, states=False))
        at = here if scene.agent_at == here else f"{scene.agent_at} in {here}"
        held = _label(scene[scene.holding]) if scene.holding else "nothing"
        discovered = [node for node in self.discovered if node.id != scene.holding]
        sections = {
            "Places": ", ".join(_label(scene[place]) for place in scene.places),
            **{f"Assets in {place}": ", ".join(labels) for place, labels in by_place.items()},
            "Assets whose place is unknown": ", ".join(self._lost_assets()),
            "Doors": "; ".join(_door(scene[door]) for door in scene.doors),
            "Blocked ways": "; ".join(" to ".join(ends) for ends in sorted(scene.floor.blocked)),
            "People": "; ".join(_person(scene[person]) for person in scene.people),
            "Unseen, where the map has them": self._by_carrier(self.priors, here),
            "Seen": self._by_carrier(discovered, here),
            "Looked at": ", ".join(self._looked_at()),
            "Not found": ", ".join(f"{item} at {spot}" for item, spot in memory.missing.items()),
            "States": ", ".join(
                f"{asset.id} is {' and '.join(states)}"
                for asset in self.assets
                if (states := _notable(asset, asset.id in memory.handled))
            ),
        }
        lines = [f"{title}: {body}." for title, body in sections.items() if body]
        if scene.user:
            lines.append(f"The user is {scene.user}.")
        elif scene.user_at:
            lines.append(f"The user is at {scene.user_at}.")
        return "\n".join([*lines, f"You are at {at}, holding {held}."])

    def json(self) -> str:
        """The same content as JSON, for the paper's ablation."""
        scene = self.memory.scene

        def entry(node: Node) -> dict[str, object]:
            fields = {
                "id": node.id,
                "class": node.cls,
                str(node.relation or "place"): node.parent,
                "between": node.between,
                "at": node.at,
                "states": sorted(node.states),
                "attributes": _attributes(node),
            }
            return {key: value for key, value in fields.items() if value}

        optional = {
            "assets_place_unknown": self._lost_assets(),
            "doors": [entry(scene[door]) for door in scene.doors],
            "blocked": sorted(scene.floor.blocked),
            "people": [entry(scene[person]) for person in scene.people],
        }
        return json.dumps(
            {
                "places": [entry(scene[place]) for place in scene.places],
                "assets": list(map(entry, self.assets)),
                **{key: value for key, value in optional.items() if value},
                "unseen": list(map(entry, self.priors)),
                "seen": list(map(entry, self.discovered)),
                "looked_at": self._looked_at(),
                "not_found": self.memory.missing,
                "user": scene.user or scene.user_at,
                "agent": {"at": scene.agent_at, "holding": scene.holding},
            },
            ensure_ascii=False,
        )

    def _lost_assets(self) -> list[str]:
        return [n.id for n in self.memory.scene if n.kind is Kind.ASSET and n.parent is None]

    def _looked_at(self) -> list[str]:
        scene = self.memory.scene
        looked = dict.fromkeys(node_id for node_id, _ in self.memory.looks)
        return [i for i in looked if i in scene and scene[i].kind is Kind.ASSET]

    def _by_carrier(self, objects: Iterable[Node], here: str | None) -> str:
        groups = defaultdict(list)
        for node in objects:
            where = "somewhere"
            if node.parent:
                where = f"{_PREPOSITIONS[node.relation]} {node.parent}"
                if (place := self.memory.scene.place_of(node.id)) not in (here, None):
                    where += f" in {place}"
            groups[where].append(_label(node))
        return "; ".join(f"{', '.join(labels)} {where}" for where, labels in groups.items())


def _telling(node: Node, memory: Memory, unclean: set[str]) -> Node:
    """A node without the states that are usual, and that neither the robot nor a look changed.

    `clean` is usual unless another of its class is not.
    """
    if node.id in memory.handled or node.id not in memory.map:
        return node
    usual = {State.TURNED_OFF, State.UNLOCKED}
    usual |= set() if node.cls in unclean else {State.CLEAN}
    return replace(node, states=node.states - (usual & memory.map[node.id].states))


def _label(node: Node, *, states: bool = True) -> str:
    """An id, with whatever the id does not say."""
    notes = [] if node.cls == class_of(node.id) else [words(node.cls)]
    notes += _attributes(node) + (sorted(map(words, node.states)) if states else [])
    return f"{node.id} ({', '.join(notes)})" if notes else node.id


def _door(door: Node) -> str:
    label = _label(replace(door, states=door.states - {State.UNLOCKED}))
    return f"{label} between {' and '.join(door.between or ())}"


def _person(person: Node) -> str:
    return f"{_label(person)} {f'at {person.at}' if person.at else 'somewhere'}"


def _attributes(node: Node) -> list[str]:
    """Free text reduced to words, so that it cannot pose as a line or an action of the prompt."""
    bare = (slug(_POSSESSIVE.sub("", text)) for text in node.attributes)
    return [words(text)[:_MAX_ATTRIBUTE_LENGTH] for text in bare]


def _notable(asset: Node, handled: bool) -> list[str]:
    """An asset's states, leaving out an untouched one's shut door and idle switch."""
    usual = set() if handled else {State.CLOSED, State.TURNED_OFF}
    return sorted(map(words, asset.states - usual))
