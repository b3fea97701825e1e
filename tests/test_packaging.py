"""The package as a user gets it: from a wheel or a git URL, away from the checkout."""

import json
import re
import secrets
import shlex
import shutil
import string
import subprocess
import tomllib
import zipfile
from pathlib import Path

import pytest
from installing import Installation, pip
from models.conftest import server  # noqa: F401

from lookplangraph.bench.suites import load_suite

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[1]
PYPROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())
PROJECT = PYPROJECT["project"]
CORE = PROJECT["dependencies"]
EXTRAS = PROJECT["optional-dependencies"]
DEMO = ROOT / "src" / "lookplangraph" / "demo"
MAP = DEMO / "map.yaml"
STALE = [MAP, "--world", DEMO / "world.yaml"]
GOAL = "inside(milk, fridge)"


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """A git repository of the working tree, so that changes are tested before their commit."""
    folder = tmp_path_factory.mktemp("source")
    shutil.copytree(ROOT / "src", folder / "src", ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(ROOT / name, folder)
    git = ["git", "-c", "user.name=test", "-c", "user.email=", "-c", "commit.gpgsign=false"]
    for step in (["init"], ["add", "."], ["commit", "--message", "Test"]):
        subprocess.run([*git, *step], cwd=folder, check=True, capture_output=True)
    return folder


@pytest.fixture(scope="module")
def wheel(source, tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    pip("wheel", "--no-index", "--no-deps", "--no-build-isolation", "--wheel-dir", folder, source)
    return next(folder.glob("*.whl"))


@pytest.fixture(scope="module")
def install(tmp_path_factory):
    def make(requirement, *borrowed):
        installation = Installation(tmp_path_factory.mktemp("installed"))
        installation.borrow([*CORE, *borrowed])
        installation.install(requirement)
        return installation

    return make


@pytest.fixture(scope="module")
def core(install, wheel):
    return install(wheel)


@pytest.fixture(scope="module")
def first_demo(core):
    """The demo from the wheel. It downloads the models, if this machine lacks them."""
    return core.command("demo", "--json")


def episode_of(result):
    assert result.returncode == 0, result.stdout + result.stderr
    return json.loads(result.stdout)


def test_the_wheel_holds_every_file_of_the_package_and_its_licence(wheel, source):
    files = {p.relative_to(source / "src").as_posix() for p in (source / "src").rglob("*.*")}
    with zipfile.ZipFile(wheel) as archive:
        packed = set(archive.namelist())
        licence = archive.read(f"lookplangraph-{PROJECT['version']}.dist-info/licenses/LICENSE")
    assert {name for name in packed if ".dist-info/" not in name} == files
    assert {".safetensors", ".jinja", ".txt", ".html", ".jpg"} <= {Path(n).suffix for n in files}
    assert "lookplangraph/py.typed" in files
    assert licence.startswith(b"MIT License")


def test_the_wheels_demo_misses_the_milk_finds_it_by_sight_and_puts_it_away(first_demo):
    episode = episode_of(first_demo)
    done = [(action["do"], *action["args"]) for action in episode["actions"] if action["ok"]]
    assert episode["usage"]["vlm_calls"] > 0
    assert sum(action[0] == "discover" for action in done[: done.index(("pick_up", "milk_1"))]) > 1
    assert ("put_inside", "milk_1", "fridge") in done


@pytest.mark.usefixtures("first_demo")
def test_an_install_from_git_runs_the_demo_offline_once_the_models_are_there(install, source):
    builder = PYPROJECT["build-system"]["requires"]
    installed = install(f"git+{source.as_uri()}", *builder)
    arguments = ["Pick up the teapot.", "--no-cache", "--json", "--report", "demo.html"]
    episode = episode_of(installed.command("demo", *arguments, offline=True))
    assert episode["goal"] == "holding(teapot)"
    assert episode["usage"]["vlm_calls"] > 0
    assert (installed.work / "demo.html").read_text().startswith("<!doctype html>")


def test_after_one_download_a_class_that_is_new_in_a_task_needs_no_network(core):
    downloaded = core.command("download", MAP)
    assert downloaded.returncode == 0, downloaded.stderr
    assert re.search(r"\d\.\d GB in all", downloaded.stdout)
    unheard_of = "".join(secrets.choice(string.ascii_lowercase) for _ in range(12))
    picture = DEMO / "pictures" / "desk.jpg"
    result = core.command("look", picture, "--classes", f"laptop,{unheard_of}", offline=True)
    assert (result.returncode, result.stderr) == (0, "")
    assert "laptop" in result.stdout


def test_the_core_has_no_torch_and_follows_a_goal_offline(core):
    assert "No module named 'torch'" in core.run(core.python, "-c", "import torch").stderr
    assert episode_of(core.command("run", *STALE, "--goal", GOAL, "--json", offline=True))[
        "success"
    ]


def test_the_core_reads_and_sees_with_a_server(core, server):  # noqa: F811
    seen = json.dumps({"objects": [{"name": "milk", "count": 1}]})
    arguments = ["run", MAP, "Put the milk away", "--photos", DEMO / "pictures", "--json"]
    server.script = [GOAL, seen]
    arguments += ["--model", "openai:m", "--vision", "openai:m", "--base-url", server.url]
    assert core.command(*arguments, offline=True).returncode == 99  # so `offline` has teeth
    episode = episode_of(core.command(*arguments))
    assert episode["goal"] == GOAL
    assert (episode["usage"]["lm_calls"], episode["usage"]["vlm_calls"]) == (1, 1)
    assert "image_url" in json.dumps(server.bodies[1])


def test_the_core_plays_a_downloaded_suite_offline(core):
    load_suite("behavior")
    arguments = ["behavior", "--gold-goals", "--sample", 2, "--out", "scores", "--json"]
    assert episode_of(core.command("bench", *arguments, offline=True))["complete"]


@pytest.mark.parametrize(
    ("extra", "arguments"),
    [
        ("local", ["run", MAP, "Put the milk away", "--model", "local:our/tiny", "--no-cache"]),
        ("heic", ["look", "photo.heic"]),
        ("map", ["map", "--floor", "floor.yaml", "--output", "site.yaml"]),
        ("render", ["meshes", "install"]),
        ("pddl", ["pddl", MAP, "--goal", GOAL, "--solve"]),
        ("ray", ["bench", "office", "--gold-goals", "--out", "on_ray", "--ray", "auto"]),
        ("pyrobosim", ["run", MAP, "--goal", GOAL, "--robot", "pyrobosim:world.yaml"]),
    ],
)
def test_a_command_of_the_core_names_the_extra_that_it_lacks(core, extra, arguments):
    (core.work / "world.yaml").write_text("robots: [{name: robot}]\nrooms: [{name: hall}]\n")
    (core.work / "photo.heic").write_bytes(b"\0\0\0\x18ftypheic")
    result = core.command(*arguments, offline=True)
    assert result.returncode == 2, result.stderr
    assert f'{core.python} -m pip install "lookplangraph[{extra}]"' in result.stderr
    assert "Traceback" not in result.stderr


def test_the_command_that_is_named_adds_the_extra_with_no_checkout(install, wheel):
    installed = install(wheel, "pip")
    use = [installed.python, "-c", "import lookplangraph.environments.gym"]
    advice = shlex.split(installed.run(*use).stderr.rpartition("run: ")[2])
    assert "gymnasium" in installed.run(*advice, "--no-index").stderr  # it asks for the package
    installed.borrow(EXTRAS["gym"])
    assert installed.run(*advice, "--no-index").returncode == 0  # and for nothing else
    assert installed.run(*use).returncode == 0


def test_the_core_tells_its_version(core):
    assert core.command("--version").stdout == f"lookplangraph {PROJECT['version']}\n"


def test_the_core_completes_commands_and_options_in_bash(core):
    script = """
        PATH=$1:$PATH
        eval "$(lookplangraph --show-completion)"
        for line in "be" "run --pla"; do
            COMP_WORDS=(lookplangraph $line)
            COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
            _lookplangraph_completion lookplangraph
            echo "${COMPREPLY[@]}"
        done
    """
    result = core.run("bash", "-c", script, "bash", core.prefix / "bin")
    assert result.stdout.split() == ["bench", "--planner"], result.stderr
