"""`lookplangraph look`, which tries a vision system on picture files."""

import colorsys
import json
import zlib
from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import typer
from PIL import Image, ImageDraw, ImageFont

from lookplangraph.agent import PERFECT
from lookplangraph.cli import options
from lookplangraph.cli.terminal import plain, show_error
from lookplangraph.errors import InputError, file_errors
from lookplangraph.models.usage import Usage
from lookplangraph.perception import DEFAULT_VISION, Query, Vision, boxes, load_vision
from lookplangraph.perception.class_names import MAX_LETTERS, MAX_WORDS, short_slug
from lookplangraph.perception.depth import Depth
from lookplangraph.perception.images import LONGEST_SIDE, SUFFIXES, load_depth, load_image
from lookplangraph.scene.names import words
from lookplangraph.scene.observation import Observation, Sighting

MAX_CLASSES = 200


def look(
    images: Annotated[list[str], typer.Argument(metavar="IMAGE...", help="Picture files.")],
    classes: Annotated[
        str | None, typer.Option(metavar="a,b,c", help="Look for these classes and no others.")
    ] = None,
    depth: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="The picture's depth image: PNG, TIFF or .npy."),
    ] = None,
    intrinsics: Annotated[
        str | None, typer.Option(metavar="FX,FY,CX,CY", help="The camera's, in pixels.")
    ] = None,
    depth_scale: Annotated[
        float | None,
        typer.Option(help="Metres in a unit of depth: by default 0.001 for integers, else 1."),
    ] = None,
    draw: Annotated[
        Path | None, typer.Option(metavar="OUT.png", help="Save the picture with its boxes.")
    ] = None,
    vision: Annotated[
        str, typer.Option(metavar="SPEC", help="embedded, local:HUB_ID_OR_FOLDER or openai:NAME.")
    ] = DEFAULT_VISION,
    base_url: options.BaseUrl = None,
    no_cache: options.NoCache = False,
    as_json: options.AsJson = False,
) -> None:
    """List the objects in pictures, and say where they are."""
    if vision == PERFECT:
        raise InputError("--vision perfect reads a true graph, and a picture has none.")
    for flag, value in ("--depth", depth), ("--draw", draw):
        if value and len(images) > 1:
            raise InputError(f"{flag} goes with one picture at a time.")
    if draw:
        _check_output(draw, inputs=[Path(images[0]), depth])
    spellings = {} if classes is None else _spellings(classes)
    depths = _depths(depth, intrinsics, depth_scale)
    query = Query(wanted=list(spellings), only=bool(spellings), depths=depths)
    options.warn_of_unused_server(base_url, vision)
    vision_system = load_vision(vision, base_url=base_url, cache=not no_cache)
    status = 0
    for path in images:
        try:
            picture = load_image(path, longest_side=None)
        except InputError as error:  # One bad file does not cost the others.
            show_error(str(error))
            status = 2
            continue
        observation = _see(vision_system, picture, query)
        if observation.miss_rate >= 1:
            show_error(f"{path}: the vision model gave no usable reply.")
            status = max(status, 1)
            continue
        named = [
            (spellings.get(sighting.cls, words(sighting.cls)), sighting) for sighting in observation
        ]
        print(_as_json(path, named) if as_json else _as_text(path, named), flush=True)
        if draw:
            with file_errors(draw, "written"):
                _with_boxes(picture, observation).save(draw)
    raise typer.Exit(status)


def _see(vision: Vision, picture: Image.Image, query: Query) -> Observation:
    """Show a model a scaled-down picture, and give a flat list of sightings in the original."""
    small = picture.copy()
    small.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    depths = [depth.aligned_with(picture.size) for depth in query.depths]
    observation = vision.see([small], replace(query, depths=depths), Usage())
    across, down = picture.width / small.width, picture.height / small.height
    sightings = []
    for sighting in observation:
        box = boxes.scaled(sighting.box, across, down) if sighting.box else None
        sightings.append(replace(sighting, box=box, contents=()))
    return replace(observation, sightings=tuple(sightings))


