"""The number format that suits the processor, and quick arithmetic for those without bfloat16."""

import math
import warnings
from collections.abc import Callable
from functools import cache
from typing import Any

import torch
from torch import Tensor, nn

from lookplangraph.errors import SetupError


def convert(network: Any, number_format: str) -> None:
    """Move the network to the GPU if there is one. int8 runs on the processor."""
    if number_format == "int8":
        _quantise(network)
    else:
        device = torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")
        chosen = _best_format(device) if number_format == "auto" else number_format
        network.to(device, getattr(torch, chosen))
    if network.device.type == "cpu" and network.dtype == torch.float32 and has_onednn():
        _replace_linear_layers(network, OneDnnLinear)


def _best_format(device: torch.device) -> str:
    if device.type == "cuda":
        return "bfloat16" if torch.cuda.is_bf16_supported(including_emulation=False) else "float16"
    if device.type != "cpu":
        return "float16"
    return "bfloat16" if torch.cpu._is_avx512_bf16_supported() else "float32"


def _quantise(network: Any) -> None:
    """Put the decoder's linear layers into int8, and the rest into float32."""
    if not has_int8():
        raise SetupError("the number format int8 needs an x86 processor with AVX2")
    _replace_linear_layers(network.get_decoder(), Int8Linear)
    network.float()  # last, so that the network is never whole in float32


def _replace_linear_layers(root: nn.Module, kind: Callable[[nn.Linear], nn.Module]) -> None:
    """One at a time, so that each old layer can be freed before the next is made."""
    layers = [
        (parent, name)
        for parent in root.modules()
        for name, child in parent.named_children()
        if type(child) is nn.Linear
    ]
    for parent, name in layers:
        setattr(parent, name, kind(getattr(parent, name)))


def has_int8() -> bool:
    return _has_avx2() and torch.backends.quantized.engine in ("x86", "fbgemm")


def has_onednn() -> bool:
    return _has_avx2() and hasattr(torch.ops.mkldnn, "_linear_pointwise")


def _has_avx2() -> bool:
    return torch.backends.cpu.get_cpu_capability() in ("AVX2", "AVX512")


class OneDnnLinear(nn.Linear):
    """The same float32 layer on oneDNN. MKL, which torch would use, is slow on AMD processors."""

    def __init__(self, linear: nn.Linear) -> None:
        super().__init__(linear.in_features, linear.out_features, device="meta")
        self.weight, self.bias = linear.weight, linear.bias

    def forward(self, inputs: Tensor) -> Tensor:
        outputs: Tensor = torch.ops.mkldnn._linear_pointwise(
            inputs, self.weight, self.bias, "none", [], ""
        )
        return outputs


class Int8Linear(nn.Module):
    """A linear layer in 8-bit integers, with a scale for each output and for each token.

    A few features of a language model are hundreds of times larger than the rest, and would take
    up the whole integer range. Rotating inputs and weights alike leaves the product as it was, and
    spreads those features evenly.
    """

    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        integers = torch.empty(linear.weight.shape, dtype=torch.int8)
        scales = torch.empty(len(integers))
        for start in range(0, len(integers), 32):  # a few rows stay in the processor's cache
            rows = slice(start, start + 32)
            weight = _rotate(linear.weight[rows].float())
            scales[rows] = weight.abs().amax(1).clamp_min_(1e-12) / 127
            integers[rows] = weight.div_(scales[rows, None]).round_()
        zeros = torch.zeros(len(scales), dtype=torch.long)
        with warnings.catch_warnings(action="ignore"):  # torch deprecates quantised tensors
            quantised = torch._make_per_channel_quantized_tensor(integers, scales, zeros, 0)
            self._packed = torch.ops.quantized.linear_prepack(quantised, None)
        self.bias = linear.bias

    def forward(self, inputs: Tensor) -> Tensor:
        rotated = _rotate(inputs)
        # Inputs get 7 bits, since AVX2 adds pairs of products in 16.
        scales = rotated.abs().amax(-1, keepdim=True).clamp_min_(1e-12) / 63
        outputs: Tensor = torch.ops.quantized.linear_with_input_q_dq_qweight_dq_output_fp32(
            rotated.div_(scales), 1.0, 64, self._packed
        ).mul_(scales)
        return outputs if self.bias is None else outputs.add_(self.bias)


def _rotate(rows: Tensor) -> Tensor:
    """Multiply by a fixed orthogonal matrix, applied as its two small Kronecker factors."""
    width = rows.shape[-1]
    short = max(n for n in range(1, math.isqrt(width) + 1) if width % n == 0)
    grid = rows.reshape(-1, short, width // short)
    return (_mixer(short) @ (grid @ _mixer(width // short))).reshape(rows.shape)


@cache
def _mixer(size: int) -> Tensor:
    """Hartley's matrix: orthogonal at any size, with no entry much larger than another."""
    angles = torch.outer(torch.arange(size), torch.arange(size)).double() * (2 * math.pi / size)
    return ((angles.cos() + angles.sin()) / math.sqrt(size)).float()
