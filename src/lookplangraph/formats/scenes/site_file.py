"""Reads a site's own states, classes and skills, from a file of their own or a scene's `site`."""

import re
from collections.abc import Mapping
from itertools import product
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field

from lookplangraph.errors import InputError
from lookplangraph.formats.documents import read_document
from lookplangraph.formats.fields import (
    FileEntry,
    Name,
    Seconds,
    Version,
    as_list,
    is_pair,
    one_of,
    top_keys,
)
from lookplangraph.scene.domain import BUILT_IN, Domain
from lookplangraph.scene.names import slug
from lookplangraph.scene.node import Kind
from lookplangraph.versioning import refuse_newer

MAX_DECLARED = 1_000
"""The most states, classes or skills that a site may have, of each."""
_MAX_SITE_BYTES = 2**20
SITE_KEYS = ("states", "classes", "skills", "markers")
_ARUCO = product(("4x4", "5x5", "6x6", "7x7"), (50, 100, 250, 1000))
MARKER_DICTIONARIES = (
    *(f"{grid}_{count}" for grid, count in _ARUCO),
    *(f"apriltag_{family}" for family in ("16h5", "25h9", "36h10", "36h11")),
    "aruco_original",
)
"""OpenCV's names for the sets of markers. The first is the default."""
_MAP_KEYS = {"agent", "places", "assets", "nodes", "rooms"}
"""A file with one of these at its top is a map, in our format or in another."""

SiteSource = str | Path | Mapping[str, Any]
"""A site's file, or its content."""


def _by_slug(value: Any) -> Any:
    """A mapping whose keys are names. One with nothing after its colon is empty."""
    if not isinstance(value, dict):
        raise ValueError("should be a mapping, with a colon and no dash for each name")
    if len(value) > MAX_DECLARED:
        raise ValueError(f"has more than the limit of {MAX_DECLARED:,} entries")
    tidy: dict[str, Any] = {}
    for name, entry in value.items():
        if str(name).startswith("_") or not slug(str(name)):
            raise ValueError(f"has the name {str(name)[:60]}, which must start with a letter")
        if slug(str(name)) in tidy:
            raise ValueError(f"has {name} twice")
        tidy[slug(str(name))] = {} if entry is None else entry
    return tidy


def _parameters(value: Any) -> Any:
    if not isinstance(value, dict):
        raise ValueError("should name each thing, like {cup: {class: cup}, machine: {can: brew}}")
    return _by_slug(value)


def _pairs(value: Any) -> Any:
    if isinstance(value, list):
        pairs = [as_list(pair) for pair in as_list(value)]
        if all(is_pair(pair) for pair in pairs):
            return pairs
    raise ValueError("should be pairs of opposites, like [[charged, flat], [full, empty]]")


def _one_class(value: Any) -> Any:
    if isinstance(value, list) or any(sign in str(value) for sign in "|,"):
        raise ValueError("should be one class. To allow several, give them a `kind` or a `can`")
    return value


def _dictionary(value: Any) -> str:
    """OpenCV writes `DICT_4X4_50` and `DICT_APRILTAG_36h11`, and AprilTag itself `tag36h11`."""
    name = re.sub(r"^tag_?", "apriltag_", slug(str(value)).removeprefix("dict_"))
    if name not in MARKER_DICTIONARIES:
        raise ValueError("should name a dictionary, such as 4x4_50, 6x6_250 or apriltag_36h11")
    return name


def _facts(value: Any) -> Any:
    """Facts may be listed, or stand on lines of their own, as well as be joined by `;`."""
    if isinstance(value, list) and all(isinstance(fact, str) for fact in value):
        pieces, value = value, ""
        for piece in pieces:
            is_unfinished = piece.count("(") > piece.count(")")  # YAML splits `[ontop(a, b)]`.
            value += f"{piece}, " if is_unfinished else f"{piece}; "
    if not isinstance(value, str):
        raise ValueError("should be facts, like brewed(cup); hot(cup)")
    return _NEXT_FACT.sub("); ", value).strip("; \n")


_NEXT_FACT = re.compile(r"\)\s*(?:,|\n)\s*(?!or\b|and\b)(?=\w)")
Word = Annotated[Name, AfterValidator(slug)]
Words = Annotated[list[Word], BeforeValidator(as_list)]
Facts = Annotated[str, BeforeValidator(_facts)]


