"""Writes a transformer straight from its weights into an ONNX graph, and runs it on ONNX Runtime.

Exporting one from PyTorch and then quantising it takes ten times as long, and needs PyTorch.
"""

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Activation = Literal["Gelu", "FastGelu", "QuickGelu"]

INPUT = "tokens"
"""The one input of every graph: a batch of sequences of vectors."""
_GPU, _CPU = "CUDAExecutionProvider", "CPUExecutionProvider"
_LARGEST_WEIGHT = 63
"""Quantised weights get 7 bits, since AVX2 adds pairs of products in 16."""
_FUSED = "com.microsoft"
"""The set of operators that holds ONNX Runtime's fused ones, such as attention."""


class TransformerGraph:
    """Builds the ONNX graph of a transformer, one block at a time.

    Each method adds the nodes of a block, and returns the name of its result. A layer is named as
    in the model's weights, and `tensor` reads those. `epsilon` is that of the layer norms.
    """

    def __init__(self, tensor: Callable[[str], Array], epsilon: float, *, int8: bool) -> None:
        import onnx  # It is slow to import, and a prepared graph runs without it.

        self._onnx = onnx
        self._tensor = tensor
        self._epsilon = epsilon
        self._int8 = int8
        operator_sets = [onnx.helper.make_opsetid("", 17), onnx.helper.make_opsetid(_FUSED, 1)]
        self._model = onnx.ModelProto(ir_version=8, opset_import=operator_sets)

    def attention(
        self, tokens: str, qkv: Sequence[str], output: str, heads: int, *, causal: bool = False
    ) -> str:
        """Add multi-head self-attention. `qkv` names the query, key and value layers."""
        projected = [self._dense(layer, tokens) for layer in qkv]
        options = {"domain": _FUSED, "num_heads": heads, "unidirectional": int(causal)}
        return self._dense(output, self._node("MultiHeadAttention", *projected, **options))

    def feed_forward(self, tokens: str, widen: str, activation: Activation, narrow: str) -> str:
        """Add two dense layers with an activation between them."""
        wide = self._node(activation, self._dense(widen, tokens), domain=_FUSED)
        return self._dense(narrow, wide)

    def norm(self, layer: str, tokens: str) -> str:
        """Add a layer normalisation."""
        gain, bias = self._parameters(layer)
        return self._node("LayerNormalization", tokens, gain, bias, epsilon=self._epsilon)

    def add(self, first: str, second: str) -> str:
        """Add the sum of two results, as in a residual connection."""
        return self._node("Add", first, second)

    def serialised(self, result: str) -> bytes:
        """Finish the graph with `result` as its output, and return the bytes of its file."""
        graph, describe = self._model.graph, self._onnx.helper.make_tensor_value_info
        graph.input.append(describe(INPUT, self._onnx.TensorProto.FLOAT, [None] * 3))
        graph.output.append(describe(result, self._onnx.TensorProto.FLOAT, [None] * 3))
        return bytes(self._model.SerializeToString())

    def _dense(self, layer: str, tokens: str) -> str:
        """In int8, weights are quantised for each output, and inputs as the graph runs."""
        weight, bias = self._parameters(layer)
        if not self._int8:
            return self._node("Add", self._node("MatMul", tokens, weight.T), bias)
        scales = np.abs(weight).max(axis=1) / _LARGEST_WEIGHT + 1e-12
        integers = np.rint(weight / scales[:, None]).astype(np.int8).T
        # A few tokens are far larger than the rest, and would take up the whole integer range.
        peaks = self._node("ReduceMax", self._node("Abs", tokens), axes=[-1])
        evened = self._node("Div", tokens, peaks)
        product = self._node("DynamicQuantizeMatMul", evened, integers, scales, domain=_FUSED)
        return self._node("Add", self._node("Mul", product, peaks), bias)

    def _parameters(self, layer: str) -> tuple[Array, Array]:
        return self._tensor(f"{layer}.weight"), self._tensor(f"{layer}.bias")

    def _node(self, operator: str, *inputs: str | Array, **attributes: Any) -> str:
        """Add any operator. Its inputs are the names of earlier results, or constants."""
        graph = self._model.graph
        names = [each if isinstance(each, str) else self._constant(each) for each in inputs]
        result = f"result {len(graph.node)}"
        graph.node.append(self._onnx.helper.make_node(operator, names, [result], **attributes))
        return result

    def _constant(self, values: Array) -> str:
        constants = self._model.graph.initializer
        constants.append(self._onnx.numpy_helper.from_array(values, f"constant {len(constants)}"))
        return str(constants[-1].name)


class GraphRunner:
    """Runs a graph's file, on the processor unless `on_gpu`. Threads may share one."""

    def __init__(self, path: Path, *, on_gpu: bool = False) -> None:
        runtime = _runtime()
        options = runtime.SessionOptions()
        options.intra_op_num_threads = _threads()
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        providers = [_GPU, _CPU] if on_gpu else [_CPU]
        self._session = runtime.InferenceSession(path, options, providers)

    def __call__(self, tokens: Array) -> Array:
        """Pass a batch of sequences of token vectors through the graph."""
        return np.asarray(self._session.run(None, {INPUT: tokens.astype(np.float32)})[0])


def has_gpu() -> bool:
    """Whether ONNX Runtime has a GPU to run on."""
    return _GPU in _runtime().get_available_providers()


def _runtime() -> Any:
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # Else it reports to its makers.
    import onnxruntime

    return onnxruntime


def _threads() -> int:
    """Follow `OMP_NUM_THREADS`, which ONNX Runtime itself ignores. Zero lets it choose."""
    chosen = os.environ.get("OMP_NUM_THREADS", "")
    return int(chosen) if chosen.isdecimal() else 0
