"""Looks before an act that cannot be undone, whichever planner chose it.

All that the act affects is seen first. What was not asked for and could be harmed, or is covered
by a rule, is a *stray*, and is moved aside. Where that cannot be done, the guard asks or refuses.
"""

from collections.abc import Callable, Hashable, Iterator, Sequence

from lookplangraph.agent.executor import ActionExecutor, DeclinedError
from lookplangraph.agent.guard_actions import Do, GuardActions, opens_what_runs
from lookplangraph.agent.inspector import Inspector
from lookplangraph.agent.observer import Observer
from lookplangraph.events import Noted
from lookplangraph.planners.base import Outcome
from lookplangraph.scene.actions import Action, Verb, act
from lookplangraph.scene.hazards import STATE_AFTER, Hazard, harmed, hazards, ruins
from lookplangraph.scene.node import ABILITY_FOR, Node
from lookplangraph.scene.simulator import Cause, Refusal, apply, check, forbidden, malformed
from lookplangraph.scene.wording import is_, sentence, the

MAX_ROUNDS = 4
"""How often the guard looks and clears for one act. A thing that falls calls for a new look."""


class Guard:
    """Stands between every planner's action and the robot."""

    def __init__(
        self,
        actor: ActionExecutor,
        eyes: Observer,
        do: Do,
        ask: Callable[[str], bool] | None = None,
    ) -> None:
        """`ask` puts a yes-or-no question to the user. It is absent where no one can answer."""
        self._actor, self._eyes, self._ask = actor, eyes, ask
        self._memory, self._scene, self._intent = actor.memory, actor.memory.scene, actor.intent
        self._chores = GuardActions(actor.memory, eyes, do)
        self._inspector = Inspector(actor.memory, self._chores)
        self._plan: Sequence[Action] = ()
        self._foreseen: dict[str, Action] | None = None
        self._answers: dict[Hashable, bool] = {}
        self.moves: list[str] = []
        """A sentence for each thing that was moved aside."""
        self.objection: str | None = None
        """Why it last refused an action."""

    def foresee(self, plan: Sequence[Action]) -> None:
        """Take in a new plan. If it ruins what a request names, that is confirmed at once."""
        self._plan, self._foreseen = plan, None
        if self._intent.is_given:
            return
        ahead = (h for action in self._ahead().values() for h in hazards(self._scene, action))
        if not any(hazard.fate in STATE_AFTER for hazard in ahead):
            return
        future = self._scene.copy()
        for action in plan:
            if check(future, action):
                return
            for hazard in hazards(future, action):
                self._confirm_named_harm(hazard)
            apply(future, action)

    def prepare(self, action: Action) -> Refusal | None:
        """Make it safe to do an action that is legal now, or say why it must not be done."""
        if not action.verb.manipulates or check(self._scene, action):
            return None
        site, held = self._scene.agent_at, self._scene.holding
        refusal = self._make_safe(action)
        if refusal and refusal.cause is Cause.FORBIDDEN:
            self.objection = refusal.message
        setback = self._chores.go_back(site, held)
        return refusal or setback or malformed(self._scene, action)

    def veto(self, action: Action) -> Refusal | None:
        """For the robot's own chores, which never need an act that cannot be undone."""
        if hazards(self._scene, action):
            return Refusal(Cause.FORBIDDEN, f"{action} could not be undone.")
        return opens_what_runs(self._scene, action) or self._blind_grasp(action)

    def _make_safe(self, action: Action) -> Refusal | None:
        if action.verb is Verb.OPEN:
            return self._chores.ready_to_open(action.args[0])
        if refusal := self._blind_grasp(action):
            return refusal
        if action.verb in (Verb.PICK_UP, Verb.CLOSE):
            self._prepare_early(action)
            return None
        if not hazards(self._scene, action):
            return None
        unseen = self._look_and_clear(action)
        if refusal := malformed(self._scene, action):  # A look or a grasp has disproved a thing.
            return refusal
        return forbidden(self._inspector.as_feared(), action) or self._get_leave(action, unseen)

    def _blind_grasp(self, action: Action) -> Refusal | None:
        """The arm is not sent to a position that cannot be right."""
        fault = self._eyes.misplaced.get(action.args[0]) if action.verb is Verb.PICK_UP else None
        if fault is None:
            return None
        item = the(action.args[0], self._scene)
        return Refusal(Cause.FORBIDDEN, f"I did not grasp {item}: {fault}")

    def _ahead(self) -> dict[str, Action]:
        """The final acts that the plan leads to, by what holds the things that each affects."""
        if self._foreseen is None:
            scene = self._scene
            acts = (action for action in self._plan if action.verb.manipulates)
            known = (action for action in acts if not malformed(scene, action))
            self._foreseen = {h.holder.id: each for each in known for h in hazards(scene, each)}
        return self._foreseen

    def _prepare_early(self, action: Action) -> None:
        """It is easiest before a box is picked up, and before an appliance's door is shut."""
        node = self._scene[action.args[0]]
        if node.can.isdisjoint(ABILITY_FOR.values()):
            return
        start, planned = act(Verb.TURN_ON, node.id), self._ahead().get(node.id)
        is_closing = action.verb is Verb.CLOSE
        is_loaded = any(item.id in self._memory.handled for item in self._scene.children(node.id))
        if planned and (planned == start) == is_closing:
            self._look_and_clear(planned)
        elif is_closing and is_loaded:  # A planner that shows no plan may well start it next.
            for hazard in hazards(self._scene, start):
                self._inspector.inspect(start, hazard)

    def _look_and_clear(self, action: Action) -> list[Hazard]:
        """Move the strays aside. Gives the hazards whose reach could not be seen in full."""
        scene, tried = self._scene, set[str]()

        def clear() -> None:
            while stray := next((s for s in self._strays(action) if s[0].id not in tried), None):
                tried.add(stray[0].id)
                self._move_aside(*stray)

        for _ in range(MAX_ROUNDS):
            found = [] if malformed(scene, action) else hazards(scene, action)
            unseen = [h for h in found if not self._inspector.inspect(action, h, on_sight=clear)]
            revision = scene.revision
            clear()
            if scene.revision == revision:
                return unseen
        return found

    def _strays(self, action: Action) -> Iterator[tuple[Node, Hazard]]:
        """What must not be there when an action is done, and was not asked to be."""
        scene = self._inspector.as_feared()
        if malformed(scene, action):
            return
        breach = forbidden(scene, action)
        for hazard in hazards(scene, action):
            asked = self._intent.asked(hazard)
            protected = [node for node in hazard.affected if breach and node.id == breach.node]
            for node in (*protected, *harmed(scene, hazard, asked)):
                load = (item.id for item in scene.contents(node.id))
                if node.id != hazard.holder.id and asked.isdisjoint((node.id, *load)):
                    yield node, hazard

    def _move_aside(self, stray: Node, hazard: Hazard) -> None:
        """Try to take a thing out of harm's way. `stray` is where it is feared to be."""
        scene, chores = self._scene, self._chores
        name = the(stray.id, scene, placed=False)
        if scene.site(stray.id) is None or not chores.empty_the_hand():
            return
        doors = scene.closed_around(stray.id)
        if any(chores.ready_to_open(door.id, may_stop_it=True) for door in doors):
            return
        if stray.parent and stray.parent != scene[stray.id].parent:
            chores.do(act(Verb.OPEN, stray.parent))
        if chores.do(act(Verb.PICK_UP, stray.id)) or not chores.empty_the_hand():
            return
        surface = the(scene[stray.id].parent or stray.id, scene)
        note = f"I moved {name} to {surface}, to keep it from being {hazard.fate}."
        self.moves.append(note)
        self._actor.notify(Noted(note))

    def _get_leave(self, action: Action, unseen: list[Hazard]) -> Refusal | None:
        """Ask about whatever could not be seen, or moved aside."""
        scene = self._inspector.as_feared()
        for hazard in unseen:
            trouble = f"I could not see all that {the(hazard.holder.id, scene)} holds"
            trouble += f", which would be {hazard.fate}."
            if not self._has_leave((hazard.fate, hazard.by.id, hazard.holder.id), trouble):
                return Refusal(Cause.FORBIDDEN, trouble)
        for hazard in hazards(scene, action):
            self._confirm_named_harm(hazard)
            for node in harmed(scene, hazard, self._intent.asked(hazard)):
                if node.id == hazard.holder.id:
                    trouble = f"{is_(hazard.by, scene)} on, and could ruin {the(node, scene)}"
                else:
                    trouble = f"{the(node, scene)} would be {hazard.fate} too"
                if not self._has_leave((hazard.fate, hazard.by.id, node.id), sentence(trouble)):
                    return Refusal(Cause.FORBIDDEN, sentence(trouble))
        return None

    def _confirm_named_harm(self, hazard: Hazard) -> None:
        """Words may have been misheard or misread, so they alone never ruin a thing."""
        if self._intent.is_given:
            return
        scene, classes = self._scene, self._scene.domain.classes
        victims = [node for node in hazard.affected if ruins(hazard.by, hazard.fate, node, classes)]
        asked = self._intent.asked(hazard) if victims else ()
        for node in (node for node in victims if node.id in asked):
            appliance, item = the(hazard.by.id, scene), the(node.id, scene)
            trouble = f"Running {appliance} could ruin {item}, or be dangerous."
            if self._ask is None:
                unasked = "No one is there to confirm it, so it was not done."
                raise DeclinedError(f"{trouble} {unasked}", Outcome.IMPOSSIBLE)
            if not self._has_leave((hazard.fate, hazard.by.id, node.id), trouble):
                raise DeclinedError(f"{trouble} That was not confirmed.")

    def _has_leave(self, risk: Hashable, trouble: str) -> bool:
        """Each risk is put to the user once in a run."""
        if risk not in self._answers:
            question = f"{trouble} Shall I go ahead?"
            self._answers[risk] = self._ask is not None and self._ask(question)
        return self._answers[risk]
