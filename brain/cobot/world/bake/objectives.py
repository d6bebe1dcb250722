"""A map's mission and the nodes of its objectives, from its entities and never from its name."""

from dataclasses import dataclass
from string import ascii_uppercase

import numpy as np
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import cdist

from cobot.wire.messages import Team
from cobot.world.atlas import IN_WATER, LOW, ON_LADDER, ROOMY, SCRIPTED, Goal, Mission, indices
from cobot.world.bake.ground.nodes import Ground
from cobot.world.bake.ground.player_moves import is_clear
from cobot.world.bsp.reader import EMPTY, Bsp, Entity
from cobot.world.bsp.tracing import POINT, STANDING, WALL, Brush, CollisionMap, contents, make_collision_map
from cobot.world.compiled import Array, compiled

POINT_ZONE_RADIUS = 256.0  # the game's, for a zone that is a point
SAME_ZONE = 300.0  # units between two parts of one objective
HOSTAGES = ("hostage_entity", "monster_scientist")
HOSTAGE_REACH = 64.0
MARGINS = (40.0, 20.0, 4.0, 0.0)  # how far inside a zone its nodes should be, best first
FEWEST_NODES = 4  # a smaller margin is tried until a zone has this many
MAX_PARTS = 256  # entities of one kind of objective
_TITLES = {
    Goal.HOSTAGE: "Hostages",
    Goal.RESCUE: "Rescue zone",
    Goal.VIP_EXIT: "VIP exit",
    Goal.ESCAPE: "Escape zone",
}


@dataclass(eq=False)
class Zone:
    """An objective before it has spots."""

    kind: Goal
    name: str
    nodes: Array  # from the middle outward; none when no one can get there


def find_zones(bsp: Bsp, collision: CollisionMap, ground: Ground, playable: Array) -> list[Zone]:
    hostages = bsp.all(*HOSTAGES)
    rescue = (
        bsp.brushes("func_hostage_rescue") or bsp.all("info_hostage_rescue") or bsp.all("info_player_start")
    )
    parts = {
        Goal.BOMB_SITE: _bomb_sites(bsp),
        Goal.HOSTAGE: hostages,
        Goal.RESCUE: rescue if hostages else [],
        Goal.VIP_EXIT: bsp.brushes("func_vip_safetyzone"),
        Goal.ESCAPE: bsp.brushes("func_escapezone"),
    }
    standing = ground.flags & (ON_LADDER | SCRIPTED) == 0
    zones = []
    for kind, entities in parts.items():
        groups = _groups(bsp, entities[:MAX_PARTS])
        for number, group in enumerate(groups):
            for usable in (standing & playable, standing):  # a way in and no way out is better than none
                if kind == Goal.HOSTAGE:
                    nodes = np.unique(
                        np.concatenate([_beside(collision, ground, usable, each) for each in group])
                    )
                else:
                    nodes = _inside(bsp, ground, usable, group)
                if len(nodes):
                    break
            zones.append(Zone(kind, _name(kind, number, len(groups)), _outward(ground, nodes)))
    return zones


def mission_of(zones: list[Zone]) -> Mission:
    """Pass only reachable zones: mappers add a bomb site out of reach just to make rounds end on time."""
    kinds = {zone.kind for zone in zones}
    for needs, mission in (
        ({Goal.VIP_EXIT}, Mission.VIP),
        ({Goal.ESCAPE}, Mission.ESCAPE),
        ({Goal.BOMB_SITE}, Mission.BOMB),
        ({Goal.HOSTAGE, Goal.RESCUE}, Mission.HOSTAGE),
    ):
        if needs <= kinds:
            return mission
    return Mission.FIGHT


def attackers(mission: Mission) -> Team:
    return Team.CT if mission in (Mission.HOSTAGE, Mission.VIP) else Team.T