def _depths(path: Path | None, intrinsics: str | None, scale: float | None) -> list[Depth]:
    if path is None:
        if intrinsics is not None or scale is not None:
            raise InputError("--intrinsics and --depth-scale go with --depth FILE.")
        return []
    if intrinsics is None:
        raise InputError("--depth needs the camera's --intrinsics FX,FY,CX,CY.")
    try:
        fx, fy, cx, cy = map(float, intrinsics.strip("[]() ").replace(",", " ").split())
    except ValueError:
        raise InputError(
            f"--intrinsics takes four numbers, FX,FY,CX,CY, not {intrinsics[:60]!r}."
        ) from None
    return [load_depth(path, (fx, fy, cx, cy), scale)]


def _spellings(classes: str) -> dict[str, str]:
    """Read `--classes`, and give the user's own spelling of each class, by its slug."""
    spellings: dict[str, str] = {}
    for name in filter(None, map(str.strip, classes.split(","))):
        cls = short_slug(name)
        if cls is None:
            raise InputError(
                f"--classes: {name[:60]!r} is not a name of 1 to {MAX_WORDS} words and at most "
                f"{MAX_LETTERS} letters. Put commas between classes."
            )
        spellings.setdefault(cls, name)
    if not 0 < len(spellings) <= MAX_CLASSES:
        raise InputError(f"--classes takes 1 to {MAX_CLASSES} names, with commas between them.")
    return spellings


def _check_output(path: Path, inputs: list[Path | None]) -> None:
    if path.suffix.lower() not in SUFFIXES:
        raise InputError(f"--draw: {path} is not the name of a picture, such as boxes.png.")
    if any(given and path.resolve() == given.resolve() for given in inputs):
        raise InputError(f"--draw would overwrite {path}. Give it another name.")


def _with_boxes(picture: Image.Image, observation: Observation) -> Image.Image:
    """Draw each sighting's box, class and confidence on a copy of a picture."""
    drawn = picture.convert("RGB")
    pen = ImageDraw.Draw(drawn)
    line_width = max(round(max(picture.size) / 400), 2)
    font = ImageFont.load_default(7 * line_width)
    boxed = [(sighting, sighting.box) for sighting in observation if sighting.box]
    for sighting, box in boxed:
        pen.rectangle(box, outline=_colour_for(sighting.cls), width=line_width)
    for sighting, (left, top, _, _) in boxed:  # The labels come last, so that no box crosses one.
        label = f" {words(sighting.cls)} {sighting.confidence:.2f} "
        _, _, width, height = pen.textbbox((0, 0), label, font)
        x = max(min(left, drawn.width - width), 0)
        y = max(top - height - line_width, 0)
        pen.rectangle((x, y, x + width, y + height + line_width), fill=_colour_for(sighting.cls))
        pen.text((x, y), label, "black", font)
    return drawn


def _colour_for(cls: str) -> tuple[int, ...]:
    """A colour that is always the same for a class, and is light enough for black writing."""
    hue = zlib.crc32(cls.encode()) % 360 / 360
    return tuple(round(255 * part) for part in colorsys.hsv_to_rgb(hue, 0.6, 1))


def _as_json(path: str, named: list[tuple[str, Sighting]]) -> str:
    counts = Counter(name for name, _ in named)
    objects = [{"class": name, "count": count} for name, count in counts.items()]
    sightings = [_described(name, sighting) for name, sighting in named]
    return json.dumps({"image": path, "objects": objects, "sightings": sightings})


def _described(name: str, sighting: Sighting) -> dict[str, Any]:
    box = position = None
    if sighting.box:
        box = [round(pixels) for pixels in sighting.box]
    if sighting.position:
        position = [round(metres, 3) for metres in sighting.position]
    confidence = round(sighting.confidence, 2)
    return {"class": name, "confidence": confidence, "box": box, "position": position}


def _as_text(path: str, named: list[tuple[str, Sighting]]) -> str:
    counts = Counter(name for name, _ in named)
    objects = [name if count == 1 else f"{name} ({count})" for name, count in counts.items()]
    lines = [f"{path}: {', '.join(objects) or 'nothing found'}"]
    for name, sighting in named:
        if sighting.position:
            lines.append("  {} at x {:.2f}, y {:.2f}, z {:.2f} m".format(name, *sighting.position))
    return "\n".join(map(plain, lines))
