import json
import os
import socket

import pytest
from support import FLAT, command

pytestmark = pytest.mark.slow
TINY_MODEL = "local:HuggingFaceTB/SmolLM2-135M-Instruct"


@pytest.fixture
def scene(tmp_path):
    (tmp_path / "flat.yaml").write_text(FLAT)
    return tmp_path / "flat.yaml"


def test_json_is_one_episode_and_torch_is_never_imported(scene):
    traced = os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}
    result = command("run", scene, "--goal", "cold(mug)", "--json", env=traced)
    episode = json.loads(result.stdout)
    assert (result.returncode, episode["outcome"], episode["success"]) == (0, "done", True)
    assert {"do": "pick_up", "args": ["mug_1"], "ok": True}.items() <= episode["actions"][2].items()
    for imports in (result.stderr, command("--help", env=traced).stderr):
        assert "lookplangraph.cli" in imports
        assert " torch\n" not in imports


def test_the_terminal_shows_each_step_and_another_outcome_exits_with_1(scene, tmp_path):
    (tmp_path / "world.yaml").write_text(FLAT.replace("  - {id: mug_1, ontop: table_1}\n", ""))
    result = command("run", scene, "--world", tmp_path / "world.yaml", "--goal", "holding(mug)")
    assert result.returncode == 1
    for line in (
        "chose go to the table",
        "saw the bowl and the apple",
        "missing the mug",
        "not_found",
    ):
        assert line in result.stdout


@pytest.mark.parametrize(
    ("args", "message"),
    [
        ([], "Give an instruction"),
        (["--goal", "insde(mug, fridge)"], "inside"),
        (["tidy", "--planner", "lookplangraf"], "Did you mean lookplangraph"),
        (["tidy", "--model", "gpt-4o"], "openai:"),
        (["tidy", "--vision", TINY_MODEL], "no pictures"),
        (["tidy", "--photos", "nowhere"], "no such folder"),
        (["tidy", "--option", "speed=fast"], "no option speed"),
    ],
)
def test_a_mistake_gets_one_message_and_exits_with_2(scene, args, message):
    result = command("run", scene, *args, "--json")
    assert (result.returncode, result.stdout) == (2, "")
    assert message in result.stderr
    assert "Traceback" not in result.stderr


def test_a_server_that_no_model_uses_is_pointed_out(scene):
    task = "run", scene, "--goal", "holding(mug)", "--json"
    result = command(*task, "--base-url", "http://unused.invalid/v1")
    assert json.loads(result.stdout)["success"]
    assert "--base-url is not used" in result.stderr
    assert "--base-url" not in command(*task).stderr


def test_an_unreachable_server_exits_with_2(scene):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        server = [
            "--model",
            "openai:any",
            "--base-url",
            f"http://127.0.0.1:{deaf.getsockname()[1]}",
        ]
        result = command("run", scene, "tidy", "--planner", "lookplangraph", *server)
    assert result.returncode == 2
    assert "127.0.0.1" in result.stderr and "is not used" not in result.stderr
    assert "Traceback" not in result.stderr


def test_a_real_model_chooses_valid_actions_and_is_replayed_from_the_cache(scene):
    planner = ["--planner", "lookplangraph", "--model", TINY_MODEL, "--max-steps", 2, "--json"]
    first, again = (
        json.loads(command("run", scene, "Fetch the mug", *planner).stdout) for _ in "12"
    )
    assert first["usage"]["prompt_tokens"] == again["usage"]["prompt_tokens"] > 0
    assert all(action["ok"] for action in first["actions"])
    assert first["actions"] == again["actions"]
    assert (first["cached"], again["cached"]) == (False, True)


def test_check_sums_up_a_scene_and_prints_names_as_text(scene):
    scene.write_text(FLAT + '  - {id: "[bold]\\e[2Jpen \\xe9"}\n')
    result = command("check", scene, env=os.environ | {"PYTHONIOENCODING": "ascii"})
    assert "3 places, 7 assets, 6 objects" in result.stdout
    assert "[bold] [2Jpen" in result.stdout
