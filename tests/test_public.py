"""The names and flags in public.yaml last, and the docs teach no others."""

import importlib
import re
from pathlib import Path

import pytest
import typer
import yaml

from lookplangraph.cli import app

ROOT = Path(__file__).parents[1]
PUBLIC = yaml.safe_load(Path(__file__).with_name("public.yaml").read_text())
NAMES = {module: set(names.split()) for module, names in PUBLIC["names"].items()}
IMPORT = re.compile(r"^ *from (lookplangraph\S*) import (\([^)]*\)|.*)", re.MULTILINE)


@pytest.mark.parametrize("module", NAMES)
def test_every_public_name_is_there(module):
    assert NAMES[module] <= set(dir(importlib.import_module(module)))


@pytest.mark.parametrize("module", ["lookplangraph", "lookplangraph.bench"])
def test_a_public_package_exports_nothing_unlisted(module):
    assert set(importlib.import_module(module).__all__) == NAMES[module]


@pytest.mark.parametrize(("name", "flags"), PUBLIC["commands"].items())
def test_every_command_keeps_its_flags(name, flags):
    command = typer.main.get_command(app)
    for word in name.split():
        command = command.commands[word]
    assert set(flags.split()) <= {flag for parameter in command.params for flag in parameter.opts}


def test_docs_and_examples_import_public_names_alone():
    files = [ROOT / "README.md", *ROOT.glob("docs/**/*.md"), *ROOT.glob("examples/**/*.py")]
    imported = [
        (file.name, module, name)
        for file in files
        for module, names in IMPORT.findall(file.read_text("utf-8"))
        for name in re.findall(r"\w+", names)
    ]
    assert imported
    assert [entry for entry in imported if entry[2] not in NAMES.get(entry[1], ())] == []
