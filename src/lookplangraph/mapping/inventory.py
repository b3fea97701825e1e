"""Writes the rows of a spreadsheet into a scene, or makes a scene of the places that they name.

A place that the scene lacks, or has twice, is never guessed. Its things are added with no place.
"""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from lookplangraph.errors import suggestion
from lookplangraph.formats.importers.draft import ImportReport
from lookplangraph.formats.scenes.editor import SceneDocument
from lookplangraph.formats.scenes.scene_file import data_text
from lookplangraph.formats.scenes.site_file import SiteSource, load_domain
from lookplangraph.knowledge.classes import Classes
from lookplangraph.knowledge.words import singular
from lookplangraph.mapping.inventory_rows import InventoryRow, furniture_class
from lookplangraph.memory.association import usual_relation
from lookplangraph.scene.likeness import colours
from lookplangraph.scene.names import class_of, slug
from lookplangraph.scene.node import Kind, Node, State


def scene_for(
    rows: list[InventoryRow], path: Path, site: SiteSource | None, report: ImportReport
) -> SceneDocument:
    """Make a scene of the rooms and the furniture that some rows name, for a site with no map."""
    classes = load_domain(site).classes
    rooms = list(dict.fromkeys(row.room for row in rows if row.room))
    furniture = _furniture_named(rows, rooms, classes)
    spare_room = "elsewhere" if rooms else "room"
    if not rooms or any(not room for room, _ in furniture):
        rooms.append(spare_room)

    uses = Counter(place for _, place in furniture)
    assets = []
    for (room, place), cls in furniture.items():
        asset_id = place if uses[place] == 1 else f"{room}_{place}"
        assets.append({"id": asset_id, "class": cls, "place": room or spare_room})
        if not classes.is_known(cls):
            report.inferred["furniture of a kind that is not known"].append(asset_id)
    places = [{"id": room} for room in rooms]
    data = {"format": 1, "agent": {"at": rooms[0]}, "places": places, "assets": assets}
    return SceneDocument(data_text(data, path.suffix), str(path), site)


def add_rows(document: SceneDocument, rows: list[InventoryRow], report: ImportReport) -> None:
    """Add the furniture, the people and the things of some rows to a scene file.

    A thing that the scene has at that place already gains the row's owner, and is not added twice.
    """
    writer = _InventoryWriter(document, report)
    for row in rows:
        writer.add_furniture(row)
    writer.add_people([row for row in rows if row.is_person])
    places = {singular(row.place) for row in rows}
    # A toolbox must be in the scene before the tape can be put in it.
    carriers_first = sorted(rows, key=lambda row: singular(row.name) not in places)
    for row in carriers_first:
        if row.name and not row.is_person and not writer.is_furniture_row(row):
            writer.add_things(row)
    writer.warn_of_missing_people(rows)


def _furniture_named(
    rows: list[InventoryRow], rooms: list[str], classes: Classes
) -> dict[tuple[str, str], str]:
    """Find the class of each piece of furniture in the place column, by its room and its name."""
    not_furniture = set(map(singular, rooms))
    for row in rows:
        if row.is_person or not classes.is_furniture(row.name):
            not_furniture.add(singular(row.name))
    in_some_room = {row.place for row in rows if row.room}
    furniture = {}
    for row in rows:
        if not row.place or singular(row.place) in not_furniture:
            continue
        if not row.room and row.place in in_some_room:  # Another row says which room that is in.
            continue
        cls = furniture_class(row.place, classes)
        if cls is not None:
            furniture[row.room, row.place] = cls
    return furniture


