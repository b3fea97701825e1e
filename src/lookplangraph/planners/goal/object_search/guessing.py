"""Extends the table of common sense to classes that it lacks, with a model that is at hand."""

from lookplangraph.knowledge.usual_places import GROUP_OF, GROUPS
from lookplangraph.models.base import Message, Model, Request
from lookplangraph.scene.names import slug, words

MIN_SIMILARITY = 0.5
"""Embeddings always have a nearest word. Below this, it is no better than chance."""


def nearest_group(cls: str) -> str | None:
    """The group of the listed thing that is closest in meaning, if any is close."""
    from lookplangraph.language import similarities

    score, group = max(zip(similarities(cls, list(GROUP_OF)), GROUP_OF.values(), strict=True))
    return group if score >= MIN_SIMILARITY else None


def ask_model(model: Model, cls: str) -> str | None:
    """One short call. A reply that is not a group is no guess."""
    question = (
        f'Which of these is "{words(cls)[:60]}" usually kept with? Reply with the name alone.\n'
        + ", ".join(GROUPS)
    )
    reply = model.complete(Request([Message("user", question)], 16, choices=list(GROUPS)))
    return next((group for group in GROUPS if slug(group) == slug(reply.text)), None)
