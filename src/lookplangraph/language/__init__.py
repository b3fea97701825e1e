"""From an instruction to a goal. See docs/reference/goal-planner.md."""

from lookplangraph.language.draft import NotUnderstoodError
from lookplangraph.language.grounding import ground
from lookplangraph.language.meaning import similarities
from lookplangraph.language.prompted import draft_with_model
from lookplangraph.language.reader import draft_with_reader
from lookplangraph.language.referents import Ask
from lookplangraph.models.base import Model
from lookplangraph.scene.goals import Goal
from lookplangraph.scene.graph import Scene

__all__ = ["Ask", "NotUnderstoodError", "similarities", "understand"]


def understand(
    instruction: str,
    scene: Scene,
    model: Model | None = None,
    *,
    it: str | None = None,
    ask: Ask | None = None,
) -> Goal:
    """The goal that an instruction sets, in the scene's names. Threads may call it at once.

    Without a `model`, the embedded reader reads it. `it` is the id or class that a bare "it"
    means. `ask(question, options)` is called when unlike things fit a name equally well.
    """
    if not any(character.isalnum() for character in instruction):
        raise NotUnderstoodError("The instruction has no words.")
    if model is None:
        return ground(draft_with_reader(instruction, it), scene, ask)
    return ground(draft_with_model(instruction, scene, model, it), scene, ask)
