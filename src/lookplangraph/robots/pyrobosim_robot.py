"""A robot in the pyrobosim simulator, which plans its paths, grasps, and detects objects.

In pyrobosim's terms a location is a piece of furniture, and its children are its surfaces. A
hallway joins two rooms, and is a door in our map.
"""

import logging
import math
import threading
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any

from lookplangraph.errors import InputError, require
from lookplangraph.formats.importers import import_map, pyrobosim_world
from lookplangraph.robots.base import Result, Robot, Status
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.names import slug
from lookplangraph.scene.node import Ability, Kind, Node, Relation, State
from lookplangraph.scene.observation import Observation, Sighting

PLANS = 5
"""How often pyrobosim's randomised planner is asked for a path that keeps to the route."""
_HAND_FULL = Result.unmet("hand_full", "The hand is not empty.")


class PyRoboSim(Robot):
    """Drives the first robot of a pyrobosim world file, for `--robot pyrobosim:WORLD`.

    `world` and `robot` are pyrobosim's own objects. A `realtime_factor` of 1 drives at true speed;
    the default does not wait.
    """

    def __init__(self, world_file: str | Path, realtime_factor: float = -1) -> None:
        imported = import_map(world_file)
        wanted = pyrobosim_world.IMPORTER.name
        if imported.format != wanted:
            raise InputError(f"{world_file}: this is a {imported.format}, not a {wanted}.")
        self._map, self._speed = imported.scene, realtime_factor
        locations = [node for node in self._map if node.kind in (Kind.PLACE, Kind.ASSET)]
        self._map_nodes = {node.source_id: node for node in locations}
        """Our places and assets, by pyrobosim's names for them."""
        self._stopped = threading.Event()
        self._shapely = require("shapely", "pyrobosim")
        self._path = require("pyrobosim.utils.path", "pyrobosim").Path
        self.world = _load(Path(world_file))
        self.robot = self.world.robots[0]

    def goto(self, target: Node, route: Sequence[Node]) -> Result:
        """Drive through the hallways of the route. At one that is shut, stop before it."""
        self._stopped.clear()
        rooms = [self._entity(place) for place in route]
        goal = self._entity(target)
        if goal is None and target.kind is Kind.ASSET:
            return Result.unmet("absent", f"pyrobosim has no {target.id}.")
        if goal is None or None in rooms:
            return Result.unmet("no_path", f"pyrobosim does not know the way to {target.id}.")
        stops: list[list[Any]] = []
        for (room, beyond), place in zip(pairwise(rooms), route[1:], strict=True):
            hallway = self._hallway(room, beyond)
            if hallway is None:
                return Result.unmet("no_path", f"No hallway leads to {place.id}.", blocked=place)
            near, far = _ends(hallway, room)
            if not hallway.is_open:
                shut = Result.unmet("closed", f"The hallway to {place.id} is shut.", blocked=place)
                result = self._drive([*stops, [near]], rooms)
                return shut if result.ok else result
            stops.append([far])
        if target.kind is Kind.ASSET:
            stops.append([pose for surface in goal.children for pose in _poses_at(surface)])
        elif stops:
            stops.append(_poses_at(goal))
        return self._drive(stops, rooms)

    def look(self, asset: Node) -> Observation | Result:
        """Run pyrobosim's detector on each surface of the furniture."""
        self._stopped.clear()
        location = self._location()
        if location is None or location is not self._entity(asset):
            return Result.unmet("away", f"The robot is not at {asset.id}.")
        states = self._states(location)
        if not location.is_open:
            return Observation(states=states)
        found: list[Any] = []
        for surface in self._surfaces(location):
            result = self._step_to(surface)
            if result.ok:
                result = _result(self.robot.detect_objects())
            if not result.ok:
                return result
            found += [item for item in self.robot.last_detected_objects if item.parent is surface]
        relation = self._relation(location)
        sightings = (Sighting(item.category, relation, can=frozenset()) for item in found)
        return Observation(tuple(sightings), states)

    def pick_up(self, item: Node) -> Result:
        """Grasp the object of that name if it is here, or else another of its class."""
        if self.robot.manipulated_object:
            return _HAND_FULL
        if unmet := self._unmet_at_location(item.parent):
            return unmet
        here = [thing for surface in self._location().children for thing in surface.children]
        fitting = [thing for thing in here if slug(thing.category) == item.cls]
        if not fitting:
            return Result.unmet("absent", f"There is no {item.cls} here.")
        thing = max(fitting, key=lambda thing: thing.name == item.source_id)
        result = self._step_to(thing.parent)
        if not result.ok:
            return result
        return _result(self.robot.pick_object(thing.name))

    def put_on(self, item: Node, target: Node) -> Result:
        """Put the held object on the first surface of the furniture that has room."""
        if not self.robot.manipulated_object:
            return Result.unmet("not_held", "The hand is empty.")
        if target.kind is not Kind.ASSET:
            return Result.unmet("unable", "pyrobosim cannot stack objects.")
        if unmet := self._unmet_at_location(target.id, self._entity(target)):
            return unmet
        for surface in self._surfaces(self._location()):
            result = self._step_to(surface)
            if not result.ok:
                return result
            placed = self.robot.place_object()
            if placed.status.name != "PLANNING_FAILURE":
                break
        return _result(placed)

    put_inside = put_on

    def open(self, target: Node) -> Result:
        """Open a piece of furniture or a hallway."""
        return self._set_open(target, True)

    def close(self, target: Node) -> Result:
        """Shut a piece of furniture or a hallway."""
        return self._set_open(target, False)

    def stop(self) -> None:
        """Cancel the motion, and any planning of a path."""
        self._stopped.set()
        if self.robot.is_busy():
            self.robot.cancel_actions()

    def status(self) -> Status:
        """Report the furniture or the room where the robot is, its hand and its pose."""
        site = self._location() or self._room()
        pose, holding = self.robot.get_pose(), self.robot.manipulated_object is not None
        return Status(site.name, holding, (pose.x, pose.y, pose.get_yaw()))

    def truth(self) -> Scene:
        """The imported map, with every object, door and the robot as pyrobosim has them now."""
        scene = self._map.copy()
        ids = {node.source_id: node.id for node in scene.objects()}
        for node_id in ids.values():
            scene.remove(node_id)
        scene.agent_at, scene.holding = self._map_nodes[self.status().at].id, None
        for location in self.world.locations:
            scene.gain(self._map_nodes[location.name].id, *self._states(location))
        for door in scene.doors:
            is_open = self._hallway_of(scene[door]).is_open
            scene.gain(door, State.OPEN if is_open else State.CLOSED)
        for thing in self.world.objects:
            node_id = ids.get(thing.name, slug(thing.name))
            scene.put(Node(node_id, Kind.OBJECT, slug(thing.category), source_id=thing.name))
            if thing is self.robot.manipulated_object:
                scene.holding = node_id
            else:
                location = thing.parent.parent
                scene.move(node_id, self._map_nodes[location.name].id, self._relation(location))
        return scene

    def _entity(self, node: Node) -> Any:
        """pyrobosim's own object for a place or an asset, if it has one."""
        name = node.source_id or node.name
        return self.world.get_entity_by_name(name) if name in self._map_nodes else None

    def _hallway(self, room: Any, beyond: Any) -> Any:
        """The hallway between two rooms, if there is one. Of several, an open one is preferred."""
        hallways = self.world.get_hallways_from_rooms(room, beyond)
        return max(hallways, key=lambda each: (each.is_open, not each.is_locked), default=None)

    def _hallway_of(self, door: Node) -> Any:
        if not door.between or any(place not in self._map for place in door.between):
            return None
        first, second = (self._entity(self._map[place]) for place in door.between)
        return self._hallway(first, second)

    def _location(self) -> Any:
        """The piece of furniture that the robot stands at, if any."""
        return self.robot.location.parent if self.robot.at_object_spawn() else None

    def _room(self) -> Any:
        pose = self.robot.get_pose()
        point = self._shapely.Point(pose.x, pose.y)
        return min(self.world.rooms, key=lambda room: room.polygon.distance(point))

    def _surfaces(self, location: Any) -> list[Any]:
        """A location's surfaces, the one at hand first."""
        return sorted(location.children, key=lambda surface: surface is not self.robot.location)

    def _relation(self, location: Any) -> Relation:
        inside = Ability.CONTAIN in self._map_nodes[location.name].can
        return Relation.INSIDE if inside else Relation.ONTOP

    def _states(self, location: Any) -> frozenset[State]:
        if location.is_open and Ability.OPEN not in self._map_nodes[location.name].can:
            return frozenset()
        return frozenset({State.OPEN if location.is_open else State.CLOSED})

    def _unmet_at_location(self, name: str | None, wanted: Any = None) -> Result | None:
        """Why the robot cannot reach into the furniture, if it cannot."""
        self._stopped.clear()
        location = self._location()
        if location is None or wanted not in (None, location):
            return Result.unmet("away", f"The robot is not at {name}.")
        if not location.is_open:
            return Result.unmet("closed", f"{name} is closed.")
        return None

    def _set_open(self, target: Node, should_open: bool) -> Result:
        if target.kind is Kind.OBJECT:
            return Result.unmet("unable", "pyrobosim's objects have no lids.")
        if target.kind is Kind.DOOR:
            return self._set_hallway_open(target, should_open)
        location = self._location()
        if location is None or location is not self._entity(target):
            return Result.unmet("away", f"The robot is not at {target.id}.")
        return self._work_door(location, should_open)

    def _set_hallway_open(self, door: Node, should_open: bool) -> Result:
        self._stopped.clear()
        hallway, room = self._hallway_of(door), self._room()
        if hallway is None:
            return Result.unmet("unable", f"pyrobosim has no hallway for {door.id}.")
        if room not in (hallway.room_start, hallway.room_end):
            return Result.unmet("away", f"The robot is not next to {door.id}.")
        if hallway.is_open != should_open:
            if self.robot.manipulated_object and not hallway.is_locked:
                return _HAND_FULL
            near, _ = _ends(hallway, room)
            result = self._drive([[near]], [])
            if not result.ok:
                return result
        return self._work_door(hallway, should_open)

    def _work_door(self, entity: Any, should_open: bool) -> Result:
        if entity.is_open == should_open:
            return Result.success()
        if entity.is_locked:
            return Result.unmet("locked" if should_open else "unable", f"{entity.name} is locked.")
        if self.robot.manipulated_object:
            return _HAND_FULL
        result = _result(self.robot.open_location() if should_open else self.robot.close_location())
        if result.ok and entity in self.world.hallways:
            self.robot.reset_path_planner()  # Its grid or road map has the old doors.
        return result

    def _step_to(self, surface: Any) -> Result:
        if self.robot.location is surface:
            return Result.success()
        return self._drive([_poses_at(surface)], [])

    def _drive(self, stops: list[list[Any]], rooms: list[Any]) -> Result:
        """Make one drive through the stops, entering no room but these and the present one.

        Each stop is a list of poses, of which any one will do.
        """
        others = [room for room in self.world.rooms if room not in (*rooms, self._room())]
        poses = [self.robot.get_pose()]
        for choices in stops:
            leg = self._plan_leg(poses[-1], choices, others)
            if leg is None:
                if self._stopped.is_set():
                    return Result.stopped()
                return Result.failed("No path was found that keeps to the route.")
            poses += leg
        if len(poses) == 1:
            return Result.success()
        if self._stopped.is_set():
            return Result.stopped()
        return _result(self.robot.navigate(path=self._path(poses), realtime_factor=self._speed))

    def _plan_leg(self, start: Any, choices: list[Any], avoid: list[Any]) -> list[Any] | None:
        """The poses of a path to one of the choices that crosses no room to avoid."""
        if any(start.is_approx(pose) for pose in choices):
            return []
        free = [pose for pose in choices if not self.robot.is_in_collision(pose)] or choices
        free.sort(key=lambda pose: math.dist((pose.x, pose.y), (start.x, start.y)))
        for goal in (free * PLANS)[:PLANS]:
            if self._stopped.is_set():
                break
            path = self.robot.plan_path(start, goal)
            if path is not None and path.num_poses > 1:
                line = self._shapely.LineString([(pose.x, pose.y) for pose in path.poses])
                if not any(room.polygon.intersects(line) for room in avoid):
                    return list(path.poses[1:])
        return None


