"""Which appliance a thing goes into, and which it is kept out of."""

import pytest
from cafe import errand

from lookplangraph.formats import scene_from_data


def kitchen(thing, near, far=(), site=None, **where):
    rooms = {"kitchen": ["table", *near], "cellar": far}
    return scene_from_data(
        {
            "agent": {"at": "table"},
            "places": [{"id": room} for room in rooms],
            "assets": [{"id": name, "place": room} for room in rooms for name in rooms[room]],
            "objects": [{"id": thing, **(where or {"ontop": "table"})}],
            "site": site or {},
        }
    )


def run_for(goal, scene, **settings):
    episode, steps = errand(goal, scene, **settings)
    assert (episode.outcome, episode.success) == ("done", True)
    return [step for step in steps if step.startswith("turn_on")]


@pytest.mark.parametrize(
    ("thing", "appliance"),
    [("shirt", "washing_machine"), ("plate", "dishwasher"), ("apple", "sink")],
)
def test_a_thing_is_washed_in_what_is_made_for_it(thing, appliance):
    near = [name for name in ("washing_machine", "dishwasher") if name != appliance]
    scene = kitchen(thing, near, far=[appliance])
    assert run_for(f"clean({thing})", scene) == [f"turn_on({appliance})"]


UNFIT = [
    ("clean", "shirt", "dishwasher"),
    ("clean", "apple", "dishwasher"),
    ("clean", "wine_glass", "washing_machine"),
    ("clean", "laptop", "sink"),
    ("hot", "phone", "microwave"),
    ("hot", "soup", "toaster"),
]


@pytest.mark.parametrize(("state", "thing", "appliance"), UNFIT)
@pytest.mark.parametrize("is_in_it", [False, True])
def test_an_appliance_that_would_harm_a_thing_is_no_last_resort(state, thing, appliance, is_in_it):
    scene = kitchen(thing, [appliance], **({"inside": appliance} if is_in_it else {}))
    episode, steps = errand(f"{state}({thing})", scene)
    assert (episode.outcome, steps) == ("impossible", [])
    assert f"{appliance.replace('_', ' ')} is not meant for it" in episode.message


@pytest.mark.parametrize(
    "goal",
    [
        "clean(shirt); inside(shirt, dishwasher)",
        "inside(shirt, dishwasher); clean(shirt)",
        "inside(shirt, dishwasher) then clean(shirt)",
    ],
)
def test_it_is_used_if_the_goal_puts_the_thing_there(goal):
    assert run_for(goal, kitchen("shirt", ["dishwasher"])) == ["turn_on(dishwasher)"]


def test_a_site_says_what_its_things_are():
    def site(kind):
        return kitchen("smock", ["dishwasher"], site={"classes": {"smock": {"kind": kind}}})

    assert run_for("clean(smock)", site("tableware"))
    assert errand("clean(smock)", site("clothes"))[0].outcome == "impossible"


def test_a_skill_of_the_site_goes_before_an_unfit_appliance():
    wipe = {"takes": {"it": {"class": "laptop"}}, "needs": "holding(it)", "gives": "clean(it)"}
    assert (
        run_for("clean(laptop)", kitchen("laptop", ["sink"], site={"skills": {"wipe": wipe}})) == []
    )


def test_what_is_already_in_an_appliance_needs_no_put():
    scene, rule = kitchen("soup", ["oven"], inside="oven"), "never put anything in the oven"
    assert run_for("hot(soup)", scene, rules=[rule]) == ["turn_on(oven)"]


def test_an_appliance_is_not_run_on_what_could_not_be_seen_in_it():
    scene = kitchen("soup", ["oven"], inside="oven")
    episode, steps = errand("hot(soup)", scene, rules=["never open the oven"])
    assert (episode.outcome, steps) == ("gave_up", ["goto(oven)"])
    assert "I could not see the soup. The rule" in episode.message
