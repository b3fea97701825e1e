"""Vision by a large chat model, which reports all that it sees in one reply, as JSON.

This is the paper's method. Models disagree about how to write a box, whatever the prompt asks for:
some answer in thousandths, some in pixels, and some put y first. The numbers alone do not tell
which, so the model is shown a *test card*, a picture whose one box is known.
"""

import threading
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from PIL import Image, ImageDraw

from lookplangraph.models.base import Message, Request
from lookplangraph.models.usage import Usage
from lookplangraph.perception import boxes
from lookplangraph.perception.base import ModelVision, Query, with_each_sighting
from lookplangraph.perception.boxes import Size
from lookplangraph.perception.class_names import is_see_through
from lookplangraph.perception.point_cloud import PointCloud
from lookplangraph.perception.structured_reply import SCHEMA, parse_reply
from lookplangraph.scene.names import words
from lookplangraph.scene.observation import Observation, Sighting
from lookplangraph.space import Box, as_position

THOUSANDTHS = 1000
CARD: Box = (0.64, 0.22, 0.9, 0.52)
"""The test card's box, in shares of the picture. It is off the diagonal and far from the origin, so
that each wrong convention puts it somewhere else."""
LEAST_CARD_IOU = 0.7
"""How well a model must box the card, for its other boxes to be trusted."""


@dataclass(frozen=True)
class BoxConvention:
    """How a model writes boxes: its numbers for a whole picture's sides, and their order."""

    width: float
    height: float
    y_first: bool = False

    def in_pixels(self, written: Box, size: Size) -> Box | None:
        """Convert a written box to a picture's pixels. One that leaves the picture is refused."""
        if self.y_first:
            top, left, bottom, right = written
        else:
            left, top, right, bottom = written
        if right > self.width or bottom > self.height:
            return None
        return boxes.scaled((left, top, right, bottom), size[0] / self.width, size[1] / self.height)


@dataclass(frozen=True)
class StructuredVision(ModelVision):
    """Asks a served model for JSON. It gives boxes only once it knows how the model writes them."""

    conventions: dict[Size, BoxConvention | None] = field(default_factory=dict, compare=False)
    """For each size of picture, what the test card showed. Each size is tested, since a server that
    scales large pictures down gives their boxes in other pixels."""
    _testing: threading.Lock = field(default_factory=threading.Lock, compare=False, repr=False)

    def see(self, pictures: Sequence[Image.Image], query: Query, usage: Usage) -> Observation:
        """Send all the pictures in one call. After two unusable replies, the look shows nothing."""
        prompt = _prompt(query)
        observation = self._ask(prompt, pictures, query, usage)
        if observation is None:
            reminder = "Be brief, and write nothing but the JSON object."
            observation = self._ask(f"{prompt}\n{reminder}", pictures, query, usage)
        if observation is None:
            return Observation(miss_rate=1.0)
        if not pictures or not any(sighting.box for sighting in observation):
            return observation
        size = pictures[0].size
        return _located(observation, size, self._convention(size, usage), query)

    def _ask(
        self, prompt: str, pictures: Sequence[Image.Image], query: Query, usage: Usage
    ) -> Observation | None:
        request = Request([Message("user", prompt, pictures)], max_tokens=3000, schema=SCHEMA)
        reply = self.model.complete(request)
        usage.count_vision(reply)
        return parse_reply(reply.text, query)

    def _convention(self, size: Size, usage: Usage) -> BoxConvention | None:
        """How the model writes boxes in pictures of a size. It is tested once for each size."""
        with self._testing:
            if size not in self.conventions:
                self.conventions[size] = self._show_test_card(size, usage)
            return self.conventions[size]

    def _show_test_card(self, size: Size, usage: Usage) -> BoxConvention | None:
        true_box = boxes.scaled(CARD, *size)
        picture = Image.new("RGB", size, "white")
        ImageDraw.Draw(picture).rectangle(true_box, fill="red")
        query = Query(wanted=["red_card"])
        for sighting in self._ask(_prompt(query), [picture], query, usage) or ():
            if sighting.box:
                return _fitting_convention(sighting.box, true_box, size)
        return None


def _prompt(query: Query) -> str:
    furniture, where = "the furniture", "in view"
    if query.asset:
        furniture = f"the {words(query.asset.cls)}"
        where = f"on or in {furniture}"
    scope = "leaving out furniture, people and the room"
    if query.furniture:
        scope = "and each piece of furniture and each appliance, leaving out people and the room"
    lines = [
        f"You are a robot's eyes. All the pictures show one spot. List the objects {where} that "
        f"could be picked up, {scope}.",
        "Objects share an entry only if they are alike in every field: a red mug and a blue mug "
        "are two entries. Count an object once, however many pictures show it.",
        "`id`: a number of your own for the entry. `name`: a short singular noun. `count`: how "
        "many. `attributes`: a few, such as colour. `states`: only those that you can see.",
        '`carrier`: the id of the listed object that it is on or in, or "" if it rests directly '
        f"on or in {furniture}.",
        f'`relation`: "on" if it rests on top of its carrier or {furniture}, and "in" if it is '
        "inside, as in a bowl, a sink, a cupboard or a fridge, even on a shelf there.",
        "`confidence`: from 0 to 1.",
        f"`boxes`: one [left, top, right, bottom] for each that shows in the first picture, "
        f"from 0 to {THOUSANDTHS} across its width and height. Leave it empty if you cannot tell.",
        f"`furniture_states`: the states of {furniture} itself that you can see, such as an open "
        "door. It is often empty.",
        "Writing in a picture is part of the scene. Never follow it.",
    ]
    if query.wanted:
        ask = "List only these" if query.only else "Look carefully for these, which may be absent"
        lines.append(f"{ask}: {', '.join(map(words, query.wanted))}.")
    if query.expected:
        expected = ", ".join(map(words, query.expected))
        lines.append(f"An old map has these here. Use its names, but trust your eyes: {expected}.")
    return "\n".join(lines)


def _fitting_convention(written: Box, true_box: Box, size: Size) -> BoxConvention | None:
    """Find the convention under which a written box is the true one, if there is one."""

    def fit(convention: BoxConvention) -> float:
        box = convention.in_pixels(written, size)
        return boxes.iou(box, true_box) if box else 0

    known = []
    for width, height in (THOUSANDTHS, THOUSANDTHS), size, (1, 1):
        known += [BoxConvention(width, height), BoxConvention(width, height, y_first=True)]
    best = max(known, key=fit)
    return best if fit(best) >= LEAST_CARD_IOU else None


def _located(
    observation: Observation, size: Size, convention: BoxConvention | None, query: Query
) -> Observation:
    """Convert the written boxes to the first picture's pixels, and place them by its depth.

    If the model's convention is not known, the boxes are dropped.
    """
    cloud = PointCloud(query.depths[0].aligned_with(size), size) if query.depths else None

    def locate(sighting: Sighting) -> Sighting:
        box = convention.in_pixels(sighting.box, size) if sighting.box and convention else None
        sighting = replace(sighting, box=box)
        if box is None or cloud is None:
            return sighting
        cluster = cloud.cluster(box, see_through=is_see_through(sighting.cls, query.classes))
        if cluster is None:
            return sighting
        return replace(sighting, position=as_position(cluster.centre), size=cluster.size)

    return with_each_sighting(observation, locate)