class _InventoryWriter:
    """Adds entries to a scene file, and keeps a scene beside it in which to look names up."""

    def __init__(self, document: SceneDocument, report: ImportReport) -> None:
        self._document, self._report = document, report
        self._scene = document.scene()
        self._classes = self._scene.domain.classes
        self._unclaimed = {node.id for node in self._scene.objects()}
        """The objects that were on the map before, and that no row has been matched to yet."""
        self._last_numbers: Counter[str] = Counter()
        self._meanings: dict[tuple[str, str], list[Node]] = {}
        """The nodes that each name in each room was found to mean. It spares a large sheet time."""

    def is_furniture_row(self, row: InventoryRow) -> bool:
        """Whether a row lists a piece of furniture itself, as "Microwave,,Kitchen" does."""
        return not row.is_person and not row.place and self._classes.is_furniture(row.name)

    def add_furniture(self, row: InventoryRow) -> None:
        """Add the furniture that a row puts in a known room, unless the room has such a piece."""
        name = row.name if self.is_furniture_row(row) else row.place
        cls = furniture_class(name, self._classes)
        rooms = self._rooms(row.room)
        names_furniture = cls and self._classes.is_furniture(cls) and not self._rooms(name)
        if cls is None or not names_furniture or len(rooms) != 1:
            stands_alone = self.is_furniture_row(row) or not row.name
            if stands_alone and not self._nodes_named(name, row.room):
                self._report.dropped["furniture in no known room, or of no known kind"].append(name)
            return
        last_word = cls.split("_")[-1]
        if self._nodes_named(name, row.room) or self._nodes_named(last_word, row.room):
            return

        [room] = rooms
        node_id = self._new_id(cls) if name in self._scene else name
        self._scene.put(Node(node_id, Kind.ASSET, cls, room.id, can=self._classes.abilities(cls)))
        self._meanings.clear()
        entry: dict[str, Any] = {"id": node_id, "class": cls, "place": room.name}
        if room.approach:
            entry["approach"] = list(room.approach)
        elif room.position:
            entry["approach"] = [*room.position[:2], room.yaw or 0.0]
        self._document.add("assets", entry)
        self._report.inferred["furniture that only the spreadsheet has"].append(node_id)

    def add_people(self, rows: list[InventoryRow]) -> None:
        """Add the people whom the scene lacks, each at their furniture or else in their room."""
        by_name = {row.name: row for row in rows if row.name not in self._scene}
        for name, row in by_name.items():
            entry: dict[str, Any] = {"id": name}
            named = self._nodes_named(row.place, row.room) if row.place else []
            assets = [node for node in named if node.kind is Kind.ASSET]
            for candidates in assets, self._rooms(row.place), self._rooms(row.room):
                if len(candidates) == 1:
                    entry["at"] = candidates[0].name
                    break
            if row.attributes:
                entry["attributes"] = list(row.attributes)
            self._document.add("people", entry)
            if row.is_inferred:
                self._report.inferred["people"].append(name)
        if by_name:
            self._scene = self._document.scene()
            self._meanings.clear()

    def add_things(self, row: InventoryRow) -> None:
        """Match a row's things to those that the map has at their place, and add the rest."""
        carrier = self._carrier(row)
        there = self._scene.contents(carrier.id) if carrier else ()
        known = [node for node in there if node.id in self._unclaimed and self._fits(node, row)]
        for node in known[: row.quantity]:
            self._unclaimed.remove(node.id)
            attributes = list(dict.fromkeys([*node.attributes, *row.attributes]))
            marker = node.marker if row.marker is None else row.marker
            self._document.set(node.id, attributes=attributes or None, marker=marker)
            if row.states:
                states = node.gaining(*row.states).states
                self._document.set(node.id, states=sorted(map(str, states)))
        for _ in range(row.quantity - len(known)):
            self._add_thing(row, carrier)
        if carrier and row.is_only_nearby and carrier.kind is not Kind.PERSON:
            heading = "put at the furniture that they are said to be near"
            self._report.inferred[heading].append(row.name)

    def warn_of_missing_people(self, rows: list[InventoryRow]) -> None:
        """Name the owners who are not on the map, since no task or rule can speak of them."""
        owners = dict.fromkeys(row.owner for row in rows if row.owner)
        missing = [owner for owner in owners if slug(owner) not in self._scene]
        if missing:
            self._report.warnings.append(
                f"These owners are not on the map: {', '.join(missing)}. "
                f'To add a person, write a row such as "{missing[0]} (person)".'
            )

    def _fits(self, node: Node, row: InventoryRow) -> bool:
        """Whether a mapped object may be a row's: a like class, and no other owner or colour."""
        for values_in in _owners, colours:
            mapped, listed = values_in(node.attributes), values_in(row.attributes)
            if mapped and listed and mapped != listed:
                return False
        return self._classes.alike(node.cls, row.name)

    def _add_thing(self, row: InventoryRow, carrier: Node | None) -> None:
        node_id = self._new_id(row.name)
        entry: dict[str, Any] = {"id": node_id}
        if class_of(node_id) != row.name:
            entry["class"] = row.name
        relation = None
        if carrier and carrier.kind is Kind.PERSON:
            entry["at"] = carrier.name
        elif carrier:
            relation = row.relation or usual_relation(carrier.gaining(State.OPEN))
            entry[relation.value] = carrier.name
            self._document.let_carry(carrier, relation)
        if row.attributes:
            entry["attributes"] = list(row.attributes)
        if row.states:
            entry["states"] = list(map(str, row.states))
        if row.marker is not None:
            entry["marker"] = row.marker
        parent = carrier.id if carrier else None
        can = self._classes.abilities(row.name)
        self._scene.put(Node(node_id, Kind.OBJECT, row.name, parent, relation, can))
        self._document.add("objects", entry)

    def _carrier(self, row: InventoryRow) -> Node | None:
        """Find the one node that a row's place means. If there is none, report why."""
        if row.room and not self._rooms(row.room):
            reason = f"there is no room {row.room}.{suggestion(row.room, self._scene.places)}"
        elif not row.place or self._rooms(row.place):
            reason = "no furniture is given."
        else:
            found = self._nodes_named(row.place, row.room)
            if len(found) == 1:
                return found[0]
            reason = self._why_not_one(row, found)
        self._report.unplaced[reason].append(row.name)
        return None

    def _why_not_one(self, row: InventoryRow, found: list[Node]) -> str:
        if found:
            return f"{row.place} may be {' or '.join(node.name for node in found[:4])}."
        where = f" in {row.room}" if row.room else ""
        hint = suggestion(row.place, (node.id for node in self._carriers_in(row.room)))
        return f"there is no {row.place}{where}.{hint}"

    def _rooms(self, name: str) -> list[Node]:
        """The room with a given id, or else all the rooms of that kind."""
        if not name:
            return []
        if name in self._scene.places:
            return [self._scene[name]]
        places = [self._scene[place] for place in self._scene.places]
        return [place for place in places if self._classes.is_a(place.cls, name)]

    def _nodes_named(self, name: str, room: str) -> list[Node]:
        """The nodes that a name may mean in a room or, if no room is given, anywhere."""
        if not self._meanings.get((name, room)):
            self._meanings[name, room] = self._look_up(name, room)
        return self._meanings[name, room]

    def _look_up(self, name: str, room: str) -> list[Node]:
        """Try a name as an id, then as a class, then as in "kitchen table", and last as a kind."""
        scene, classes = self._scene, self._classes
        tests = (
            lambda node: node.id in (name, f"{room}_{name}"),
            lambda node: classes.canonical(node.cls) == classes.canonical(name),
            lambda node: f"{scene.place_of(node.id)}_{node.cls}" == name,
            lambda node: classes.is_a(node.cls, name),
        )
        nodes = self._carriers_in(room)
        for fits in tests:
            found = list(filter(fits, nodes))
            if found:
                return found
        return []

    def _carriers_in(self, room: str) -> list[Node]:
        """All that could carry a thing in a room or, if no room is given, anywhere."""
        nodes = [node for node in self._scene if node.kind not in (Kind.PLACE, Kind.DOOR)]
        if not room:
            return nodes
        rooms = {place.id for place in self._rooms(room)}
        return [node for node in nodes if self._scene.place_of(node.id) in rooms]

    def _new_id(self, cls: str) -> str:
        while True:
            self._last_numbers[cls] += 1
            node_id = f"{cls}_{self._last_numbers[cls]}"
            if node_id not in self._scene:
                return node_id


def _owners(attributes: Iterable[str]) -> set[str]:
    return {attribute for attribute in attributes if attribute.endswith("'s")}
