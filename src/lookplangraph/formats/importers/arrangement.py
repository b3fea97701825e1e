"""Works out a map's furniture, objects and rooms, and what is on what, from labelled boxes."""

from collections.abc import Iterable

from lookplangraph.formats.importers.draft import DraftNode, MapDraft
from lookplangraph.formats.importers.roles import is_fixed, is_structure, room_implied
from lookplangraph.knowledge.classes import Classes
from lookplangraph.scene.geometry import BoundingBox, middle
from lookplangraph.scene.node import Ability, Relation

SAME_THING = 0.5
"""The share of one box in another above which two detections of a class are merged."""
_FRAGMENT = 0.25
"""A detection with less than this share of another's volume may be a part of it."""
LARGEST_PORTABLE = 0.6
"""Metres. A longer thing of an unknown class is furniture."""
RESTING_GAP = 0.15
"""Metres of error allowed between a surface and what rests on it."""
ROOM_SPAN = 4.0
"""Metres. Two beds or stoves further apart than this are in two rooms."""
_OVER = 0.5
"""The share of a thing that must be over another, seen from above, to rest on it."""
_ENCLOSED = 0.6
"""The share of a thing that must be within a piece of furniture to be inside it."""
_SINKING, _STACKING_GAP = 0.02, 0.05
"""Metres by which a thing may seem to lie below its container, or off the object that it is on."""

StatedRelation = tuple[DraftNode, Relation, DraftNode]
"""An item, how it is carried, and its carrier, as the map itself states them."""


def arrange(
    draft: MapDraft,
    detections: Iterable[DraftNode],
    classes: Classes,
    stated: Iterable[StatedRelation] = (),
) -> None:
    """Fill a draft from detections, each of which has a `box`.

    Duplicates are merged first. A relation that the map states overrides what the boxes suggest.
    """
    merged_into = _merge(draft, detections, classes)
    for part in draft.things:
        known = is_fixed(part.cls, classes)
        if known is not None:
            part.fixed = known
        else:
            part.fixed = max(_extent(part).size) > LARGEST_PORTABLE
            draft.guessed(f"{'furniture' if part.fixed else 'portable'} from size", part)
    if not draft.rooms and draft.things:
        _infer_rooms(draft, classes)
    for first, relation, second in stated:
        item, carrier = merged_into.get(first), merged_into.get(second)
        if item and carrier and not item.fixed and not _carries(item, carrier):
            item.parent, item.relation = carrier, relation
    detected = list(draft.things)
    for item in detected:
        if not item.fixed and item.parent is None:
            _infer_carrier(draft, item, detected, classes)


def _box(part: DraftNode) -> BoundingBox:
    assert part.box is not None
    return part.box


def _extent(part: DraftNode) -> BoundingBox:
    return part.sweep or _box(part)


def _carries(outer: DraftNode, inner: DraftNode | None) -> bool:
    return inner is not None and (inner is outer or _carries(outer, inner.parent))


def _merge(
    draft: MapDraft, detections: Iterable[DraftNode], classes: Classes
) -> dict[DraftNode, DraftNode]:
    """Keep the largest of overlapping detections, and return what each detection became."""
    merged_into = {}
    for part in sorted(detections, key=lambda part: -_extent(part).volume):
        label = f"{part.cls} ({part.source_id})"
        if is_structure(part.cls, classes):
            draft.report.dropped["parts of the building and people"].append(label)
            continue
        overlapping = (thing for thing in draft.things if _overlaps(part, thing))
        twin = next((thing for thing in overlapping if classes.alike(thing.cls, part.cls)), None)
        if twin:
            twin.box = _box(twin).joined(_box(part))
            draft.report.dropped["duplicates"].append(f"{label} of {twin.source_id}")
        else:
            draft.things.append(part)
        merged_into[part] = twin or part
    return merged_into


def _overlaps(part: DraftNode, larger: DraftNode) -> bool:
    """A fragment may lie anywhere along the larger thing. Two of a size must truly overlap."""
    whole, piece = _extent(larger), _extent(part)
    is_fragment = piece.volume < _FRAGMENT * whole.volume
    return _box(part).share_in(whole if is_fragment else _box(larger)) > SAME_THING


def _infer_carrier(
    draft: MapDraft, item: DraftNode, things: list[DraftNode], classes: Classes
) -> None:
    """Choose the smallest thing that is surely under an item, or else the nearest that may be."""
    box = _box(item)
    surely, perhaps = [], []
    for thing in things:
        is_larger = thing.fixed or _box(thing).volume > box.volume
        if is_larger and not _carries(item, thing):
            surely.append((thing, _box(thing)))
            if thing.sweep and _off_the_floor(box, thing.sweep):
                perhaps.append((thing, thing.sweep))
    surely.sort(key=lambda pair: pair[1].volume)
    perhaps.sort(key=lambda pair: item.distance(pair[0]))
    for carrier, under in (*surely, *perhaps):
        if relation := _relation(box, carrier, under, classes):
            item.parent, item.relation = carrier, relation
            draft.guessed("on or in from geometry", item)
            return
    draft.put_on_floor(item)


def _off_the_floor(box: BoundingBox, furniture: BoundingBox) -> bool:
    return box.low[2] > furniture.low[2] + RESTING_GAP


def _relation(
    box: BoundingBox, carrier: DraftNode, under: BoundingBox, classes: Classes
) -> Relation | None:
    """Whether a box is in or on a carrier whose own box is `under`, or neither."""
    if box.share_in(under, axes=2) < _OVER:
        return None
    can = classes.abilities(carrier.cls)
    above_top = box.low[2] - under.high[2]
    within = box.low[2] >= under.low[2] - _SINKING and above_top < 0
    enclosed = box.share_in(under) > _ENCLOSED or not carrier.fixed
    if Ability.CONTAIN in can and within and enclosed:
        return Relation.INSIDE
    if not carrier.fixed:
        is_stacked = Ability.SUPPORT in can and abs(above_top) < _STACKING_GAP
        return Relation.ONTOP if is_stacked else None
    # A box around a sofa or a shelf reaches well above the surfaces that things lie on.
    on_a_ledge = within and _off_the_floor(box, under)
    return Relation.ONTOP if abs(above_top) < RESTING_GAP or on_a_ledge else None


def _infer_rooms(draft: MapDraft, classes: Classes) -> None:
    """A stove marks a kitchen and a bed a bedroom; other things join the nearest such mark."""
    marks: list[DraftNode] = []
    for part in draft.things:
        if kind := room_implied(part.cls, classes):
            near = [mark.room for mark in marks if mark.distance(part) < ROOM_SPAN]
            part.room = next((room for room in near if room and room.cls == kind), None)
            if part.room is None:
                part.room = DraftNode(kind)
                draft.rooms.append(part.room)
            marks.append(part)
    if not marks:
        draft.rooms.append(DraftNode("room"))
    for part in draft.things:
        if part.room is None:
            part.room = min(marks, key=part.distance).room if marks else draft.rooms[0]
    for room in draft.rooms:
        members = [thing for thing in draft.things if thing.room is room]
        x, y, _ = middle(thing.position for thing in members if thing.position)
        room.position = x, y, min(_box(thing).low[2] for thing in members)
        draft.guessed("rooms from their furniture", room)
