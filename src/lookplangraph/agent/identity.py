"""Checks that the thing that was seen is the one that is meant.

A camera that sees a pill box does not know that it is Edith's. Where like things differ only in
what cannot be seen, and may have changed places, the robot asks. A marker on the thing settles it.
"""

import math

from lookplangraph.agent.executor import ActionExecutor, DeclinedError
from lookplangraph.agent.guard_actions import AskYesOrNo, CarryOut
from lookplangraph.agent.observer import Observer
from lookplangraph.planners.base import Correction, Outcome
from lookplangraph.scene import wording
from lookplangraph.scene.actions import Action, Verb, act
from lookplangraph.scene.formulas.tree import selectors
from lookplangraph.scene.goals import goal_objects
from lookplangraph.scene.goals.selection import matching
from lookplangraph.scene.likeness import colours
from lookplangraph.scene.names import words, words_in
from lookplangraph.scene.node import Kind, Node, Relation
from lookplangraph.scene.simulator import Cause, Refusal

IN_PLACE = 0.15
"""Metres. A thing that is seen this near its mapped position has not been moved."""
PERSONAL = """medicine pill_box pill_bottle pill_organiser pill_organizer pillbox dosette_box
syringe hearing_aid denture toothbrush contact_lens baby_bottle""".split()
"""A mix-up of these does harm, so it is never assumed that they have stayed where they were."""
_USE_A_MARKER = "A marker on it would settle that."


