"""Looks before an act that cannot be undone, whichever planner chose it. See docs/safety.md.

The robot first sees all that the act would affect. A *stray* is a thing among those that the task
did not ask for, and that could be harmed or is covered by a rule. Strays are moved aside. Where the
robot cannot see, or cannot move one, the guard asks the user, or else refuses the act.
"""

from collections.abc import Iterator, Sequence
from functools import partial

from lookplangraph.agent.executor import ActionExecutor, DeclinedError
from lookplangraph.agent.guard_actions import (
    AskYesOrNo,
    CarryOut,
    GuardActions,
    refuse_to_open_while_running,
)
from lookplangraph.agent.inspector import Inspector
from lookplangraph.agent.observer import Observer
from lookplangraph.events import Noted
from lookplangraph.planners.base import Outcome
from lookplangraph.scene.actions import Action, Verb, act
from lookplangraph.scene.hazards import STATE_AFTER, Fate, Hazard, fates_in, harmed, hazards, ruins
from lookplangraph.scene.node import Node
from lookplangraph.scene.simulator import Cause, Refusal, apply, check, forbidden, malformed
from lookplangraph.scene.simulator.breaches import may_break_a_rule_unseen
from lookplangraph.scene.wording import is_, sentence, the

MAX_ROUNDS = 4
"""How often the guard inspects and clears for one act. A thing that falls calls for a new look."""


