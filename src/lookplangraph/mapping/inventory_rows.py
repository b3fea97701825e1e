"""Reads the rows of a spreadsheet that lists what is where, as people really write them."""

import re
from dataclasses import dataclass, replace
from pathlib import Path

from lookplangraph.errors import InputError
from lookplangraph.formats.importers.draft import ImportReport
from lookplangraph.formats.spreadsheet import Row, read_table
from lookplangraph.knowledge.classes import Classes
from lookplangraph.knowledge.words import class_name
from lookplangraph.scene.likeness import colours
from lookplangraph.scene.names import class_of, slug
from lookplangraph.scene.node import Relation, State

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
_TOTALS = {"total", "totals", "grand_total"}
_NOTHING = {"", "n_a", "na", "none", "unknown", "nobody", "shared", "communal", "tbc"}
_STATES = (State.DIRTY, State.CLEAN)
"""The states that a row can give. Others are too often part of a name, as in "cold cream"."""
_RELATIONS = {
    "on_top_of": Relation.ONTOP,
    "top_of": Relation.ONTOP,
    "on": Relation.ONTOP,
    "inside": Relation.INSIDE,
    "in": Relation.INSIDE,
}
_NEARBY = """
    in_front_of next_to close_to by near beside behind under underneath beneath below above with
    """.split()
"""These put a thing only near a place, which a scene cannot say."""
_PREPOSITIONS = "|".join([*_NEARBY, *_RELATIONS, "at"])
_PLACE = re.compile(rf"(?:({_PREPOSITIONS})_)?(?:the_|an?_(?=[^\W\d_]{{3}}))?(.*)")
_QUALIFIED = re.compile(rf"(.+?)_(?:{_PREPOSITIONS}|of|for|opposite)_.+")
_NOT_A_NAME = frozenset(
    "or and the not ask see maybe probably somewhere anywhere various lost missing".split()
)
"""A place cell with one of these words is a remark, and no name for a piece of furniture."""


@dataclass(frozen=True)
class InventoryRow:
    """One row of a spreadsheet. Names are slugs, and are empty where the row has none."""

    name: str
    """The class of a thing, or a person's name. It is empty if the row has only a place."""
    attributes: tuple[str, ...] = ()
    states: tuple[State, ...] = ()
    owner: str = ""
    """The owner's name as it was typed, which is no slug."""
    quantity: int = 1
    room: str = ""
    place: str = ""
    preposition: str = ""
    """The words before the place, such as `in` or `next_to`."""
    marker: int | None = None
    is_person: bool = False
    is_inferred: bool = False
    """Whether it is taken for a person though the row does not say so."""

    @property
    def relation(self) -> Relation | None:
        """Whether the thing is on its place or in it, if the row says."""
        return _RELATIONS.get(self.preposition)

    @property
    def is_only_nearby(self) -> bool:
        """Whether the row puts the thing by or under its place, and not on or in it."""
        return self.preposition in _NEARBY


def read_inventory(path: Path, report: ImportReport, classes: Classes) -> list[InventoryRow]:
    """Read the rows of a CSV file that name something, and report the rows and columns left out."""
    table, unused_columns = read_table(path, COLUMNS)
    if unused_columns:
        report.dropped["columns"] += unused_columns
    parsed = []
    for cells in table:
        is_empty = not slug(cells["item"]) and not _name(cells["place"])
        if is_empty or slug(cells["item"]) in _TOTALS:
            report.dropped["rows with no item"].append(f"row {cells['row']}")
        else:
            parsed.append(_parse_row(cells, f"{path}, row {cells['row']}", classes))
    if not parsed:
        raise InputError(f"{path}: there are no items under the header.")
    return _with_people(parsed, classes)


def furniture_class(place: str, classes: Classes) -> str | None:
    """The class of the furniture that a place cell names, or None if the cell is only a remark.

    "Table by the window" is a table, but "left of the sink" and "ask the nurse" are nothing.
    """
    cls = class_of(place)
    if classes.is_known(cls, whole=True):
        return cls
    qualified = _QUALIFIED.fullmatch(cls)
    if qualified:
        cls = class_of(qualified[1])
        if not classes.is_known(cls):
            return None
    return cls if _NOT_A_NAME.isdisjoint(cls.split("_")) else None


