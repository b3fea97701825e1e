"""Conventions that keep the package easy to find one's way in, and that the lint cannot check."""

import ast
from collections import Counter
from pathlib import Path

import lookplangraph

TREES = [ast.parse(path.read_bytes()) for path in Path(lookplangraph.__file__).parent.rglob("*.py")]
CLASSES = [node for tree in TREES for node in tree.body if isinstance(node, ast.ClassDef)]


def test_a_class_name_means_one_thing():
    uses = Counter(node.name for node in CLASSES if not node.name.startswith("_"))
    repeated = {name: count for name, count in uses.items() if count > 1}
    assert repeated == {"Request": 2}  # One is made to the robot, and the other to a model.


def test_even_a_private_class_says_what_it_is_for():
    assert [node.name for node in CLASSES if not ast.get_docstring(node)] == []
