"""Makes a scene of a training site that has a map."""

from collections import defaultdict
from typing import Any

from lookplangraph.formats import scene_from_data
from lookplangraph.knowledge.classes import COMMON
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.names import slug
from training.corpus import Entry, Site

_CAN = {
    "surfaces": {"support"},
    "holders": {"contain"},
    "openables": {"contain", "open"},
    "devices": {"switch"},
    "things": set(),
}


def scene_of(site: Site) -> Scene:
    """A thing that is only said to be in a room lies on its floor."""
    entries = {entry.id: entry for entry in site.entries}
    carriers = {entry.at for entry in entries.values() if entry.listed_in == "things"}
    start = site.entries[0].id
    groups: dict[str, dict[str, Any]] = defaultdict(dict)

    def room_of(entry: Entry) -> str:
        return entry.id if entry.listed_in == "rooms" else room_of(entries[entry.at or start])

    def resting(entry: Entry) -> dict[str, str]:
        carrier, room = entries[entry.at or start], room_of(entry)
        if carrier.listed_in not in ("rooms", "people"):
            return {"inside" if "contain" in _CAN[carrier.listed_in] else "ontop": carrier.id}
        floor = f"floor_{list(entries).index(room) + 100}"
        groups["assets"][floor] = {"id": floor, "place": room, "can": ["support"]}
        return {"ontop": floor}

    for entry in entries.values():
        node = {"id": entry.id, "class": slug(entry.name), "attributes": list(entry.attributes)}
        if entry.listed_in == "rooms":
            groups["places"][entry.id] = node
        elif entry.listed_in == "people":
            groups["people"][entry.id] = {**node, "class": "person", "at": room_of(entry)}
        else:
            can = _CAN[entry.listed_in] | set(map(str, COMMON.abilities(slug(entry.name))))
            bears = entry.id in carriers and "contain" not in _CAN[entry.listed_in]
            node["can"] = sorted(can | {"support"} if bears else can)
            is_loose = entry.listed_in == "holders" and entry.at != room_of(entry)
            if entry.listed_in == "things" or is_loose:
                groups["objects"][entry.id] = node | resting(entry)
            else:
                groups["assets"][entry.id] = {**node, "place": room_of(entry)}
    user = site.user if site.user in groups["assets"] else room_of(entries[str(site.user)])
    data = {key: list(nodes.values()) for key, nodes in groups.items()}
    return scene_from_data({"agent": {"at": start}, "user": {"at": user}, **data}, site.name)
