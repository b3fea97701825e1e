import pytest

from lookplangraph.knowledge.classes import COMMON
from lookplangraph.knowledge.usual_places import group_of, room_types
from lookplangraph.planners.goal.object_search.priors import group_by_embedding


@pytest.mark.parametrize(
    ("cls", "group"),
    [
        ("mango", "fruit"),
        ("wine_glasses", "cups and glasses"),
        ("cellphone", "phones and gadgets"),
        ("toiletpaper", "toilet paper"),
        ("apple_slice", "fruit"),
        ("pen_3", "stationery"),
        ("zorb", None),
    ],
)
def test_classes_are_found_by_kind_synonym_and_word(cls, group):
    assert group_of(cls, COMMON) == group


def test_a_room_is_known_by_its_name_or_else_its_furniture():
    assert room_types("guest_bedroom", {"desk"}, COMMON) == {"bedroom"}
    assert room_types("room_7", {"refrigerator", "table"}, COMMON) == {"kitchen"}


@pytest.mark.slow
def test_embeddings_place_a_class_that_the_table_lacks():
    pytest.importorskip("transformers")
    assert group_of("tunic", COMMON) is None
    assert group_by_embedding("tunic") in ("clothes", "outdoor wear")
    assert group_by_embedding("qzxv") is None
