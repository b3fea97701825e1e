import csv
import re

import pytest
from PIL import Image
from support import ScriptedModel, flat
from typer.testing import CliRunner

from lookplangraph import Action, GraphWorld, Outcome, Planner, Stop
from lookplangraph.bench.augmentation.pictures import RenderedView
from lookplangraph.bench.compare import budget, grid
from lookplangraph.bench.compare.budget import LOOK_TOKENS
from lookplangraph.bench.compare.standins import exact_counter, prompt_tokens
from lookplangraph.bench.running import player
from lookplangraph.bench.running.folder import read_episodes, read_manifest
from lookplangraph.bench.suites import selection
from lookplangraph.cli import app
from lookplangraph.environments.base import Pictures
from lookplangraph.errors import ContextOverflowError, InputError
from lookplangraph.formats import Task, save_tasks
from lookplangraph.models import load_model
from lookplangraph.models.base import Message, Request

pytestmark = pytest.mark.slow

SCENE = flat()
TASKS = [Task(f"t{n}", "Take the mug.", SCENE, SCENE, "holding(mug)") for n in range(4)]


@pytest.fixture
def compare(tmp_path):
    save_tasks(TASKS, tmp_path / "mugs.jsonl")

    def run(line, suite=tmp_path / "mugs.jsonl"):
        args = ["compare", "--out", str(tmp_path / "out"), "--suite", str(suite), *line.split()]
        return CliRunner().invoke(app, args, catch_exceptions=False)

    return run


@pytest.fixture
def served(monkeypatch):
    """Each call costs 12 tokens, and fetches the mug if it is taken as a whole plan."""
    model = ScriptedModel("goto(table_1)\npick_up(mug_1)")
    monkeypatch.setattr(budget, "_model", lambda *args: model)
    monkeypatch.setattr(grid, "load_model", lambda *args, **options: model)
    return model


class Photographed(GraphWorld):
    def look(self, asset):
        return Pictures([Image.new("RGB", (8, 8))])


@pytest.fixture
def eyes(monkeypatch):
    """A vision server that sees a mug for 12 tokens, in a dynamic suite of the four tasks."""
    model = ScriptedModel('{"objects": [{"name": "mug"}]}')
    model.loads = []

    def load(spec, base_url, cache):
        model.loads.append(cache)
        return model

    monkeypatch.setattr("lookplangraph.perception.load_model", load)
    monkeypatch.setattr(selection, "load_suite", lambda name, archives: TASKS)
    monkeypatch.setattr(player, "make_world", lambda task, settings: Photographed(task.world))
    return model


def row(tables, title, *start):
    lines = tables.partition(f"### {title}\n")[2].partition("###")[0].splitlines()
    rows = ([cell.strip() for cell in line.split("|")[1:-1]] for line in lines)
    return next(cells[len(start) :] for cells in rows if tuple(cells[: len(start)]) == start)


def test_ceilings_are_labelled_and_what_was_not_run_is_left_out(compare, tmp_path):
    result = compare("--model stand-in --method lookplangraph --method sayplan --stale")
    tables = result.stdout
    assert result.exit_code == 0 and "not a model's results" in tables
    assert tables == (tmp_path / "out/comparison.md").read_text()
    assert row(tables, "Static", "mugs.jsonl", "sayplan")[1:4] == ["1.00 [0.51, 1.00]", "1.00", "4"]
    assert row(tables, "Stale maps", "mugs.jsonl", "sayplan")[3] == "-1.00 [-1.00, -0.31]"
    assert "react" not in tables and "### Dynamic" not in tables and "Llama" not in tables
    assert "the authors' own tasks" in tables and "RobotHow is a different test" in tables
    limit, *_, options = row(tables, "Settings", "mugs.jsonl", "lookplangraph")
    assert limit == "300" and "limits=ours" in options
    rows = list(csv.DictReader((tmp_path / "out/comparison.csv").read_text().splitlines()))
    assert [(r["planner"], r["stale"], r["strict"]) for r in rows][-1] == ("sayplan", "True", "0.0")
    latex = (tmp_path / "out/comparison.tex").read_text()
    assert r"\toprule" in latex and "1.00 [0.51, 1.00]" in latex and "stale=True" in latex
    assert "scripted stand-in" in latex
    assert (tmp_path / "out/comparison.pdf").read_bytes().startswith(b"%PDF")