def _with_people(rows: list[InventoryRow], classes: Classes) -> list[InventoryRow]:
    """Mark the rows of the people whom other rows name, and add a row for each who holds a thing.

    A name is a person's if it owns something or follows "with", and is no known class.
    """
    people = set()
    for row in rows:
        holder = row.place if row.preposition == "with" else ""
        for name in slug(row.owner), holder:
            if name and not classes.is_known(name):
                people.add(name)
    marked = []
    for row in rows:
        if not row.is_person and row.name in people:
            row = replace(row, is_person=True, is_inferred=True)
        marked.append(row)

    listed = {row.name for row in marked if row.is_person}
    for row in rows:
        if row.place in people and row.place not in listed:
            listed.add(row.place)
            marked.append(InventoryRow(row.place, room=row.room, is_person=True, is_inferred=True))
    return marked


def _parse_row(cells: Row, where: str, classes: Classes) -> InventoryRow:
    """Take a row apart. "Edith's blue mug (chipped)" gives an owner, a class and two attributes."""
    item, owner = (cells[column].replace("\u2019", "'") for column in ("item", "owner"))
    name, *asides = re.split(r"[(),]", item)
    owner = owner if _name(owner) else ""
    is_person = bool(slug(name)) and "person" in map(slug, asides)  # As in "Noor (person, nurse)".
    if is_person:
        name = slug(name)
        asides = [aside for aside in asides if slug(aside) != "person"]
    else:
        named_owner, adjectives, name = _split_name(name or item, classes)
        owner = owner or named_owner
        asides = [*adjectives, *asides]
    owner = owner.removesuffix("'s")

    texts = owner and f"{owner}'s", cells["colour"].lower(), *asides, cells["notes"]
    descriptions = dict.fromkeys(text.strip() for text in texts if text.strip())
    attributes = [text for text in descriptions if slug(text) not in _STATES]
    states = [state for state in _STATES if state in map(slug, descriptions)]
    quantity = _whole_number(cells["quantity"], f"{where}: the quantity")
    if quantity is not None and quantity > MAX_QUANTITY:
        raise InputError(f"{where}: the quantity is over the limit of {MAX_QUANTITY:,}.")
    if quantity is not None and quantity > 1:  # With no count, "tablets" are one thing.
        name = class_name(name)
    place = _PLACE.fullmatch(_name(cells["place"]))
    assert place  # Every part of the pattern is optional.
    return InventoryRow(
        name=name,
        attributes=tuple(attributes),
        states=tuple(states[:1]),  # The two are opposites.
        owner=owner,
        quantity=1 if quantity is None else quantity,
        room=_name(cells["room"]).removeprefix("the_"),
        place=place[2],
        preposition=place[1] or "",
        marker=_whole_number(cells["marker"], f"{where}: the marker"),
        is_person=is_person,
    )


def _split_name(name: str, classes: Classes) -> tuple[str, list[str], str]:
    """Split a thing's name into an owner, its colour or state, and a class.

    A known name stays whole, such as "orange juice".
    """
    owner, adjectives = "", []
    possessive = re.fullmatch(r"(.+?)'s (.+)", name.strip())
    if possessive and not classes.is_known(slug(name), whole=True):
        owner, name = possessive.groups()
    name = slug(name)
    while not classes.is_known(name, whole=True):
        first_word, _, rest = name.partition("_")
        if not rest or not (colours([first_word]) or first_word in _STATES):
            break
        adjectives.append(first_word)
        name = rest
    return owner, adjectives, name


def _name(cell: str) -> str:
    """The slug of a cell, which is empty for "n/a" and the like."""
    return "" if slug(cell) in _NOTHING else slug(cell)


def _whole_number(cell: str, what: str) -> int | None:
    """Read a count, if the cell has one. `2`, `2.0`, `x2`, `two` and `2 boxes` are all two."""
    if not _name(cell):
        return None
    if cell.lower() in _NUMBERS:
        return _NUMBERS.index(cell.lower())
    number = re.fullmatch(r"(?:[x\u00d7] ?)?(\d{1,9})(?:[.,]00?)? ?[^\d.,]*\.?", cell.lower())
    if number is None:
        raise InputError(f"{what} should be a whole number, not {cell[:40]!r}.")
    return int(number[1])
