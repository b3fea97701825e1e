"""Reads a PDDL problem into unified-planning. A model may have written it, so nothing is trusted.

Only objects, facts and a goal get through. None of the text itself reaches the solver.
"""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from unified_planning.exceptions import UPException
from unified_planning.model import Object, Variable

from lookplangraph.errors import InputError
from lookplangraph.planners.baselines.pddl.syntax import Tree, node_id, pddl_name, read_nested_lists

_START = re.compile(r"\(\s*define\s*\(\s*problem\b")


def read_problem(text: str, domain: Any, layout: str) -> Any:
    """Add a problem's objects, facts and goal, and the `layout`'s facts, to a copy of a domain."""
    sections = {part[0]: part[1:] for part in _problem_lists(text.lower()) if _is_form(part)}
    goals = sections.get(":goal", [])
    if not goals:
        raise InputError("It has no :goal.")
    problem = domain.clone()
    try:
        for name, kind in _typed_names(sections.get(":objects", []), problem):
            written = pddl_name(node_id(name))
            if not domain.has_object(written):
                problem.add_object(Object(written, kind, problem.environment))
        for fact in [*sections.get(":init", []), *read_nested_lists(f"({layout})")]:
            if not (_is_form(fact) and fact[0] == "not"):
                problem.set_initial_value(_atom(fact, problem, {}), True)
        for goal in goals:
            problem.add_goal(_condition(goal, problem, {}))
    except UPException as error:
        raise InputError(" ".join(str(error).split())[:200]) from None
    return problem


def _problem_lists(text: str) -> list[Tree]:
    """Parse the problem in a text, ignoring any prose around it."""
    start = _START.search(text)
    if start is None:
        raise InputError("It has no (define (problem ...) ...).")
    return read_nested_lists(text[start.start() :])


def _is_form(tree: Tree) -> bool:
    """Whether a tree is a list that starts with a word, such as `(:goal ...)` or a fact."""
    return isinstance(tree, list) and bool(tree) and isinstance(tree[0], str)


def _typed_names(words: Tree, problem: Any) -> Iterator[tuple[str, Any]]:
    """Yield each name with its type, from a declaration such as `a b - spot c - item`."""
    if isinstance(words, str) or not all(isinstance(word, str) for word in words):
        raise InputError("Names are declared as: a b - spot c - item.")
    names: list[str] = []
    rest = map(str, words)
    for word in rest:
        if word != "-":
            names.append(word)
            continue
        kind = next(rest, "")
        if not problem.has_type(kind):
            raise InputError(f"There is no type {kind[:40]!r}.")
        yield from ((name, problem.user_type(kind)) for name in names)
        names = []
    if names:
        raise InputError(f"{names[0][:40]!r} has no type.")


def _condition(tree: Tree, problem: Any, variables: Mapping[str, Any]) -> Any:
    make = problem.environment.expression_manager
    match tree:
        case ["and" | "or" as word, *parts]:
            join = make.And if word == "and" else make.Or
            return join([_condition(part, problem, variables) for part in parts])
        case ["not", body]:
            return make.Not(_condition(body, problem, variables))
        case ["imply", *parts] if len(parts) == 2:
            return make.Implies(*(_condition(part, problem, variables) for part in parts))
        case ["forall" | "exists" as word, declared, body] if declared:
            new = {
                name: Variable(pddl_name(node_id(name)), kind, problem.environment)
                for name, kind in _typed_names(declared, problem)
            }
            quantify = make.Forall if word == "forall" else make.Exists
            return quantify(_condition(body, problem, {**variables, **new}), *new.values())
    return _atom(tree, problem, variables)


def _atom(tree: Tree, problem: Any, variables: Mapping[str, Any]) -> Any:
    if not _is_form(tree) or not all(isinstance(word, str) for word in tree):
        raise InputError(f"{str(tree)[:40]!r} is not a fact.")
    predicate, *names = map(str, tree)
    predicate = predicate.replace("_", "-")
    if not problem.has_fluent(predicate):
        raise InputError(f"There is no predicate {predicate[:40]!r}.")
    fluent = problem.fluent(predicate)
    if len(names) != fluent.arity:
        raise InputError(f"{predicate} takes {fluent.arity} name(s), not {len(names)}.")
    terms = [_term(name, problem, variables) for name in names]
    for term, parameter in zip(terms, fluent.signature, strict=True):
        if not parameter.type.is_compatible(term.type):
            raise InputError(
                f"In {predicate}, {term.name[:40]} must be of type {parameter.type.name}."
            )
    return fluent(*terms)


def _term(word: str, problem: Any, variables: Mapping[str, Any]) -> Any:
    if word in variables:
        return variables[word]
    name = pddl_name(node_id(word))
    if not problem.has_object(name):
        raise InputError(f"{word[:40]!r} is not declared.")
    return problem.object(name)
