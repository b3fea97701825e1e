from dataclasses import replace

import pytest
from cafe import Unobservant, errand
from support import flat

from lookplangraph import Agent, GraphWorld, InputError
from lookplangraph.events import Acted, Noted, Planned
from lookplangraph.formats import scene_from_data
from lookplangraph.memory import Memory
from lookplangraph.scene.node import Ability

ROOMS = ["kitchen", "study", "bedroom", "garage", "attic", "cellar", "porch"]


def house(noor="kitchen", **objects):
    """In each room, a shelf and a cabinet."""
    return scene_from_data(
        {
            "agent": {"at": "kitchen"},
            "places": [{"id": room} for room in ROOMS],
            "people": [{"id": "noor", "at": noor}],
            "assets": [
                {"id": f"{room}_{cls}", "class": cls, "place": room}
                for room in ROOMS
                for cls in ("shelf", "cabinet")
            ],
            "objects": [{"id": name, "ontop": at} for name, at in objects.items()],
        }
    )


def looks(steps):
    return [step for step in steps if step.startswith("discover")]


def replying(reply, questions):
    def ask(question, options):
        questions.append(question)
        return reply

    return ask


def test_a_search_that_is_cut_short_ends_not_found_and_shuts_its_doors():
    episode, steps = errand("holding(banana)", flat(), options={"looks": "3"})
    assert (episode.outcome, len(looks(steps))) == ("not_found", 3)
    assert "limit of 3" in episode.message
    assert sum(s.startswith("open") for s in steps) == sum(s.startswith("close") for s in steps)


def test_the_limit_cannot_turn_a_part_of_all_into_done():
    scene = house(book_1="study_shelf")
    assert (
        errand("ontop(all book, porch_shelf)", scene, options={"looks": "2"})[0].outcome
        == "not_found"
    )


@pytest.mark.parametrize("limit", ["-1", "many", "1.5", "a whole number"])
def test_the_limit_is_a_whole_number(limit):
    with pytest.raises(InputError, match="unlimited or a whole number"):
        Agent(options={"looks": limit})


@pytest.mark.parametrize("reply", ["garage", "Try the shelf in the garage!"])
def test_a_hint_is_asked_for_after_the_likely_places_and_followed(reply):
    truth, questions = house(banana_1="garage_shelf"), []
    _, unaided = errand("holding(banana)", house(), truth)
    episode, steps = errand("holding(banana)", house(), truth, ask=replying(reply, questions))
    assert episode.success
    assert questions == ["I have not found the banana in the likely places. Where should I look?"]
    assert looks(steps)[0] == looks(unaided)[0]
    assert len(looks(steps)) < len(looks(unaided))


@pytest.mark.parametrize("reply", [None, "keep looking", "no idea", "not in the garage", "attic"])
def test_without_a_good_hint_the_search_goes_on(reply):
    truth, questions = house(banana_1="garage_shelf"), []
    assert errand("holding(banana)", house(), truth, ask=replying(reply, questions))[0].success
    assert 1 <= len(questions) <= 2


def test_the_user_can_end_the_search():
    episode, _ = errand("holding(banana)", house(), ask=replying("Forget it.", []))
    assert episode.outcome == "not_found"
    assert "stopped, as you asked" in episode.message


def test_a_hint_leads_to_a_person():
    scene, truth = house(pen="kitchen_shelf"), house(noor="porch", pen="kitchen_shelf")
    ask = replying("She is on the porch", [])
    episode, steps = errand("at(pen, noor)", scene, truth, world=Unobservant, ask=ask)
    assert (episode.success, steps[-2:]) == (True, ["goto(porch)", "hand_over(pen, noor)"])
    assert steps.count("hand_over(pen, noor)!") == 1


@pytest.mark.parametrize("room", ["attic", "porch"])
def test_the_room_that_a_thing_is_said_to_be_in_is_searched_first(room):
    memory = Memory(house(mug="kitchen_shelf"))
    memory.tell_place("mug", room)
    episode = Agent().run("", memory, GraphWorld(house(mug=f"{room}_shelf")), goal="holding(mug)")
    assert episode.success
    assert all(room in a.args[0] for a in episode.actions if a.do == "discover")


