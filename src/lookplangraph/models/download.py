"""Finds a model's files: in a folder, in the Hugging Face cache, or else on the hub.

The hub's client takes a while to import, so it is imported only when something is missing.
"""

import hashlib
import json
import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

from lookplangraph.errors import SetupError, require

HUB_SECONDS = 30
WEIGHTS = "model.safetensors"
Sizes = dict[str, int]
"""Each file that a model needs, with its length in bytes."""

_SETTINGS = (".json", ".jinja", ".model", ".tiktoken", "merges.txt", "vocab.txt")
_NOT_NEEDED = ("_results.json", "data_config.json", "trainer_state.json", ".bin.index.json")


class Pin(NamedTuple):
    """The version of a model that our adapters and stored vectors were made with."""

    revision: str
    sha256: str
    """The digest of its weights."""


PINS = {
    "FacebookAI/roberta-base": Pin(
        "e2da8e2f811d1448a5b465c236feacd80ffbac7b",
        "5bde1d28afb363d0103324efeb5afc8b2b397fe5e04beabb9b1ef355255ade81",
    ),
    "sentence-transformers/all-MiniLM-L12-v2": Pin(
        "a50ef00143b4d5391434df20ae11632588ac25be",
        "d2d541e5f101695ae495eacd867a8d025ecfe8f9674fb23aa6cf93cdb60a5542",
    ),
    "google/owlvit-base-patch32": Pin(
        "cbc355fb364588351c5d51c7f74465e8e7ec6f72",
        "4dbe0399f0b7d7c8dddf1535a98769cc30743bebc877aea681998c8d984ce52b",
    ),
    "google/siglip2-base-patch16-224": Pin(
        "75de2d55ec2d0b4efc50b3e9ad70dba96a7b2fa2",
        "612923381c76ec5a9bed335d1c48827e3f2e506ac31b044b63b2031fadee6a0b",
    ),
}


def fetch(hub_id_or_folder: str) -> Path:
    """Find a model's folder, and download the model first if need be, with progress on stderr.

    After a download we write a *receipt*, which lists each file's size. A cached copy is trusted if
    it matches its receipt. Any other may be half of a download, ours or another program's, so the
    hub is asked what it lacks.
    """
    name = hub_id_or_folder
    folder = Path(name).expanduser()
    if folder.is_dir():
        return folder
    if whole := downloaded(name):
        return whole
    try:
        return _download(name)
    except SetupError:
        for cached in snapshots(name):  # As on a robot with no network, given a copy of a cache.
            if not _read_receipt(cached) and any(cached.glob("model*.safetensors")):
                _check_weights(name, cached)
                return cached
        raise


def downloaded(name: str) -> Path | None:
    """The folder of a model that has been downloaded whole and checked. It asks no server."""
    for folder in snapshots(name):
        receipt = _read_receipt(folder)
        if receipt and not _lacking(folder, receipt):
            return folder
    return None


def snapshots(name: str) -> list[Path]:
    """The folders of the hub's cache that may hold a model: the pinned one, then the latest."""
    from huggingface_hub.constants import HF_HUB_CACHE

    repository = Path(HF_HUB_CACHE, f"models--{name.replace('/', '--')}")
    revisions = [PINS[name].revision] if name in PINS else []
    with suppress(OSError, ValueError):
        revisions.append((repository / "refs" / "main").read_text(encoding="ascii").strip())
    folders = (repository / "snapshots" / revision for revision in dict.fromkeys(revisions))
    return [folder for folder in folders if folder.is_dir()]


def silence_libraries() -> None:
    """Keep transformers' advice and loading bars off the terminal."""
    chatter = require("transformers", "local").utils.logging
    chatter.set_verbosity_error()
    chatter.disable_progress_bar()


def _receipt_path(snapshot: Path) -> Path:
    """It is beside the model's files, so that it is copied and deleted with them."""
    return snapshot.parents[1] / f"lookplangraph-{snapshot.name}.json"


def _read_receipt(snapshot: Path) -> Sizes | None:
    with suppress(OSError, ValueError, TypeError, AttributeError):
        sizes = json.loads(_receipt_path(snapshot).read_bytes())
        return {file: int(size) for file, size in sizes.items()}
    return None


