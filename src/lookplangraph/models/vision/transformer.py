"""The stack of transformer layers in a tower of a vision model, on ONNX Runtime."""

from typing import Literal

from lookplangraph.models.onnx_graph import FUSED, INPUT, Graph, Runner, has_gpu, prepared
from lookplangraph.models.vision.weights import Array, Weights

LAYERS, HEAD_WIDTH = 12, 64
"""As in every `base` model."""
LAYOUT = 1
"""Raise it whenever the graphs would be written differently, so that kept ones are not used."""

Activation = Literal["QuickGelu", "FastGelu"]


class TowerLayers(Runner):
    """A tower's layers: in float32 on a GPU, where ONNX Runtime has one, and otherwise in int8.

    The graph is written on first use, and kept in the cache folder.
    """

    def __init__(
        self, weights: Weights, tower: str, activation: Activation, *, causal: bool = False
    ) -> None:
        def written() -> bytes:
            graph, tokens = Graph(int8=not has_gpu()), INPUT
            for number in range(LAYERS):
                name = f"{tower}.encoder.layers.{number}"
                tokens = _layer(graph, weights, name, tokens, activation, causal)
            return bytes(graph.model(tokens).SerializeToString())

        numbers = "float32" if has_gpu() else "int8"
        file = f"vision/{weights.version}/{tower}-{numbers}-{LAYOUT}.onnx"
        super().__init__(prepared(file, written), on_gpu=has_gpu())


def _layer(
    graph: Graph, weights: Weights, name: str, tokens: str, activation: Activation, causal: bool
) -> str:
    def tensors(part: str) -> tuple[Array, Array]:
        return weights.read(f"{name}.{part}.weight"), weights.read(f"{name}.{part}.bias")

    def linear(part: str, inputs: str) -> str:
        return graph.linear(inputs, *tensors(part))

    def norm(part: str, inputs: str) -> str:
        return graph.node("LayerNormalization", inputs, *tensors(part), epsilon=weights.epsilon)

    normed = norm("layer_norm1", tokens)
    parts = [linear(f"self_attn.{part}_proj", normed) for part in "qkv"]
    heads = len(weights.read(f"{name}.layer_norm1.bias")) // HEAD_WIDTH
    mixed = graph.node(
        "MultiHeadAttention", *parts, domain=FUSED, num_heads=heads, unidirectional=int(causal)
    )
    tokens = graph.node("Add", tokens, linear("self_attn.out_proj", mixed))
    wide = graph.node(activation, linear("mlp.fc1", norm("layer_norm2", tokens)), domain=FUSED)
    return graph.node("Add", tokens, linear("mlp.fc2", wide))
