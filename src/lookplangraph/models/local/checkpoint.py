"""Loads a model's folder onto the best device, in the number format that was asked for."""

from pathlib import Path
from typing import Any

import torch
import transformers
from transformers.models.auto.modeling_auto import MODEL_FOR_IMAGE_TEXT_TO_TEXT_MAPPING_NAMES

from lookplangraph.errors import SetupError, require
from lookplangraph.models.download import silence_libraries
from lookplangraph.models.local.chat_template import ChatTemplate
from lookplangraph.models.local.decoder import Decoder
from lookplangraph.models.local.network import Network

SAFELY = {"trust_remote_code": False, "local_files_only": True}
"""Loading never runs a repository's code, and never uses the network."""


def load(name: str, folder: Path, number_format: str) -> Decoder:
    """Load the model in a folder, ready to answer. `name` is for messages."""
    silence_libraries()
    if not (folder / "config.json").is_file():
        raise SetupError(f"The folder {name} holds no model: it has no config.json.")
    try:
        return _decoder(name, folder, number_format)
    except Exception as error:  # A damaged or unsupported model fails in many ways.
        cause = str(error).strip().partition("\n")[0] or type(error).__name__
        raise SetupError(f"Could not load the model {name}: {cause}") from error


def _decoder(name: str, folder: Path, number_format: str) -> Decoder:
    config = transformers.AutoConfig.from_pretrained(folder, **SAFELY)
    sees = config.model_type in MODEL_FOR_IMAGE_TEXT_TO_TEXT_MAPPING_NAMES
    processor_class = transformers.AutoProcessor if sees else transformers.AutoTokenizer
    processor = processor_class.from_pretrained(folder, **SAFELY)
    if not processor.chat_template:
        raise ValueError("it has no chat template, so it is not a chat model")
    template = ChatTemplate(name, processor)
    model_class = (
        transformers.AutoModelForImageTextToText if sees else transformers.AutoModelForCausalLM
    )
    model = _weights(model_class, folder, number_format)
    ends = _end_tokens(model, template.tokenizer)
    # In place of the model's own settings, which may sample or penalise repeated ids.
    model.generation_config = transformers.GenerationConfig(eos_token_id=ends, do_sample=False)
    context = getattr(config.get_text_config(), "max_position_embeddings", None)
    return Decoder(template, Network(model), ends, context or template.tokenizer.model_max_length)


def _weights(model_class: Any, folder: Path, number_format: str) -> Any:
    device = torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")
    floats = _best_floats(device) if number_format in ("auto", "int8") else number_format
    model, report = model_class.from_pretrained(
        folder, dtype=floats, output_loading_info=True, **SAFELY
    )
    if report["missing_keys"]:
        raise ValueError(f"its weights lack {min(report['missing_keys'])}")
    if number_format == "int8":
        quanto = require("optimum.quanto", "local")
        quanto.quantize(model.get_decoder(), weights=quanto.qint8)
        quanto.freeze(model)
    return model.to(device).eval()


def _best_floats(device: torch.device) -> str:
    """Choose half precision where the device computes in it without emulation."""
    if device.type == "cuda":
        return "bfloat16" if torch.cuda.is_bf16_supported(including_emulation=False) else "float16"
    if device.type != "cpu":
        return "float16"
    return "bfloat16" if torch.cpu.get_capabilities().get("avx512_bf16") else "float32"


def _end_tokens(model: Any, tokenizer: Any) -> list[int]:
    stated = model.generation_config.eos_token_id
    ends = stated if isinstance(stated, list) else [stated]
    return sorted({*ends, tokenizer.eos_token_id} - {None})
