"""Has a language model draft the goal: one call, and one more if its reply cannot be read."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from importlib.resources import files

from lookplangraph.errors import InputError
from lookplangraph.language.draft import Draft, Except, Near, NotUnderstoodError
from lookplangraph.models.base import Message, Model, Request
from lookplangraph.scene.classes import canonical, kinds
from lookplangraph.scene.goals import Goal, Like, Selector, parse_goal, rewrite
from lookplangraph.scene.goals.tree import Filter
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.names import slug
from lookplangraph.scene.node import Kind, Node

MAX_HINTS = 6
_MAX_REPLY_TOKENS = 160
_REFUSALS = ("impossible", "unclear")


def draft_with_model(instruction: str, scene: Scene, model: Model, it: str | None = None) -> Draft:
    request = " ".join(instruction.split())
    notes = [f'"it" is {slug(it)}'] if it else []
    notes += _hints(instruction, scene)
    if notes:
        request = f"(On the map: {'; '.join(notes)})\n{request}"
    messages = [*opening(), Message("user", request)]
    for _ in range(2):
        reply = model.complete(Request(tuple(messages), max_tokens=_MAX_REPLY_TOKENS))
        try:
            if reply.truncated:
                raise InputError("It is too long.")
            return Draft(read_reply(reply.text))
        except InputError as error:
            fault = " ".join(str(error).split())[:200]
        messages.append(Message("assistant", reply.text[:300]))
        messages.append(Message("user", f"{fault} Write the goal again, alone."))
    raise NotUnderstoodError(f"The model {model.name} did not reply with a goal. {fault}")


@cache
def opening() -> tuple[Message, ...]:
    """The rules, then the examples, each of which begins with `>`."""
    rules, *examples = (files(__package__) / "prompt.txt").read_text("utf-8").split("\n> ")
    messages = [Message("system", rules)]
    for example in examples:
        instruction, goal = example.strip().split("\n")
        messages += [Message("user", instruction), Message("assistant", goal)]
    return tuple(messages)


def _hints(instruction: str, scene: Scene) -> list[str]:
    """The few objects with attributes that share the most words with the instruction."""
    said = {canonical(word) for word in slug(instruction).split("_") if len(word) > 2}

    def shared(node: Node) -> int:
        attributes = {canonical(word) for word in slug(" ".join(node.attributes)).split("_")}
        return len(said & (attributes | kinds(node.cls)))

    described = (node for node in scene if node.attributes and node.kind is Kind.OBJECT)
    best = sorted(filter(shared, described), key=shared, reverse=True)[:MAX_HINTS]
    return [f"{n.cls[:30]}[{', '.join(slug(a)[:30] for a in n.attributes[:3])}]" for n in best]


def read_reply(reply: str) -> Goal:
    """The goal in a reply, which may be fenced, labelled, spread over lines or explained."""
    lines = list(_content(reply.rpartition("</think>")[2]))
    for line in lines[:1]:
        word, _, reason = line.partition(":")
        if word.lower() in _REFUSALS:
            shown = (
                "".join(filter(str.isprintable, reason)).strip()[:200] or f"it is {word.lower()}"
            )
            message = f"{shown[0].upper()}{shown[1:]}."
            raise NotUnderstoodError(message, impossible=word.lower() == "impossible")
    facts = [line.rstrip(";") for line in lines if line.endswith((")", ";"))]
    return rewrite(parse_goal("; ".join(facts or lines)), _with_draft_filters)


def _content(reply: str) -> Iterator[str]:
    for line in reply.splitlines():
        if not line.lstrip().startswith("```") or line.count("```") > 1:
            line = line.replace("**", "").strip(" \t`-.")
            label, colon, rest = line.partition(":")
            if line := rest.strip(" `") if colon and label.lower().endswith("goal") else line:
                yield line


def _with_draft_filters(selector: Selector) -> Selector:
    def convert(test: Filter) -> Filter:
        if isinstance(test, Like) and test.negated:
            return Except(Selector(test.names))
        if isinstance(test, Like) and test.names[0].startswith(("near_", "with_")):
            return Near(Selector((test.names[0].partition("_")[2],)))
        return test

    return replace(selector, filters=tuple(map(convert, selector.filters)))