def test_a_person_is_tried_for_at_every_seat_before_the_search_ends():
    truth = house(mug="kitchen_shelf")
    truth.locate("noor", None)
    episode, _ = errand("at(mug, noor)", house(mug="kitchen_shelf"), truth, world=Unobservant)
    assert episode.outcome == "not_found"


def test_a_guess_at_where_a_person_is_stays_out_of_memory_until_it_is_tried():
    mapped = house(pen="kitchen_shelf")
    mapped.locate("noor", None)
    believed_at = {}

    class Watched(Unobservant):
        def execute(self, action, belief):
            believed_at.setdefault(action.verb, set()).add(belief.site("noor"))
            return super().execute(action, belief)

    episode, _ = errand("at(pen, noor)", mapped, house("study", pen="kitchen_shelf"), world=Watched)
    assert episode.success
    assert believed_at["goto"] == believed_at["pick_up"] == {None}
    assert "study" in believed_at["hand_over"]


CONTAINERS = "{id: lunchbox, ontop: table_1}, {id: suitcase, ontop: table_1}"


@pytest.mark.parametrize(
    ("thing", "opened"),
    [
        ("key", {"lunchbox", "suitcase", "microwave_1", "fridge_1", "cupboard_1"}),
        ("laptop", {"suitcase", "microwave_1", "fridge_1", "cupboard_1"}),
        ("broom", {"cupboard_1"}),
        ("toy_broom", {"lunchbox", "suitcase", "microwave_1", "fridge_1", "cupboard_1"}),
    ],
)
@pytest.mark.parametrize("goal", ["holding({})", "ontop(all {}, desk)"])
def test_only_what_could_hold_the_thing_is_opened(thing, opened, goal):
    episode, _ = errand(goal.format(thing), flat(CONTAINERS))
    assert {action.args[0] for action in episode.actions if action.do == "open"} == opened


def test_a_size_in_the_map_outweighs_the_class():
    truth = flat(
        "{id: lunchbox, ontop: table_1, size: [1, 0.3, 0.3]}, {id: broom, inside: lunchbox}"
    )
    mapped = flat("{id: lunchbox, ontop: table_1, size: [1, 0.3, 0.3]}")
    assert errand("holding(broom)", mapped, truth)[0].success


def test_what_the_search_opened_is_shut_before_a_hint_is_asked_for():
    world, left_open = GraphWorld(house()), []

    def ask(question, options):
        left_open.append([node.id for node in world.scene if "open" in node.states])

    scene = house()
    for room in ROOMS:
        scene.put(replace(scene[f"{room}_shelf"], cls="lamp", can=frozenset({Ability.SWITCH})))
    Agent().run("", scene, world, goal="holding(banana)", ask=ask)
    assert left_open == [[]]


def test_a_search_says_at_once_where_a_rule_keeps_it_from():
    events = []
    errand("holding(banana)", house(), rules=["stay out of the attic"], on_event=events.append)
    first = next(event for event in events if isinstance(event, Noted | Acted))
    assert "keeps me from searching the attic" in first.text


def hotel(**objects):
    """Sixty rooms along a corridor, which is enough for a search to be planned in tours."""
    rooms = [f"room_{n}" for n in range(60)]
    furniture = [(f"{c}_{n}", room) for n, room in enumerate(rooms) for c in ("desk", "drawer")]
    return scene_from_data(
        {
            "agent": {"at": "hall"},
            "places": [{"id": "hall", "connects": rooms}, *rooms],
            "assets": [{"id": name, "place": room} for name, room in furniture],
            "objects": [{"id": name, "inside": at} for name, at in objects.items()],
        }
    )


def test_a_long_search_looks_everywhere_once_and_makes_few_plans():
    events = []
    episode, steps = errand("holding(banana)", hotel(), on_event=events.append)
    assert episode.outcome == "not_found"
    assert len(looks(steps)) == len(set(looks(steps))) == 120
    assert sum(isinstance(event, Planned) for event in events) < 30


def test_a_tour_ends_at_the_look_that_finds_the_thing():
    _, steps = errand("holding(banana)", hotel(), hotel(banana="drawer_40"))
    assert steps[-3:] == ["discover(drawer_40)", "pick_up(banana)", "close(drawer_40)"]


def test_a_tour_keeps_to_the_limit():
    _, steps = errand("holding(banana)", hotel(), options={"looks": "50"})
    assert len(looks(steps)) == 50
