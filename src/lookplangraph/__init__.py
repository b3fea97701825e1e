"""Follow spoken-style instructions with a robot whose map is out of date.

The names here are the public API. Modules below the package are free to change.
Start at `Agent` to run one instruction, or at `Session` to take requests all day.
docs/architecture.md follows an instruction through the code.
"""

from lookplangraph.imports import without_collecting

with without_collecting():
    from lookplangraph.agent import Agent, Interrupted, Run
    from lookplangraph.environments.base import Pictures
    from lookplangraph.environments.graph_world import GraphWorld
    from lookplangraph.environments.photo_world import PhotoWorld
    from lookplangraph.episode import Episode
    from lookplangraph.errors import InputError, LookPlanGraphError, SetupError
    from lookplangraph.events import Event
    from lookplangraph.formats import load_scene, save_scene
    from lookplangraph.knowledge.enumerations import Ability, Relation, State, Verb
    from lookplangraph.perception.depth import Depth
    from lookplangraph.planners.base import (
        Briefing,
        Correction,
        Feedback,
        Outcome,
        Planner,
        Question,
        Stop,
    )
    from lookplangraph.robots import Result, Robot, RobotWorld, Status, load_robot
    from lookplangraph.scene.actions import Action
    from lookplangraph.scene.graph import Scene
    from lookplangraph.scene.node import Kind, Node
    from lookplangraph.scene.observation import Observation, Seen, Sighting
    from lookplangraph.session import Session, Turn
    from lookplangraph.site import LastingMemory, Site

__all__ = [
    "Ability",
    "Action",
    "Agent",
    "Briefing",
    "Correction",
    "Depth",
    "Episode",
    "Event",
    "Feedback",
    "GraphWorld",
    "InputError",
    "Interrupted",
    "Kind",
    "LastingMemory",
    "LookPlanGraphError",
    "Node",
    "Observation",
    "Outcome",
    "PhotoWorld",
    "Pictures",
    "Planner",
    "Question",
    "Relation",
    "Result",
    "Robot",
    "RobotWorld",
    "Run",
    "Scene",
    "Seen",
    "Session",
    "SetupError",
    "Sighting",
    "Site",
    "State",
    "Status",
    "Stop",
    "Turn",
    "Verb",
    "load_robot",
    "load_scene",
    "save_scene",
]
