"""The word tables: what they must say, and the slips that would silently lose a row."""

from collections import Counter
from importlib.resources import files

import pytest
import yaml

from lookplangraph.knowledge import table
from lookplangraph.knowledge.classes import COMMON
from lookplangraph.knowledge.words import singular


def repeated(items):
    return [item for item, count in Counter(items).items() if count > 1]


def repeated_keys(node):
    if not isinstance(node, yaml.MappingNode):
        return []
    deeper = [key for _, value in node.value for key in repeated_keys(value)]
    return repeated(key.value for key, _ in node.value) + deeper


@pytest.mark.parametrize("name", ["classes", "english", "storage"])
def test_no_key_is_written_twice(name):
    text = files("lookplangraph.knowledge").joinpath(f"{name}.yaml").read_text(encoding="utf-8")
    assert repeated_keys(yaml.compose(text)) == []


def test_a_class_has_one_row():
    assert (
        repeated(COMMON.canonical(key) for keys in table("storage") for key in keys.split()) == []
    )


def test_a_name_has_one_meaning():
    groups = [set(map(singular, line.split())) for line in table("classes")["synonyms"]]
    assert repeated(name for group in groups for name in group) == []


@pytest.mark.parametrize(
    ("cls", "name"),
    [
        ("toilet_paper", "loo_roll"),
        ("torque_wrench", "spanners"),
        ("courgette", "veg"),
        ("acetaminophen", "medication"),
        ("washing_up_liquid", "cleaning_products"),
        ("pillow_case", "linen"),
        ("hex_nut", "nut"),
        ("hex_nut", "fastener"),
        ("paper_towel", "towel"),
    ],
)
def test_a_name_covers_a_class(cls, name):
    assert COMMON.is_a(cls, name)


@pytest.mark.parametrize(
    ("cls", "name"),
    [
        ("steel_hex_nut", "snack"),
        ("distilled_water", "drink"),
        ("caustic_soda", "drink"),
        ("engine_oil", "food"),
        ("ginger_beer", "alcoholic_drink"),
        ("safety_glasses", "dish"),
        ("stanley_knife", "cutlery"),
        ("insulin_pen", "stationery"),
        ("ibuprofen", "paracetamol"),
    ],
)
def test_a_name_does_not_cover_a_class(cls, name):
    assert not COMMON.is_a(cls, name)
