"""Makes furniture, objects, relations and rooms out of a mapper's labelled boxes."""

from collections.abc import Iterable

from lookplangraph.formats.importers.draft import Draft, Part
from lookplangraph.formats.importers.geometry import Box, middle
from lookplangraph.formats.importers.vocabulary import is_fixed, is_structure, room_implied
from lookplangraph.scene.classes import abilities, alike
from lookplangraph.scene.node import Ability, Relation

SAME_THING = 0.5
"""The share of one box in another above which two detections of a class are merged."""
LARGEST_PORTABLE = 0.6
"""Metres. A longer thing of an unknown class is furniture."""
RESTING_GAP = 0.15
"""Metres of error allowed between a surface and what rests on it."""
ROOM_SPAN = 4.0
"""Metres. Two beds or stoves further apart than this are in two rooms."""

Stated = tuple[Part, Relation, Part]


def arrange(draft: Draft, detections: Iterable[Part], stated: Iterable[Stated] = ()) -> None:
    """Fill a draft from detections with boxes. A relation that the map states beats geometry."""
    survivor = _merge(draft, detections)
    for part in draft.things:
        known = is_fixed(part.cls)
        part.fixed = max(_box(part).size) > LARGEST_PORTABLE if known is None else known
        if known is None:
            draft.guessed(f"{'furniture' if part.fixed else 'portable'} from size", part)
    if not draft.rooms and draft.things:
        _infer_rooms(draft)
    for first, relation, second in stated:
        item, carrier = survivor.get(first), survivor.get(second)
        if item and carrier and not item.fixed and not _carries(item, carrier):
            item.parent, item.relation = carrier, relation
    detected = list(draft.things)
    for item in detected:
        if not item.fixed and item.parent is None:
            _infer_carrier(draft, item, detected)


def _box(part: Part) -> Box:
    assert part.box is not None
    return part.box


def _carries(outer: Part, inner: Part | None) -> bool:
    return inner is not None and (inner is outer or _carries(outer, inner.parent))


def _merge(draft: Draft, detections: Iterable[Part]) -> dict[Part, Part]:
    """Keep the largest of overlapping detections. Returns what each detection became."""
    survivor = {}
    for part in sorted(detections, key=lambda part: -_box(part).volume):
        label = f"{part.cls} ({part.source_id})"
        if is_structure(part.cls):
            draft.report.dropped["parts of the building and people"].append(label)
            continue
        overlapping = (t for t in draft.things if _box(part).share_in(_box(t)) > SAME_THING)
        twin = next((thing for thing in overlapping if alike(thing.cls, part.cls)), None)
        if twin:
            twin.box = _box(twin).joined(_box(part))
            draft.report.dropped["duplicates"].append(f"{label} of {twin.source_id}")
        else:
            draft.things.append(part)
        survivor[part] = twin or part
    return survivor


def _infer_carrier(draft: Draft, item: Part, things: list[Part]) -> None:
    larger = (t for t in things if t.fixed or _box(t).volume > _box(item).volume)
    fits = [(t, r) for t in larger if (r := _relation(item, t)) and not _carries(item, t)]
    if not fits:
        draft.put_on_floor(item)
        return
    item.parent, item.relation = min(fits, key=lambda fit: _box(fit[0]).volume)
    draft.guessed("on or in from geometry", item)


def _relation(item: Part, carrier: Part) -> Relation | None:
    box, under = _box(item), _box(carrier)
    if box.share_in(under, axes=2) < 0.5:
        return None
    can = abilities(carrier.cls)
    above_top = box.low[2] - under.high[2]
    within = box.low[2] >= under.low[2] - 0.02 and above_top < 0
    if Ability.CONTAIN in can and within and (box.share_in(under) > 0.6 or not carrier.fixed):
        return Relation.INSIDE
    if not carrier.fixed:
        return Relation.ONTOP if Ability.SUPPORT in can and abs(above_top) < 0.05 else None
    # A box around a sofa or a shelf reaches well above the surfaces that things lie on.
    off_the_floor = box.low[2] > under.low[2] + RESTING_GAP
    return Relation.ONTOP if abs(above_top) < RESTING_GAP or (within and off_the_floor) else None


def _infer_rooms(draft: Draft) -> None:
    """A stove marks a kitchen and a bed a bedroom; other things join the nearest such mark."""
    marks: list[Part] = []
    for part in draft.things:
        if kind := room_implied(part.cls):
            near = (m.room for m in marks if m.distance(part) < ROOM_SPAN)
            part.room = next((room for room in near if room and room.cls == kind), None)
            if part.room is None:
                part.room = Part(kind)
                draft.rooms.append(part.room)
            marks.append(part)
    if not marks:
        draft.rooms.append(Part("room"))
    for part in draft.things:
        part.room = part.room or (min(marks, key=part.distance).room if marks else draft.rooms[0])
    for room in draft.rooms:
        members = [thing for thing in draft.things if thing.room is room]
        x, y, _ = middle(thing.position for thing in members if thing.position)
        room.position = x, y, min(_box(thing).low[2] for thing in members)
        draft.guessed("rooms from their furniture", room)
