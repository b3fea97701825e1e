"""Trains the embedded reader: `python -m training [reader] [matcher] [calibration]`."""

from enum import StrEnum, auto
from pathlib import Path
from typing import Annotated

import typer

from lookplangraph.language.matcher.exemplars import EXEMPLARS
from lookplangraph.language.matcher.network import MATCHER_ADAPTER
from lookplangraph.language.reader.network import ADAPTER as READER
from lookplangraph.language.reader.voting import WEIGHTS
from training import calibration, exemplars, matcher, reader

BUILD = Path("build")


class Part(StrEnum):
    """What can be trained."""

    READER = auto()
    MATCHER = auto()
    CALIBRATION = auto()


def main(
    parts: Annotated[list[Part] | None, typer.Argument(help="All, if none is given.")] = None,
    epochs: Annotated[int, typer.Option(min=1, help="Passes over the sentences.")] = 7,
    passes: Annotated[int, typer.Option(min=1, help="Passes over the kinds.")] = 18,
    checkpoints: Annotated[Path, typer.Option(help="A stopped run goes on from here.")] = BUILD,
    seed: Annotated[int, typer.Option(help="Decides how the data is varied.")] = 0,
) -> None:
    """Train each part, and write its weights into the package."""
    parts = parts or list(Part)
    if Part.READER in parts:
        reader.train(epochs, READER, checkpoints / "reader.pt", seed)
    if Part.MATCHER in parts:
        matcher.train(passes, MATCHER_ADAPTER, checkpoints / "matcher.pt", seed)
        exemplars.write(EXEMPLARS)
    if Part.CALIBRATION in parts:
        calibration.train(WEIGHTS)


typer.run(main)
