"""Good manners, as costs in actions: which appliance suits a thing, and where it may be left."""

from collections.abc import Iterable

from lookplangraph.knowledge import table
from lookplangraph.knowledge.classes import Classes
from lookplangraph.scene.domain import BUILT_IN
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.hazards import Fate, ruins
from lookplangraph.scene.node import Ability, Node

MAKESHIFT = 4.0
"""Washing a shirt in the sink: a washing machine is worth a short walk."""
LAST_RESORT = 30.0
"""Cooling a thing in the freezer: any other appliance in the building is better."""
UNFIT = 200.0
"""Washing a shirt in the dishwasher: any skill that will do is better."""
ON_AN_APPLIANCE = 10.0
"""Leaving a thing where it may later be heated or washed by mistake."""
OUT_OF_SIGHT, ON_A_CUPBOARD = 2.0, 0.5
"""Leaving a thing inside something, and at what has a door. A plain surface wins a tie."""

_TABLE = table("housekeeping")
_FATES = {Ability.HEAT: Fate.HEATED, Ability.WASH: Fate.WASHED}


def is_unfit(scene: Scene, item: str, appliance: str, treatment: Ability) -> bool:
    """Whether a thing is known not to belong in an appliance. An unheard-of one is not."""
    classes, cls = scene.domain.classes, scene[item].cls
    if treatment in _FATES and ruins(scene[appliance], _FATES[treatment], scene[item], classes):
        return True
    purpose = _made_for(scene[appliance], classes)
    in_its_name = scene[appliance].cls.split("_")[:-1]  # A bottle washer is no washing machine.
    if purpose is None or _is_among(cls, [*purpose, *in_its_name], classes):
        return False
    return any(map(BUILT_IN.classes.is_known, classes.kinds(cls)))


def misuse(scene: Scene, item: str, appliance: str, treatment: Ability) -> float:
    """How much worse an appliance is for a thing than one that is made for it."""
    classes, cls = scene.domain.classes, scene[item].cls
    if is_unfit(scene, item, appliance, treatment):
        return UNFIT
    if _is_among(scene[appliance].cls, _TABLE["last_resort"], classes):
        return LAST_RESORT
    purpose = _made_for(scene[appliance], classes)
    if purpose is not None:
        return 0.0 if _is_among(cls, purpose, classes) else LAST_RESORT
    return MAKESHIFT if _is_among(cls, _TABLE["particular"], classes) else 0.0


def clutter(asset: Node, classes: Classes) -> float:
    """How much a thing left at an asset is out of place."""
    cost: float = max(_TABLE["poor_surfaces"].get(kind, 0) for kind in classes.kinds(asset.cls))
    if BUILT_IN.treatments_of(asset.can):
        cost += ON_AN_APPLIANCE
    if Ability.OPEN in asset.can:
        cost += ON_A_CUPBOARD
    if Ability.SUPPORT not in asset.can:
        cost += OUT_OF_SIGHT
    return cost


def _made_for(appliance: Node, classes: Classes) -> list[str] | None:
    """The kinds of thing that an appliance takes; none if it takes all sorts."""
    purposes: dict[str, list[str]] = _TABLE["made_for"]
    return next((purposes[cls] for cls in purposes if classes.is_a(appliance.cls, cls)), None)


def _is_among(cls: str, kinds: Iterable[str], classes: Classes) -> bool:
    return any(classes.is_a(cls, kind) for kind in kinds)