def _check_weights(name: str, folder: Path) -> None:
    if name not in PINS:
        return
    with (folder / WEIGHTS).open("rb") as file:
        digest = hashlib.file_digest(file, "sha256").hexdigest()
    if digest != PINS[name].sha256:
        raise SetupError(
            f"The weights of {name} are not those that this release was made with. Delete "
            f"{folder.parents[1]}, and download from a hub that has revision "
            f"{PINS[name].revision[:7]}."
        )


def _lacking(folder: Path | None, sizes: Sizes) -> list[str]:
    """The files that are missing or cut short."""
    if folder is None:
        return list(sizes)
    lacking = []
    for file, size in sizes.items():
        path = folder / file
        if not path.exists() or path.stat().st_size < size:
            lacking.append(file)
    return lacking


def _listing(name: str, revision: str | None) -> Sizes:
    """A repository's settings and safetensors weights, without its exports and training logs."""
    import huggingface_hub as hub

    info = hub.model_info(name, revision=revision, timeout=HUB_SECONDS)
    files = [file.rfilename for file in info.siblings or ()]
    top = [file for file in files if "/" not in file and not file.endswith(_NOT_NEEDED)]
    settings = [file for file in top if file.endswith(_SETTINGS)]
    weights = [file for file in top if _is_weights(file)]
    if not weights:
        raise SetupError(f"The model {name} has no weights in the safetensors format.")
    urls = {file: hub.hf_hub_url(name, file, revision=revision) for file in settings + weights}
    return {file: hub.get_hf_file_metadata(url).size or 0 for file, url in urls.items()}


def _offered(name: str) -> tuple[str | None, Sizes]:
    """The pinned revision and its files, or else the latest: some mirrors have no other."""
    if name in PINS:
        try:
            return PINS[name].revision, _listing(name, PINS[name].revision)
        except Exception as error:
            if _status_of(error) not in (403, 404):
                raise
    return None, _listing(name, None)


def _is_weights(file: str) -> bool:
    return file.startswith("model") and file.endswith(".safetensors")


def _download(name: str) -> Path:
    import huggingface_hub as hub

    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    with download_errors(name):
        revision, sizes = _offered(name)
        cached = next(iter(snapshots(name)), None)
        if lacking := _lacking(cached, sizes):
            megabytes = sum(sizes[file] for file in lacking) / 1e6
            print(f"Downloading {name} ({megabytes:,.0f} MB), needed only once.", file=sys.stderr)
        for file in sizes:
            options: dict[str, Any] = {"revision": revision}
            options["tqdm_class"] = _progress_bar(shown=_is_weights(file))
            path = Path(hub.hf_hub_download(name, file, **options))
            if path.stat().st_size < sizes[file]:  # The hub's client trusts whatever it has.
                hub.hf_hub_download(name, file, force_download=True, **options)
    _check_weights(name, path.parent)
    with suppress(OSError):  # A cache may be read-only.
        _receipt_path(path.parent).write_text(json.dumps(sizes), encoding="utf-8")
    return path.parent


@contextmanager
def download_errors(name: str) -> Iterator[None]:
    """Turn whatever goes wrong in the download of a model into an error for the user."""
    from huggingface_hub.errors import HFValidationError

    try:
        yield
    except SetupError:
        raise
    except HFValidationError:
        raise SetupError(f"The model {name} is neither a folder nor a Hugging Face id.") from None
    except Exception as error:  # The hub's errors share no base class with its HTTP client's.
        if (status := _status_of(error)) in (401, 403, 404):
            raise SetupError(
                f"The model {name} is not a folder, and Hugging Face does not offer it "
                f"(HTTP {status}). Check the name; a gated model needs HF_TOKEN."
            ) from None
        cause = getattr(error, "strerror", None) or type(error).__name__
        remedy = "then run: lookplangraph download" if name in PINS else "or give its folder."
        raise SetupError(
            f"Could not download the model {name} ({cause}). Check the network and the free "
            f"disk space, {remedy}"
        ) from None


def _status_of(error: Exception) -> int | None:
    return getattr(getattr(error, "response", None), "status_code", None)


def _progress_bar(shown: bool) -> type:
    """A bar of our own, since `silence_libraries` switches off the hub's."""
    from tqdm import tqdm

    interval = 0.2 if sys.stderr.isatty() else 10  # A log file gets few lines.

    class ProgressBar(tqdm):  # type: ignore[misc]
        """Takes the arguments that the hub gives to its own bar."""

        def __init__(self, *args: Any, name: str = "", **options: Any) -> None:
            options.update(disable=not shown, desc="", mininterval=interval)
            super().__init__(*args, **options)

    return ProgressBar
