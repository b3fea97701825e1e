"""The stack of transformer layers in a tower of a vision model, on ONNX Runtime."""

from typing import Literal

from lookplangraph.models.onnx_graph import FUSED, INPUT, Graph, Runner, has_gpu
from lookplangraph.models.vision.weights import Weights

LAYERS, HEAD_WIDTH = 12, 64
"""As in every `base` model."""

Activation = Literal["QuickGelu", "FastGelu"]


class Encoder(Runner):
    """In float32 on a GPU, where ONNX Runtime has one, and otherwise in int8."""

    def __init__(
        self, weights: Weights, tower: str, activation: Activation, *, causal: bool = False
    ) -> None:
        graph, tokens = Graph(int8=not has_gpu()), INPUT
        for number in range(LAYERS):
            name = f"{tower}.encoder.layers.{number}"
            tokens = _layer(graph, weights, name, tokens, activation, causal)
        super().__init__(graph.model(tokens).SerializeToString(), on_gpu=has_gpu())


def _layer(
    graph: Graph, weights: Weights, name: str, tokens: str, activation: Activation, causal: bool
) -> str:
    def linear(part: str, inputs: str) -> str:
        return graph.linear(
            inputs, weights[f"{name}.{part}.weight"], weights[f"{name}.{part}.bias"]
        )

    def norm(part: str, inputs: str) -> str:
        gain, bias = weights[f"{name}.{part}.weight"], weights[f"{name}.{part}.bias"]
        return graph.node("LayerNormalization", inputs, gain, bias, epsilon=weights.epsilon)

    normed = norm("layer_norm1", tokens)
    parts = [linear(f"self_attn.{part}_proj", normed) for part in "qkv"]
    heads = len(weights[f"{name}.layer_norm1.bias"]) // HEAD_WIDTH
    mixed = graph.node(
        "MultiHeadAttention", *parts, domain=FUSED, num_heads=heads, unidirectional=int(causal)
    )
    tokens = graph.node("Add", tokens, linear("self_attn.out_proj", mixed))
    wide = graph.node(activation, linear("mlp.fc1", norm("layer_norm2", tokens)), domain=FUSED)
    return graph.node("Add", tokens, linear("mlp.fc2", wide))
