"""Writes a transformer straight from its weights into an ONNX graph, and starts ONNX Runtime.

Exporting one from torch and then quantising it takes ten times as long, and needs torch.
"""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from filelock import FileLock
from numpy.typing import NDArray

from lookplangraph.errors import SetupError
from lookplangraph.paths import cache_folder

Array = NDArray[Any]

GPU, CPU = "CUDAExecutionProvider", "CPUExecutionProvider"
LEVELS = 63
"""Weights get 7 bits, since AVX2 adds pairs of products in 16."""
FUSED = "com.microsoft"
INPUT = "tokens"
"""The one input of every graph: a batch of sequences of vectors."""


class Graph:
    """An ONNX graph being written. Each method adds nodes, and returns the name of its result."""

    def __init__(self, *, int8: bool) -> None:
        import onnx  # It is slow to import, and a prepared graph runs without it.

        self._onnx, self._int8 = onnx, int8
        versions = [self._onnx.helper.make_opsetid(*each) for each in (("", 17), (FUSED, 1))]
        self._model = self._onnx.ModelProto(ir_version=8, opset_import=versions)

    def model(self, result: str) -> Any:
        """The finished model, whose output is `result`."""
        graph, described = self._model.graph, self._onnx.helper.make_tensor_value_info
        graph.input.append(described(INPUT, self._onnx.TensorProto.FLOAT, [None] * 3))
        graph.output.append(described(result, self._onnx.TensorProto.FLOAT, [None] * 3))
        return self._model

    def linear(self, inputs: str, weight: Array, bias: Array) -> str:
        """A dense layer, whose weight has a row for each output."""
        if not self._int8:
            return self.node("Add", self.node("MatMul", inputs, weight.T), bias)
        scales = np.abs(weight).max(axis=1) / LEVELS + 1e-12
        integers = np.rint(weight / scales[:, None]).astype(np.int8).T
        # A few tokens are far larger than the rest, and would take up the whole integer range.
        peaks = self.node("ReduceMax", self.node("Abs", inputs), axes=[-1])
        evened = self.node("Div", inputs, peaks)
        product = self.node("DynamicQuantizeMatMul", evened, integers, scales, domain=FUSED)
        return self.node("Add", self.node("Mul", product, peaks), bias)

    def node(self, operator: str, *inputs: str | Array, **attributes: Any) -> str:
        """Any operator, on earlier results and on constants."""
        graph = self._model.graph
        names = [each if isinstance(each, str) else self._constant(each) for each in inputs]
        result = f"result {len(graph.node)}"
        graph.node.append(self._onnx.helper.make_node(operator, names, [result], **attributes))
        return result

    def _constant(self, values: Array) -> str:
        constants = self._model.graph.initializer
        constants.append(self._onnx.numpy_helper.from_array(values, f"constant {len(constants)}"))
        return str(constants[-1].name)


class Runner:
    """Runs a graph, on the processor unless `on_gpu`. Threads may share one."""

    def __init__(self, model: bytes | Path, *, on_gpu: bool = False) -> None:
        runtime = _runtime()
        options = runtime.SessionOptions()
        options.intra_op_num_threads = _threads()
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        self._session = runtime.InferenceSession(model, options, [GPU, CPU] if on_gpu else [CPU])

    def __call__(self, tokens: Array) -> Array:
        """A batch of sequences of tokens, in and out."""
        return np.asarray(self._session.run(None, {INPUT: tokens.astype(np.float32)})[0])


def prepared(name: str, make: Callable[[], bytes]) -> Path:
    """A file of the cache folder, which is made by the first process that needs it.

    The name must change with whatever the content depends on.
    """
    path = cache_folder() / name
    if path.exists():
        return path
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(path.with_suffix(".lock")):
            if not path.exists():
                content = make()
                with path.with_suffix(".part").open("wb") as draft:
                    draft.write(content)
                    draft.flush()
                    os.fsync(draft.fileno())
                path.with_suffix(".part").replace(path)
    except OSError as error:
        raise SetupError(
            f"Could not prepare a model in {path.parent} ({error.strerror}). "
            "Set LOOKPLANGRAPH_CACHE to a folder that can be written."
        ) from error
    return path


def has_gpu() -> bool:
    """Whether ONNX Runtime has a GPU to run on."""
    return GPU in _runtime().get_available_providers()


def _runtime() -> Any:
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # Else it reports to its makers.
    import onnxruntime

    return onnxruntime


def _threads() -> int:
    """ONNX Runtime ignores the usual setting. Zero lets it choose."""
    chosen = os.environ.get("OMP_NUM_THREADS", "")
    return int(chosen) if chosen.isdecimal() else 0
