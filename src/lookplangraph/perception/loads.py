"""Tells a dish or a box from what it carries. They touch, so depth shows them as one region."""

import numpy as np
from PIL.Image import Image
from scipy import ndimage, spatial

from lookplangraph.perception.regions import LEAST_PIXELS, Region, clusters

NARROWEST = 0.12
"""Metres across the foot of a carrier."""
PROUD = 0.012
"""What stands this far above the rim is load, whatever its colour."""
OTHER_COLOUR = 0.09
"""The least change in the shares of red, green and blue. Shade does not alter those."""


def unload(region: Region, picture: Image) -> tuple[Region, list[Region]]:
    """The carrier and its load: whatever differs from its foot in colour, or tops its rim."""
    if region.size[0] < max(NARROWEST, 0.6 * region.size[2]):
        return region, []
    heights = region.points[:, 2]
    colours = np.asarray(picture)[region.mask] + 4.0
    shares = colours / colours.sum(axis=1, keepdims=True)
    lowest = shares[heights <= np.quantile(heights, 0.1)]
    foot = lowest[np.abs(lowest - np.median(lowest, axis=0)).sum(axis=1).argmin()]
    same = np.abs(shares - foot).sum(axis=1) <= OTHER_COLOUR
    aside = np.abs(region.points[:, 0] - np.median(region.points[same, 0]))
    rim = np.quantile(heights[same & (aside >= np.quantile(aside[same], 0.85))], 0.95)
    load = Region(
        ndimage.binary_opening(region.part(~same | (heights > rim + PROUD)).mask), region.scene
    )
    carrier = Region(ndimage.binary_opening(region.mask & ~load.mask), region.scene)
    if min(len(load.points), len(carrier.points)) < 3 * LEAST_PIXELS:
        return region, []
    by_colour = np.mean(~same[load.mask[region.mask]]) > 0.3
    if not by_colour or carrier.size[0] < NARROWEST or np.quantile(load.points[:, 2], 0.9) < rim:
        return region, []
    return carrier, _apart(load)


def _apart(load: Region) -> list[Region]:
    """Things in a dish touch each other lower down, so each is counted by its top."""
    heights = load.points[:, 2]
    tops = clusters(load.part(heights >= np.quantile(heights, 0.7)))
    most = max((len(top.points) for top in tops), default=0)
    centres = [top.centre for top in tops if len(top.points) > 0.3 * most]
    if len(centres) < 2:
        return [load]
    nearest = spatial.KDTree(centres).query(load.points)[1]
    return [load.part(nearest == number) for number in np.unique(nearest)]
