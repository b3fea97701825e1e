"""A site's declarations, wrong in the ways that a newcomer gets them wrong."""

import pytest
from support import scene_from
from typer.testing import CliRunner

from lookplangraph import InputError, Robot, load_scene
from lookplangraph.cli import app
from lookplangraph.planners.site_check import declaration_warnings, map_warnings
from lookplangraph.scene.actions import Verb
from lookplangraph.scene.domain import ROBOT_MEMBERS
from lookplangraph.scene.goals import parse_goal

MAP = """\
agent: {at: bar}
places: [bar]
assets: [{id: machine_1, class: espresso_machine, place: bar}, {id: counter_1, place: bar}]
objects: [{id: cup_1, ontop: counter_1}, {id: jug_1, ontop: counter_1}]
"""
STATES = "[[brewed, unbrewed], [full, empty]]"
CLASS = "espresso_machine: {can: [support, switch, brew]}"
TAKES = "{cup: {class: cup}, machine: {can: brew}}"
NEEDS = "ontop(cup, machine); turned_on(machine)"
GIVES = "brewed(cup); hot(cup)"
SITE = f"""\
site:
  states: {STATES}
  classes:
    {CLASS}
  skills:
    brew:
      says: [pull a shot]
      takes: {TAKES}
      needs: {NEEDS}; near(machine)
      gives: {GIVES}
      seconds: 30
"""


def warnings(old="", new=""):
    assert old in SITE
    scene = scene_from(MAP + SITE.replace(old, new))
    return [*declaration_warnings(scene.domain), *map_warnings(scene)]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("", ""),
        (f"{NEEDS}; near(machine)", "[ontop(cup, machine), near(machine)]"),
        (NEEDS, "ontop(cup, machine), not full(cup)"),
        (NEEDS, "full(cup) or ontop(cup, machine)"),
        (NEEDS, "holding(any jug); not brewed(cup)"),
    ],
)
def test_a_sound_site_gets_no_warning(old, new):
    assert warnings(old, new) == []


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (STATES, "[brewed, unbrewed]", "states should be pairs"),
        (STATES, "{brewed: unbrewed}", "states should be pairs"),
        (STATES, "[[full, empty]]", "brew: gives: .*no fact brewed.* under `states`"),
        ("[full, empty]", "[hot, warm]", "hot already has the opposite cold"),
        ("[full, empty]", "[on, off]", "on already means turned_on"),
        (TAKES, "[cup, machine]", "brew: takes should name each thing"),
        (TAKES, "{cup, machine}", "brew: takes: say what cup may be"),
        ("class: cup", "class: [cup, mug]", "brew: takes: cup: class should be one class"),
        (NEEDS, "on(cup, machine)", "brew: needs: .*Did you mean ontop"),
        (NEEDS, "near(bar)", "brew: needs: bar is not among what it takes.*`any bar`"),
        (NEEDS, "!full(cup)", "Write `not` as a word"),
        (NEEDS, "hot(cup); ~full(cup)", "brew: needs: .*Write `not` as a word"),
        (NEEDS, "holding(cup); ontop(cup, machine)", "brew: needs: .* cannot both hold"),
        (NEEDS, "holding(cup); not near(cup)", "brew: needs: .* cannot both hold"),
        (NEEDS, "ontop(cup, machine); not at(cup, machine)", "brew: needs: .* cannot both hold"),
        (GIVES, "brewd(cup)", "brew: gives: .*Did you mean brewed"),
        (GIVES, "brewed(cup) or hot(cup)", "brew: gives: .* is not a plain fact"),
        (GIVES, "hot(cup); cold(cup)", "brew: gives: .* cannot both hold"),
        (GIVES, "open(machine); locked(machine)", "brew: gives: .* cannot both hold"),
        (GIVES, "not ontop(cup, machine)", "brew: gives: .* where it is instead"),
        (GIVES, "turned_on(machine)", "brew: it gives nothing that it does not already need"),
        ("    brew:", "    look:", "look: a robot already has"),
        ("    brew:", "    pass:", "pass: a Python method cannot"),
        ("needs:", "requires:", "brew has the unknown key requires"),
        ("seconds: 30", "seconds: 2 min", "brew: seconds should be a number alone"),
        ("  skills:", "skills:", "indent it under `site:`"),
    ],
)
def test_a_wrong_declaration_is_refused_with_its_cause(old, new, message):
    with pytest.raises(InputError, match=message):
        warnings(old, new)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("class: cup", "class: kettle", "the map has no kettle"),
        ("class: cup", "class: cup_1", "cup_1 is an id. Name its class, cup"),
        ("class: cup", "class: counter", "counter_1 cannot be moved"),
        ("can: brew", "can: brews", "Did you mean brew?"),
        ("support, ", "", "Nothing can go on machine_1"),
        ("switch, ", "", "machine_1 cannot be turned on"),
        (NEEDS, "holding(machine)", "Only objects are held or moved"),
        (NEEDS, "full(machine)", "needs full(machine_1). Nothing on the map can make"),
        (NEEDS, "brewed(cup)", "needs brewed(cup_1): the needs go round in a circle"),
        (NEEDS, "full(cup) or clean(cup)", "Nothing on the map can make cup_1 full"),
        (NEEDS, "holding(1 spoon)", "There is no spoon"),
    ],
)
def test_a_skill_that_can_never_be_used_is_named_with_the_cause(old, new, cause):
    never = [text for text in warnings(old, new) if text.startswith("brew can never be used")]
    assert len(never) == 1 and cause in never[0]


