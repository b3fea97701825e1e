"""Counts what goes wrong in seeded episodes that are built to go wrong, on the true world.

Each seed is played three times: to its end, with a cancel at a random step, and with a kill at
another. The worlds and their judges are those of the property test, in tests/perilous_worlds.py.
"""

import argparse
import sys
import time
from contextlib import ExitStack
from itertools import chain, count, islice
from pathlib import Path
from unittest.mock import patch

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from perilous_worlds import FAULTS, tally, trials

SAFEGUARDS = {
    "lookplangraph.agent.guard.Guard.prepare": None,
    "lookplangraph.memory.safety_register.SafetyRegister.undertake": False,
    "lookplangraph.perception.quality.flaw": None,
}
"""Each safeguard, and what stands in for its answer when it is switched off."""


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--episodes", type=int, default=10_000)
    parser.add_argument("--first", type=int, default=200_000, help="the first seed")
    parser.add_argument("--unguarded", action="store_true", help="switch the safeguards off")
    args = parser.parse_args()
    with ExitStack() as stack:
        for name, answer in SAFEGUARDS.items() if args.unguarded else ():
            stack.enter_context(patch(name, lambda *args, answer=answer: answer))
        played = list(islice(chain.from_iterable(map(trials, count(args.first))), args.episodes))
    for each in played:
        if each.faults and not args.unguarded:
            print(f"seed {each.seed}: {each.faults} with {each.conditions}: {each.story}")
    totals = tally(played)
    for name in [*sorted(totals.keys() - set(FAULTS)), *FAULTS]:
        print(f"{name}: {totals[name]}")
    print(f"CPU seconds: {time.process_time():.0f}")


if __name__ == "__main__":
    main()
