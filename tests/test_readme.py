"""What the README's first screen promises, with the real models."""

import json
import re
from pathlib import Path

from support import command

ROOT = Path(__file__).parents[1]


def test_the_python_example_prints_what_it_says(capsys, monkeypatch):
    monkeypatch.chdir(ROOT)
    code = re.search(r"```python\n(.*?)```", (ROOT / "README.md").read_text(), re.DOTALL)[1]
    exec(code, {})
    assert capsys.readouterr().out == code.rpartition("# ")[2]


def test_the_demo_misses_the_milk_finds_it_by_sight_and_puts_it_away(tmp_path):
    result = command("demo", "--json", cwd=tmp_path)
    episode = json.loads(result.stdout)
    done = [(action["do"], *action["args"]) for action in episode["actions"] if action["ok"]]
    assert (result.returncode, episode["outcome"]) == (0, "done")
    assert episode["usage"]["vlm_calls"] > 0
    assert sum(action[0] == "discover" for action in done[: done.index(("pick_up", "milk_1"))]) > 1
    assert any(action[:2] == ("put_inside", "milk_1") and "fridge" in action[2] for action in done)


def test_every_link_in_the_docs_leads_to_a_file():
    pages = [ROOT / "README.md", *(ROOT / "docs").rglob("*.md")]
    links = [
        (page, link) for page in pages for link in re.findall(r"]\(([^)#:]+)[)#]", page.read_text())
    ]
    assert links
    assert [(page.name, link) for page, link in links if not (page.parent / link).exists()] == []
