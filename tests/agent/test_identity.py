"""A camera sees a pill box, and not whose it is."""

from dataclasses import replace

import numpy as np
import pytest
from PIL import Image
from support import scene_from

from lookplangraph import (
    Agent,
    GraphWorld,
    Observation,
    Pictures,
    Result,
    Robot,
    RobotWorld,
    Sighting,
)

HOME = """
agent: lounge
places: [lounge]
people: [{id: edith, at: lounge}]
assets: [{id: desk, place: lounge}, {id: shelf, place: lounge}, {id: sofa, place: lounge}]
objects:
  - {id: pill_box_1, ontop: desk, attributes: [Edith's], marker: 1}
  - {id: pill_box_2, ontop: shelf, attributes: [Harold's], marker: 2}
"""
SWAPPED = (
    HOME.replace("ontop: desk", "@")
    .replace("ontop: shelf", "ontop: desk")
    .replace("@", "ontop: shelf")
)
MUGS = HOME.replace("pill_box", "mug")


class Camera(GraphWorld):
    """A stand-in whose detector gives classes alone."""

    def look(self, asset):
        return Observation(tuple(Sighting(node.cls) for node in self.scene.visible(asset.id)))

    def execute(self, action, belief):
        """The arm takes whichever one is there, whatever the robot believes of it."""
        belief = belief.copy()
        for node in list(belief.objects()):
            belief.put(replace(node, attributes=()))
        return super().execute(action, belief)


def run(goal, truth, scene=HOME, world=Camera, vision=None, answers=None):
    """The outcome, the attributes of what Edith then has, and the questions."""
    world, asked = world(scene_from(truth)), []

    def ask(text, options):
        asked.append(text)
        return answers[len(asked) - 1]

    episode = Agent(vision=vision).run("", scene_from(scene), world, goal=goal, ask=answers and ask)
    return episode.outcome, [node.attributes for node in world.scene.children("edith")], asked


def test_with_no_one_to_ask_a_pill_box_is_not_handed_over():
    assert run("at(pill_box_1, edith)", SWAPPED) == ("unclear", [], [])


def test_the_answers_lead_to_the_right_pill_box():
    outcome, given, asked = run("at(pill_box_1, edith)", SWAPPED, answers=["no", "yes"])
    assert (outcome, given) == ("done", [("Edith's",)])
    assert asked == [
        "Is the pill box on the desk Edith's pill box?",
        "Is the pill box on the shelf Edith's pill box?",
    ]


def test_a_sighting_alone_does_not_show_that_hers_is_in_place():
    assert run("ontop(pill_box_1, desk)", SWAPPED)[0] == "unclear"


def test_an_everyday_thing_is_doubted_only_once_something_has_moved():
    assert run("at(mug_1, edith)", MUGS, MUGS) == ("done", [("Edith's",)], [])
    moved = MUGS.replace("ontop: desk", "ontop: sofa")
    assert run("at(mug_1, edith)", moved, MUGS) == ("unclear", [], [])


def test_there_is_no_doubt_where_any_will_do_or_only_one_exists():
    assert run("holding(pill_box)", SWAPPED)[0] == "done"
    alone = HOME.rpartition("  - ")[0]
    moved = alone.replace("ontop: desk", "ontop: sofa")
    assert run("at(pill_box_1, edith)", moved, alone)[0] == "done"


@pytest.mark.parametrize("detected", [(), (Sighting("box", box=(40, 40, 220, 220)),)])
@pytest.mark.parametrize("dictionary", ["4x4_50", "apriltag_36h11"])
def test_a_marker_settles_it(dictionary, detected):
    aruco = pytest.importorskip("cv2").aruco
    family = aruco.getPredefinedDictionary(getattr(aruco, f"DICT_{dictionary.upper()}"))

    class Marked(Camera):
        def look(self, asset):
            picture = Image.effect_noise((320, 240), 40)
            for node in self.scene.visible(asset.id):
                marker = aruco.generateImageMarker(family, node.marker, 96)
                picture.paste(Image.fromarray(np.pad(marker, 16, constant_values=240)), (60, 60))
            return Pictures([picture.convert("RGB")])

    class Detector:
        def see(self, pictures, query, usage):
            return Observation(detected)

    scene = f"{HOME}site: {{markers: {dictionary}}}"
    result = run("at(pill_box_1, edith)", SWAPPED, scene, Marked, Detector())
    assert result == ("done", [("Edith's",)], [])


@pytest.mark.parametrize(
    ("answers", "outcome"), [(["no", "yes"], "done"), (["no", "no"], "unclear")]
)
def test_of_two_side_by_side_the_one_in_hand_is_shown_and_put_back_if_wrong(answers, outcome):
    class Arm(Robot):
        """A stand-in that grasps at the box of the sighting it is given."""

        def note(self, call):
            calls.append(call)
            return Result.success()

        def look(self, asset):
            return [Sighting("pill_box", box=(x, 0, x + 9, 9)) for x in (0, 50)]

        def goto(self, *where):
            return Result.success()

        def stop(self):
            pass

        def pick_up(self, item):
            return self.note(item.seen.sighting.box[0])

        def put_on(self, item, target):
            return self.note(target.id)

        def hand_over(self, item, person):
            return self.note(person.id)

    calls = []
    replies, scene = iter(answers), scene_from(HOME.replace("ontop: shelf", "ontop: desk"))
    episode = Agent().run(
        "", scene, RobotWorld(Arm()), goal="at(pill_box_1, edith)", ask=lambda *_: next(replies)
    )
    assert episode.outcome == outcome, episode.message
    assert calls == [0, "desk", 50, "edith" if outcome == "done" else "desk"]
