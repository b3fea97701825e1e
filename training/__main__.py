"""Train the embedded reader: `python -m training`."""

from itertools import islice
from pathlib import Path
from typing import Annotated

import typer

from lookplangraph.language.reader.network import ADAPTER
from training.sentences import sentences
from training.trainer import train


def main(
    count: Annotated[int, typer.Option(min=1, help="Sentences to generate.")] = 72_000,
    steps: Annotated[int, typer.Option(min=1, help="Batches of them to learn from.")] = 3000,
    out: Annotated[Path, typer.Option(help="Where to write the adapter.")] = ADAPTER,
    checkpoint: Path = Path("build/reader-checkpoint.pt"),
    seed: Annotated[int, typer.Option(help="Decides the sentences.")] = 0,
    start: Annotated[
        Path | None, typer.Option(exists=True, help="An adapter to go on from, with a new seed.")
    ] = None,
    show: Annotated[bool, typer.Option(help="Print the sentences and do not train.")] = False,
) -> None:
    if show:
        print(*islice(sentences(seed, ["gadget", "marble"]), count), sep="\n")
    else:
        train(count, steps, out, checkpoint, seed, start)


typer.run(main)
