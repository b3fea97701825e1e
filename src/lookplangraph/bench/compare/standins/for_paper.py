"""The stand-in for the paper's planner and its ablations.

It parses that planner's view of memory, in sentences or in JSON, back into nodes. Then it picks one
of the actions on offer.
"""

import json
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from lookplangraph.bench.compare.standins.exploration import ExploringStandIn, node_from
from lookplangraph.knowledge.classes import COMMON
from lookplangraph.models.base import Request
from lookplangraph.planners.model_driven import GIVE_UP
from lookplangraph.planners.paper.choices import as_rearrangement
from lookplangraph.planners.repair import repair
from lookplangraph.scene.actions import RELATION_OF, Action, Verb, act
from lookplangraph.scene.domain import BUILT_IN
from lookplangraph.scene.goals import Goal, names
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.names import class_of, slug
from lookplangraph.scene.node import (
    ABILITY_FOR,
    Ability,
    Kind,
    Node,
    Relation,
    State,
    with_resting_states,
)
from lookplangraph.scene.simulator import TOGGLES

_LABEL = re.compile(r"([^\s,()]+)(?: \(([^()]*)\))?")
"""An id with any remarks on it, such as `mug_1 (red, dirty)`."""
_GROUP = re.compile(r"(.*?) (?:somewhere|(in|on) ([^\s()]+)(?: in [^\s()]+)?)")
"""Some labels and where they are, such as `mug_1, pen_1 on desk_1 in study`."""
_AGENT = re.compile(r"You are at ([^\s,]+)(?: in \S+)?, holding (.*)")
_RELATIONS = {"in": Relation.INSIDE, "on": Relation.ONTOP}


class PaperStandIn(ExploringStandIn):
    """Chooses each action of the paper's planner.

    The view names no abilities, so it learns them from the actions on offer.
    """

    def __init__(self, goal: Goal) -> None:
        super().__init__(goal)
        self.classes = set(names(goal))
        self.visited: set[str | None] = set()
        """The places whose contents it has been shown."""
        self.last: Action | None = None
        self.is_repaired = True
        """Whether walks, doors and looks are done for it. It assumes so until one is not."""

    def __call__(self, request: Request) -> str:
        """Reply with one of the actions that the prompt offers."""
        offered = set(request.choices)
        self._read(request.messages[-1].text, offered)
        self.last = self._choose(offered)
        text = self._as_text(self.last) if self.last else GIVE_UP
        return json.dumps({"reason": self._reason(), "action": text}) if request.reasoned else text

    def _as_text(self, action: Action) -> str:
        """Write an action, as a `rearrange` if it is a put whose object must first be fetched."""
        if action.verb in RELATION_OF and self.known.holding != action.args[0]:
            return as_rearrangement(action)
        return str(action)

    def _reason(self) -> str:
        """Write a sentence of the length that a model would, so that the token count is fair."""
        if self.last is None or self.last.verb is Verb.DONE:
            return "There is nothing more that I can do for this task."
        target = self.last.args[-1]
        if self.last.verb in (Verb.GOTO, Verb.DISCOVER):
            return f"What the task needs may be at {target}, so I look there."
        return f"The task needs this step with {target}, and it can be done now."

    def _read(self, prompt: str, offered: Collection[str]) -> None:
        known, shown = self.known, _parse_view(prompt, self.classes)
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
            if scene.site(self.last.args[-1]) is not None:  # Repair would have got there.
                self.is_repaired = False

    def _with_abilities(self, node: Node, offered: Collection[str]) -> Node:
        """Guess a node's abilities. It may carry things, until a put there is not on offer."""
        if node.id in self.known.nodes:
            can = set(self.known.nodes[node.id].can)
        else:
            treatments = BUILT_IN.treatments_of(COMMON.abilities(node.cls))
            can = {Ability.SUPPORT, Ability.CONTAIN, *(each.ability for each in treatments)}
        for verb, (ability, _) in TOGGLES.items():
            if f"{verb}({node.id})" in offered:
                can.add(ability)
        abilities = frozenset(can)
        return replace(node, can=abilities, states=with_resting_states(abilities, node.states))

    def _choose(self, offered: Collection[str]) -> Action | None:
        """Tour the building until enough of it is known, and then follow the agenda."""
        known, scene = self.known, self.known.scene()
        unvisited = [place for place in scene.places if place not in self.visited]
        if unvisited and not self.agenda and not known.can_stop_reading():
            likeliest = known.likeliest(unvisited)
            self.visited.add(likeliest)
            return act(Verb.GOTO, likeliest)
        self.think()
        if not self.agenda:
            return None
        return self._whole_move(scene, offered) or self._next_step(scene, offered)

    def _next_step(self, scene: Scene, offered: Collection[str]) -> Action | None:
        """Take the agenda's next action, or whatever must come first for that to be on offer."""
        count = self._steps_covered(scene, (Verb.GOTO, Verb.OPEN))
        action = self.agenda[count - 1]
        if action.args:
            target = scene[action.args[-1]]
            if str(action) not in offered:
                place = scene.place_of(target.id)
                if place and place != scene.place_of(scene.agent_at):
                    return act(Verb.GOTO, place)
                if action.verb in RELATION_OF and scene.holding == action.args[0]:
                    # The guess that the target can carry things in this way was wrong.
                    lacking = ABILITY_FOR[RELATION_OF[action.verb]]
                    self.known.add(replace(target, can=target.can - {lacking}))
                    self.agenda = []
                    return self._choose(offered)
            look = act(Verb.DISCOVER, scene.agent_at)
            is_unseen = target.kind is Kind.OBJECT and target.id not in self.seen
            if is_unseen and not self.is_repaired and self.last != look:
                return look
        del self.agenda[:count]
        return action

    def _whole_move(self, scene: Scene, offered: Collection[str]) -> Action | None:
        """Take the put that ends the next move, if one `rearrange` can do the whole move."""
        count = self._steps_covered(scene, (Verb.GOTO, Verb.OPEN, Verb.PICK_UP))
        put = self.agenda[count - 1]
        if put.verb not in RELATION_OF or as_rearrangement(put) not in offered:
            return None
        del self.agenda[:count]
        return put

    def _steps_covered(self, scene: Scene, free: Collection[Verb]) -> int:
        """Count the steps of the agenda that one action stands for, once it is repaired."""
        covered = 1
        for count, step in enumerate(self.agenda[:-1] if self.is_repaired else (), start=2):
            if step.verb not in free:
                break
            if repair(scene, self.agenda[count - 1]) == self.agenda[:count]:
                covered = count
        return covered


