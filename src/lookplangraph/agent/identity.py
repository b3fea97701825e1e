"""Whether the thing that was seen is the one that is meant.

A camera that sees a pill box does not know that it is Edith's. Where like things differ only in
what cannot be seen, and may have changed places, the robot asks. A marker settles it.
"""

import math
from collections.abc import Callable

from lookplangraph.agent.executor import ActionExecutor, DeclinedError
from lookplangraph.agent.observer import Observer
from lookplangraph.planners.base import Feedback, Outcome
from lookplangraph.scene import wording
from lookplangraph.scene.actions import Action, Verb, act
from lookplangraph.scene.formulas.tree import selectors
from lookplangraph.scene.goals import goal_objects
from lookplangraph.scene.goals.selection import matching
from lookplangraph.scene.likeness import colours
from lookplangraph.scene.names import slug, words
from lookplangraph.scene.node import Kind, Node, Relation
from lookplangraph.scene.simulator import Cause, Refusal

IN_PLACE = 0.15
"""Metres. A thing that is seen this near its mapped position has not been moved."""
PERSONAL = """medicine pill_box pill_bottle pill_organiser pill_organizer pillbox dosette_box
syringe hearing_aid denture toothbrush contact_lens baby_bottle""".split()
"""A mix-up of these does harm, so it is never assumed that they have stayed where they were."""

Ask = Callable[[str], bool]
"""Puts a yes-or-no question to the user."""


