from itertools import combinations

from hypothesis import given, settings
from hypothesis import strategies as st

from lookplangraph.report.layout import lay_out
from lookplangraph.tracing.trace import TraceFloor

POINTS = st.tuples(st.integers(-20, 20), st.integers(-20, 20))


@st.composite
def floors(draw):
    points = draw(st.sampled_from([POINTS, st.none(), POINTS | st.none()]))
    places = {f"p{n}": p for n, p in enumerate(draw(st.lists(points, min_size=1, max_size=9)))}
    place = st.sampled_from(list(places))
    assets = {f"a{n}": a for n, a in enumerate(draw(st.lists(st.tuples(place, points))))}
    return TraceFloor(
        places=places, assets=assets, connections=draw(st.lists(st.tuples(place, place)))
    )


@given(floors())
@settings(max_examples=60)
def test_rooms_never_overlap_and_hold_their_furniture(floor):
    plan = lay_out(floor)
    assert plan.rooms.keys() == floor.places.keys()
    for a, b in combinations(plan.rooms.values(), 2):
        assert abs(a[0] - b[0]) > a[2] + b[2] or abs(a[1] - b[1]) > a[3] + b[3]
    for asset, (place, _) in floor.assets.items():
        (x, y), room = plan.assets[asset], plan.rooms[place]
        assert abs(x - room[0]) < room[2] and abs(y - room[1]) < room[3]


def test_north_is_up_and_one_room_above_another_is_drawn_beside_it():
    plan = lay_out(TraceFloor(places={"south": (0, 0), "north": (0, 5)}, assets={}, connections=[]))
    assert plan.positioned and plan.rooms["north"][1] < plan.rooms["south"][1]
    storeys = TraceFloor(places={"cellar": (1, 1), "attic": (1, 1)}, assets={}, connections=[])
    assert not lay_out(storeys).positioned