def _poses_at(entity: Any) -> list[Any]:
    """Where the robot may stand in a room, or at a surface."""
    return [node.pose for node in entity.graph_nodes]


def _ends(hallway: Any, room: Any) -> Any:
    """Where the robot stands at a hallway: on this room's side, and on the other."""
    if hallway.room_start is room:
        return hallway.nav_poses
    return hallway.nav_poses[::-1]


def _result(result: Any) -> Result:
    """Convert pyrobosim's result. After our own checks, an unmet precondition is a flat battery."""
    message = result.message or ""
    if result.is_success():
        return Result.success()
    if result.status.name == "CANCELED":
        return Result.stopped(message)
    if result.status.name in ("PRECONDITION_FAILURE", "INVALID_ACTION"):
        return Result.unmet("unable", message)
    return Result.failed(message)


def _load(file: Path) -> Any:
    loader = require("pyrobosim.core", "pyrobosim").WorldYamlLoader()
    level = logging.root.manager.disable
    logging.disable(max(level, logging.INFO))
    try:
        world = loader.from_file(file)
    except Exception as error:
        raise InputError(f"{file}: pyrobosim cannot load it: {error!r}.") from error
    finally:
        logging.disable(level)
    for robot in world.robots:
        robot.stop_sensor_threads()  # They would keep the program alive, and we read none of them.
    if not (world.robots and world.robots[0].path_planner and world.robots[0].path_executor):
        raise InputError(f"{file}: it needs a robot with a path_planner and a path_executor.")
    for logger in (world.logger, world.robots[0].logger, logging.getLogger("pyrobosim")):
        logger.setLevel(logging.ERROR)
    return world
