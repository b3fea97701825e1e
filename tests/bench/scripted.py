"""A stand-in planner that does what its instruction spells out, faults included."""

import os
import time
from pathlib import Path

from lookplangraph.errors import SetupError
from lookplangraph.models.base import Message, Request
from lookplangraph.planners.base import Correction, Outcome, Planner, Stop
from lookplangraph.scene.actions import Action
from lookplangraph.scene.goals import parse_goal


class Scripted(Planner):
    choices = {"correction": ("on", "off")}

    def __init__(self, briefing):
        super().__init__(briefing)
        self.steps = iter(briefing.instruction.split(";"))
        if self.option("correction") == "off":
            self.correction = Correction.NONE

    def decide(self, feedback):
        for step in self.steps:
            match step.strip().split(" ", 1):
                case ["crash"]:
                    raise ValueError("boom")
                case ["exit"]:
                    raise SystemExit(3)
                case ["need", path]:
                    if not Path(path).exists():
                        raise SetupError("The server is down.")
                case ["await", path]:
                    while not Path(path).exists():
                        time.sleep(0.01)
                case ["sign", path]:
                    with Path(path).open("a") as file:
                        print(os.getpid(), file=file)
                case ["print", text]:
                    print(text)
                case ["ask"]:
                    self.briefing.model.complete(Request([Message("user", "Hello?")]))
                case ["understand", goal]:
                    self.goal = parse_goal(goal)
                case ["stop", outcome]:
                    return Stop(Outcome(outcome))
                case _:
                    return Action.parse(step)
        return Stop(Outcome.DONE)
