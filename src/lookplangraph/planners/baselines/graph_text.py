"""The scene graph as the baselines' prompts show it: one node a line."""

from collections.abc import Collection, Sequence

from lookplangraph.scene.graph import Scene
from lookplangraph.scene.names import class_of, slug, words
from lookplangraph.scene.node import Kind, Node

_MAX_ATTRIBUTE_LENGTH = 60


def graph_text(scene: Scene, expanded: Collection[str] | None = None) -> str:
    """The whole graph; or its places, and the contents of the expanded ones alone.

    Where the agent and the user are, what is held and what has no known place are always shown.
    """

    def shown(node: Node) -> bool:
        if expanded is None or node.kind is Kind.PLACE:
            return True
        if node.id in (scene.agent_at, scene.user_at) or scene.root(node.id).kind is Kind.OBJECT:
            return True
        return scene.place_of(node.id) in expanded

    lines = [
        node_text(node) for kind in Kind for node in scene if node.kind is kind and shown(node)
    ]
    if scene.user_at:
        lines.append(f"user {{at: {scene.user_at}}}")
    holding = f", holding: {scene.holding}" if scene.holding else ""
    return "\n".join([*lines, f"agent {{at: {scene.agent_at}{holding}}}"])


def node_text(node: Node) -> str:
    """Free text is reduced to words, so that it cannot pose as a line of the prompt."""
    lists: dict[str, Sequence[str]] = {
        "can": sorted(node.can),
        "states": sorted(node.states),
        "attributes": [words(slug(text))[:_MAX_ATTRIBUTE_LENGTH] for text in node.attributes],
    }
    fields = {
        "class": None if node.cls == class_of(node.id) else node.cls,
        str(node.relation or "place"): node.parent,
        **{key: f"[{', '.join(values)}]" for key, values in lists.items() if values},
    }
    body = ", ".join(f"{key}: {value}" for key, value in fields.items() if value)
    return f"{node.kind} {node.id} {{{body}}}" if body else f"{node.kind} {node.id}"
