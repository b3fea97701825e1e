"""Gold-goal tasks for a stand-in robot, in the graph world, whose skills fail at random.

A failure is drawn from those that fit the skill: nothing happens; the skill raises; it works but
reports failure; a grasp misses but reports success; the held object is dropped.
"""

import argparse
import random
from collections import Counter

from lookplangraph import Agent, GraphWorld, Result, Robot, RobotWorld, Status
from lookplangraph.formats import load_tasks
from lookplangraph.memory import Memory
from lookplangraph.scene.actions import Verb, act
from lookplangraph.scene.goals import holds, parse_goal
from lookplangraph.scene.node import ABILITY_FOR, Relation


def skill(verb):
    return lambda self, *nodes: self.attempt(verb, *nodes)


class FailingRobot(Robot):
    runs_whole_cycle = True  # Else the agent would wait out each appliance.
    pick_up, put_on, put_inside = map(skill, [Verb.PICK_UP, Verb.PUT_ON, Verb.PUT_INSIDE])
    open, close = map(skill, [Verb.OPEN, Verb.CLOSE])
    turn_on, turn_off = map(skill, [Verb.TURN_ON, Verb.TURN_OFF])

    def __init__(self, truth, belief, rate, rng, totals):
        self.world, self.belief = GraphWorld(truth), belief
        self.rate, self.rng, self.totals = rate, rng, totals
        self.has_dropped = False

    def goto(self, target, route):
        return self.attempt(Verb.GOTO, target)

    def look(self, asset):
        result = self.attempt(Verb.DISCOVER, asset)
        return self.world.look(asset) if result.ok else result

    def stop(self):
        pass

    def status(self):
        return Status(self.world.scene.agent_at, self.world.scene.holding is not None)

    def attempt(self, verb, *nodes):
        fault = self.rng.choice(self.faults(verb)) if self.rng.random() < self.rate else None
        self.totals["skill calls"] += 1
        self.totals[f"fault: {fault}"] += fault is not None
        if fault == "raises":
            raise TimeoutError("The controller did not answer.")
        if fault == "misses":
            return Result.success()
        if fault == "drops":
            scene = self.world.scene
            scene.move(scene.holding, scene.agent_at, self.landing())
            scene.holding, self.has_dropped = None, True
            self.world.history.append(scene.copy())
        if fault in (None, "works unreported"):
            action = act(verb, *(node.id for node in nodes))
            if refusal := self.world.execute(action, self.belief).refusal:
                return Result.unmet(refusal.cause.value, refusal.message)
        return Result.failed() if fault else Result.success()

    def faults(self, verb):
        can_drop = self.world.scene.holding and verb is not Verb.DISCOVER and self.landing()
        extra = ["misses"] * (verb is Verb.PICK_UP) + ["drops"] * bool(can_drop)
        return ["nothing happens", "raises", "works unreported", *extra]

    def landing(self):
        here = self.world.scene[self.world.scene.agent_at]
        open_to = [Relation.ONTOP] if here.closed else Relation
        return next((way for way in open_to if ABILITY_FOR[way] in here.can), None)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tasks", metavar="TASKS.jsonl")
    parser.add_argument("--rate", type=float, default=0.2)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--sample", type=int, help="so many of the tasks, at random")
    args = parser.parse_args()
    agent, totals = Agent(), Counter()
    tasks = load_tasks(args.tasks)
    for task in random.Random(args.seed).sample(tasks, args.sample or len(tasks)):
        memory, rng = Memory(task.map), random.Random(f"{args.seed} {task.id}")
        robot = FailingRobot(task.world, memory.scene, args.rate, rng, totals)
        episode = agent.run("", memory, RobotWorld(robot), goal=task.goal)
        success, done = holds(parse_goal(task.goal), robot.world.history), episode.outcome == "done"
        totals["tasks"] += 1
        totals["succeeded"] += success
        totals["falsely done"] += done and not success
        silent = robot.world.scene.holding is not None and "holding" not in episode.message
        totals["silently left holding"] += silent
        totals["tasks with a drop"] += robot.has_dropped
        totals["drop left out of the message"] += (
            robot.has_dropped and "dropped" not in episode.message
        )
        if not (success and done):
            print(f"{task.id} [{task.goal}] {episode.outcome}: {episode.message}")
    for name, total in sorted(totals.items()):
        if name != "fault: None":
            print(f"{name}: {total}")


if __name__ == "__main__":
    main()
