"""Lenient pydantic types for the files that people type, and plain words for their mistakes."""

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
_PLAINER_MESSAGES = {"missing": "is missing", "float_parsing": "should be a number alone, like 2.5"}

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


def bare_key(key: str) -> str:
    """Reduce a key to what its spellings share, so that `On Top` and `ontop` are equal."""
    return slug(key).replace("_", "")


def top_keys(data: Any) -> dict[str, str]:
    """The keys at the top of a file's data, each under its slug. A list has none."""
    return {slug(key): key for key in data} if isinstance(data, dict) else {}


def as_list(value: Any) -> Any:
    """Read `a, b` or a single value as a list, and skip empty entries."""
    if isinstance(value, str):
        value = [part.strip() for part in value.split(",")]
    elif isinstance(value, int | float):
        value = [value]
    if not isinstance(value, list):
        return value
    return [item for item in value if item not in (None, "")]


def is_pair(value: Any) -> bool:
    """Whether a value is a list of exactly two."""
    return isinstance(value, list | tuple) and len(value) == 2


def one_of(words: type[Word]) -> Callable[[Any], Word]:
    """Make a validator that accepts the words of an enum, however they are spelt."""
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
Names = Annotated[list[Name], BeforeValidator(as_list)]
Seconds = Annotated[float, Field(ge=0, le=MAX_SECONDS)]
Version = Annotated[int, BeforeValidator(_version)]


class FileEntry(BaseModel):
    """The base model for a mapping in a file. Its keys may be in any case, and be left empty."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, coerce_numbers_to_str=True)
    short_key: ClassVar[str | None] = None
    """The key that a bare name stands for, where one may replace the mapping."""
    takes_extras: ClassVar[bool] = False
    """Whether to pass over unknown keys, other than likely misspellings."""

    @classmethod
    @cache
    def _keys_by_bare_name(cls) -> dict[str, str]:
        keys = [field.alias or name for name, field in cls.model_fields.items()]
        return {bare_key(key): key for key in keys}

    @model_validator(mode="before")
    @classmethod
    def _tidy(cls, data: Any) -> Any:
        keys = cls._keys_by_bare_name()
        if isinstance(data, str | int) and cls.short_key:
            return {cls.short_key: data}
        if not isinstance(data, dict):
            raise ValueError(f"should be a mapping with keys such as {', '.join(keys.values())}")
        tidy = {}
        for typed, value in data.items():
            key = keys.get(bare_key(str(typed)))
            if key is None:
                cls._check_unknown_key(str(typed))
            elif key in tidy:
                raise ValueError(f"has the key {key} twice")
            elif value is not None and value != "":
                tidy[key] = value
        return tidy

    @classmethod
    def _check_unknown_key(cls, typed: str) -> None:
        if typed.startswith(("$", "x-")):  # Such as `$schema`, or a user's own `x-notes`.
            return
        known = cls._keys_by_bare_name().values()
        hint = suggestion(slug(typed), known)
        if hint or not cls.takes_extras:
            hint = hint or f" The keys are {', '.join(known)}."
            raise ValueError(f"has the unknown key {typed[:60]}.{hint}")

    @classmethod
    def read(cls, data: Any, source: str) -> Self:
        """Validate a file's data. An error names the file, the entry and the cause."""
        refuse_newer(data, source)
        try:
            return cls.model_validate(data)
        except ValidationError as failure:
            error = failure.errors(include_url=False, include_input=False)[0]
            cause = error["msg"].removeprefix("Value error, ").removeprefix("Input ")
            cause = _PLAINER_MESSAGES.get(error["type"], cause)
            end = "" if cause.endswith((".", "?")) else "."
            raise InputError(
                f"{source}: {_error_location(data, error['loc'])} {cause}{end}"
            ) from None


def _error_location(data: Any, path: tuple[int | str, ...]) -> str:
    """Where an error is, naming an entry of a list by its id if it has one."""
    parts: list[str] = []
    for step in path:
        if isinstance(step, str):
            data = _value_of(data, step)
            parts.append(step)
            continue
        entries = as_list(data)
        data = entries[step] if isinstance(entries, list) and step < len(entries) else None
        name = _value_of(data, "id")
        if isinstance(name, str | int):
            parts[-1:] = [str(name)[:60]]
        elif len(parts) == 1:
            parts[-1] = f"entry {step + 1} of {parts[-1]}"
    return ": ".join(parts) or "the content"


def _value_of(data: Any, key: str) -> Any:
    if isinstance(data, dict):
        for typed, value in data.items():
            if slug(str(typed)) == key:
                return value
    return None
