"""Robots, rules, memory and chat on the command line."""

import json
import shutil
import signal
import subprocess
import sys

import pytest
from robot_support import EXAMPLES, TOY, TOY_MAP
from typer.testing import CliRunner

from lookplangraph import InputError, LastingMemory, language
from lookplangraph.cli import app

TIDY = ["run", TOY_MAP, "--goal", "inside(mug, cupboard)"]


def invoke(*args, typed=""):
    return CliRunner().invoke(app, list(map(str, args)), input=typed, catch_exceptions=False)


def looks(result):
    return [a["args"][0] for a in json.loads(result.stdout)["actions"] if a["do"] == "discover"]


@pytest.fixture
def two_cups(tmp_path):
    """The toy map, with a red and a blue cup on its desk."""
    cups = (
        "  - {id: cup_0, ontop: desk, attributes: [red]}\n"
        "  - {id: cup_1, ontop: desk, attributes: [blue]}\n"
    )
    (tmp_path / "map.yaml").write_text(TOY_MAP.read_text() + cups)
    return tmp_path / "map.yaml"


def test_a_second_run_goes_straight_to_where_the_thing_was_seen(tmp_path):
    line = ["run", TOY_MAP, "--goal", "near(mug)", "--robot", TOY, "--memory", tmp_path / "m.json"]
    assert looks(invoke(*line, "--json"))[0] == "table"
    assert looks(invoke(*line, "--json")) == ["desk"]


def test_a_dry_run_shows_goal_and_plan_and_touches_no_robot_or_file(tmp_path):
    result = invoke(*TIDY, "--dry-run", "--robot", "absent:Robot", "--memory", tmp_path / "m.json")
    assert result.exit_code == 0
    for text in ("goal", "1. Go to", "Put the mug in the cupboard", "Nothing was done"):
        assert text in result.stdout
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("typed", "actions"), [("", 0), ("no\n", 0), ("s\ns\nn\n", 2), ("Y\n", None)]
)
def test_confirm_shows_the_plan_and_acts_only_on_a_yes(typed, actions):
    result = invoke(*TIDY, "--robot", TOY, "--confirm", "--json", typed=typed)
    episode = json.loads(result.stdout)
    assert "put the mug in the cupboard" in result.stderr
    assert episode["outcome"] == ("done" if actions is None else "gave_up")
    assert actions in (None, len(episode["actions"]))


def test_rules_bind_the_run_and_a_bad_one_comes_before_the_robot():
    result = invoke(*TIDY, "--robot", TOY, "--rule", "stay out of the study", "--json")
    assert result.exit_code == 1
    assert "desk" not in looks(result)
    with pytest.raises(InputError, match="garage"):
        invoke(*TIDY, "--robot", "absent:Robot", "--rule", "stay out of the garage")


def test_an_answer_is_no_work_done_and_a_rule_is_in_the_output():
    result = invoke("run", TOY_MAP, "Where is the mug?", "--rule", "never move the book")
    assert result.exit_code == 1
    assert "on the table" in result.stdout and "any book" in result.stdout


@pytest.mark.slow
def test_a_question_that_run_cannot_ask_is_shown_once_and_points_to_chat(two_cups):
    result = invoke("run", two_cups, "Pick up the cup.")
    assert (result.exit_code, result.stdout.count("Which cup?")) == (1, 1)
    assert "the blue cup" in result.stdout and "`chat`" in result.stdout


@pytest.mark.parametrize(("planner", "loads"), [("goal", 1), ("lookplangraph", 0)])
def test_a_session_loads_the_reader_before_any_request_if_it_will_use_it(
    monkeypatch, planner, loads
):
    prepared = []
    monkeypatch.setattr(language, "prepare", prepared.append)
    assert invoke("chat", TOY_MAP, "--planner", planner).exit_code == 0
    assert len(prepared) == loads


def test_a_rule_is_shown_back_with_what_it_binds():
    result = invoke(*TIDY, "--rule", "never move the mugs", "--dry-run", "--json")
    assert "any mug" in result.stderr and json.loads(result.stdout)["outcome"] == "impossible"


SITE = """
site:
  states: [[rinsed, unrinsed]]
  skills:
    rinse: {takes: {cup: {class: mug}}, needs: holding(cup), gives: rinsed(cup)}
"""


