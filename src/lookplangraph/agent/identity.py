"""Whether the thing that was seen is the one that is meant.

A camera that sees a pill box does not know that it is Edith's. Where like things differ only in
what cannot be seen, and may have changed places, the robot asks. A marker settles it.
"""

import math
from collections.abc import Callable

from lookplangraph.agent.actor import Actor, DeclinedError
from lookplangraph.agent.looking import Eyes
from lookplangraph.planners.base import Outcome
from lookplangraph.scene import wording
from lookplangraph.scene.actions import Action, Verb
from lookplangraph.scene.goals import goal_objects
from lookplangraph.scene.goals.selection import matching
from lookplangraph.scene.goals.tree import selectors
from lookplangraph.scene.likeness import colours
from lookplangraph.scene.names import slug, words
from lookplangraph.scene.node import Kind, Node
from lookplangraph.scene.simulator import Cause, Refusal

IN_PLACE = 0.15
"""Metres. A thing that is seen this near its mapped position has not been moved."""
PERSONAL = """medicine pill_box pill_bottle pill_organiser pill_organizer pillbox dosette_box
syringe hearing_aid denture toothbrush contact_lens baby_bottle""".split()
"""A mix-up of these does harm, so it is never assumed that they have stayed where they were."""


class Identities:
    """Settles who is who among like things, before one is picked up or is said to be in place."""

    def __init__(self, actor: Actor, eyes: Eyes, ask: Callable[[str], bool] | None) -> None:
        """`ask` puts a yes-or-no question to the user. It is absent where no one can answer."""
        self._actor, self._eyes, self._ask = actor, eyes, ask
        self._memory, self._scene = actor.memory, actor.memory.scene
        self._vouched_for: set[tuple[str, str | None]] = set()
        self._denied: set[tuple[str, str | None]] = set()

    def before(self, action: Action) -> Refusal | None:
        """Nothing, if the action may go ahead. A no from the user corrects memory."""
        return self._settle(self._scene[action.args[0]]) if action.verb is Verb.PICK_UP else None

    def before_done(self) -> Refusal | None:
        """The same for what the goal names and the robot has only looked at."""
        goal = self._actor.intent.goal
        named = goal_objects(goal, self._scene) if goal and self._eyes.appearances else []
        return next(filter(None, map(self._settle, named)), None)

    def _settle(self, node: Node) -> Refusal | None:
        rivals = self._rivals(node)
        if not rivals or node.parent is None or (node.id, node.parent) in self._vouched_for:
            return None
        scene = self._scene
        seen = f"the {words(node.cls)} {wording.at(node.parent, scene, node.relation)}"
        meant = wording.the(node, scene, placed=False)
        trouble = f"The camera cannot tell whether {seen} is {meant}."
        is_crowded = any(scene.site(rival.id) == scene.site(node.id) for rival in rivals)
        if is_crowded:  # A yes would not say which of them the arm is about to take.
            advice = "There is another like it there. Take that one away, or give them markers."
            raise DeclinedError(f"{trouble} {advice}", Outcome.UNCLEAR)
        if self._ask is None or (node.id, node.parent) in self._denied:
            raise DeclinedError(f"{trouble} A marker on it would settle that.", Outcome.UNCLEAR)
        if self._ask(f"Is {seen} {meant}?"):
            self._vouched_for.add((node.id, node.parent))
            return None
        self._denied.add((node.id, node.parent))
        self._memory.tell_gone(node.id)
        unseen = [rival for rival in rivals if rival.id not in self._memory.handled]
        if len(unseen) == 1:
            self._memory.tell_place(unseen[0].id, node.parent, node.relation)
        else:
            self._memory.tell_new(node.cls, node.parent, node.relation)
        return Refusal(Cause.ABSENT, wording.sentence(f"{seen} is not {meant}"), node.id)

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