@dataclass
class ParsedView:
    """What one prompt's view of memory shows."""

    nodes: dict[str, Node] = field(default_factory=dict)
    seen: list[str] = field(default_factory=list)
    missing: list[str] = field(default_factory=list)
    agent_at: str = ""
    holding: str | None = None
    user_at: str | None = None


def _parse_view(prompt: str, classes: Collection[str]) -> ParsedView:
    """Parse a prompt's view. `classes` says which remarks are classes, and not attributes."""
    if prompt.startswith("{"):
        return _from_json(json.JSONDecoder().raw_decode(prompt)[0])
    shown = ParsedView()
    for line in prompt.partition("\nInstruction: ")[0].splitlines():
        sentence = line.removesuffix(".")
        title, _, body = sentence.partition(": ")
        nodes: list[Node] = []
        if title == "Places":
            nodes += _labelled(body, Kind.PLACE, classes)
        elif title.startswith("Assets in "):
            place = title.removeprefix("Assets in ")
            nodes += (replace(n, parent=place) for n in _labelled(body, Kind.ASSET, classes))
        elif title == "Seen" or title.startswith("Unseen"):
            nodes += _grouped(body, classes)
            if title == "Seen":
                shown.seen += [node.id for node in nodes]
        elif title == "Not found":
            shown.missing = [entry.split()[0] for entry in body.split(", ")]
        elif title == "States":
            for entry in body.split(", "):
                name, _, states = entry.partition(" is ")
                nodes.append(shown.nodes[name].gaining(*map(_state, states.split(" and "))))
        elif sentence.startswith("The user is at "):
            shown.user_at = sentence.split()[4]
        elif agent := _AGENT.fullmatch(sentence):
            shown.agent_at = agent[1]
            if agent[2] != "nothing":
                nodes += _labelled(agent[2], Kind.OBJECT, classes)
                shown.holding = nodes[0].id
        shown.nodes |= {node.id: node for node in nodes}
    return shown


def _state(words: str) -> State:
    return State(slug(words))


def _labelled(text: str, kind: Kind, classes: Collection[str]) -> Iterator[Node]:
    for name, remarks in _LABEL.findall(text):
        notes = list(filter(None, remarks.split(", ")))
        cls = slug(notes.pop(0)) if notes and slug(notes[0]) in classes else class_of(name)
        states = frozenset(_state(note) for note in notes if slug(note) in set(State))
        attributes = tuple(note for note in notes if slug(note) not in states)
        yield Node(name, kind, cls, states=states, attributes=attributes)


def _grouped(text: str, classes: Collection[str]) -> Iterator[Node]:
    for group in filter(None, map(_GROUP.fullmatch, text.split("; "))):
        for node in _labelled(group[1], Kind.OBJECT, classes):
            yield replace(node, parent=group[3], relation=_RELATIONS.get(group[2]))


def _from_json(view: dict[str, Any]) -> ParsedView:
    agent = view["agent"]
    shown = ParsedView(
        seen=[entry["id"] for entry in view["seen"]],
        missing=list(view["not_found"]),
        agent_at=agent["at"],
        holding=agent["holding"],
        user_at=view["user"],
    )
    kinds = {"places": Kind.PLACE, "assets": Kind.ASSET, "unseen": Kind.OBJECT, "seen": Kind.OBJECT}
    for section, kind in kinds.items():
        for entry in view[section]:
            shown.nodes[entry["id"]] = node_from(entry["id"], kind, entry)
    return shown
