"""The `meshes` command, which installs the 3D models that the rendered world is drawn with."""

from pathlib import Path
from typing import Annotated

import typer

from lookplangraph.cli.terminal import plain
from lookplangraph.errors import InputError

app = typer.Typer(no_args_is_help=True, help="The 3D models of the rendered world.")


@app.command()
def install(
    files: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="[FILE...]",
            help="Sweet Home 3D's .sh3f libraries, OBJ files named by class, or folders of them. "
            "By default, Debian's sweethome3d-furniture.",
        ),
    ] = None,
) -> None:
    """Put 3D models into the cache. One of the same class is replaced."""
    from lookplangraph.rendering.library import MeshLibrary  # It needs the render extra.

    library, count = MeshLibrary(), 0
    for cls in library.install(files or ()):
        count += 1
        print(plain(cls), flush=True)
    if not count:
        raise InputError("These libraries hold none of the models in the catalogue.")
    print(plain(f"Installed {count}. {library.folder} now has {len(library.classes)} in all."))
