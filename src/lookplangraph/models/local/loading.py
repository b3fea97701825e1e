"""Builds a network, and a decoder for it, from a model's folder."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import transformers
from transformers.models.auto.modeling_auto import MODEL_FOR_IMAGE_TEXT_TO_TEXT_MAPPING_NAMES

from lookplangraph.errors import SetupError
from lookplangraph.models.download import silence_libraries
from lookplangraph.models.local import numbers
from lookplangraph.models.local.decoder import Decoder
from lookplangraph.models.local.engine import Engine, SerialEngine
from lookplangraph.models.local.packed import PackedEngine, can_pack
from lookplangraph.models.local.prompts import Prompter

SAFELY = {"trust_remote_code": False, "local_files_only": True}


def load(name: str, folder: Path, number_format: str) -> Decoder:
    with loading(name, folder):
        config = transformers.AutoConfig.from_pretrained(folder, **SAFELY)
        sees = config.model_type in MODEL_FOR_IMAGE_TEXT_TO_TEXT_MAPPING_NAMES
        reader = transformers.AutoProcessor if sees else transformers.AutoTokenizer
        processor = reader.from_pretrained(folder, **SAFELY)
        if not processor.chat_template:
            raise ValueError("it has no chat template, so it is not a chat model")
        kind = "AutoModelForImageTextToText" if sees else "AutoModelForCausalLM"
        network = network_in(folder, kind)
        prompter = Prompter(name, processor)
        numbers.convert(network, number_format)
    engine: Engine = PackedEngine(network) if can_pack(network) else SerialEngine(network)
    context = getattr(config.get_text_config(), "max_position_embeddings", None)
    ends = network.generation_config.eos_token_id
    ends = {*(ends if isinstance(ends, list) else [ends]), prompter.tokenizer.eos_token_id}
    return Decoder(prompter, engine, ends - {None}, context or prompter.tokenizer.model_max_length)


@contextmanager
def loading(name: str, folder: Path) -> Iterator[None]:
    """Turns any failure to load into an error that names the model."""
    silence_libraries()
    if not (folder / "config.json").is_file():
        raise SetupError(f"The folder {name} holds no model: it has no config.json.")
    try:
        yield
    except Exception as error:  # a damaged or unsupported model fails in many ways
        cause = str(error).strip().partition("\n")[0] or type(error).__name__
        raise SetupError(f"Could not load the model {name}: {cause}") from error


def network_in(folder: Path, architecture: str) -> Any:
    kind = getattr(transformers, architecture)
    network, report = kind.from_pretrained(folder, output_loading_info=True, **SAFELY)
    if report["missing_keys"]:
        raise ValueError(f"its weights lack {min(report['missing_keys'])}")
    return network.eval().requires_grad_(False)
