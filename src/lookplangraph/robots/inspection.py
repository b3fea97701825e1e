"""Tells the author of a robot class what it gets wrong, without running it."""

import inspect
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any

from lookplangraph.robots.base import SKILLS, Robot
from lookplangraph.robots.driver import is_duration
from lookplangraph.robots.relay import Relay
from lookplangraph.scene.domain import BUILT_IN, Domain

_METHODS = SKILLS | {"stop": (), "status": ()}
_USUAL_NAMES = {"navigate": "goto", "pick": "pick_up", "grasp": "pick_up", "place": "put_on"}
_MISSPELT = 0.75
"""The likeness from which a name is taken for a slip, as `go_to` is for `goto`."""


@dataclass(frozen=True)
class Finding:
    """One thing that `robot check` says of a robot."""

    text: str
    wrong: bool = True
    """Otherwise it is a remark."""
    found: bool = False
    """Whether the remark is that something is as it should be."""
    remedy: str = ""
    """What its owner can do about it."""


def inspect_class(cls: type, domain: Domain = BUILT_IN) -> Iterator[Finding]:
    """What can be told from the class alone. None of its code is run."""
    if not issubclass(cls, Robot):
        yield Finding(f"{cls.__name__} must be a subclass of lookplangraph.Robot.")
    methods = dict(_METHODS)
    for skill in domain.declared:
        methods[skill.verb.value] = tuple(parameter.name for parameter in skill.takes)
    known = {*dir(Robot), *methods}
    strangers = [name for name in dir(cls) if not name.startswith("_") and name not in known]
    for name, parameters in methods.items():
        form = f"{name}({', '.join(('self', *parameters))})"
        method = getattr(cls, name, None)
        if method is None or method is getattr(Robot, name, None):
            near = [other for other in strangers if name in _meant_by(other, methods)]
            hint = f" Should {near[0]} have this name?" if near else ""
            required = name in Robot.__abstractmethods__
            effect = "it is required" if required else "the agent will do without"
            yield Finding(f"{form} is not defined: {effect}.{hint}", wrong=required)
        elif inspect.iscoroutinefunction(method) or inspect.isgeneratorfunction(method):
            yield Finding(f"{name} must be a plain function that blocks until it is done.")
        elif not _takes(method, _argument_count(cls, name, parameters)):
            yield Finding(f"{name} cannot be called as {form}.")
        elif name not in _METHODS:
            yield Finding(f"{form}, the site's own skill", wrong=False, found=True)
    for name in ("timeout", "stopping_time"):
        value = getattr(cls, name, 1)
        if not isinstance(value, property) and not is_duration(value):
            yield Finding(f"{name} must be a number of seconds above zero.")


def inspect_relay(robot: Relay, domain: Domain) -> Iterator[Finding]:
    """Which skills the far side lacks."""
    if lacking := [name for name in domain.skills if not robot.offers(name)]:
        yield Finding(f"The agent will do without {', '.join(lacking)}: not offered.", wrong=False)


def needs_arguments(factory: Any) -> bool:
    """Whether a class or function cannot be called as it is."""
    return not _takes(factory, 0)


def _meant_by(name: str, methods: Iterable[str]) -> list[str]:
    return get_close_matches(_USUAL_NAMES.get(name, name), methods, n=1, cutoff=_MISSPELT)


def _argument_count(cls: type, name: str, parameters: tuple[str, ...]) -> int:
    takes_self = inspect.isfunction(inspect.getattr_static(cls, name))
    return len(parameters) + 1 if takes_self else len(parameters)


def _takes(function: Any, count: int) -> bool:
    try:
        inspect.signature(function).bind(*[None] * count)
    except (TypeError, ValueError):
        return False
    return True
