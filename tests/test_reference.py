"""The reference of the Python interface is complete, and says what the docstrings say."""

import ast

from scripts import write_reference


def test_the_page_is_current():
    is_current = write_reference.PAGE.read_text("utf-8") == write_reference.reference()
    assert is_current, "docs/reference/python.md is stale. Run: python scripts/write_reference.py"


def test_every_public_class_function_and_method_has_a_docstring():
    lacking = []
    for _, values in write_reference.sections():
        for value in values:
            name = value.__name__
            if not ast.get_docstring(write_reference.definition_of(value)):
                lacking.append(name)
            if isinstance(value, type):
                members = write_reference.public_members(value)
                lacking += [f"{name}.{m.name}" for m in members if m.is_method and not m.docstring]
    assert lacking == []