class ClassEntry(FileEntry):
    """A class of things that the site adds, or a built-in one that it changes."""

    names: Words = Field([], description="What else people call it.")
    kind: Words = Field([], description="The wider classes that it belongs to.")
    can: Words | None = Field(None, description="Left out, it follows from the name or the kind.")
    kept: Words = Field([], description="The furniture or places where it usually is.")
    seconds: Seconds | None = Field(None, description="How long it runs on a robot.")


class ParameterEntry(FileEntry):
    """What a skill accepts as one of its arguments. A bare name is a class."""

    short_key = "class"

    cls: Annotated[Word, BeforeValidator(_one_class)] | None = Field(None, alias="class")
    can: Words = []
    kind: Annotated[Kind, BeforeValidator(one_of(Kind))] | None = None


class SkillEntry(FileEntry):
    """A skill of the site's own: what it takes, what it needs first, and what it brings about."""

    says: Annotated[list[Name], BeforeValidator(as_list)] = Field(
        [], description="How people ask for it."
    )
    takes: Annotated[dict[str, ParameterEntry], BeforeValidator(_parameters)]
    needs: Facts | None = Field(None, description="Goal facts over what it takes.")
    gives: Facts = Field(description="Plain facts over what it takes.")
    seconds: Seconds | None = Field(None, description="Its cost in a plan.")
    confirm: bool = Field(False, description="Whether a spoken request is confirmed first.")


class SiteSection(FileEntry):
    """What a site adds to the built-in states, classes and skills."""

    format: Version = 1
    states: Annotated[list[tuple[Word, Word]], BeforeValidator(_pairs)] = Field(
        [], max_length=MAX_DECLARED, description="Pairs. A node has at most one of each."
    )
    classes: Annotated[dict[str, ClassEntry], BeforeValidator(_by_slug)] = {}
    skills: Annotated[dict[str, SkillEntry], BeforeValidator(_by_slug)] = {}
    markers: Annotated[str, BeforeValidator(_dictionary)] | None = Field(
        None, description="The dictionary of its markers, such as 4x4_50 or apriltag_36h11."
    )

    def data(self) -> dict[str, Any]:
        """The declarations as plain data, without the defaults."""
        return self.model_dump(mode="json", by_alias=True, exclude_defaults=True)


def is_site_file(path: Path) -> bool:
    """Whether a file holds a site alone, and no map."""
    if path.suffix.lower() not in (".yaml", ".yml", ".json") or not path.is_file():
        return False
    if path.stat().st_size > _MAX_SITE_BYTES:
        return False
    keys = top_keys(read_document(path)).keys()
    return bool(keys & {"site", *SITE_KEYS}) and not keys & _MAP_KEYS


def load_domain(site: SiteSource | None) -> Domain:
    """Read a site's file, or the `site` in a scene file, and add it to the built-in knowledge."""
    return domain_of(None, "", site)


def domain_of(own: SiteSection | None, source: str, site: SiteSource | None) -> Domain:
    """Merge a scene's `own` declarations into those of a site's file. The scene's win."""
    declarations: list[dict[str, Any]] = []
    sources = []
    if site is not None:
        sources.append("site" if isinstance(site, Mapping) else str(site))
        declarations.append(_read_site(site, sources[0]).data())
    if own:
        sources.append(source)
        declarations.append(own.data())
    sections: dict[str, Any] = {"states": [], "classes": {}, "skills": {}, "markers": None}
    for declared in declarations:
        sections["states"] += declared.get("states", [])
        sections["classes"] |= declared.get("classes", {})
        sections["skills"] |= declared.get("skills", {})
        sections["markers"] = declared.get("markers", sections["markers"])
    merged = {key: section for key, section in sections.items() if section}
    try:
        return Domain(merged) if merged else BUILT_IN
    except InputError as error:
        raise InputError(f"{' with '.join(sources)}: {error}") from None


def _read_site(site: SiteSource, source: str) -> SiteSection:
    data = dict(site) if isinstance(site, Mapping) else read_document(Path(site))
    keys = top_keys(data)
    if "site" in keys:
        refuse_newer(data, source)
        for key in SITE_KEYS:
            if key in keys:
                raise InputError(f"{source}: {key} stands beside `site:`. Indent it under that.")
        data = data[keys["site"]]
    elif "places" in keys:
        data = {}
    if data is None:
        raise InputError(f"{source}: the site is empty.")
    return SiteSection.read(data, source)
