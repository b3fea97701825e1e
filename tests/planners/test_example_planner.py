"""The manual's example planners."""

import re
from pathlib import Path

import pytest
from support import ScriptedModel, flat

from lookplangraph import Agent, InputError
from lookplangraph.bench import Settings, Task, run_benchmark

PAGE = Path(__file__).parents[2] / "docs" / "benchmark.md"


def save_example(name, folder):
    code = re.search(rf"```python\n(# {name}\n.*?)```", PAGE.read_text("utf-8"), re.DOTALL)[1]
    (folder / name).write_text(code)


def test_a_planner_is_scored_and_never_gets_its_old_scores_after_an_edit(tmp_path):
    save_example("literal.py", tmp_path)
    file = (tmp_path / "literal.py").rename(tmp_path / "edited.py")  # No other test imports this.
    tasks = [Task("t1", "Put the mug in the cupboard.", flat(), flat(), "inside(mug, cupboard)")]
    settings = Settings(planner=f"{file}:Literal")
    assert run_benchmark(tasks, tmp_path / "run", settings).overall.strict.mean == 1
    file.write_text(file.read_text() + "# An edit.\n")
    with pytest.raises(InputError, match="planner_code"):
        run_benchmark(tasks, tmp_path / "run", settings)


@pytest.mark.parametrize(("reply", "outcome"), [("mug_1", "done"), ("the moon", "unclear")])
def test_it_fetches_what_the_model_names(tmp_path, reply, outcome):
    save_example("mine.py", tmp_path)
    agent = Agent(f"{tmp_path / 'mine.py'}:Fetcher", model=ScriptedModel(reply))
    episode = agent.run("Fetch the mug.", flat())
    picked = [action.args for action in episode.actions if action.do == "pick_up"]
    assert (episode.outcome, episode.usage.lm_calls) == (outcome, 1)
    assert picked == ([["mug_1"]] if outcome == "done" else [])
