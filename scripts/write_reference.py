"""Writes docs/reference/python.md from the docstrings of the names in tests/public.yaml.

It reads the source, since the docstring of an attribute does not exist at run time.
"""

import ast
import copy
import inspect
import pkgutil
import re
import textwrap
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import yaml

ROOT = Path(__file__).parents[1]
PAGE = ROOT / "docs" / "reference" / "python.md"
PUBLIC = yaml.safe_load((ROOT / "tests" / "public.yaml").read_text("utf-8"))

INTRODUCTION = """\
# The Python interface

Later releases keep the names on this page. Anything else in the package may change. Import each
name from the module in whose section it stands. There are examples of
[a run](../running.md#from-python), [a session](../site.md#from-python),
[a planner](../benchmark.md#your-own-planner) and [a robot](../robot.md), and the
[glossary](../architecture.md#glossary) explains the terms.

`scripts/write_reference.py` makes this page from the docstrings, so change those and run it.
"""


class Member(NamedTuple):
    """An attribute or a method of a class."""

    name: str
    declaration: str
    docstring: str
    is_method: bool = False


@cache
def definition_of(value: type) -> ast.ClassDef | ast.FunctionDef:
    """The syntax tree of a class or a function."""
    return ast.parse(textwrap.dedent(inspect.getsource(value))).body[0]


def signature(name: str, function: ast.FunctionDef) -> str:
    """A function's parameters and result as they are written, without `self`."""
    parameters = copy.copy(function.args)
    if parameters.args and parameters.args[0].arg in ("self", "cls"):
        parameters.args = parameters.args[1:]
    has_result = function.returns and function.name != "__init__"
    result = f" -> {ast.unparse(function.returns)}" if has_result else ""
    return f"{name}({ast.unparse(parameters)}){result}"


def attributes_in(body: list[ast.stmt], prefix: str = "") -> Iterator[Member]:
    """What is assigned to names with this prefix, each with the string that follows it."""
    for statement, following in pairwise([*body, None]):
        match statement:
            case ast.AnnAssign(target=target) | ast.Assign(targets=[target]):
                name = ast.unparse(target)
            case _:
                continue
        if not name.startswith(prefix):
            continue
        name = name.removeprefix(prefix)
        docstring = ""
        match following:
            case ast.Expr(value=ast.Constant(value=str(text))):
                docstring = text
        # What a constructor assigns is a computation, and no default.
        yield Member(name, name if prefix else ast.unparse(statement), docstring)


def members_in(definition: ast.ClassDef) -> Iterator[Member]:
    """The attributes and methods that a class itself defines."""
    yield from attributes_in(definition.body)
    for method in definition.body:
        if not isinstance(method, ast.FunctionDef):
            continue
        docstring = ast.get_docstring(method) or ""
        if method.name.startswith("_"):  # A constructor, or one of its helpers.
            yield from (each for each in attributes_in(method.body, "self.") if each.docstring)
        elif any("property" in ast.unparse(each) for each in method.decorator_list):
            yield Member(method.name, f"{method.name}: {ast.unparse(method.returns)}", docstring)
        else:
            yield Member(method.name, signature(method.name, method), docstring, is_method=True)


def public_members(cls: type) -> list[Member]:
    """Those that tests/public.yaml lists for a class, or else all its own that are not private."""
    if cls.__name__ not in PUBLIC["members"]:
        own = members_in(definition_of(cls))
        return [member for member in own if not member.name.startswith(("_", "model_config"))]
    members = {}
    for base in reversed(cls.__mro__):
        if base.__module__.startswith("lookplangraph"):
            members |= {member.name: member for member in members_in(definition_of(base))}
    return [members[name] for name in PUBLIC["members"][cls.__name__].split()]


def class_section(cls: type) -> Iterator[str]:
    """The paragraphs on a class: what it is for, its constructor, and a table of its members."""
    definition = definition_of(cls)
    yield ast.get_docstring(definition) or ""
    for base in map(ast.unparse, definition.bases):
        if any(base in names.split() for names in PUBLIC["names"].values()):
            yield f"It is a subclass of [`{base}`](#{base.lower()})."
    for method in definition.body:
        is_constructor = isinstance(method, ast.FunctionDef) and method.name == "__init__"
        if is_constructor and cls.__name__ not in PUBLIC["given"].split():
            yield f"`{signature(cls.__name__, method)}`"
            yield ast.get_docstring(method) or ""
    rows = [f"| `{cell(m.declaration)}` | {cell(m.docstring)} |" for m in public_members(cls)]
    if rows:
        yield "\n".join(["| Member | Meaning |", "|---|---|", *rows])


def cell(text: str) -> str:
    """Text as one cell of a Markdown table."""
    return " ".join(text.split()).replace("|", "\\|")


def sections() -> Iterator[tuple[str, list[type]]]:
    """The title of each section, with the classes and functions that it shows."""
    for module, names in PUBLIC["names"].items():
        yield module, [pkgutil.resolve_name(f"{module}:{name}") for name in sorted(names.split())]
    yield "Classes that you are handed", [pkgutil.resolve_name(name) for name in PUBLIC["reached"]]


def reference() -> str:
    """The whole page, in which each mention of another page is a link."""
    paragraphs = [INTRODUCTION.strip()]
    for title, values in sections():
        paragraphs.append(f"## {title}")
        for value in values:
            paragraphs.append(f"### {value.__name__}")
            if inspect.isclass(value):
                paragraphs += class_section(value)
            else:
                paragraphs.append(f"`{signature(value.__name__, definition_of(value))}`")
                paragraphs.append(inspect.getdoc(value))
    text = "\n\n".join(filter(None, paragraphs)) + "\n"
    return re.sub(r"(?<!/)docs/([\w/-]+\.md)", r"[\1](../\1)", text)


if __name__ == "__main__":
    PAGE.write_text(reference(), "utf-8")
