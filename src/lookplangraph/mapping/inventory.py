"""Adds the things in a spreadsheet to a scene, or makes a scene of them.

A place that the scene lacks, or has twice, is never guessed. Its things are added with no place.
"""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any

from lookplangraph.errors import InputError, suggestion
from lookplangraph.formats.importers.draft import ImportReport
from lookplangraph.formats.scenes.editor import SceneDocument
from lookplangraph.formats.scenes.scene_file import data_text
from lookplangraph.formats.scenes.site_file import SiteSource
from lookplangraph.formats.spreadsheet import Row, read_table
from lookplangraph.knowledge.classes import is_a, is_furniture, is_known
from lookplangraph.knowledge.words import class_name
from lookplangraph.memory.association import usual_relation
from lookplangraph.scene.likeness import colours
from lookplangraph.scene.names import class_of, slug
from lookplangraph.scene.node import ABILITY_FOR, Kind, Node, Relation, State

COLUMNS = {
    "item": "item item_name thing object article product asset name what description".split(),
    "room": "room room_name area zone".split(),
    "place": "place location where furniture storage stored_in kept_in kept shelf position".split(),
    "owner": "owner belongs_to whose owned_by resident person".split(),
    "quantity": "quantity qty count amount how_many number no stock".split(),
    "colour": "colour color".split(),
    "notes": "notes attributes details description remarks comments".split(),
    "marker": "marker aruco apriltag marker_id".split(),
}
"""The headings that each column may have."""
MAX_QUANTITY = 1000
_NUMBERS = "zero one two three four five six seven eight nine ten eleven twelve".split()
_NOTHING = {"", "n_a", "na", "none", "unknown", "nobody", "shared", "communal", "tbc"}
_PLACE = re.compile(r"(?:(on_top_of|on|inside|in|at)_)?(?:the_)?(.*)")
_RELATIONS = {"on_top_of": "ontop", "on": "ontop", "inside": "inside", "in": "inside"}


@dataclass(frozen=True)
class Item:
    """One row. Names are slugs, and are empty where the row has none."""

    row: str
    cls: str
    attributes: tuple[str, ...]
    quantity: int
    room: str
    place: str
    relation: Relation | None
    marker: int | None


def read_inventory(path: Path, report: ImportReport) -> list[Item]:
    """The rows of a CSV file that name a thing."""
    rows, unused = read_table(path, COLUMNS)
    if unused:
        report.dropped["columns"] += unused
    items = []
    for row in rows:
        if slug(row["item"]) in ("", "total", "totals", "grand_total"):
            report.dropped["rows with no item"].append(row["row"])
        else:
            items.append(_item(row, f"{path}, row {row['row']}"))
    if not items:
        raise InputError(f"{path}: there are no items under the header.")
    return items


def scene_for(items: list[Item], path: Path, site: SiteSource | None) -> SceneDocument:
    """The rooms and the furniture that some items name, where there is no other map."""
    rooms = list(dict.fromkeys(item.room for item in items if item.room))
    portable = {item.cls for item in items if not is_furniture(item.cls)}
    spots = dict.fromkeys((item.room, item.place) for item in items if item.place)
    placed = {place for room, place in spots if room}
    spots = {
        (r, p): None for r, p in spots if p not in {*portable, *rooms} and (r or p not in placed)
    }
    unsaid = [] if rooms and all(room for room, _ in spots) else ["elsewhere" if rooms else "room"]
    uses = Counter(place for _, place in spots)
    assets = [
        {
            "id": place if uses[place] == 1 else f"{room}_{place}",
            "class": class_of(place),
            "place": room or unsaid[0],
        }
        for room, place in spots
    ]
    places = [{"id": room} for room in (*rooms, *unsaid)]
    data = {"format": 1, "agent": {"at": places[0]["id"]}, "places": places, "assets": assets}
    return SceneDocument(data_text(data, path.suffix), str(path), site)


def add_items(document: SceneDocument, items: list[Item], report: ImportReport) -> None:
    """A thing that the scene has there already gains the row's owner, and is not added twice."""
    stock = _Stock(document, report)
    for item in items:
        stock.add_furniture(item)
    carriers = {item.place for item in items}
    for item in sorted(items, key=lambda item: item.cls not in carriers):
        if not _is_furniture_row(item):
            stock.add(item)