class IdentityCheck:
    """Asks the user to tell look-alikes apart, before one is picked up or is said to be in place.

    A *look-alike* of an object is another object that the camera could have taken for it.
    """

    def __init__(
        self,
        executor: ActionExecutor,
        observer: Observer,
        carry_out: CarryOut,
        ask: AskYesOrNo | None,
    ) -> None:
        """`ask` is None where no one can answer. A doubt then ends the task as `unclear`."""
        self._memory, self._scene = executor.memory, executor.memory.scene
        self._intent, self._appearances = executor.intent, observer.appearances
        self._carry_out, self._ask = carry_out, ask
        self._confirmed: set[tuple[str, str]] = set()
        """Each object and carrier for which the user has said that it is the one."""
        self._denied: set[tuple[str, str]] = set()
        """Each object and carrier for which the user has said that it is not."""
        self._denied_in_hand: set[str] = set()
        self._to_ask_in_hand: tuple[Node, Node] | None = None
        """An object that is about to be picked up, and the look-alike that stands beside it."""

    def before(self, action: Action) -> Refusal | None:
        """Refuse an action if it is about the wrong object. A no from the user corrects memory."""
        if action.verb is Verb.PICK_UP:
            return self._check(self._scene[action.args[0]], will_pick_up=True)
        return self._ask_about_held_object()

    def before_done(self) -> Refusal | None:
        """Refuse a `done` that rests on a wrong object, even one that was only looked at."""
        if refusal := self._ask_about_held_object():
            return refusal
        if self._intent.goal and self._appearances:
            for node in goal_objects(self._intent.goal, self._scene):
                if refusal := self._check(node):
                    return refusal
        return None

    def _check(self, node: Node, *, will_pick_up: bool = False) -> Refusal | None:
        """Ask whether an object is the one that memory takes it for, if that is in doubt."""
        look_alikes = self._look_alikes(node)
        if not look_alikes or node.parent is None:
            return None
        scene, spot = self._scene, (node.id, node.parent)
        if spot in self._confirmed:
            return None
        there = wording.at(node.parent, scene, node.relation)
        seen = f"the {words(node.cls)} {there}"
        meant = wording.the(node, scene, placed=False)
        if self._ask is None or spot in self._denied:
            trouble = f"The camera cannot tell whether {seen} is {meant}."
            raise DeclinedError(f"{trouble} {_USE_A_MARKER}", Outcome.UNCLEAR)
        beside = [other for other in look_alikes if scene.site(other.id) == scene.site(node.id)]
        if beside and will_pick_up:  # A yes now would not say which of them the arm takes.
            self._to_ask_in_hand = node, beside[0]
            return None
        question = f"Is {meant} {there}?" if beside else f"Is {seen} {meant}?"
        if self._ask(question):
            self._confirmed.add(spot)
            return None
        self._denied.add(spot)
        self._memory.tell_gone(node.id)
        candidates = [other for other in look_alikes if other.id not in self._memory.handled]
        if len(candidates) == 1 and not beside:
            self._memory.tell_place(candidates[0].id, node.parent, node.relation)
        else:
            self._memory.tell_new(node.cls, node.parent, node.relation)
        return Refusal(Cause.ABSENT, wording.sentence(f"{seen} is not {meant}"), node.id)

    def _ask_about_held_object(self) -> Refusal | None:
        """Ask about the thing in hand. After a no, it is put back, and the other is tried once."""
        if self._to_ask_in_hand is None or self._ask is None:
            return None
        node, other = self._to_ask_in_hand
        self._to_ask_in_hand = None
        if self._scene.holding != node.id:
            return None
        meant = wording.the(node, self._scene, placed=False)
        if self._ask(f"Is the {words(node.cls)} that I am holding {meant}?"):
            return None
        verb = Verb.PUT_INSIDE if node.relation is Relation.INSIDE else Verb.PUT_ON
        put_back = self._carry_out(act(verb, node.id, node.parent or ""), Correction.REPAIR)
        message = wording.sentence(f"the {words(node.cls)} that I picked up is not {meant}")
        if put_back.refusal or node.id in self._denied_in_hand:
            raise DeclinedError(f"{message} {_USE_A_MARKER}", Outcome.UNCLEAR)
        self._denied_in_hand.add(node.id)
        self._memory.tell_mixed_up(node, other)
        return Refusal(Cause.ABSENT, message, node.id)

    def _look_alikes(self, node: Node) -> list[Node]:
        """List the other objects that this one may really be, where the difference matters."""
        if not self._is_known_only_by_sight(node):
            return []
        reported = _unseeable_words(self._appearances[node.id].attributes)
        own = self._unseeable_words_on_map(node)
        look_alikes = []
        for other in self._scene.objects():
            theirs = self._unseeable_words_on_map(other)
            # A detector may report more than colours, as when it reads a label.
            is_told_apart = bool(reported & (own - theirs))
            if own == theirs or is_told_apart:
                continue
            if self._may_be_mixed_up(node, other) and self._difference_matters(node, other):
                look_alikes.append(other)
        return look_alikes

    def _is_known_only_by_sight(self, node: Node) -> bool:
        """Whether a mapped object was identified by a camera alone, with no marker to go by."""
        memory, appearance = self._memory, self._appearances.get(node.id)
        if appearance is None or node.id not in memory.seen or node.id in memory.handled:
            return False
        if node.kind is not Kind.OBJECT or node.id not in memory.map:
            return False
        return node.marker is None or appearance.marker != node.marker

    def _unseeable_words_on_map(self, node: Node) -> set[str]:
        if node.id not in self._memory.map:
            return set()
        return _unseeable_words(self._memory.map[node.id].attributes)

    def _may_be_mixed_up(self, node: Node, other: Node) -> bool:
        """Whether two objects look the same, and their places do not show which is which."""
        scene, classes = self._scene, self._scene.domain.classes
        if not classes.alike(node.cls, other.cls) or self._colour_tells_apart(node, other):
            return False
        if self._is_accounted_for(other):
            return False
        if any(classes.is_a(node.cls, kind) for kind in PERSONAL):
            return True
        if self._has_moved(node) or self._has_moved(other):
            return True
        is_measured = node.seen and node.seen.map_position
        is_at_its_mapped_position = self._memory.map[node.id].position and is_measured
        return scene.site(other.id) == scene.site(node.id) and not is_at_its_mapped_position

    def _colour_tells_apart(self, node: Node, other: Node) -> bool:
        seen = colours(self._appearances[node.id].attributes)
        theirs = colours(other.attributes)
        return bool(seen and theirs) and colours(node.attributes) != theirs

    def _is_accounted_for(self, node: Node) -> bool:
        """Whether an object has been identified for sure, by its marker or by being handled."""
        appearance = self._appearances.get(node.id)
        is_marked = appearance is not None and appearance.marker is not None
        return node.id in self._memory.seen and (is_marked or node.id in self._memory.handled)

    def _has_moved(self, node: Node) -> bool:
        """Whether an object is not where it was believed to be, or had no known place."""
        if node.id not in self._memory.map:
            return True
        mapped = self._memory.map[node.id]
        if mapped.parent is None or mapped.parent != node.parent:
            return True
        if mapped.position is None or node.position is None:
            return False
        return math.dist(mapped.position, node.position) > IN_PLACE

    def _difference_matters(self, node: Node, other: Node) -> bool:
        """Whether a rule bans picking the other up, or a name in the goal covers only one."""
        scene, goal = self._scene, self._intent.goal
        if goal is None or scene.rules.bans(Verb.PICK_UP, other):
            return True
        for selector in selectors(goal):
            covered = {each.id for each in matching(selector, scene)}
            if (node.id in covered) != (other.id in covered):
                return True
        return False


def _unseeable_words(attributes: tuple[str, ...]) -> set[str]:
    """Collect the words of some attributes that a camera cannot check, which is all but colours."""
    return words_in(attributes) - colours(attributes) - {"s"}  # The "s" is left by a possessive.
