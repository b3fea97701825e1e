"""CPU time of a look for one class, against one pass that reads a picture and says a word."""

import argparse
import time
from pathlib import Path

from lookplangraph.models import DEFAULT_VISION, Message, Request, load_model
from lookplangraph.models.usage import Usage
from lookplangraph.perception import Query, vision_for
from lookplangraph.perception.images import load_image


def seconds(work, picture):
    start = time.process_time()
    work(picture)
    return time.process_time() - start


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--count", type=int, default=4)
    args = parser.parse_args()
    model = load_model(DEFAULT_VISION, cache=False)

    def one_pass(picture):
        model.complete(Request([Message("user", "What is this?", [picture])], max_tokens=1))

    def look(picture):
        vision_for(model).see([picture], Query(wanted=["cup"]), Usage())

    pictures = [load_image(path) for path in sorted(args.folder.glob("*.jpg"))[: args.count]]
    one_pass(pictures[0].rotate(180))  # Turned here and below, so that nothing is reused.
    ratios = [seconds(look, p) / seconds(one_pass, p.rotate(90)) for p in pictures]
    print(f"A look costs {sum(ratios) / len(ratios):.1f} passes, and at most {max(ratios):.1f}.")


if __name__ == "__main__":
    main()
