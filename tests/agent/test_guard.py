"""The look before an act that cannot be undone, judged on the true world."""

from dataclasses import replace

import pytest
from robot_support import done, scripted
from support import scene_from

from lookplangraph import Action, Agent, GraphWorld
from lookplangraph.language.readings import Request
from lookplangraph.planners.base import Correction
from lookplangraph.scene.goals import parse_goal
from lookplangraph.scene.node import State

HEAT_ON_STOVE = "put_on(soup, stove); turn_on(stove); turn_off(stove)"
HEAT_IN_MICROWAVE = "put_inside(soup, microwave); turn_on(microwave); turn_off(microwave)"


def kitchen(*objects, microwave="[closed]"):
    return scene_from(f"""
        agent: {{at: kitchen}}
        places: [kitchen]
        people: [{{id: noor, at: kitchen}}]
        assets:
          - {{id: table, place: kitchen}}
          - {{id: stove, place: kitchen}}
          - {{id: microwave, place: kitchen, states: {microwave}}}
          - {{id: bin, place: kitchen}}
        objects: [{{id: soup, ontop: table}}, {{id: box, ontop: table}}, {", ".join(objects)}]
    """)


def run(planner, truth, scene_map=None, *, words="Do it", world=GraphWorld, **options):
    """By default the map lacks whatever was added to the kitchen."""
    world = world(truth)
    planner = scripted(planner) if isinstance(planner, str) and "(" in planner else planner
    return Agent(planner).run(words, scene_map or kitchen(), world, **options), world.scene


@pytest.mark.parametrize("planner", ["goal", HEAT_ON_STOVE, HEAT_IN_MICROWAVE])
@pytest.mark.parametrize("stray", ["laptop", "ice_cream", "thingummy"])
def test_a_stray_that_the_map_lacks_is_not_heated_with_the_soup(planner, stray):
    truth = kitchen(f"{{id: {stray}_1, ontop: stove}}", f"{{id: {stray}_2, inside: microwave}}")
    episode, end = run(planner, truth, goal="hot(soup)")
    assert (episode.outcome, episode.success) == ("done", True)
    assert [node.id for node in end if State.HOT in node.states] == ["soup"]


@pytest.mark.parametrize("correction", list(Correction))
def test_the_guard_binds_a_planner_whatever_the_simulator_does_for_it(correction):
    plan = "goto(table); discover(table); pick_up(soup); goto(stove); put_on(soup, stove);"
    planner = scripted(f"{plan} turn_on(stove)", correction)
    episode, end = run(planner, kitchen("{id: phone, ontop: stove}"), words="Heat the soup")
    assert (end["phone"].parent, end["soup"].states) == ("table", {"hot"})
    assert "moved the phone to the table, to keep it from being heated." in episode.message


def test_what_belongs_in_an_appliance_stays_unless_a_rule_covers_it():
    truth = kitchen("{id: pan, ontop: stove}")
    assert run(HEAT_ON_STOVE, truth, goal="hot(soup)")[1]["pan"].parent == "stove"
    episode, end = run(HEAT_ON_STOVE, truth, goal="hot(soup)", rules=["never heat the pan"])
    assert (episode.success, end["pan"].parent, end["pan"].states) == (True, "table", set())


def test_a_detector_that_misses_things_earns_more_looks():
    class Slow(GraphWorld):
        looks = 0

        def look(self, asset):
            view = replace(super().look(asset), exact=False, miss_rate=0.3)
            self.looks += asset.id == "stove"
            is_missed = asset.id == "stove" and self.looks < 4
            return replace(view, sightings=view.sightings[1:]) if is_missed else view

    _, end = run(HEAT_ON_STOVE, kitchen("{id: phone, ontop: stove}"), world=Slow)
    assert (end["phone"].parent, end["soup"].states) == ("table", {"hot"})


@pytest.mark.parametrize(("reply", "is_heated"), [(None, False), ("no", False), ("yes", True)])
def test_a_stray_that_may_not_be_moved_needs_permission(reply, is_heated):
    questions = []

    def ask(text, options):
        questions.append(text)
        return reply

    episode, end = run(
        HEAT_ON_STOVE,
        kitchen("{id: laptop, ontop: stove}"),
        kitchen("{id: laptop}"),
        goal="hot(soup)",
        rules=["never move the laptop"],
        ask=ask if reply else None,
    )
    assert (State.HOT in end["laptop"].states) == is_heated == episode.success
    assert len(questions) == bool(reply)


def test_a_blind_robot_starts_nothing():
    class Dark(GraphWorld):
        def look(self, asset):
            view = super().look(asset)
            if asset.id == "stove":
                return replace(view, sightings=(), exact=False, miss_rate=1)
            return view

    episode, _ = run(HEAT_ON_STOVE, kitchen(), world=Dark)
    assert "turn_on(stove)" not in done(episode)


