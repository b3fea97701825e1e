"""The manual's examples work, and its links lead somewhere."""

import json
import re
import shlex
import shutil
import sys
import tomllib
from pathlib import Path

import pytest
import typer
from models.conftest import server  # noqa: F401
from support import scene_from
from typer.testing import CliRunner

from lookplangraph.cli import app
from lookplangraph.formats import load_domain
from lookplangraph.formats.documents import parse_document
from lookplangraph.scene.goals import parse_goal

ROOT = Path(__file__).parents[1]
PAGES = {
    path.relative_to(ROOT).as_posix(): path.read_text("utf-8")
    for path in [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted(ROOT.glob("docs/**/*.md"))]
}
FENCE = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
FILE_NAME = re.compile(r"# ([\w-]+\.(?:yaml|py))\n")
PROGRAMS = ("lookplangraph", "python", "pytest", "make", "pip", "sudo")

# A command is run if it is of a quick kind and needs no camera, server or other people's files.
QUICK = re.compile(r"lookplangraph (run|check|pddl|report|robot check|bench (office|behavior|my_))")
NEEDS_MORE = re.compile(
    r"--photos|--recording|--vision|--ray|openai:|local:|://|pyrobosim:|ros2:|my_robot"
)


def blocks(page, *languages):
    return [code for language, code in FENCE.findall(PAGES[page]) if language in languages]


def prose(page):
    return FENCE.sub("", PAGES[page])


def commands(page):
    """The words of each command in the page's blocks, less the variables set before it."""
    found = []
    for language, code in FENCE.findall(PAGES[page]):
        for line in re.sub(r"^(\w+=\S+ )+", "", code.replace("\\\n", ""), flags=re.M).splitlines():
            if language == "sh" or (not language and line.startswith(PROGRAMS)):
                found.append(shlex.split(line, comments=True))
    return list(filter(None, found))


def quick_commands(page):
    is_run_elsewhere = "/results" in page or "/tutorial" in page
    lines = [] if is_run_elsewhere else map(shlex.join, commands(page))
    return [line for line in lines if QUICK.match(line) and not NEEDS_MORE.search(line)]


def each(find):
    return [
        pytest.param(item, id=f"{page}-{number}")
        for page in PAGES
        for number, item in enumerate(find(page), 1)
    ]


@pytest.fixture
def readers_folder(tmp_path, monkeypatch):
    """The checkout's examples, and the blocks whose first line names a file: `# home.yaml`."""
    for folder in ("examples", "src/lookplangraph/demo"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    for code in (code for page in PAGES for code in blocks(page, "yaml", "python")):
        if name := FILE_NAME.match(code):
            with (tmp_path / name[1]).open("x") as file:
                file.write(code)
    (tmp_path / "my_tasks.jsonl").write_text(blocks("docs/benchmark.md", "json")[0])
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))


@pytest.fixture
def installed_meshes(tmp_path, monkeypatch):
    from lookplangraph.rendering.library import MeshLibrary
    from lookplangraph.rendering.sweethome import DEBIAN_FOLDER

    if not DEBIAN_FOLDER.is_dir():
        pytest.skip("needs Debian's sweethome3d-furniture")
    monkeypatch.setenv("LOOKPLANGRAPH_CACHE", str(tmp_path / "cache"))
    assert list(MeshLibrary().install(only=["milk"])) == ["milk"]


@pytest.mark.slow
@pytest.mark.usefixtures("readers_folder")
@pytest.mark.parametrize("code", each(lambda page: blocks(page, "python")))
def test_python_runs_and_prints_what_its_comments_say(code, server, capsys, request):  # noqa: F811
    server.script = ["fridge"]
    code = re.sub(r'"https?://[^"]*"', repr(server.url), code)  # a scripted server stands in
    if "RenderedWorld" in code:  # one real look, where a whole search would take minutes
        request.getfixturevalue("installed_meshes")
        code = code.replace("Agent()", "Agent(max_steps=2)")
    exec(code, {"__name__": "__main__"})
    promised = re.findall(r"^print\(.*\)  # (.*)", code, re.MULTILINE)
    assert [line for line in capsys.readouterr().out.splitlines() if line in promised] == promised


@pytest.mark.parametrize("text", each(lambda page: blocks(page, "yaml")))
def test_yaml_is_a_scene_a_site_or_a_named_file(text):
    data = parse_document(text, "the block")
    if "places" in data:
        assert scene_from(text).places
    elif "site" in data:
        assert load_domain(data).site
    else:
        assert FILE_NAME.match(text)


