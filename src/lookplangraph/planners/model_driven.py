"""What the planners that ask a language model share: the paper's, and the baselines."""

from collections import Counter, defaultdict
from collections.abc import Hashable

from lookplangraph.errors import InputError
from lookplangraph.planners.base import Briefing, Outcome, Planner, Stop
from lookplangraph.planners.templates import render
from lookplangraph.scene.actions import Action
from lookplangraph.scene.goals import Predicate, describe
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.skills import Atom

GIVE_UP = "give_up"
MODEL_GAVE_UP = Stop(Outcome.GAVE_UP, "The model gave up.")
MAX_UNUSABLE = 4
"""After this many unusable replies in a row, a planner gives up."""
MAX_LISTED = 8
"""How many classes or ids a hint names."""
MAX_REPEATS = 2
"""How often one action may be chosen in one state of memory; once, if it changed nothing."""


class PromptedPlanner(Planner):
    """The base class of the planners that prompt a model.

    If a goal is given, the model gets it in words, in place of the instruction.
    """

    needs_model = True

    def __init__(self, briefing: Briefing) -> None:
        super().__init__(briefing)
        assert briefing.model is not None
        self.model = briefing.model
        self.instruction = describe(briefing.goal) if briefing.goal else briefing.instruction
        self.site_guide = site_guide(self.memory.scene)


def site_guide(scene: Scene) -> str:
    """What a prompt says of a site's doors, people and own skills. Most scenes have none."""
    examples = {}
    for skill in scene.domain.site_skills:
        for parameter in skill.takes:
            classes = {node.cls for node in scene.fitting(parameter)}
            examples[parameter] = sorted(classes)[:MAX_LISTED]
    return render("site.jinja", scene=scene, examples=examples)


def read_action(text: str, scene: Scene) -> Action:
    """Parse an action that a model wrote. Raises `InputError` with what to tell the model."""
    return with_ids(Action.parse(text, scene.domain), scene)


def with_ids(action: Action, scene: Scene) -> Action:
    """The action, with an id in place of each class name that only one node fits."""
    if all(name in scene for name in action.nodes):
        return action
    ids = [_argument_id(action, position, scene) for position in range(len(action.args))]
    return Action(action.verb, tuple(ids))


def _argument_id(action: Action, position: int, scene: Scene) -> str:
    """The id that an argument stands for. What the skill takes or the hand holds is preferred."""
    name, domain = action.args[position], scene.domain
    if name in scene:
        return name
    canonical = domain.classes.canonical
    nodes = [node for node in scene if canonical(node.cls) == canonical(name)]
    if skill := domain.skills.get(action.verb):
        parameter = skill.takes[position]
        nodes = [node for node in nodes if domain.fits(parameter, node)] or nodes
        if Atom(Predicate.HOLDING, (parameter.name,)) in skill.required:
            nodes = [node for node in nodes if node.id == scene.holding] or nodes
    if len(nodes) > 1:
        ids = ", ".join(node.id for node in nodes[:MAX_LISTED])
        raise InputError(f"{name} could be any of {len(nodes)}: {ids}. Name one by its id.")
    return nodes[0].id if nodes else name


class RepeatDetector:
    """Notices when a model keeps choosing an action that gets it nowhere."""

    def __init__(self) -> None:
        self._chosen: dict[Hashable, Counter[Action]] = defaultdict(Counter)
        self._state: Hashable = None
        self._last: Action | None = None

    def note_state(self, state: Hashable) -> None:
        """Take in how things stand before a decision, and so what came of the last one."""
        if self._last and state == self._state:
            self._chosen[state][self._last] = MAX_REPEATS
        self._state, self._last = state, None

    def futile(self) -> set[Action]:
        """The actions that have been chosen too often in the present state."""
        chosen = self._chosen[self._state]
        return {action for action, times in chosen.items() if times >= MAX_REPEATS}

    def objection(self, action: Action) -> str:
        """What to tell the model if the action is futile. Otherwise it is counted as chosen."""
        if action in self.futile():
            return f"You are repeating {action}, and it did not help. Try another action."
        self._chosen[self._state][action] += 1
        self._last = action
        return ""