@pytest.mark.parametrize(
    ("old", "new", "doubt"),
    [
        ("; near(machine)", "", "brew works from anywhere"),
        ("{cup: {", "{jug: jug, cup: {", "brew takes jug, but needs and gives nothing of it"),
        ("pull a shot", "turn on", 'brew: "turn on" also asks for turn_on'),
        ("[support", "[suport", "Did you mean support?"),
        ("espresso_machine:", "expresso_machine:", "Did you mean espresso_machine?"),
        ("brew]}", "brew], kept: [cuonter]}", "Did you mean counter?"),
    ],
)
def test_a_likely_slip_gets_a_warning(old, new, doubt):
    assert doubt in " ".join(warnings(old, new))


@pytest.mark.parametrize("goal", ["!open(fridge)", "-open(fridge)", "holding(mug[!red])"])
def test_a_sign_for_not_is_never_dropped(goal):
    with pytest.raises(InputError, match="Write `not` as a word"):
        parse_goal(goal)


def test_no_skill_can_hide_a_member_of_robot():
    members = {name for name in vars(Robot) if not name.startswith("_")}
    assert members <= {*ROBOT_MEMBERS, *Verb, "charge"}  # A site may declare its own charge.


def test_a_site_is_checked_alone_and_with_a_map(tmp_path, monkeypatch):
    def check(*arguments):
        result = CliRunner().invoke(app, ["check", *arguments], catch_exceptions=False)
        return " ".join(result.output.split())

    monkeypatch.chdir(tmp_path)
    (tmp_path / "map.yaml").write_text(MAP)
    (tmp_path / "site.yaml").write_text(SITE.replace("switch", "swich"))
    assert "Did you mean switch?" in check("site.yaml")
    assert "skills: brew(cup, machine)." in check("site.yaml")
    assert "brew can never be used here" in check("map.yaml", "--site", "site.yaml")
    assert "brew" in load_scene("map.yaml", site="site.yaml")["machine_1"].can


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (SITE.replace("\n  skills:", "\nskills:"), "skills stands beside `site:`"),
        ("states: [[full, empty]]\nskils: {}", "unknown key skils. Did you mean skills"),
    ],
)
def test_no_part_of_a_sites_file_is_passed_over(tmp_path, text, message):
    (tmp_path / "site.yaml").write_text(text)
    with pytest.raises(InputError, match=message):
        CliRunner().invoke(app, ["check", str(tmp_path / "site.yaml")], catch_exceptions=False)
