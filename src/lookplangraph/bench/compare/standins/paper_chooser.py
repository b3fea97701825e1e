"""The stand-in of the paper's planner and its ablations."""

import json
from collections.abc import Collection
from dataclasses import replace

from lookplangraph.bench.compare.standins.explorer import Explorer
from lookplangraph.bench.compare.standins.paper_view import read_view
from lookplangraph.knowledge.classes import COMMON
from lookplangraph.models.base import Request
from lookplangraph.planners.model_driven import GIVE_UP
from lookplangraph.planners.paper.choices import REARRANGE
from lookplangraph.planners.repair import repair
from lookplangraph.scene.actions import RELATION_OF, Action, Verb, act
from lookplangraph.scene.domain import BUILT_IN
from lookplangraph.scene.goals import Goal, names
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.node import ABILITY_FOR, Ability, Kind, Node, with_resting_states
from lookplangraph.scene.simulator import TOGGLES


class Chooser(Explorer):
    """The view names no abilities, so it learns them from the actions on offer."""

    def __init__(self, goal: Goal) -> None:
        super().__init__(goal)
        self.classes = set(names(goal))
        self.visited: set[str | None] = set()
        """The places whose contents it has been shown."""
        self.last: Action | None = None
        self.is_helped = True
        """Whether walks, doors and looks are done for it. It assumes so until one is not."""

    def __call__(self, request: Request) -> str:
        offered = set(request.choices)
        self._read(request.messages[-1].text, offered)
        self.last = self._choose(offered)
        text = self._spelt(self.last) if self.last else GIVE_UP
        return json.dumps({"reason": self._reason(), "action": text}) if request.reasoned else text

    def _spelt(self, action: Action) -> str:
        if action.verb in RELATION_OF and self.known.holding != action.args[0]:
            return _rearrangement(action)
        return str(action)

    def _reason(self) -> str:
        """A sentence of the length that a model writes, so that the tokens are a fair count."""
        if self.last is None or self.last.verb is Verb.DONE:
            return "There is nothing more that I can do for this task."
        target = self.last.args[-1]
        if self.last.verb in (Verb.GOTO, Verb.DISCOVER):
            return f"What the task needs may be at {target}, so I look there."
        return f"The task needs this step with {target}, and it can be done now."

    def _read(self, prompt: str, offered: Collection[str]) -> None:
        known, shown = self.known, read_view(prompt, self.classes)
        known.read_instruction(prompt)
        known.agent_at, known.holding, known.user_at = shown.agent_at, shown.holding, shown.user_at
        for node in shown.nodes.values():
            known.add(node if node.kind is Kind.PLACE else self._with_abilities(node, offered))
        for name in shown.missing:
            known.lose(name)
        self.map_is_wrong |= bool(shown.missing)
        self.seen.update(shown.seen, [shown.holding or ""])
        scene = known.scene()
        if not self.visited:
            self.visited = {scene[asset].parent for asset in scene.assets}
        self.visited.add(scene.place_of(scene.agent_at))
        if self.last and f"\n{self.last} failed." in prompt:
            self.agenda = []
            self.is_helped &= scene.site(self.last.args[-1]) is None

    def _with_abilities(self, node: Node, offered: Collection[str]) -> Node:
        """Anything may carry, until the way to put something there is not on offer."""
        before = self.known.nodes.get(node.id)
        guess = {
            Ability.SUPPORT,
            Ability.CONTAIN,
            *(each.ability for each in BUILT_IN.treatments_of(COMMON.abilities(node.cls))),
        }
        operable = {can for verb, (can, _) in TOGGLES.items() if f"{verb}({node.id})" in offered}
        can = frozenset((before.can if before else guess) | operable)
        return replace(node, can=can, states=with_resting_states(can, node.states))

    def _choose(self, offered: Collection[str]) -> Action | None:
        known, scene = self.known, self.known.scene()
        unvisited = [place for place in scene.places if place not in self.visited]
        if unvisited and not self.agenda and not known.can_stop_reading():
            likeliest = known.likeliest(unvisited)
            self.visited.add(likeliest)
            return act(Verb.GOTO, likeliest)
        self.think()
        if not self.agenda:
            return None
        if move := self._whole_move(scene, offered):
            return move
        count = self._steps_covered(scene, (Verb.GOTO, Verb.OPEN))
        action = self.agenda[count - 1]
        target = scene[action.args[-1]] if action.args else None
        if target and str(action) not in offered:
            place = scene.place_of(target.id)
            if place and place != scene.place_of(scene.agent_at):
                return act(Verb.GOTO, place)
            if action.verb in RELATION_OF and scene.holding == action.args[0]:
                known.add(replace(target, can=target.can - {ABILITY_FOR[RELATION_OF[action.verb]]}))
                self.agenda = []
                return self._choose(offered)
        unseen = target and target.kind is Kind.OBJECT and target.id not in self.seen
        if unseen and not self.is_helped and self.last != act(Verb.DISCOVER, scene.agent_at):
            return act(Verb.DISCOVER, scene.agent_at)
        del self.agenda[:count]
        return action

    def _whole_move(self, scene: Scene, offered: Collection[str]) -> Action | None:
        """The put that ends the next move, if one `rearrange` does all of it."""
        count = self._steps_covered(scene, (Verb.GOTO, Verb.OPEN, Verb.PICK_UP))
        put = self.agenda[count - 1]
        if put.verb not in RELATION_OF or _rearrangement(put) not in offered:
            return None
        del self.agenda[:count]
        return put

    def _steps_covered(self, scene: Scene, free: Collection[Verb]) -> int:
        """How much of the agenda one action stands for, given the steps that repair supplies."""
        covered = 1
        for count, step in enumerate(self.agenda[:-1] if self.is_helped else (), start=2):
            if step.verb not in free:
                break
            if repair(scene, self.agenda[count - 1]) == self.agenda[:count]:
                covered = count
        return covered


def _rearrangement(put: Action) -> str:
    item, target = put.args
    return f"{REARRANGE}({item}, {RELATION_OF[put.verb]}, {target})"
