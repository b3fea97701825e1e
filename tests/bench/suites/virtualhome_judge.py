"""VirtualHome's own executor, run from its archive, as a judge of our plans."""

import importlib
import re
import sys
from functools import cache
from types import ModuleType, SimpleNamespace

from lookplangraph.bench.suites.archives import EAI_EVAL
from lookplangraph.formats.importers.virtualhome import plain_class
from lookplangraph.scene.actions import Verb

PACKAGE = "virtualhome_eval.simulation.evolving_graph"
COMMANDS = {
    Verb.PICK_UP: "GRAB",
    Verb.PUT_ON: "PUTBACK",
    Verb.PUT_INSIDE: "PUTIN",
    Verb.OPEN: "OPEN",
    Verb.CLOSE: "CLOSE",
    Verb.TURN_ON: "SWITCHON",
    Verb.TURN_OFF: "SWITCHOFF",
}
STATES = {"turned_on": "ON", "turned_off": "OFF", "open": "OPEN", "closed": "CLOSED"}
RELATIONS = {"ontop": "ON", "inside": "INSIDE"}
FACT = re.compile(r"(\w+)\((?:(\d+) )?(\w+)(?:, (?:any )?(\w+))?\)")


@cache
def virtualhome():
    """The executor's modules. Their packages' `__init__` files import Unity, so are bypassed."""
    archive = EAI_EVAL.fetch()
    for depth in (1, 2, 3):
        parts = PACKAGE.split(".")[:depth]
        package = sys.modules[".".join(parts)] = ModuleType(".".join(parts))
        package.__path__ = [str(archive.joinpath(*parts))]
    names = ("environment", "execution", "scripts")
    return SimpleNamespace(**{n: importlib.import_module(f"{PACKAGE}.{n}") for n in names})


def _in_our_terms(node):
    """Our world has no plugs or postures, and what is not said to be on or open is not."""
    states = set(node["states"]) - {"PLUGGED_OUT", "SITTING", "LYING"}
    for needs, active, resting in (("HAS_SWITCH", "ON", "OFF"), ("CAN_OPEN", "OPEN", "CLOSED")):
        if needs in node["properties"] and active not in states:
            states.add(resting)
    return node | {"states": sorted(states)}


class Apartment:
    """One program's start graph in VirtualHome's executor."""

    def __init__(self, program, world):
        self.world = world
        self.nodes = {str(node["id"]): _in_our_terms(node) for node in program.start["nodes"]}
        graph = program.start | {"nodes": list(self.nodes.values())}
        self.graph = virtualhome().environment.EnvironmentGraph(graph)

    def script(self, plan):
        """VirtualHome walks to things rather than to what carries them, so `goto` is not copied."""
        lines, at = [], None
        for action in (action for action in plan if action.verb.manipulates):
            nodes = [self.nodes[self.world[name].source_id] for name in action.args]
            names = [f"<{node['class_name']}> ({node['id']})" for node in nodes]
            if at != names[-1]:
                at = names[-1]
                lines.append(f"[WALK] {at}")
            lines.append(f"[{COMMANDS[action.verb]}] {' '.join(names)}")
        return virtualhome().scripts.read_script_from_list_string(lines)

    def run(self, script, record=False):
        """The final state, and the executor's complaint if it stopped early."""
        executor = virtualhome().execution.ScriptExecutor(self.graph, {})
        finished, state, _ = executor.execute(script, w_graph_list=record)
        return state, None if finished else executor.info.get_error_string()


def goal_holds(goal, state):
    """Counts classes in the executor's own graph, with none of our scene or goal code."""
    environment = virtualhome().environment
    nodes = list(state.get_nodes())

    def related(node, relation, cls):
        others = state.get_nodes_from(node, environment.Relation[relation])
        return any(plain_class(other.class_name) == cls for other in others)

    def fact(predicate, count, cls, target):
        if predicate == "holding":
            return any(related(n, hand, cls) for n in nodes for hand in ("HOLDS_RH", "HOLDS_LH"))
        members = [node for node in nodes if plain_class(node.class_name) == cls]
        if predicate in STATES:
            found = [n for n in members if environment.State[STATES[predicate]] in n.states]
        else:
            found = [n for n in members if related(n, RELATIONS[predicate], target)]
        return len(found) >= int(count or 1)

    return all(fact(*FACT.fullmatch(part).groups()) for part in goal.split("; "))
