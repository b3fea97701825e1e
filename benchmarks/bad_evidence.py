"""How often bad pictures and a wrong depth scale are caught, and good ones refused.

DATA is the folder that holds photos/, lounge/ and rgbd/.
"""

import argparse
import json
from pathlib import Path

import numpy as np
from PIL import Image, ImageEnhance, ImageFilter

from lookplangraph import Depth
from lookplangraph.models.usage import Usage
from lookplangraph.perception import DEFAULT_VISION, load_vision, plausibility
from lookplangraph.perception.base import Query
from lookplangraph.perception.quality import flaw
from lookplangraph.scene.node import Kind, Node


def smeared(picture):
    """Smear a picture, as a turn of the camera through a twentieth of its view would."""
    narrow = picture.resize((20, picture.height), Image.Resampling.BOX)
    return narrow.resize(picture.size, Image.Resampling.BILINEAR)


SPOILINGS = {
    "as taken": lambda picture: picture,
    "a tenth as bright": lambda picture: ImageEnhance.Brightness(picture).enhance(0.1),
    "twenty times as bright": lambda picture: ImageEnhance.Brightness(picture).enhance(20),
    "out of focus": lambda picture: picture.filter(ImageFilter.GaussianBlur(picture.width / 80)),
    "smeared sideways": smeared,
}


def pictures(data):
    """Count the real pictures that are refused, as they were taken and when they are spoilt."""
    patterns = ("photos/*.jpg", "lounge/*.color.jpg", "rgbd/*.color.*")
    files = sorted(file for pattern in patterns for file in data.glob(pattern))
    refused = dict.fromkeys(SPOILINGS, 0)
    for file in files:
        picture = Image.open(file).convert("RGB")
        picture.thumbnail((640, 640))
        for name, spoil in SPOILINGS.items():
            refused[name] += flaw(spoil(picture)) is not None
    for name, count in refused.items():
        print(f"{name}: {count} of {len(files)} rule nothing out")


def scales(data):
    """Count the real frames in which a grasp is stopped, at a right and a wrong depth scale."""
    vision, table = load_vision(DEFAULT_VISION), Node("table", Kind.ASSET, "table")
    cameras = json.loads((data / "rgbd" / "cameras.json").read_text())
    for scale in (0.001, 0.0002):
        frames = stopped = 0
        for name, camera in cameras.items():
            picture = Image.open(next(data.glob(f"rgbd/{name}.color.*"))).convert("RGB")
            readings = np.array(Image.open(data / "rgbd" / f"{name}.depth.png"))
            depth = Depth(readings, scale=scale, intrinsics=camera["intrinsics"])
            query = Query(table, depths=[depth.aligned_with(picture.size)])
            view = vision.see([picture], query, Usage())
            placed = [sighting for sighting in view if sighting.position]
            frames += bool(placed)
            stopped += any(plausibility.fault(sighting, view, table) for sighting in placed)
        print(f"depth scale {scale}: no grasp in {stopped} of {frames} frames that show a thing")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("check", choices=["pictures", "scales"])
    parser.add_argument("data", type=Path, metavar="DATA")
    args = parser.parse_args()
    {"pictures": pictures, "scales": scales}[args.check](args.data)
