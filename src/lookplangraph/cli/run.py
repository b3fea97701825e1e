"""`lookplangraph run`"""

from pathlib import Path
from typing import Annotated

import typer

from lookplangraph.api import PERFECT, Agent
from lookplangraph.cli import options
from lookplangraph.cli.terminal import show_episode, show_event
from lookplangraph.environments.base import Environment
from lookplangraph.environments.graph import GraphWorld
from lookplangraph.environments.photos import PhotoWorld
from lookplangraph.errors import InputError
from lookplangraph.formats import load_scene
from lookplangraph.planners.base import Outcome
from lookplangraph.scene.graph import Scene


def run(
    scene: Annotated[Path, typer.Argument(help="The map, which may be out of date.")],
    instruction: Annotated[str, typer.Argument(help="What to do, in everyday words.")] = "",
    world: Annotated[
        Path | None, typer.Option(metavar="SCENE", help="The true world. By default, the map.")
    ] = None,
    photos: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Pictures named after the map's assets.")
    ] = None,
    goal: Annotated[
        str | None, typer.Option(help="A goal to plan for, in place of an instruction.")
    ] = None,
    planner: options.PlannerName = "goal",
    model: options.ModelSpec = None,
    vision: options.VisionSpec = None,
    base_url: options.BaseUrl = None,
    max_steps: options.MaxSteps = None,
    option: options.PlannerOptions = None,
    no_cache: options.NoCache = False,
    as_json: options.AsJson = False,
) -> None:
    """Follow an instruction in a scene."""
    scene_map = load_scene(scene)
    truth = load_scene(world) if world else None
    environment = _environment(scene_map, truth, photos, vision)
    agent = Agent(
        planner,
        model=model,
        vision=vision,
        base_url=base_url,
        max_steps=max_steps,
        options=options.parse_options(option),
        cache=not no_cache,
    )
    episode = agent.run(
        instruction, scene_map, environment, goal=goal, on_event=None if as_json else show_event
    )
    if as_json:
        print(episode.model_dump_json())
    else:
        show_episode(episode)
    raise typer.Exit(0 if episode.outcome is Outcome.DONE else 1)


def _environment(
    scene_map: Scene, truth: Scene | None, photos: Path | None, vision: str | None
) -> Environment:
    if photos is None:
        return GraphWorld(truth or scene_map)
    if vision != PERFECT:
        return PhotoWorld(photos, scene_map, truth)
    if truth is None:
        raise InputError("--vision perfect reads the true graph: add --world, or drop --photos.")
    return GraphWorld(truth)
