"""`lookplangraph chat`"""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from lookplangraph.api import Agent, Interrupted
from lookplangraph.cli import acting, options
from lookplangraph.cli.maps import open_map
from lookplangraph.cli.terminal import complain, say, show_episode, show_event
from lookplangraph.conversation import Conversation
from lookplangraph.environments.graph import GraphWorld
from lookplangraph.errors import InputError, LookPlanGraphError
from lookplangraph.memory.store import LastingMemory
from lookplangraph.scene.names import slug
from lookplangraph.scene.rules import is_rule

_HELP = (
    'Give an instruction, ask "where is the mug?", set a rule such as "never open the safe", '
    'or write "goal: inside(mug, sink)". Ctrl-C stops the robot. It or "quit" ends the chat.'
)


def chat(
    scene: Annotated[Path, typer.Argument(help="The map, which may be out of date.")],
    world: options.World = None,
    robot: options.RobotSpec = None,
    memory: options.MemoryPath = None,
    rule: options.RuleTexts = None,
    confirm: options.Confirm = False,
    skill_timeout: options.SkillTimeout = None,
    planner: options.PlannerName = "goal",
    model: options.ModelSpec = None,
    vision: options.VisionSpec = None,
    base_url: options.BaseUrl = None,
    max_steps: options.MaxSteps = None,
    no_cache: options.NoCache = False,
) -> None:
    """Take one instruction after another, with the models loaded."""
    acting.check_sources(robot, skill_timeout, world)
    scene_map = open_map(scene)
    agent = Agent(
        planner,
        model=model,
        vision=vision,
        base_url=base_url,
        max_steps=max_steps,
        cache=not no_cache,
    )
    simulated = GraphWorld(open_map(world) if world else scene_map)
    conversation = Conversation(
        agent,
        scene_map,
        simulated,
        LastingMemory(memory),
        robot is not None,
        ask=_ask,
        on_event=show_event,
    )
    for sentence in rule or ():
        conversation.add_rule(sentence)
    if robot is not None:
        conversation.environment = acting.connect(robot, skill_timeout)
    say("chat", _HELP, "dim")
    while (line := acting.read_line("> ")) is not None and slug(line) not in ("quit", "exit"):
        if confirm:
            acting.Confirmation(conversation)
        try:
            with acting.stopping_on_signals():
                _respond(conversation, line)
        except Interrupted as interruption:
            show_episode(interruption.episode)
            raise typer.Exit(acting.INTERRUPTED) from None
        except LookPlanGraphError as error:
            complain(error)


def _respond(conversation: Conversation, line: str) -> None:
    label, colon, goal = line.partition(":")
    if slug(line) in ("", "help", "stop"):
        say("chat", _HELP, "dim")
    elif colon and slug(label) == "goal":
        show_episode(conversation.follow("", goal))
    elif answer := conversation.answer(line):
        for sentence in answer.splitlines():
            say("memory", sentence, "bold cyan")
    elif is_rule(line):
        conversation.add_rule(line)
        say("rule", f"for the rest of this chat: {line}", "bold cyan")
    else:
        show_episode(conversation.follow(line))


def _ask(question: str, choices: Sequence[str]) -> str | None:
    say("question", question, "bold yellow")
    for number, choice in enumerate(choices, start=1):
        say(str(number), choice)
    reply = slug(acting.read_line('Your choice, or "any": ') or "")
    if reply in ("any", "either"):
        return None
    numbered = {str(number): choice for number, choice in enumerate(choices, start=1)}
    typed = set(reply.split("_")) - {"the", "one"}
    fitting = [choice for choice in choices if typed and typed <= set(slug(choice).split("_"))]
    if reply not in numbered and len(fitting) != 1:
        raise InputError("That is not one of the choices, so the instruction is dropped.")
    return numbered.get(reply) or fitting[0]
