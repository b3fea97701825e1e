"""Correcting a map in the console, in a real browser."""

import numpy as np
import pytest
from PIL import Image

from lookplangraph import Agent, GraphWorld, load_scene
from lookplangraph.frontends.console.map_routes import MapRoutes
from lookplangraph.frontends.console.routes import Console
from lookplangraph.frontends.console.server import address_of, listen, serving
from lookplangraph.mapping.occupancy import Grid
from lookplangraph.mapping.picture_folder import PictureFolder, as_close_up
from lookplangraph.session import Session
from lookplangraph.site import Site

pytestmark = pytest.mark.slow
DRAFT = """\
agent: room_1
places:
  - {id: room_1, position: [2, 2], outline: [[0, 0], [4, 0], [4, 4], [0, 4]]}
  - {id: room_2, position: [6, 2], outline: [[4.1, 0], [8, 0], [8, 4], [4.1, 4]]}
assets:
  # By the window
  - {id: table_1, place: room_1, position: [1, 3, 0.4], size: [1, 1, 0.8]}
  - {id: table_2, place: room_1, position: [3, 3, 0.4], size: [1, 1, 0.8]}
objects:
  - {id: can_1, ontop: table_2, position: [3, 3, 0.9]}
  - {id: <i>ghost, ontop: table_2}
"""


def test_a_person_renames_merges_moves_deletes_and_saves(browser, tmp_path):
    path, free = tmp_path / "site.yaml", np.ones((80, 160), bool)
    path.write_text(DRAFT)
    PictureFolder(path).write_floor(Grid(free, ~free, 0.05))
    PictureFolder(path).write_close_ups({"can_1": as_close_up(Image.new("RGB", (9, 9)))})
    scene, page, faults = load_scene(path), browser.new_page(), []
    page.on("pageerror", lambda error: faults.append(error))

    def do(button):
        with page.expect_response("**/v1/map/*"):
            page.get_by_role("button", name=button, exact=True).click()

    with (
        listen("127.0.0.1", 0) as listener,
        Session(Site(scene), GraphWorld(scene), Agent()) as session,
        serving(Console(session, editor=MapRoutes(path, None)), listener),
    ):
        page.goto(address_of(listener))
        page.click("text=Edit")
        first, floor = (
            page.locator(f".{part}").first.bounding_box() for part in ("room", "backdrop")
        )
        assert [first[key] for key in ("x", "y", "height")] == pytest.approx(
            [floor[key] for key in ("x", "y", "height")], abs=5
        )
        page.click(".thing")
        page.wait_for_function("() => document.querySelector('#chosen img').naturalWidth > 0")
        page.get_by_label("Name").fill("cup 1")
        do("Rename")
        page.click(".tile >> text=<i>ghost")
        do("Delete")
        page.click(".tile >> text=table 2")
        page.get_by_label("It is the same as").select_option("table_1")
        do("Merge")
        table = page.wait_for_selector(".asset.chosen[data-id=table_1]").bounding_box()
        x, y = table["x"] + 10, table["y"] + 10
        with page.expect_response("**/v1/map/edits"):
            page.mouse.move(x, y)
            page.mouse.down()
            page.mouse.move(x + first["width"], y, steps=3)
            page.mouse.up()
        page.reload()
        assert path.read_text() == DRAFT
        do("Save")
    saved = load_scene(path)
    assert [(n.id, n.cls, n.parent) for n in saved.objects()] == [("cup_1", "cup", "table_1")]
    assert saved["table_1"].parent == "room_2" and list(saved.assets) == ["table_1"]
    assert saved["table_1"].position[:2] == pytest.approx((6, 3), abs=0.05)
    assert "# By the window" in path.read_text() and not faults
