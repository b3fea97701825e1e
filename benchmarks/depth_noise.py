"""Node and edge F1 on rendered views whose depth is spoilt as a real sensor's might be."""

import argparse
from dataclasses import dataclass, replace

import numpy as np

from lookplangraph.bench.augmentation.scoring import Tally
from lookplangraph.bench.augmentation.views import views
from lookplangraph.models.usage import Usage
from lookplangraph.perception import DEFAULT_VISION, Vision, load_vision


@dataclass
class Noisy:
    """Noise grows with the square of distance. Depth is in whole millimetres, and 1% is lost."""

    vision: Vision
    millimetres: float
    """The standard deviation at 1.5 m."""

    def see(self, pictures, query, usage):
        [depth], dice = query.depths, np.random.default_rng(0)
        spread = self.millimetres / 1000 * (depth.metres / 1.5) ** 2
        metres = np.round(dice.normal(depth.metres, spread), 3)
        metres[dice.random(metres.shape) < 0.01] = 0
        spoilt = replace(query, depths=[replace(depth, metres=metres)])
        return self.vision.see(pictures, spoilt, usage)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=30)
    parser.add_argument("--millimetres", type=float, default=2)
    args = parser.parse_args()
    exact = load_vision(DEFAULT_VISION)
    for name, vision in {"exact": exact, "noisy": Noisy(exact, args.millimetres)}.items():
        scores = [view.score(vision, 0, Usage()) for view in views("test")[: args.count]]
        for measure in ("node", "edge"):
            total = Tally.total(t for score in scores for t in score[measure].values())
            print(f"{name} depth: {measure} F1 {total.f1:.2f}")


if __name__ == "__main__":
    main()