class IdentityCheck:
    """Settles who is who among like things, before one is picked up or is said to be in place."""

    def __init__(
        self,
        actor: ActionExecutor,
        eyes: Observer,
        do: Callable[[Action], Feedback],
        ask: Ask | None,
    ) -> None:
        """`do` carries out an action of its own. `ask` is absent where no one can answer."""
        self._actor, self._eyes, self._do, self._ask = actor, eyes, do, ask
        self._memory, self._scene = actor.memory, actor.memory.scene
        self._vouched_for: set[tuple[str, str | None]] = set()
        self._denied: set[tuple[str, str | None]] = set()
        self._to_show: tuple[Node, Node] | None = None
        """One that stood beside its like, as both were. It is asked about once it is in hand."""

    def before(self, action: Action) -> Refusal | None:
        """Nothing, if the action may go ahead. A no from the user corrects memory."""
        if action.verb is Verb.PICK_UP:
            return self._settle(self._scene[action.args[0]], can_show=True)
        return self._show()

    def before_done(self) -> Refusal | None:
        """The same for what the goal names and the robot has only looked at."""
        goal = self._actor.intent.goal
        named = goal_objects(goal, self._scene) if goal and self._eyes.appearances else []
        return self._show() or next(filter(None, map(self._settle, named)), None)

    def _settle(self, node: Node, *, can_show: bool = False) -> Refusal | None:
        rivals, spot = self._rivals(node), (node.id, node.parent)
        if not rivals or node.parent is None or spot in self._vouched_for:
            return None
        scene = self._scene
        there = wording.at(node.parent, scene, node.relation)
        seen = f"the {words(node.cls)} {there}"
        meant = wording.the(node, scene, placed=False)
        beside = [rival for rival in rivals if scene.site(rival.id) == scene.site(node.id)]
        if self._ask is None or spot in self._denied:
            trouble = f"The camera cannot tell whether {seen} is {meant}."
            raise DeclinedError(f"{trouble} A marker on it would settle that.", Outcome.UNCLEAR)
        if beside and can_show:  # A yes now would not say which of them the arm takes.
            self._to_show = node, beside[0]
            return None
        if self._ask(f"Is {meant} {there}?" if beside else f"Is {seen} {meant}?"):
            self._vouched_for.add(spot)
            return None
        self._denied.add(spot)
        self._memory.tell_gone(node.id)
        others = [rival for rival in rivals if rival.id not in self._memory.handled]
        if len(others) == 1 and not beside:
            self._memory.tell_place(others[0].id, node.parent, node.relation)
        else:
            self._memory.tell_new(node.cls, node.parent, node.relation)
        return Refusal(Cause.ABSENT, wording.sentence(f"{seen} is not {meant}"), node.id)

    def _show(self) -> Refusal | None:
        """Ask about the thing in hand. After a no, it is put back, and the other is tried once."""
        shown, self._to_show = self._to_show, None
        if shown is None or self._ask is None or self._scene.holding != shown[0].id:
            return None
        node, other = shown
        held = f"the {words(node.cls)} that I am holding"
        meant = wording.the(node, self._scene, placed=False)
        if self._ask(f"Is {held} {meant}?"):
            return None
        verb = Verb.PUT_INSIDE if node.relation is Relation.INSIDE else Verb.PUT_ON
        is_back = self._do(act(verb, node.id, node.parent or "")).refusal is None
        message = wording.sentence(f"the {words(node.cls)} that I picked up is not {meant}")
        if not is_back or (node.id, None) in self._denied:
            raise DeclinedError(f"{message} A marker on it would settle that.", Outcome.UNCLEAR)
        self._denied.add((node.id, None))
        self._memory.tell_mixed_up(node, other)
        return Refusal(Cause.ABSENT, message, node.id)

    def _rivals(self, node: Node) -> list[Node]:
        """The other things that this one may really be, where the difference matters."""
        memory, scene = self._memory, self._scene
        appearance = self._eyes.appearances.get(node.id)
        if appearance is None or node.id not in memory.seen or node.id in memory.handled:
            return []
        if node.kind is not Kind.OBJECT or node.id not in memory.map:
            return []
        if node.marker is not None and appearance.marker == node.marker:
            return []
        shown = _unseeable(appearance.attributes)
        own = _unseeable(memory.map[node.id].attributes)
        rivals = []
        for other in scene.objects():
            theirs = (
                _unseeable(memory.map[other.id].attributes) if other.id in memory.map else set()
            )
            is_told_apart = bool(shown & (own - theirs))
            if own != theirs and not is_told_apart and self._may_be_mixed_up(node, other):
                rivals.append(other)
        return [rival for rival in rivals if self._matters(node, rival)]

    def _may_be_mixed_up(self, node: Node, other: Node) -> bool:
        scene, classes = self._scene, self._scene.domain.classes
        first, second = colours(node.attributes), colours(other.attributes)
        seen = colours(self._eyes.appearances[node.id].attributes)
        if not classes.alike(node.cls, other.cls) or (seen and second and first != second):
            return False
        other_appearance = self._eyes.appearances.get(other.id)
        is_marked = other_appearance is not None and other_appearance.marker is not None
        is_known = is_marked or other.id in self._memory.handled
        if other.id in self._memory.seen and is_known:
            return False
        if any(classes.is_a(node.cls, kind) for kind in PERSONAL):
            return True
        if self._has_moved(node) or self._has_moved(other):
            return True
        mapped = self._memory.map[node.id].position
        is_pinned = bool(mapped and node.seen and node.seen.map_position)
        return scene.site(other.id) == scene.site(node.id) and not is_pinned

    def _has_moved(self, node: Node) -> bool:
        """Whether it is not where it was believed to be, or no place was known for it."""
        if node.id not in self._memory.map:
            return True
        mapped = self._memory.map[node.id]
        if mapped.parent is None or mapped.parent != node.parent:
            return True
        return bool(mapped.position and node.position) and (
            math.dist(mapped.position or (), node.position or ()) > IN_PLACE
        )

    def _matters(self, node: Node, rival: Node) -> bool:
        """It does not if every name in the goal covers both or neither, and no rule differs."""
        scene, goal = self._scene, self._actor.intent.goal
        if goal is None or scene.rules.bans(Verb.PICK_UP, rival):
            return True
        covered = ({each.id for each in matching(selector, scene)} for selector in selectors(goal))
        return any((node.id in ids) != (rival.id in ids) for ids in covered)


def _unseeable(attributes: tuple[str, ...]) -> set[str]:
    """The words of some attributes, but for the colours."""
    return (
        {word for text in attributes for word in slug(text).split("_")}
        - colours(attributes)
        - {"s"}
    )
