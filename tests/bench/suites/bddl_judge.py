"""bddl's own parser and goal evaluator, run from its archive, as a judge of our scenes."""

import importlib
import itertools
import re
import sys
import tarfile
from types import SimpleNamespace

from lookplangraph.bench.suites.archives import BDDL
from lookplangraph.scene.node import Kind, Relation, State


def unpack(folder):
    """bddl's modules, and the text of each activity."""
    definitions = {}
    with tarfile.open(BDDL.fetch()) as tar:
        for member in tar:
            if module := re.fullmatch(r"[^/]+/bddl/(\w+\.py)", member.name):
                (folder / "bddl").mkdir(exist_ok=True)
                (folder / "bddl" / module[1]).write_bytes(tar.extractfile(member).read())
            elif activity := re.search(r"/([^/]+)/problem0\.bddl$", member.name):
                definitions[activity[1].lower()] = tar.extractfile(member).read().decode()
    sys.path.insert(0, str(folder))
    try:
        names = ("parsing", "logic_base", "condition_evaluation")
        modules = {name: importlib.import_module(f"bddl.{name}") for name in names}
    finally:
        sys.path.remove(str(folder))
    return SimpleNamespace(definitions=definitions, **modules)


def _inside(scene, item, container):
    """As a simulator measures it: what rides on something in a container is in there too."""
    chain = [scene[item], *scene.ancestors(item)]
    return any(n.parent == container and n.relation is Relation.INSIDE for n in chain)


def _directly_inside(scene, item, container):
    return scene[item].parent == container and scene[item].relation is Relation.INSIDE


def _ontop(scene, item, surface):
    return scene[item].parent == surface and scene[item].relation is Relation.ONTOP


def _open(scene, thing):
    return State.OPEN in scene[thing].states


class Evaluator:
    """One activity's goal, compiled by bddl over a back end that reads a scene."""

    def __init__(self, bddl, name, world, geometric=True):
        self.bddl, self.scene = bddl, world
        self.inside = _inside if geometric else _directly_inside
        text = bddl.definitions[name]
        _, objects, _, goal = bddl.parsing.parse_problem(name, 0, "omnigibson", text)
        self.scope = {n.source_id: SimpleNamespace(id=n.id) for n in world if n.source_id}
        self.goal = bddl.condition_evaluation.compile_state(
            goal, self, self.scope, objects, generate_ground_options=False
        )
        numbered = set(re.findall(r"([\w.-]+\.n\.\d+)_\d", text.partition(":goal")[2]))
        groups = [[n for n in world if n.source_id in objects[kind]] for kind in sorted(numbered)]
        self.alike = [group for group in groups if group[0].kind is Kind.OBJECT]

    def get_predicate_class(self, predicate):
        test = {"inside": self.inside, "ontop": _ontop, "open": _open}[predicate]
        logic = self.bddl.logic_base
        base = logic.UnaryAtomicFormula if predicate == "open" else logic.BinaryAtomicFormula

        def evaluate(_, *things):
            return test(self.scene, *(thing.id for thing in things))

        return type(predicate, (base,), {"_evaluate": evaluate, "_sample": None})

    def accepts(self, scene):
        """Whether the goal holds under some numbering of each class's objects."""
        self.scene = scene
        for orders in itertools.product(*map(itertools.permutations, self.alike)):
            for group, order in zip(self.alike, orders, strict=True):
                for named, node in zip(group, order, strict=True):
                    self.scope[named.source_id].id = node.id
            if self.bddl.condition_evaluation.evaluate_state(self.goal)[0]:
                return True
        return False