def _bomb_sites(bsp: Bsp) -> list[Entity]:
    """Site A first. Sites carry no letter, but a mapper paints one nearby or names what each blows up."""
    signs = [decal.origin for decal in bsp.all("infodecal") if decal.get("texture", "").lower() == "{sitea"]

    def rank(site: Entity) -> tuple[float, str]:
        middle = bsp.box_of(site).mean(axis=0) if bsp.model_of(site) else site.origin
        return cdist([middle], signs).mean() if signs else 0.0, site.get("target", "").lower()

    return sorted((bsp.brushes("func_bomb_target") or bsp.all("info_bomb_target"))[:MAX_PARTS], key=rank)


def _name(kind: Goal, number: int, count: int) -> str:
    if kind == Goal.BOMB_SITE:
        return ascii_uppercase[number] if number < len(ascii_uppercase) else str(number + 1)
    return _TITLES[kind] if count == 1 else f"{_TITLES[kind]} {number + 1}"


def _groups(bsp: Bsp, entities: list[Entity]) -> list[list[Entity]]:
    if not entities:
        return []
    boxes = np.array([bsp.box_of(e) if bsp.model_of(e) else [e.origin] * 2 for e in entities])
    gaps = np.maximum(boxes[:, None, 0] - boxes[None, :, 1], 0)
    apart = np.linalg.norm(np.maximum(gaps, gaps.transpose(1, 0, 2)) * (1, 1, 4), axis=2)
    count, group = connected_components(apart < SAME_ZONE, directed=False)
    return [[entities[at] for at in np.flatnonzero(group == each)] for each in range(count)]


def _outward(ground: Ground, nodes: Array) -> Array:
    if not len(nodes):
        return indices([])
    pos = ground.pos[nodes]
    off = np.linalg.norm((pos - np.median(pos, axis=0)) * (1, 1, 4), axis=1)
    return indices(nodes[np.argsort(off + 64 * (ground.flags[nodes] & ROOMY == 0), kind="stable")])


def _beside(collision: CollisionMap, ground: Ground, usable: Array, hostage: Entity) -> Array:
    x, y, z = hostage.origin
    off = ground.pos - (x, y, z)
    near = usable & (np.hypot(off[:, 0], off[:, 1]) <= HOSTAGE_REACH) & (off[:, 2] < 40) & (off[:, 2] > -120)
    return indices([
        node
        for node, (a, b, c) in zip(np.flatnonzero(near), ground.pos[near].tolist(), strict=True)
        if is_clear(collision, WALL, POINT, (a, b, c + 30), (x, y, z + 30))
    ])  # fmt: skip


def _inside(bsp: Bsp, ground: Ground, usable: Array, parts: list[Entity]) -> Array:
    nodes = np.flatnonzero(usable)
    pos = ground.pos[nodes].astype(np.float64)
    shapes = make_collision_map(bsp, [Brush(part, 0) for part in parts if bsp.model_of(part)])
    points = [part.origin for part in parts if not bsp.model_of(part)]
    # A hostage must get in as well as his rescuer, and stops well short of him.
    reach = cdist(np.add(pos, (0, 0, 36)), points).min(axis=1) if points else None
    found = indices([])
    for margin in MARGINS:
        inside = _touching(shapes, pos, margin) if reach is None else reach < POINT_ZONE_RADIUS - 3 * margin
        found = nodes[inside]
        easy = found[ground.flags[found] & (LOW | IN_WATER) == 0]
        if len(easy) >= FEWEST_NODES:
            return indices(easy)
    return found


@compiled
def _touching(shapes: CollisionMap, pos: Array, margin: float) -> Array:
    """Whether a player touches one of the brushes wherever he stands within the margin."""
    inside = np.zeros(len(pos), np.bool_)
    for node in range(len(pos)):
        for dx, dy in ((0.0, 0.0), (1.0, 1.0), (-1.0, 1.0), (1.0, -1.0), (-1.0, -1.0)):
            feet = (pos[node, 0] + dx * margin, pos[node, 1] + dy * margin, pos[node, 2] + 0.5)
            inside[node] = False
            for brush in range(1, len(shapes.brushes)):
                inside[node] |= contents(shapes, brush, STANDING, feet) != EMPTY
            if not inside[node]:
                break
    return inside
