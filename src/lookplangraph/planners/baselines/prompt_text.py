"""The text that the baselines exchange with their model: graphs go out, and plans come back.

A graph is written with one node on each line. A plan is found in a reply whatever numbers, quotes,
fences and remarks surround its steps.
"""

import re
from collections.abc import Collection, Sequence

from lookplangraph.errors import InputError
from lookplangraph.models.base import Reply
from lookplangraph.planners.model_driven import GIVE_UP
from lookplangraph.scene.actions import Verb
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.names import class_of, slug, words
from lookplangraph.scene.node import Kind, Node

_MAX_ATTRIBUTE_LENGTH = 60


def graph_text(scene: Scene, expanded: Collection[str] | None = None) -> str:
    """Write the whole graph or, given `expanded`, the places and the contents of only those.

    Some things are always shown: where the robot and the user are, what is held, what has no known
    place, and the doors and people. Where there are doors the route matters, so the connections are
    shown too.
    """

    def shown(node: Node) -> bool:
        if expanded is None or node.kind in (Kind.PLACE, Kind.DOOR, Kind.PERSON):
            return True
        if node.id in (scene.agent_at, scene.user_at) or scene.root(node.id).kind is Kind.OBJECT:
            return True
        return scene.place_of(node.id) in expanded

    lines = []
    for kind in Kind:
        lines += [node_text(node) for node in scene if node.kind is kind and shown(node)]
    if scene.doors:
        for first, second in scene.floor.connections:
            if not scene.doors_between(first, second):
                lines.append(f"way {{between: [{first}, {second}]}}")
    if scene.user:
        lines.append(f"user {{is: {scene.user}}}")
    elif scene.user_at:
        lines.append(f"user {{at: {scene.user_at}}}")
    holding = f", holding: {scene.holding}" if scene.holding else ""
    return "\n".join([*lines, f"agent {{at: {scene.agent_at}{holding}}}"])


def node_text(node: Node) -> str:
    """Write one node's line. Free text is reduced to words, so that it cannot pose as a line."""
    fields = []
    if node.cls != class_of(node.id):
        fields.append(f"class: {node.cls}")
    if node.parent:
        without_relation = "with" if node.kind is Kind.OBJECT else "place"
        fields.append(f"{node.relation or without_relation}: {node.parent}")
    if node.at:
        fields.append(f"at: {node.at}")
    lists: dict[str, Sequence[str]] = {
        "between": node.between or (),
        "can": sorted(node.can),
        "states": sorted(node.states),
        "attributes": [words(slug(text))[:_MAX_ATTRIBUTE_LENGTH] for text in node.attributes],
    }
    for key, values in lists.items():
        if values:
            fields.append(f"{key}: [{', '.join(values)}]")
    name = f"{node.kind} {node.id}"
    return f"{name} {{{', '.join(fields)}}}" if fields else name


_MAX_LINE_LENGTH = 10_000
_HEADING = re.compile(r"^[#*\s]{0,9}(?:final )?plan[*\s]{0,9}:", re.IGNORECASE | re.MULTILINE)
_MARGIN = re.compile(r"[\W\d_]*(?:(?:step|action)[\W\d_]+)?", re.IGNORECASE)
"""What may stand before a step, such as a number, a bullet or "Step 3:"."""
_STEP = re.compile(
    r"(?:pick up|put on|put inside|turn on|turn off|go to|hand over|[^\W\d]\w*)\([^()]*\)"
    rf"|(?:{'|'.join(Verb)}) \([^()]*\)"
    r"|(?:done|give[_ ]up)(?=\W*$)",
    re.IGNORECASE,
)


def steps_in(text: str) -> list[str]:
    """Find the actions that start a line, or that are in a list which starts one."""
    steps = []
    for line in text.splitlines():
        rest = line[:_MAX_LINE_LENGTH].replace("\\_", "_")
        while step := _leading_step(rest):
            steps.append(_spelled(step[0]))
            rest = re.split("#|//", rest[step.end() :])[0]
    return steps


def read_plan(reply: Reply) -> list[str]:
    """Read the plan in a reply. If it has a `Plan:` heading, only what follows that counts."""
    if reply.truncated:
        raise InputError("The reply was cut short.")
    return plan_of(steps_in(_HEADING.split(reply.text)[-1]))


def plan_of(steps: list[str]) -> list[str]:
    """Cut some steps off at `done`. If the model gives up anywhere, that is the whole plan."""
    if not steps:
        raise InputError("The reply held no action. Write one a line, like pick_up(mug_1).")
    if GIVE_UP in steps:
        return [GIVE_UP]
    return steps[: steps.index(Verb.DONE)] if Verb.DONE in steps else steps


def _leading_step(line: str) -> re.Match[str] | None:
    margin = _MARGIN.match(line)
    return _STEP.match(line, margin.end() if margin else 0)


def _spelled(step: str) -> str:
    word = step.lower().replace(" ", "_").removesuffix("()")
    return word if word in (Verb.DONE, GIVE_UP) else step