class Crashing(Planner):
    def decide(self, feedback):
        raise KeyError("oops")


def test_a_crash_is_shown_at_once_counted_and_fails_the_command(compare, tmp_path):
    own = f"{__file__}:Crashing"
    result = compare(f"--method goal --planner {own} --gold-goals")
    assert result.exit_code == 1
    assert result.stderr.count("Traceback") == 1 and result.stderr.count("KeyError: 'oops'") == 4
    assert row(result.stdout, "Static", "mugs.jsonl", own)[-1] == "4"
    held_back = [Task("t", "Hello.", SCENE, SCENE, expect="no_change")]
    save_tasks(held_back, tmp_path / "quiet.jsonl")
    line = f"bench {tmp_path}/quiet.jsonl --planner {own} --out {tmp_path}/run"
    assert CliRunner().invoke(app, line.split()).exit_code == 1
    assert [episode.mark for episode in read_episodes(tmp_path / "run")] == ["crashed"]


class Asking(Planner):
    needs_model = True

    def decide(self, feedback):
        if feedback:
            return Stop(Outcome.DONE)
        reply = self.briefing.model.complete(Request([Message("user", str(self.goal))]))
        return Action.parse(reply.text.splitlines()[-1])


def test_ones_own_planner_runs_beside_ours_on_gold_goals(compare, served):
    own = f"{__file__}:Asking"
    tables = compare(f"--model openai:big --method sayplan --planner {own} --gold-goals").stdout
    assert row(tables, "Static", "mugs.jsonl", own)[1:4] == ["1.00 [0.51, 1.00]", "1.00", "4"]
    assert row(tables, "Static", "mugs.jsonl", "sayplan")[3] == "4"
    assert "Gold goals were given" in tables and served.prompts[-1] == "holding(mug)"
    assert not any("Take the mug" in prompt for prompt in served.prompts)


def test_a_planner_that_needs_no_model_gets_none_unless_one_is_named(compare, tmp_path):
    line = "--model stand-in --method lookplangraph --planner goal --gold-goals"
    tables = compare(f"{line} --option limits=paper").stdout
    assert row(tables, "Static", "mugs.jsonl", "goal")[4] == "+0.00 [-0.49, +0.49]"
    assert "no language model or stand-in: goal." in tables
    cells = tmp_path / "out/stand-in/mugs.jsonl"
    assert read_manifest(cells / "lookplangraph").settings["options"]["limits"] == "paper"
    assert read_manifest(cells / "goal").settings["model"] is None


def test_a_dry_run_forecasts_and_calls_nothing(compare, served, tmp_path):
    result = compare("--model openai:big --method llm-as-planner --method react --dry-run")
    assert re.search(r"about 16 calls and [\d,]{5,} tokens", result.stderr)
    assert not served.requests and not (tmp_path / "out").exists()


def test_a_budget_stops_the_run_and_the_same_command_resumes(compare, served, tmp_path):
    line = "--model openai:big --method llm-as-planner --workers 1 --budget 30"
    stopped = compare(line)
    assert stopped.exit_code == 1 and len(served.requests) == 3
    assert stopped.stderr.index("about 4 calls") < stopped.stderr.index("running")
    assert row(stopped.stdout, "Static", "mugs.jsonl", "llm-as-planner")[3] == "3 of 4"
    resumed = compare(line)
    assert resumed.exit_code == 0 and "about 1 calls and 12 tokens" in resumed.stderr
    episodes = read_episodes(tmp_path / "out/openai_big/mugs.jsonl/llm-as-planner")
    assert [episode.success for episode in episodes] == [True] * 4 and len(served.requests) == 4
    with pytest.raises(InputError, match="max_steps was 300"):
        compare(f"{line} --max-actions 9")