@pytest.mark.parametrize("text", each(lambda page: blocks(page, "json")))
def test_json_is_an_object(text):
    assert isinstance(json.loads(text), dict)


def test_the_goals_in_tables_parse():
    cells = re.findall(r"(?<=\| )`([^`…]+\))`(?= \|)", prose("docs/goals.md").replace("\\|", "|"))
    assert len(cells) > 10
    assert all(map(parse_goal, cells))


@pytest.mark.slow
@pytest.mark.usefixtures("readers_folder")
@pytest.mark.parametrize("page", list(filter(quick_commands, PAGES)))
def test_quick_commands_succeed_in_their_order(page):
    for line in quick_commands(page):
        result = CliRunner().invoke(app, shlex.split(line)[1:], catch_exceptions=False)
        assert result.exit_code == 0, f"{line}\n{result.output}"


@pytest.mark.parametrize("words", each(commands))
def test_every_command_parses(words):
    match words:
        case ["lookplangraph", *arguments]:
            command = typer.main.get_command(app)
            while hasattr(command, "commands"):
                command = command.commands[arguments.pop(0)]
            command.make_context("lookplangraph", arguments)
        case ["python" | "pytest", script, *arguments]:
            source = (ROOT / script).read_text()
            flags = [word[2:] for word in arguments if word.startswith("--")]
            assert [f for f in flags if not re.search(f.replace("-", "[-_]"), source)] == []
        case ["python3", "-m", "venv", ".venv"] | ["source", ".venv/bin/activate"]:
            assert "-m venv .venv" in (ROOT / "Makefile").read_text()
        case ["bash", script, *_]:
            assert (ROOT / script).is_file()
        case ["make", target]:
            assert f"\n{target}:" in (ROOT / "Makefile").read_text()
        case ["pip", "install", requirement]:
            project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
            extras = re.fullmatch(r"\.\[(.*)]", requirement)[1].split(",")
            assert set(extras) <= set(project["optional-dependencies"])
        case ["sudo", "apt-get", "install", *packages]:
            assert set(packages) <= set(re.split(r"[ ()]", (ROOT / ".ci" / "run").read_text()))
        case _:
            pytest.fail(f"Nothing checks {shlex.join(words)}")


def flags_of(command):
    own = {flag for parameter in command.params for flag in parameter.opts}
    return own.union(*map(flags_of, getattr(command, "commands", {}).values()))


@pytest.mark.parametrize("page", [page for page in PAGES if "/results" not in page])
def test_the_flags_in_the_text_exist(page):
    spans = [span for span in re.findall(r"`([^`]+)`", prose(page)) if not span.startswith("py")]
    named = set(re.findall(r"--[a-z][a-z-]+", " ".join(spans)))
    assert named <= {"--help", "--ros-args", *flags_of(typer.main.get_command(app))}


def links(page):
    """Each link's file, from the checkout's root, and its anchor."""
    for link in re.findall(r"]\((?!https?:)([^)]+)\)", prose(page)):
        file, _, anchor = link.partition("#")
        target = ((ROOT / page).parent / file).resolve().relative_to(ROOT.resolve())
        yield target.as_posix() if file else page, anchor


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_to_a_file_and_a_heading(page):
    assert [
        (file, anchor)
        for file, anchor in links(page)
        if not (ROOT / file).exists() or (anchor and anchor not in anchors(file))
    ] == []


def test_every_page_is_two_links_from_the_readme():
    near = {file for file, _ in links("README.md") if file in PAGES}
    reached = {"README.md", *near, *(file for page in near for file, _ in links(page))}
    assert PAGES.keys() <= reached


def test_the_pages_that_the_code_names_exist():
    folders = ("src", "tests", "training", "benchmarks", "scripts", "examples")
    code = "".join(p.read_text("utf-8") for f in folders for p in (ROOT / f).rglob("*.py"))
    assert set(re.findall(r"docs/[\w/-]+\.md", code)) <= PAGES.keys()


def test_the_files_that_the_architecture_names_exist():
    package = ROOT / "src" / "lookplangraph"
    folders = (ROOT, package, package / "planners" / "goal")
    named = re.findall(r"`(\w+/[\w/.]*)`", prose("docs/architecture.md"))
    assert named
    assert [path for path in named if not any((f / path).exists() for f in folders)] == []