def _is_furniture_row(item: Item) -> bool:
    return is_furniture(item.cls) and not item.place


class _Stock:
    """A scene's nodes, as the rows are written into its file."""

    def __init__(self, document: SceneDocument, report: ImportReport) -> None:
        self._document, self._report = document, report
        self._scene = document.scene()
        self._unclaimed = {node.id for node in self._scene.objects()}
        self._numbers: dict[str, count[int]] = defaultdict(lambda: count(1))
        self._meanings: dict[tuple[str, str], list[Node]] = {}

    def add_furniture(self, item: Item) -> None:
        """Furniture that a row puts in a known room is stated, and no guess."""
        name = item.cls if _is_furniture_row(item) else item.place
        rooms = self._rooms(item.room)
        if len(rooms) != 1 or not is_furniture(class_of(name)) or self._rooms(name):
            if _is_furniture_row(item):
                self._report.dropped["furniture in no known room"].append(name)
            return
        like = self._named(name, item.room) or self._named(class_of(name).split("_")[-1], item.room)
        if not like:
            room, cls = rooms[0], class_of(name)
            node_id = name if name not in self._scene else self._new_id(cls)
            can = self._scene.domain.classes.abilities(cls)
            self._scene.put(Node(node_id, Kind.ASSET, cls, room.id, can=can))
            self._meanings.clear()
            entry = {"id": node_id, "class": cls, "place": room.name}
            spot = room.approach or (room.position and (*room.position[:2], room.yaw or 0.0))
            self._document.add("assets", entry | ({"approach": list(spot)} if spot else {}))
            self._report.inferred["furniture that only the spreadsheet has"].append(node_id)

    def add(self, item: Item) -> None:
        carrier = self._carrier(item)
        there = self._scene.contents(carrier.id) if carrier else ()
        twins = [node for node in there if node.id in self._unclaimed and self._is_like(node, item)]
        for twin in twins[: item.quantity]:
            self._unclaimed.remove(twin.id)
            attributes = list(dict.fromkeys([*twin.attributes, *item.attributes]))
            marker = twin.marker if item.marker is None else item.marker
            self._document.set(twin.id, attributes=attributes or None, marker=marker)
        for _ in range(item.quantity - len(twins)):
            self._add_one(item, carrier)

    def _is_like(self, node: Node, item: Item) -> bool:
        owners = [
            {a for a in each if a.endswith("'s")} for each in (node.attributes, item.attributes)
        ]
        differ = [owners, [colours(node.attributes), colours(item.attributes)]]
        clash = any(first and second and first != second for first, second in differ)
        return not clash and self._scene.domain.classes.alike(node.cls, item.cls)

    def _add_one(self, item: Item, carrier: Node | None) -> None:
        node_id = self._new_id(item.cls)
        entry: dict[str, Any] = {"id": node_id}
        if class_of(node_id) != item.cls:
            entry["class"] = item.cls
        relation = None
        if carrier:
            if carrier.kind is not Kind.PERSON:
                relation = item.relation or usual_relation(carrier.gaining(State.OPEN))
            entry[relation.value if relation else "at"] = carrier.name
            if relation and ABILITY_FOR[relation] not in carrier.can and carrier.can:
                carrying = carrier.can | {ABILITY_FOR[relation]}
                self._document.set(carrier.id, can=sorted(map(str, carrying)))
        if item.attributes:
            entry["attributes"] = list(item.attributes)
        if item.marker is not None:
            entry["marker"] = item.marker
        parent = carrier.id if carrier else None
        can = self._scene.domain.classes.abilities(item.cls)
        self._scene.put(Node(node_id, Kind.OBJECT, item.cls, parent, relation, can))
        self._document.add("objects", entry)

    def _carrier(self, item: Item) -> Node | None:
        unknown = self._report.unplaced
        if item.room and not self._rooms(item.room):
            hint = suggestion(item.room, self._scene.places)
            unknown[f"there is no room {item.room}.{hint}"].append(item.cls)
        elif not item.place or self._rooms(item.place):
            unknown["no furniture is given."].append(item.cls)
        elif len(found := self._named(item.place, item.room)) == 1:
            return found[0]
        elif found:
            unknown[f"{item.place} may be {' or '.join(n.name for n in found[:4])}."].append(
                item.cls
            )
        else:
            where = f" in {item.room}" if item.room else ""
            hint = suggestion(item.place, (n.id for n in self._nodes_in(item.room)))
            unknown[f"there is no {item.place}{where}.{hint}"].append(item.cls)
        return None

    def _rooms(self, name: str) -> list[Node]:
        places = [self._scene[place] for place in self._scene.places]
        return [p for p in places if p.id == name] or [
            p for p in places if name and is_a(p.cls, name)
        ]

    def _named(self, name: str, room: str) -> list[Node]:
        """What a name may mean in a room: by id, or else by class, or else by kind."""
        if not self._meanings.get((name, room)):
            scene, classes = self._scene, self._scene.domain.classes
            nodes = self._nodes_in(room)
            self._meanings[name, room] = (
                [n for n in nodes if n.id in (name, f"{room}_{name}")]
                or [n for n in nodes if classes.canonical(n.cls) == classes.canonical(name)]
                or [n for n in nodes if f"{scene.place_of(n.id)}_{n.cls}" == name]
                or [n for n in nodes if classes.is_a(n.cls, name)]
            )
        return self._meanings[name, room]

    def _nodes_in(self, room: str) -> list[Node]:
        """All that could carry a thing in a room or, with none named, anywhere."""
        rooms = {place.id for place in self._rooms(room)}
        nodes = (node for node in self._scene if node.kind not in (Kind.PLACE, Kind.DOOR))
        return [node for node in nodes if not room or self._scene.place_of(node.id) in rooms]

    def _new_id(self, cls: str) -> str:
        return next(f"{cls}_{n}" for n in self._numbers[cls] if f"{cls}_{n}" not in self._scene)