def test_a_vision_server_is_in_the_forecast(compare, eyes):
    def expected(vision):
        line = f"--model stand-in --method lookplangraph --vision {vision} --dry-run"
        total = re.search(r"about (\S+) calls and (\S+)", compare(line, "dynamic-home").stderr)
        return [int(number.replace(",", "")) for number in total.groups()]

    calls, tokens = expected("perfect")
    assert expected("openai:eyes") == [calls + 4, tokens + 4 * LOOK_TOKENS]
    assert not eyes.requests


def test_a_vision_server_spends_the_budget_and_is_loaded_once(compare, served, eyes):
    served.replies = ["pick_up(mug_1)", "done"] * 4
    line = "--model openai:big --method lookplangraph --vision openai:eyes --workers 1 --no-cache"
    stopped = compare(f"{line} --budget 45", "dynamic-home")
    assert stopped.exit_code == 1 and "48 tokens are spent" in stopped.stderr
    assert (len(served.requests), len(eyes.requests)) == (3, 1)
    assert eyes.loads == [False, False], "one to check its name, and one for all the episodes"


def test_scoring_pictures_is_forecast_and_stops_at_the_budget(compare, eyes, monkeypatch):
    monkeypatch.setattr(
        RenderedView, "pictures", lambda view, seed: Photographed(view.scene).look(None)
    )
    line = "--method lookplangraph --vision openai:eyes --sample 3 --budget 24"
    assert compare(line, "augmentation").exit_code == 1 and len(eyes.requests) == 2
    assert f"1 calls and {LOOK_TOKENS:,}" in compare(f"{line} --dry-run", "augmentation").stderr
    assert compare(line, "augmentation").exit_code == 0 and len(eyes.requests) == 3


def test_prompts_over_the_context_are_counted(compare, served, monkeypatch):
    def overflow(request):
        raise ContextOverflowError("Too long.")

    monkeypatch.setattr(served, "complete", overflow)
    tables = compare("--model openai:big --method react").stdout
    assert row(tables, "Cost", "mugs.jsonl", "react")[-2:] == ["4", "0"]


def test_a_dynamic_suite_fills_its_table(compare, monkeypatch):
    monkeypatch.setattr(selection, "load_suite", lambda name, archives: TASKS)
    assert "dynamic-home" in grid.PAPER_SUITES
    tables = compare("--model stand-in --method react --vision perfect", "dynamic-home").stdout
    assert row(tables, "Dynamic", "dynamic-home", "react")[2:5] == [
        "1.00 [0.51, 1.00]",
        "1.00",
        "4",
    ]


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ("--method saypln", "Did you mean sayplan"),
        ("--model gpt", "names no model"),
        (f"--model stand-in --planner {__file__}:Asking", "no stand-in"),
        ("--method react --option limits=paper", "None of these methods has the option"),
        ("--option limits=few", "takes ours or paper"),
        ("--model local:a/b --model local:a_b", "share a folder"),
        ("--vision local:eyes", "no pictures"),
        ("--suite dynamic-home --vision opnai:eyes", "names no model"),
    ],
)
def test_bad_options_are_refused_before_anything_runs(compare, tmp_path, line, complaint):
    with pytest.raises(InputError, match=complaint):
        compare(line)
    assert not (tmp_path / "out").exists()


def test_a_stand_ins_prompt_is_counted_as_a_real_model_counts_it():
    messages = [Message("system", "Be brief."), Message("user", "object café_1 {can: [open]}\nGo.")]
    model = load_model("local:HuggingFaceTB/SmolLM2-135M-Instruct", cache=False)
    reply = model.complete(Request(messages, max_tokens=1))
    assert prompt_tokens(messages, exact_counter()) == reply.prompt_tokens
