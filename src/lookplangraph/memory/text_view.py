"""Shows memory to a language model, as text or as JSON, in the way that the paper describes.

A prompt has the places, the robot, what is near it, and all that it has discovered.
"""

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
    """The objects that have not been seen, where the map has them."""
    discovered: list[Node]
    """The objects that have been seen."""

    @staticmethod
    def of(
        memory: Memory,
        *,
        full: bool = False,
        priors: bool = True,
        terse: bool = False,
        visited: Collection[str | None] = (),
    ) -> "MemoryView":
        """Select what is in the robot's place, or anywhere if `full`, and what was seen or handled.

        The furniture of the `visited` places is shown too. A `terse` view leaves out the states
        that go without saying.
        """
        scene, missing = memory.scene, memory.missing

        def is_near(node: Node) -> bool:
            return full or scene.place_of(node.id) in (scene.here, None)

        assets, unseen, discovered = [], [], []
        for asset_id in scene.assets:
            asset = scene[asset_id]
            if is_near(asset) or asset.id in memory.handled or asset.parent in visited:
                assets.append(asset)
        for node in scene.objects():
            if node.id in missing:
                continue
            if node.id in memory.seen:
                discovered.append(node)
            elif priors and is_near(node):
                unseen.append(node)
        if terse:
            unclean = {node.cls for node in scene if State.CLEAN not in node.states}
            for group in assets, unseen, discovered:
                group[:] = [_without_usual_states(node, memory, unclean) for node in group]
        return MemoryView(memory, assets, unseen, discovered)

    def text(self) -> str:
        """Write plain sentences. What changes least comes first, so a model can reuse its cache."""
        scene = self.memory.scene
        sections = self._building_sections() | self._object_sections()
        lines = [f"{title}: {body}." for title, body in sections.items() if body]
        if scene.user:
            lines.append(f"The user is {scene.user}.")
        elif scene.user_at:
            lines.append(f"The user is at {scene.user_at}.")
        at = scene.here if scene.agent_at == scene.here else f"{scene.agent_at} in {scene.here}"
        held = _label(scene[scene.holding]) if scene.holding else "nothing"
        lines.append(f"You are at {at}, holding {held}.")
        return "\n".join(lines)

    def json(self) -> str:
        """Write the same content as JSON, for the paper's ablation."""
        scene = self.memory.scene

        def entries(ids: Iterable[str]) -> list[dict[str, object]]:
            return [_json_entry(scene[node_id]) for node_id in ids]

        optional = {
            "assets_place_unknown": self._lost_assets(),
            "doors": entries(scene.doors),
            "blocked": sorted(scene.floor.blocked),
            "people": entries(scene.people),
        }
        content = {
            "places": entries(scene.places),
            "assets": list(map(_json_entry, self.assets)),
            **{key: value for key, value in optional.items() if value},
            "unseen": list(map(_json_entry, self.priors)),
            "seen": list(map(_json_entry, self.discovered)),
            "looked_at": self._looked_at(),
            "not_found": self.memory.missing,
            "user": scene.user or scene.user_at,
            "agent": {"at": scene.agent_at, "holding": scene.holding},
        }
        return json.dumps(content, ensure_ascii=False)

    def _building_sections(self) -> dict[str, str]:
        scene = self.memory.scene
        sections = {"Places": ", ".join(_label(scene[place]) for place in scene.places)}
        by_place = defaultdict(list)
        for asset in self.assets:
            by_place[asset.parent].append(_label(asset, states=False))
        for place, labels in by_place.items():
            sections[f"Assets in {place}"] = ", ".join(labels)
        sections["Assets whose place is unknown"] = ", ".join(self._lost_assets())
        sections["Doors"] = "; ".join(_door_label(scene[door]) for door in scene.doors)
        sections["Blocked ways"] = "; ".join(map(" to ".join, sorted(scene.floor.blocked)))
        sections["People"] = "; ".join(_person_label(scene[person]) for person in scene.people)
        return sections

    def _object_sections(self) -> dict[str, str]:
        memory = self.memory
        not_held = [node for node in self.discovered if node.id != memory.scene.holding]
        not_found = [f"{item} at {spot}" for item, spot in memory.missing.items()]
        asset_states = []
        for asset in self.assets:
            if states := _notable_states(asset, asset.id in memory.handled):
                asset_states.append(f"{asset.id} is {' and '.join(states)}")
        return {
            "Unseen, where the map has them": self._by_carrier(self.priors),
            "Seen": self._by_carrier(not_held),
            "Looked at": ", ".join(self._looked_at()),
            "Not found": ", ".join(not_found),
            "States": ", ".join(asset_states),
        }

    def _lost_assets(self) -> list[str]:
        scene = self.memory.scene
        return [node.id for node in scene if node.kind is Kind.ASSET and node.parent is None]

    def _looked_at(self) -> list[str]:
        scene = self.memory.scene
        looked = dict.fromkeys(node_id for node_id, _ in self.memory.looks)
        return [each for each in looked if each in scene and scene[each].kind is Kind.ASSET]

    def _by_carrier(self, objects: Iterable[Node]) -> str:
        """List objects grouped by carrier, as in "mug_1, bowl_1 on table_1; milk_1 in fridge_1"."""
        groups = defaultdict(list)
        for node in objects:
            where = "somewhere"
            if node.parent:
                where = f"{_PREPOSITIONS[node.relation]} {node.parent}"
                place = self.memory.scene.place_of(node.id)
                if place not in (self.memory.scene.here, None):
                    where += f" in {place}"
            groups[where].append(_label(node))
        return "; ".join(f"{', '.join(labels)} {where}" for where, labels in groups.items())


def _without_usual_states(node: Node, memory: Memory, unclean: set[str]) -> Node:
    """Leave out the states that are usual, and that neither the robot nor a look has changed.

    `clean` is usual unless the node's class is in `unclean`, because another of its kind is not.
    """
    if node.id in memory.handled or node.id not in memory.map:
        return node
    usual = {State.TURNED_OFF, State.UNLOCKED}
    if node.cls not in unclean:
        usual.add(State.CLEAN)
    return replace(node, states=node.states - (usual & memory.map[node.id].states))


def _json_entry(node: Node) -> dict[str, object]:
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


def _label(node: Node, *, states: bool = True) -> str:
    """Write a node's id, followed in brackets by whatever the id does not say."""
    notes = []
    if node.cls != class_of(node.id):
        notes.append(words(node.cls))
    notes += _attributes(node)
    if states:
        notes += sorted(map(words, node.states))
    return f"{node.id} ({', '.join(notes)})" if notes else node.id


def _door_label(door: Node) -> str:
    label = _label(replace(door, states=door.states - {State.UNLOCKED}))
    return f"{label} between {' and '.join(door.between or ())}"


def _person_label(person: Node) -> str:
    where = f"at {person.at}" if person.at else "somewhere"
    return f"{_label(person)} {where}"


def _attributes(node: Node) -> list[str]:
    """Reduce free text to words, so that it cannot pose as a line or an action of the prompt."""
    bare = (slug(_POSSESSIVE.sub("", text)) for text in node.attributes)
    return [words(text)[:_MAX_ATTRIBUTE_LENGTH] for text in bare]


def _notable_states(asset: Node, is_handled: bool) -> list[str]:
    """List an asset's states. That an untouched one is shut and switched off goes unsaid."""
    usual = set() if is_handled else {State.CLOSED, State.TURNED_OFF}
    return sorted(map(words, asset.states - usual))
