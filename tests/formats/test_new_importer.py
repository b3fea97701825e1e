"""The manual's example of a new format works once it is listed, with no other change."""

import re
from pathlib import Path

import pytest

from lookplangraph import InputError
from lookplangraph.formats import importers

MANUAL = Path(__file__).parents[2] / "docs" / "architecture.md"


def test_the_manuals_importer_reads_its_format_and_reports_damage(tmp_path, monkeypatch):
    blocks = re.findall(r"```python\n(.*?)```", MANUAL.read_text("utf-8"), re.DOTALL)
    [code] = [block for block in blocks if "IMPORTER" in block]
    module = {}
    exec(code, module)
    monkeypatch.setattr(importers, "IMPORTERS", [*importers.IMPORTERS, module["IMPORTER"]])
    file = tmp_path / "flat.yaml"

    file.write_text("furniture_by_room: {Kitchen: [fridge, table], Study: [table]}")
    scene = importers.import_map(file).scene
    rooms = {asset: scene[asset].parent for asset in scene.assets}
    assert rooms == {"fridge_1": "kitchen", "table_1": "kitchen", "table_2": "study"}

    file.write_text("furniture_by_room: [kitchen]")
    with pytest.raises(InputError, match="this furniture list is damaged"):
        importers.import_map(file)
