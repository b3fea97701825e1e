"""CPU time of a look for one class, against one plain pass of a vision model over the picture."""

import argparse
import time
from dataclasses import replace
from pathlib import Path
from statistics import mean

from lookplangraph.bench.augmentation.views import views
from lookplangraph.models import Message, Request
from lookplangraph.models.usage import Usage
from lookplangraph.perception import DEFAULT_VISION, Query, load_vision
from lookplangraph.perception.images import load_image

vision = load_vision(DEFAULT_VISION, cache=False)


def seconds(work, *args):
    start = time.process_time()
    work(*args)
    return time.process_time() - start


def chat_pass(picture):
    vision.model.complete(Request([Message("user", "What is this?", [picture])], max_tokens=1))


def report(name, looks, passes):
    """The first look and pass load the models, so they are not timed."""
    costs = [seconds(vision.see, [picture], query, Usage()) for picture, query in looks][1:]
    for model, one_pass in passes.items():
        turned = [picture.rotate(90) for picture, _ in looks[:3]]  # so that nothing is reused
        unit = mean([seconds(one_pass, picture) for picture in turned][1:])
        usual, most = mean(costs) / unit, max(costs) / unit
        print(f"{name}: {mean(costs):.1f} s, or {usual:.1f} {model} passes, at most {most:.1f}.")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--count", type=int, default=4)
    args = parser.parse_args()
    photos = sorted(args.folder.glob("*.jpg"))[: args.count + 1]
    report("Photo", [(load_image(p), Query(wanted=["cup"])) for p in photos], {"chat": chat_pass})
    looks = []
    for view in views("test")[: 2 * args.count + 1]:
        shown = view.pictures(seed=0)
        looks.append((shown.images[0], replace(view.query, expected=(), depths=shown.depths)))
    report("With depth", looks, {"chat": chat_pass, "SigLIP": vision.labeller.matcher.embed})


if __name__ == "__main__":
    main()