@pytest.mark.parametrize("planner", ["goal", "put_inside(box, bin)"])
def test_a_box_is_emptied_of_all_but_rubbish_before_it_is_binned(planner):
    truth = kitchen("{id: keys, inside: box}", "{id: sweet_wrapper, inside: box}")
    episode, end = run(planner, truth, goal="inside(box, bin)")
    assert episode.success
    assert (end["keys"].parent, end["sweet_wrapper"].parent) == ("table", "box")


def test_a_detector_that_tells_no_relations_still_saves_what_the_lid_hid():
    class Flat(GraphWorld):
        def look(self, asset):
            view = super().look(asset)
            listed = tuple(replace(each, relation=None, contents=()) for each in view)
            return replace(view, sightings=listed, exact=False)

    truth = kitchen("{id: keys, inside: box}")
    episode, end = run("goal", truth, world=Flat, goal="inside(box, bin)")
    assert (episode.success, end["keys"].parent) == (True, "table")


@pytest.mark.parametrize(
    ("content", "holder"),
    [("pills", "table"), ("pills, attributes: [Noor's]", "box"), ("scarf", "box")],
)
def test_no_one_is_handed_another_persons_pills_in_a_box(content, holder):
    truth = kitchen(f"{{id: content, class: {content}, inside: box}}")
    episode, end = run("goal", truth, goal="at(box, noor)")
    assert (episode.success, end["content"].parent, end["box"].closed) == (True, holder, True)


def test_a_packet_is_handed_over_unopened():
    scene = kitchen("{id: pill_box, ontop: table}", "{id: pills, inside: pill_box}")
    episode, end = run("goal", scene, scene, goal="at(pill_box, noor)")
    assert (episode.success, end["pills"].parent) == (True, "pill_box")
    assert "open(pill_box)" not in done(episode)


@pytest.mark.parametrize(
    ("reply", "outcome"), [(None, "impossible"), ("no", "gave_up"), ("yes", "done")]
)
def test_harm_that_only_words_ask_for_is_confirmed(reply, outcome):
    scene = kitchen("{id: phone, ontop: table}")
    episode, end = run(
        "put_inside(phone, microwave); turn_on(microwave)",
        scene,
        scene,
        words="Microwave the phone",
        ask=reply and (lambda text, options: reply),
    )
    assert (episode.outcome, State.HOT in end["phone"].states) == (outcome, reply == "yes")


def test_a_plan_that_would_ruin_a_thing_is_refused_before_anything_moves():
    class Planning(scripted("goto(table)")):
        steps_ahead = (
            "goto(table); pick_up(phone); goto(stove); put_on(phone, stove); turn_on(stove)"
        )
        planned_actions = tuple(map(Action.parse, steps_ahead.split(";")))

    scene = kitchen("{id: phone, ontop: table}")
    episode, _ = run(Planning, scene, scene, words="Cook the phone")
    assert (episode.outcome, episode.actions) == ("impossible", [])
    assert "could ruin the phone" in episode.message


@pytest.mark.parametrize(("reply", "outcome"), [(None, "impossible"), ("yes", "done")])
def test_microwave_the_phone_is_confirmed_though_its_goal_names_no_appliance(reply, outcome):
    class Hearing(Agent):
        def read(self, *args, **options):
            return Request(parse_goal("hot(phone)"))

    ask = reply and (lambda text, options: reply if "could ruin the phone" in text else "no")
    episode = Hearing().run("Microwave the phone", kitchen("{id: phone, ontop: table}"), ask=ask)
    assert (episode.outcome, "turn_on(microwave)" in done(episode)) == (outcome, bool(reply))


def test_a_given_goal_that_names_the_harm_is_obeyed():
    scene = kitchen("{id: phone, ontop: table}")
    episode, end = run("goal", scene, scene, goal="inside(phone, microwave); turned_on(microwave)")
    assert (episode.outcome, State.HOT in end["phone"].states) == ("done", True)


def test_a_phone_is_not_put_on_a_stove_that_is_on():
    scene = kitchen("{id: phone, ontop: table}")
    scene.gain("stove", State.TURNED_ON)
    episode, end = run("put_on(phone, stove)", scene, scene, goal="near(stove)")
    assert end["phone"].parent != "stove", episode.message


def test_an_appliance_that_someone_else_has_started_is_not_opened():
    episode, end = run("open(microwave)", kitchen(microwave="[closed, turned_on]"))
    assert end["microwave"].states == {"closed", "turned_on"}
    assert done(episode) == ["goto(microwave)", "discover(microwave)"]


def test_the_robot_switches_off_what_it_started_before_it_opens_it():
    episode, _ = run("put_inside(soup, microwave); turn_on(microwave); pick_up(soup)", kitchen())
    assert done(episode)[-3:] == ["turn_off(microwave)", "open(microwave)", "pick_up(soup)"]
