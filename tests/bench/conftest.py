import json
from pathlib import Path

import pytest
from support import FLAT


@pytest.fixture
def bench_args(tmp_path):
    """Writes a task for each script, and gives the command that plays them."""

    def write(*scripts, out="out"):
        (tmp_path / "flat.yaml").write_text(FLAT)
        common = {"map": "flat.yaml", "goal": "ontop(mug, desk)"}
        lines = (
            json.dumps(
                {"id": f"t{n}", "instruction": s, "tags": ["test" if n % 2 else "dev"]} | common
            )
            for n, s in enumerate(scripts)
        )
        (tmp_path / "tasks.jsonl").write_text("\n".join(lines))
        planner = f"{Path(__file__).with_name('scripted.py')}:Scripted"
        return ["bench", tmp_path / "tasks.jsonl", "--out", tmp_path / out, "--planner", planner]

    return write
