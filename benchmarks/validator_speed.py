"""Times our validator against VirtualHome's executor, on RobotHow's reference plans.

Run it from the checkout: python benchmarks/validator_speed.py
Both sides start with the task's graph and the plan already loaded. Ours also parses and checks the
goal; the executor only runs the plan.
"""

import argparse
import sys
import time
from collections import Counter
from pathlib import Path

from lookplangraph.bench.scoring.validator import validate_plan
from lookplangraph.bench.suites import load_suite
from lookplangraph.bench.suites.archives import EAI_EVAL
from lookplangraph.bench.suites.robothow import read_programs

sys.path.insert(0, str(Path(__file__).parents[1] / "tests" / "bench" / "suites"))
from virtualhome_judge import Apartment

OURS = "our validator"
THEIRS = "the executor, as it runs by default"
UNRECORDED = "the executor, recording no graphs"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take every Nth task")
    tasks = {task.id: task for task in load_suite("robothow")[:: parser.parse_args().every]}
    seconds = Counter()

    def timed(name, work, *args):
        began = time.process_time()
        result = work(*args)
        seconds[name] += time.process_time() - began
        return result

    for program in read_programs(EAI_EVAL.fetch(), nearness=True):
        if task := tasks.get(f"robothow_{program.name}"):
            apartment = Apartment(program, task.world)
            script = apartment.script(task.reference)
            assert timed(OURS, validate_plan, task, task.reference).success
            timed(THEIRS, apartment.run, script, True)
            timed(UNRECORDED, apartment.run, script, False)

    print(f"CPU time a plan, over {len(tasks)} plans:")
    for name, total in seconds.items():
        print(f"  {name:38}{1000 * total / len(tasks):8.2f} ms {total / seconds[OURS]:7.1f}x")


if __name__ == "__main__":
    main()
