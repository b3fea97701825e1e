"""Reads the files in `kinds/`, which say what people call things."""

import re
from dataclasses import dataclass
from pathlib import Path

KINDS = Path(__file__).with_name("kinds")
LOOKS, QUALITIES = "looks", "qualities"
"""The files whose variants may be said of anything: "small" is a look, and "sterile" a quality."""
STAND_INS = "stand_ins"
"""The file whose other names are loose ones, as "table" is for a desk."""

Variants = dict[str, list[str]]
"""Attributes that exclude one another, each with the ways in which people say it."""


@dataclass(frozen=True, eq=False)
class Kind:
    """One line of a file: see training/README.md."""

    topic: str
    classes: list[str]
    other_names: list[str]
    wider: list[str]
    needs: list[str]
    variants: list[Variants]


def read_kinds() -> list[Kind]:
    """Every kind of every file."""
    kinds = []
    for path in sorted(KINDS.glob("*.txt")):
        for number, line in enumerate(path.read_text("utf-8").splitlines(), start=1):
            try:
                kinds += [_kind(path.stem, line)] if line.strip() else []
            except ValueError as error:
                raise ValueError(f"{path}, line {number}: {error}") from None
    return kinds


def _kind(topic: str, line: str) -> Kind:
    classes, other_names, wider, needs, variants = line.split("|")
    groups = [_variants(group) for group in variants.split(" ; ") if group.strip()]
    return Kind(topic, *map(_listed, (classes, other_names, wider, needs)), groups)


def _variants(group: str) -> Variants:
    pairs = (variant.split("=") for variant in re.split(r" / ", group))
    return {attribute.strip(): _listed(sayings) for attribute, sayings in pairs}


def _listed(text: str) -> list[str]:
    return [item.strip() for item in text.split(",") if item.strip()]
