"""What a program was written against lasts, and the docs teach nothing else."""

import importlib
import inspect
import json
import pkgutil
import re
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import typer
import yaml
from support import FLAT

from lookplangraph.cli import app

ROOT = Path(__file__).parents[1]
PUBLIC = yaml.safe_load(Path(__file__).with_name("public.yaml").read_text())
NAMES = {module: set(names.split()) for module, names in PUBLIC["names"].items()}
SAMPLES = Path(__file__).with_name("samples")
SIGNATURES = json.loads((SAMPLES / "release-0.1" / "signatures.json").read_text())
IMPORT = re.compile(r"^ *from (lookplangraph\S*) import (\([^)]*\)|.*)", re.MULTILINE)


@pytest.mark.parametrize("module", NAMES)
def test_every_public_name_is_there(module):
    assert NAMES[module] <= set(dir(importlib.import_module(module)))


@pytest.mark.parametrize("module", ["lookplangraph", "lookplangraph.bench"])
def test_a_public_package_exports_nothing_unlisted(module):
    assert set(importlib.import_module(module).__all__) == NAMES[module]


def breaks(dotted_name, parameters):
    """Whether a released name has gone, or refuses the fewest or the most arguments it took."""
    try:
        now = pkgutil.resolve_name(dotted_name)
    except AttributeError:
        owner, _, name = dotted_name.rpartition(".")
        return name not in inspect.signature(pkgutil.resolve_name(owner)).parameters
    if parameters is None:
        return False
    taken = [p for p in inspect.signature(now).parameters.values() if p.name != "self"]
    taken = [p for p in taken if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)]
    in_order = [p.name for p in taken if p.kind is not p.KEYWORD_ONLY]
    were_in_order = parameters.partition("*")[0].replace("=", "").split()
    were_named = parameters.replace("=", "").replace("*", "").split()
    return (
        in_order[: len(were_in_order)] != were_in_order
        or not set(were_named) <= {p.name for p in taken}
        or not {p.name for p in taken if p.default is p.empty} <= set(parameters.split())
    )


def test_every_released_function_and_class_takes_the_arguments_that_it_took():
    assert [name for name, parameters in SIGNATURES.items() if breaks(name, parameters)] == []


@pytest.mark.parametrize("parameters", ["site path", "path strict=", "path=", "path * strict="])
def test_a_changed_signature_would_be_noticed(parameters):
    assert breaks("lookplangraph.load_scene", parameters)


@pytest.mark.slow
def test_a_program_written_against_the_release_still_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(SAMPLES / "format-1", tmp_path / "files"))
    runpy.run_path(str(SAMPLES / "release-0.1" / "program.py"), run_name="__main__")
    assert Path("gold/summary.json").is_file()


def flags_by_command(group, prefix=""):
    """The flags of each command in a group, those in its subgroups included."""
    flags = {}
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            flags |= flags_by_command(command, f"{prefix}{name} ")
        else:
            spellings = [spelling for parameter in command.params for spelling in parameter.opts]
            flags[prefix + name] = {each for each in spellings if each.startswith("-")}
    return flags


def test_the_commands_and_their_flags_are_those_that_are_listed():
    listed = {name: set(flags.split()) for name, flags in PUBLIC["commands"].items()}
    assert flags_by_command(typer.main.get_command(app)) == listed


@pytest.mark.parametrize("name", ["Agent", "Scene", "Session"])
def test_the_manual_uses_only_the_listed_members_of_a_class(name):
    pages = [page for page in ROOT.glob("docs/*.md") if page.name != "architecture.md"]
    text = "".join(page.read_text("utf-8") for page in [ROOT / "README.md", *pages])
    mentioned = re.findall(rf"`{name}\.(\w+)|\b{name.lower()}\.(\w+)\(", text)
    members = {in_prose or in_code for in_prose, in_code in mentioned}
    assert members and members <= set(PUBLIC["members"][name].split())


def test_docs_and_examples_import_public_names_alone():
    files = [ROOT / "README.md", *ROOT.glob("docs/**/*.md"), *ROOT.glob("examples/**/*.py")]
    files.remove(ROOT / "docs" / "architecture.md")  # It is for those who change the package.
    imported = [
        (file.name, module, name)
        for file in files
        for module, names in IMPORT.findall(file.read_text("utf-8"))
        for name in re.findall(r"\w+", names)
    ]
    assert imported
    assert [entry for entry in imported if entry[2] not in NAMES.get(entry[1], ())] == []


def test_running_a_robot_loads_none_of_the_research_kit(tmp_path):
    (tmp_path / "home.yaml").write_text(FLAT)
    script = """
import sys
from lookplangraph.cli import COMMANDS, app
try:
    for name, module in COMMANDS.items():
        if not module.startswith("research."):
            app([name, "--help"], standalone_mode=False)
    app(["run", "home.yaml", "--goal", "holding(milk)", "--report", "replay.html"])
finally:
    kit = ("bench", "rendering", "planners.baselines", "cli.research")
    print([name for name in kit if f"lookplangraph.{name}" in sys.modules])
"""
    run = subprocess.run(
        [sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True
    )
    assert (run.returncode, run.stdout.splitlines()[-1]) == (0, "[]"), run.stderr
