"""Lenient field types for the files that people type, and plain words for their mistakes."""

from collections.abc import Callable
from enum import StrEnum
from functools import cache
from typing import Annotated, Any, ClassVar, Self, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator

from lookplangraph.errors import InputError, suggestion
from lookplangraph.scene.actions import MAX_SECONDS
from lookplangraph.scene.names import slug
from lookplangraph.versioning import refuse_newer

MAX_NAME_LENGTH = 200
_PLAINER = {"missing": "is missing", "float_parsing": "should be a number alone, like 2.5"}

Word = TypeVar("Word", bound=StrEnum)


def _name(value: Any) -> str:
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        raise ValueError("should be a single name")
    name = str(value).strip()
    if len(name) > MAX_NAME_LENGTH:
        raise ValueError(f"is longer than the limit of {MAX_NAME_LENGTH} characters")
    if not slug(name):
        raise ValueError("needs a letter or a digit")
    return name


def listed(value: Any) -> Any:
    """Takes `a, b` for `[a, b]`, and skips empty entries."""
    if isinstance(value, str):
        value = [part.strip() for part in value.split(",")]
    elif isinstance(value, int | float):
        value = [value]
    return [item for item in value if item not in (None, "")] if isinstance(value, list) else value


def one_of(words: type[Word]) -> Callable[[Any], Word]:
    known = {word.value: word for word in words}

    def read(value: Any) -> Word:
        word = slug(_name(value))
        if word in known:
            return known[word]
        hint = suggestion(word, known) or f" Choose from {', '.join(words)}."
        raise ValueError(f"has the unknown word {word}.{hint}")

    return read


def _version(value: Any) -> int:
    if str(value).strip() not in ("1", "1.0"):
        raise ValueError("is not 1, the only format that this release reads")
    return 1


Name = Annotated[str, BeforeValidator(_name)]
Names = Annotated[list[Name], BeforeValidator(listed)]
Seconds = Annotated[float, Field(ge=0, le=MAX_SECONDS)]
Version = Annotated[int, BeforeValidator(_version)]


class FileEntry(BaseModel):
    """A mapping whose keys may be in any letter case, and may be left empty."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, coerce_numbers_to_str=True)
    short_key: ClassVar[str | None] = None
    """The key that a bare name stands for, where one may replace the mapping."""
    takes_extras: ClassVar[bool] = False
    """Whether to pass over unknown keys, other than likely misspellings."""

    @classmethod
    @cache
    def _keys(cls) -> dict[str, str]:
        keys = [field.alias or name for name, field in cls.model_fields.items()]
        return {key.replace("_", ""): key for key in keys}

    @model_validator(mode="before")
    @classmethod
    def _tidy(cls, data: Any) -> Any:
        keys = cls._keys()
        if isinstance(data, str | int) and cls.short_key:
            return {cls.short_key: data}
        if not isinstance(data, dict):
            raise ValueError(f"should be a mapping with keys such as {', '.join(keys.values())}")
        tidy = {}
        for typed, value in data.items():
            key = keys.get(slug(str(typed)).replace("_", ""))
            if key is None and not str(typed).startswith(("$", "x-")):
                known = keys.values()
                hint = suggestion(slug(str(typed)), known)
                if hint or not cls.takes_extras:
                    hint = hint or f" The keys are {', '.join(known)}."
                    raise ValueError(f"has the unknown key {str(typed)[:60]}.{hint}")
            if key in tidy:
                raise ValueError(f"has the key {key} twice")
            if key and value is not None and value != "":
                tidy[key] = value
        return tidy

    @classmethod
    def read(cls, data: Any, source: str) -> Self:
        """Validate the data, or name the file, the entry and the cause."""
        refuse_newer(data, source)
        try:
            return cls.model_validate(data)
        except ValidationError as failure:
            error = failure.errors(include_url=False, include_input=False)[0]
            cause = error["msg"].removeprefix("Value error, ").removeprefix("Input ")
            cause = _PLAINER.get(error["type"], cause)
            end = "" if cause.endswith((".", "?")) else "."
            raise InputError(f"{source}: {_locate(data, error['loc'])} {cause}{end}") from None


def _locate(data: Any, path: tuple[int | str, ...]) -> str:
    """Where an error is, naming an entry of a list by its id if it has one."""
    parts: list[str] = []
    for step in path:
        if isinstance(step, str):
            data = _value(data, step)
            parts.append(step)
            continue
        entries = listed(data)
        data = entries[step] if isinstance(entries, list) and step < len(entries) else None
        if isinstance(name := _value(data, "id"), str | int):
            parts[-1:] = [str(name)[:60]]
        elif len(parts) == 1:
            parts[-1] = f"entry {step + 1} of {parts[-1]}"
    return ": ".join(parts) or "the content"


def _value(data: Any, key: str) -> Any:
    pairs = data.items() if isinstance(data, dict) else ()
    return next((value for typed, value in pairs if slug(str(typed)) == key), None)
