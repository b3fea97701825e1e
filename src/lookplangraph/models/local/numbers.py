"""Puts a network into the number format that suits the processor."""

from typing import Any

import torch


def convert(network: Any, number_format: str, device: torch.device) -> Any:
    if number_format == "auto":
        number_format = "float32"
    return network.to(device, getattr(torch, number_format))