@pytest.mark.parametrize("extra", [[], ["--confirm"], ["--dry-run"], ["--world", TOY_MAP]])
def test_a_goal_may_use_the_words_of_a_site_file(tmp_path, extra):
    (site := tmp_path / "site.yaml").write_text(SITE)
    line = ["run", TOY_MAP, "--site", site, "--goal", "rinsed(mug)", "--json", *extra]
    episode = json.loads(invoke(*line, "--report", tmp_path / "r.html", typed="y\n").stdout)
    assert (episode["outcome"], episode["actions"][-1]["do"]) == ("done", "rinse")


@pytest.mark.parametrize("sign", [signal.SIGINT, signal.SIGTERM])
@pytest.mark.slow
def test_an_interrupt_stops_the_robot_and_saves_memory(tmp_path, sign):
    (tmp_path / "slow.py").write_text(
        f"import sys; sys.path.append({str(EXAMPLES)!r})\n"
        "from toy_robot import ToyRobot\n"
        "class Slow(ToyRobot):\n"
        "    def put_inside(self, item, target):\n"
        "        print('putting', flush=True)\n"
        "        self.halted.wait()\n"
    )
    line = [sys.executable, "-m", "lookplangraph", *TIDY, "--robot", "slow:Slow", "--json"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([*line, "--memory", "m.json"], cwd=tmp_path, **pipes) as process:
        assert process.stderr.readline() == "putting\n"
        process.send_signal(sign)
        message = json.loads(process.stdout.read())["message"]
    assert process.returncode == 130
    assert "I was stopped" in message
    assert "still holding the mug" in message
    assert LastingMemory(tmp_path / "m.json").content.agent.holding == "mug_1"


@pytest.mark.slow
def test_chat_remembers_answers_and_keeps_rules(tmp_path):
    lines = {
        "Where is the mug?": "The map has the mug on the table in the kitchen. I have not",
        "goal: inside(mug, cupboard)": " done the mug is in the cupboard",
        "where's it now": "I last saw the mug in the cupboard in the kitchen, just now.",
        "What's in the cupboard?": "in the cupboard: the mug and the plate.",
        "is it open": "cupboard is closed.",
        "What are you holding?": "I am holding nothing.",
        "where are my socks?": "I know of no sock",
        "goal: nonsense(": "Error: ",
        "never juggle the apple": "cannot be kept",
        "never touch the apple": "From now on",
        "goal: holding(apple)": "rule",
        "quit": "",
        "goal: holding(book)": "",
    }
    result = invoke(
        "chat", TOY_MAP, "--robot", TOY, "--memory", tmp_path / "m", typed="\n".join(lines)
    )
    replies = result.output.split("> ")[1:]
    assert (result.exit_code, len(replies)) == (0, len(lines) - 1)
    for reply, expected in zip(replies, lines.values(), strict=False):
        assert expected in reply
    assert "chose pick up the apple" not in result.output


@pytest.mark.slow
def test_chat_asks_which_thing_is_meant_and_resolves_it(two_cups):
    lines = ["Pick up the cup.", "green", "Pick up the cup.", "the blue one"]
    lines += ["Put it in the cupboard.", "Where is the blue cup?"]
    output = invoke("chat", two_cups, typed="\n".join(lines)).output
    assert output.count("Which cup?") == 2
    assert "not one of the choices" in output and "cancelled Pick up the cup." in output
    assert "Error" not in output
    assert output.count("chose pick up") == 1
    assert "I last saw the blue cup in the cupboard in the kitchen" in output


def test_what_a_chat_was_told_binds_a_later_run_until_it_is_removed(tmp_path):
    scene = shutil.copy(TOY_MAP, tmp_path / "home.yaml")
    assert (
        "home.memory.db" in invoke("chat", scene, "--robot", TOY, typed="never move the mug").stderr
    )
    line = ["run", scene, "--robot", TOY, "--goal", "holding(mug)"]
    assert invoke(*line).exit_code == 1
    [rule] = json.loads(invoke("kept", scene, "--json").stdout)["rule"]
    assert "removed" in invoke("kept", scene, "--remove", rule["id"]).stdout
    assert invoke(*line).exit_code == 0
    lines = invoke("history", tmp_path / "home.memory.db").stdout.splitlines()
    assert [json.loads(each)["outcome"] for each in lines] == ["noted", "impossible", "done"]