def _item(row: Row, where: str) -> Item:
    name, *asides = re.split(r"[(),]", row["item"].replace("\u2019", "'"))
    owner = "" if slug(row["owner"]) in _NOTHING else row["owner"].replace("\u2019", "'")
    if (named := re.fullmatch(r"(.+?)'s (.+)", name.strip())) and not is_known(
        slug(name), whole=True
    ):
        owner, name = owner or named[1], named[2]
    words = slug(name or row["item"]).split("_")
    if len(words) > 1 and colours(words[:1]) and not is_known("_".join(words), whole=True):
        asides.insert(0, words.pop(0))
    attributes = [
        owner and owner.removesuffix("'s") + "'s",
        row["colour"].lower(),
        *asides,
        row["notes"],
    ]
    place = _PLACE.fullmatch(_name(row["place"]))
    assert place
    quantity = _whole(row["quantity"], f"{where}: the quantity")
    if quantity is not None and quantity > MAX_QUANTITY:
        raise InputError(f"{where}: the quantity is over the limit of {MAX_QUANTITY:,}.")
    return Item(
        row["row"],
        class_name("_".join(words)),
        tuple(dict.fromkeys(filter(None, map(str.strip, attributes)))),
        1 if quantity is None else quantity,
        _name(row["room"]).removeprefix("the_"),
        place[2],
        Relation(_RELATIONS[place[1]]) if place[1] in _RELATIONS else None,
        _whole(row["marker"], f"{where}: the marker"),
    )


def _name(cell: str) -> str:
    return "" if slug(cell) in _NOTHING else slug(cell)


def _whole(cell: str, what: str) -> int | None:
    """`2`, `2.0`, `x2`, `two` and `2 boxes` are all two."""
    if not _name(cell):
        return None
    if cell.lower() in _NUMBERS:
        return _NUMBERS.index(cell.lower())
    number = re.fullmatch(r"(?:[x\u00d7] ?)?(\d{1,9})(?:[.,]00?)? ?[^\d.,]*\.?", cell.lower())
    if number is None:
        raise InputError(f"{what} should be a whole number, not {cell[:40]!r}.")
    return int(number[1])
