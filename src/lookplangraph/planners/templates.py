"""Fills in prompts, which are Jinja files beside the planner that uses them."""

import re

from jinja2 import Environment, PackageLoader, StrictUndefined

from lookplangraph.models.base import Message

_TEMPLATES = Environment(
    loader=PackageLoader("lookplangraph", "planners"),
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.filters["one_line"] = lambda text: " ".join(str(text).split())


def render(template: str, **values: object) -> str:
    """Fill in a template, named by its path below `planners/`."""
    return _TEMPLATES.get_template(template).render(values).strip()


def dialogue(template: str, **values: object) -> list[Message]:
    """Fill in a template that holds the opening of a chat, and split it into its messages.

    The system's text comes first. Messages follow by turns, under `# user` and `# assistant`.
    """
    text = render(template, **values)
    system, *turns = re.split(r"^# (?:user|assistant)\n", text, flags=re.MULTILINE)
    messages = [Message("system", system.strip())]
    for index, turn in enumerate(turns):
        messages.append(Message("assistant" if index % 2 else "user", turn.strip()))
    return messages