class Guard:
    """Checks each of a planner's actions just before the robot does it, and makes it safe."""

    def __init__(
        self,
        executor: ActionExecutor,
        observer: Observer,
        carry_out: CarryOut,
        ask: AskYesOrNo | None = None,
    ) -> None:
        """`ask` is None where no one can answer."""
        self._memory, self._scene = executor.memory, executor.memory.scene
        self._intent, self._notify = executor.intent, executor.notify
        self._observer, self._ask = observer, ask
        self._actions = GuardActions(executor.memory, observer, carry_out)
        self._inspector = Inspector(executor.memory, self._actions)
        self._plan: Sequence[Action] = ()
        self._planned_acts: dict[str, Action] | None = None
        """The cached result of `_hazardous_acts_in_plan`."""
        self._answers: dict[tuple[Fate, str, str], bool] = {}
        """The user's answer on each risk: a fate, what brings it about, and the thing at risk."""
        self.moves: list[str] = []
        """A sentence for each thing that was moved aside."""
        self.objection: str | None = None
        """Why the guard last refused an action."""

    def review_plan(self, plan: Sequence[Action]) -> None:
        """Take note of a new plan. If it would ruin a thing that the request names, ask now.

        The question then comes before the robot has loaded the appliance.
        """
        self._plan, self._planned_acts = plan, None
        if self._intent.is_given or not self._plan_runs_an_appliance():
            return
        future = self._scene.copy()
        for action in plan:
            if check(future, action):
                return
            for hazard in hazards(future, action):
                self._confirm_requested_harm(hazard)
            apply(future, action)

    def prepare(self, action: Action) -> Refusal | None:
        """Make it safe to do a planner's action, or say why it must not be done.

        An action that is not possible is let through, since the environment will refuse it.
        """
        if not action.verb.manipulates or check(self._scene, action):
            return None
        site, held = self._scene.agent_at, self._scene.holding
        refusal = self._make_safe(action)
        if refusal and refusal.cause is Cause.FORBIDDEN:
            self.objection = refusal.message
        failure_to_return = self._actions.go_back(site, held)
        return refusal or failure_to_return or malformed(self._scene, action)

    def veto(self, action: Action) -> Refusal | None:
        """Check a step of a safety action, which may never be one that cannot be undone."""
        if hazards(self._scene, action):
            return Refusal(Cause.FORBIDDEN, f"{action} could not be undone.")
        return refuse_to_open_while_running(self._scene, action) or self._refuse_bad_grasp(action)

    def _make_safe(self, action: Action) -> Refusal | None:
        if action.verb is Verb.OPEN:
            return self._actions.prepare_to_open(action.args[0])
        if refusal := self._refuse_bad_grasp(action):
            return refusal
        if action.verb in (Verb.PICK_UP, Verb.CLOSE):
            self._inspect_early(action)
            return self._refuse_to_lift_the_forbidden(action)
        is_loading = self._loads_an_appliance_with_a_box(action)  # It may not be off, as mapped.
        if is_loading and (refusal := self._actions.see_whether_running(action.args[1])):
            return refusal
        if not hazards(self._scene, action):
            return None
        unseen = self._inspect_and_clear(action)
        if refusal := malformed(self._scene, action):  # A look or a grasp has disproved a thing.
            return refusal
        if refusal := forbidden(self._inspector.worst_case_scene(), action):
            return refusal
        return self._ask_about_unseen(unseen) or self._ask_about_strays(action)

    def _refuse_to_lift_the_forbidden(self, action: Action) -> Refusal | None:
        """Look into a container before it is lifted, if it may hide what must not be moved."""
        node = self._scene[action.args[0]]
        is_lifted = action.verb is Verb.PICK_UP and node.can_carry
        if not is_lifted or not may_break_a_rule_unseen(self._scene, action):
            return None
        self._inspector.inspect_for_rules(node.id)
        return malformed(self._scene, action) or forbidden(
            self._inspector.worst_case_scene(), action
        )

    def _loads_an_appliance_with_a_box(self, action: Action) -> bool:
        """Whether something that may hold strays is put where it could be heated or washed."""
        if action.verb not in (Verb.PUT_ON, Verb.PUT_INSIDE):
            return False
        item, appliance = (self._scene[node_id] for node_id in action.args)
        may_hold_strays = item.closed or bool(self._scene.contents(item.id))
        return may_hold_strays and bool(fates_in(appliance))

    def _refuse_bad_grasp(self, action: Action) -> Refusal | None:
        """Refuse to send the arm to a measured position that cannot be right."""
        if action.verb is not Verb.PICK_UP or action.args[0] not in self._observer.misplaced:
            return None
        item = action.args[0]
        why = f"I did not grasp {the(item, self._scene)}: {self._observer.misplaced[item]}"
        return Refusal(Cause.FORBIDDEN, why)

    # Looking ahead in the plan

    def _hazardous_acts_in_plan(self) -> dict[str, Action]:
        """Find the planned acts that cannot be undone, each by the id of its hazard's holder."""
        if self._planned_acts is None:
            self._planned_acts = {}
            for action in self._plan:
                if action.verb.manipulates and not malformed(self._scene, action):
                    for hazard in hazards(self._scene, action):
                        self._planned_acts[hazard.holder.id] = action
        return self._planned_acts

    def _plan_runs_an_appliance(self) -> bool:
        for action in self._hazardous_acts_in_plan().values():
            if any(hazard.fate in STATE_AFTER for hazard in hazards(self._scene, action)):
                return True
        return False

    def _inspect_early(self, action: Action) -> None:
        """Inspect a box before it is picked up, and an appliance before its door is shut.

        That spares putting the box down, or opening the door again, when the act itself comes.
        """
        node = self._scene[action.args[0]]
        if not node.can_carry:
            return
        start = act(Verb.TURN_ON, node.id)
        planned = self._hazardous_acts_in_plan().get(node.id)
        if action.verb is Verb.PICK_UP:
            if planned and planned != start:
                self._inspect_and_clear(planned)
        elif planned == start:
            self._inspect_and_clear(start)
        elif any(item.id in self._memory.handled for item in self._scene.children(node.id)):
            # The robot has loaded it, and a planner that shows no plan may well start it next.
            for hazard in hazards(self._scene, start):
                self._inspector.inspect(start, hazard)

    # Moving strays aside

    def _inspect_and_clear(self, action: Action) -> list[Hazard]:
        """See all that an act would affect, and move the strays aside.

        It returns the hazards whose contents the robot could not see in full.
        """
        scene = self._scene
        clear = partial(self._clear_strays, action, tried=set())
        for _ in range(MAX_ROUNDS):
            found = [] if malformed(scene, action) else hazards(scene, action)
            unseen = []
            for hazard in found:
                if not self._inspector.inspect(action, hazard, on_sight=clear):
                    unseen.append(hazard)
            revision = scene.revision
            clear()
            if scene.revision == revision:
                return unseen
        return found

    def _clear_strays(self, action: Action, tried: set[str]) -> None:
        """Try once to move each stray. Each move changes memory, so they are found afresh."""
        while True:
            for stray, hazard in self._strays(action):
                if stray.id not in tried:
                    tried.add(stray.id)
                    self._move_aside(stray, hazard)
                    break
            else:
                return

    def _strays(self, action: Action) -> Iterator[tuple[Node, Hazard]]:
        """Yield each thing that must not be there when an act is done, and was not asked to be."""
        scene = self._inspector.worst_case_scene()
        if malformed(scene, action):
            return
        breach = forbidden(scene, action)
        for hazard in hazards(scene, action):
            asked = self._intent.asked(hazard)
            protected = [node for node in hazard.affected if breach and node.id == breach.node]
            for node in (*protected, *harmed(scene, hazard, asked)):
                with_its_load = [node.id, *(item.id for item in scene.contents(node.id))]
                if node.id != hazard.holder.id and asked.isdisjoint(with_its_load):
                    yield node, hazard

    def _move_aside(self, stray: Node, hazard: Hazard) -> None:
        """Try to take a thing out of harm's way. `stray` is its node in the worst-case scene."""
        scene, actions = self._scene, self._actions
        name = the(stray.id, scene, placed=False)
        if scene.site(stray.id) is None or not actions.empty_the_hand():
            return
        for door in scene.closed_around(stray.id):
            if actions.prepare_to_open(door.id, may_stop_it=True):
                return
        if stray.parent and stray.parent != scene[stray.id].parent:
            # Memory does not have it in there, so no repair would open the lid.
            actions.do(act(Verb.OPEN, stray.parent))
        lift = act(Verb.PICK_UP, stray.id)
        if self._refuse_to_lift_the_forbidden(lift) or actions.do(lift):
            return
        if not actions.empty_the_hand():
            return
        surface = the(scene[stray.id].parent or stray.id, scene)
        note = f"I moved {name} to {surface}, to keep it from being {hazard.fate}."
        self.moves.append(note)
        self._notify(Noted(note))

    # Asking the user

    def _ask_about_unseen(self, unseen: list[Hazard]) -> Refusal | None:
        """Refuse an act whose reach could not be seen, unless the user accepts that."""
        scene = self._inspector.worst_case_scene()
        for hazard in unseen:
            holder = the(hazard.holder.id, scene)
            trouble = f"I could not see all that {holder} holds, which would be {hazard.fate}."
            if not self._user_accepts(hazard, hazard.holder, trouble):
                return Refusal(Cause.FORBIDDEN, trouble)
        return None

    def _ask_about_strays(self, action: Action) -> Refusal | None:
        """Refuse an act that would still harm something, unless the user accepts that."""
        scene = self._inspector.worst_case_scene()
        for hazard in hazards(scene, action):
            self._confirm_requested_harm(hazard)
            for node in harmed(scene, hazard, self._intent.asked(hazard)):
                if node.id == hazard.holder.id:
                    trouble = f"{is_(hazard.by, scene)} on, and could ruin {the(node, scene)}"
                else:
                    trouble = f"{the(node, scene)} would be {hazard.fate} too"
                if not self._user_accepts(hazard, node, sentence(trouble)):
                    return Refusal(Cause.FORBIDDEN, sentence(trouble))
        return None

    def _confirm_requested_harm(self, hazard: Hazard) -> None:
        """End the task if it asks for a thing to be ruined, unless the user confirms that.

        Words may have been misheard or misread. A goal that the user wrote is obeyed.
        """
        if self._intent.is_given:
            return
        scene, classes = self._scene, self._scene.domain.classes
        victims = [node for node in hazard.affected if ruins(hazard.by, hazard.fate, node, classes)]
        asked = self._intent.asked(hazard) if victims else set()
        for node in victims:
            if node.id not in asked:
                continue
            appliance, item = the(hazard.by.id, scene), the(node.id, scene)
            trouble = f"Running {appliance} could ruin {item}, or be dangerous."
            if self._ask is None:
                unasked = "No one is there to confirm it, so it was not done."
                raise DeclinedError(f"{trouble} {unasked}", Outcome.IMPOSSIBLE)
            if not self._user_accepts(hazard, node, trouble):
                raise DeclinedError(f"{trouble} That was not confirmed.")

    def _user_accepts(self, hazard: Hazard, node: Node, trouble: str) -> bool:
        """Whether the user accepts a hazard's risk to a node. Each risk is asked about once."""
        risk = hazard.fate, hazard.by.id, node.id
        if risk not in self._answers:
            question = f"{trouble} Shall I go ahead?"
            self._answers[risk] = self._ask is not None and self._ask(question)
        return self._answers[risk]
