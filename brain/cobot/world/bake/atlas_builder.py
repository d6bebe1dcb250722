"""Bakes an atlas from a map's .bsp, and from the admin's files for it if there are any."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from scipy.sparse.csgraph import dijkstra

from cobot.wire.messages import Team
from cobot.world.atlas import ENEMY, ON_LADDER, SCRIPTED, Atlas, Goal, Objective, indices
from cobot.world.bake.brush_entities import BrushEntities
from cobot.world.bake.ground.apply_hints import mark_spots
from cobot.world.bake.ground.nodes import Ground, find_ground
from cobot.world.bake.objectives import HOSTAGES, Zone, attackers, find_zones, mission_of
from cobot.world.bake.place_names import name_places
from cobot.world.bake.spots import Spots, playable_nodes
from cobot.world.bake.terrain import approaches_to, choke_of, cover_of, sniping_of, traffic_of
from cobot.world.bake.visibility import wall_distances, who_sees_whom
from cobot.world.bsp.reader import Bsp, read_bsp
from cobot.world.compiled import Array
from cobot.world.importers.files import gather_hints
from cobot.world.importers.hints import Hints
from cobot.world.navigation.grid import NodeFinder

PICK_UP_RANGE = 96.0  # units between a weapon and the nearest node, for it to be within reach
HOSTAGE_COST = 400.0  # units, for a step to where a hostage stands


def bake(bsp: bytes, extras: Sequence[Path] = ()) -> Atlas:
    """`extras` are the admin's files for this map: notes, and other bots' waypoints."""
    return bake_level(read_bsp(bsp), gather_hints(extras))


def bake_level(level: Bsp, hints: Hints) -> Atlas:
    strict, lenient = BrushEntities(level), BrushEntities(level, lenient=True)
    atlas = _bake(level, strict, hints)
    if atlas.unreachable:
        atlas = min(atlas, _bake(level, lenient, hints), key=lambda each: len(each.unreachable))
    mark_spots(atlas, hints)
    return atlas


def _unreachable(ground: Ground, zones: list[Zone], reached: dict[Team, Array]) -> list[str]:
    back, spawns = ground.graph().T.tocsr(), np.concatenate(list(ground.spawns.values()))
    names = [
        zone.name
        for zone in zones
        if not len(zone.nodes) or np.isinf(dijkstra(back, indices=zone.nodes, min_only=True)[spawns]).any()
    ]
    apart = all(map(np.any, reached.values())) and not (reached[Team.T] & reached[Team.CT]).any()
    return [*names, ENEMY] if apart else names


def _can_be_played_for(zone: Zone, reached: dict[Team, Array]) -> bool:
    """Whether the side that needs an objective can get to it, if the map has that side."""
    own = reached[Team.T if zone.kind in (Goal.BOMB_SITE, Goal.ESCAPE) else Team.CT]
    return bool(len(zone.nodes) and (own[zone.nodes].any() or not own.any()))


def _weapons(level: Bsp, ground: Ground, playable: Array) -> Array:
    finder = NodeFinder(ground.pos, playable & (ground.flags & (ON_LADDER | SCRIPTED) == 0))
    found = [(finder.nearest(*gun.origin), gun.origin) for gun in level.all("armoury_entity")]
    return indices([node for node, at in found if np.linalg.norm(ground.pos[node] - at) < PICK_UP_RANGE])


def _round_hostages(level: Bsp, ground: Ground) -> Array:
    """Link costs that keep routes clear of the hostages, who are solid and mostly stand still."""
    taken = np.zeros(len(ground.pos), bool)
    for hostage in level.all(*HOSTAGES):
        taken |= (abs(ground.pos - hostage.origin) < (30, 30, 60)).all(axis=1)
    costs: Array = ground.cost + np.float32(HOSTAGE_COST) * taken[ground.target]
    return costs


def _central(pos: Array, spots: Array) -> int:
    return int(spots[np.linalg.norm(pos[spots] - np.median(pos[spots], axis=0), axis=1).argmin()])


def _bake(level: Bsp, brush_entities: BrushEntities, hints: Hints) -> Atlas:
    collision, ground = find_ground(level, brush_entities, hints)
    playable = playable_nodes(ground)
    zones = find_zones(level, collision, ground, playable)
    reached = {team: ground.reached_by(team) for team in ground.spawns}
    unreachable = _unreachable(ground, zones, reached)
    zones = [zone for zone in zones if _can_be_played_for(zone, reached)]
    mission = mission_of(zones)
    spots = Spots(ground, playable, np.concatenate([*ground.spawns.values(), *(z.nodes[:1] for z in zones)]))
    pos = ground.pos[spots.nodes].astype(np.float64)
    anyone = np.concatenate(list(ground.spawns.values()))
    spawns = {
        team: np.unique(spots.of_node[own if len(own) else anyone]) for team, own in ground.spawns.items()
    }
    homes = {team: _central(pos, own) for team, own in spawns.items()}
    origins = sorted(homes, key=lambda team: team != attackers(mission))

    objectives, landmarks = [], {}
    for zone in zones:
        own = indices(list(dict.fromkeys(spots.of_node[zone.nodes].tolist())))
        ways_in = approaches_to(spots.graph, own, [homes[team] for team in origins])
        objectives.append(Objective(zone.kind, zone.name, zone.nodes, int(own[0]), ways_in))
        if zone.kind != Goal.RESCUE or not np.isin(own, spawns[Team.CT]).any():
            landmarks[zone.name if zone.kind in (Goal.BOMB_SITE, Goal.VIP_EXIT) else zone.name.lower()] = own
    landmarks |= {f"{team.name} spawn": own for team, own in spawns.items()}

    sees, reach = who_sees_whom(collision, pos), wall_distances(collision, pos)
    traffic = traffic_of(spots.graph, [*homes.values(), *(goal.spot for goal in objectives)])
    cover = np.round(cover_of(reach), 2)
    places, spot_place = name_places(spots.graph, pos, reach, landmarks)
    return Atlas(
        node_pos=ground.pos,
        node_flags=ground.flags,
        node_facing=ground.facing,
        node_spot=spots.of_node,
        link_start=indices(np.searchsorted(ground.source, np.arange(len(ground.pos) + 1))),
        link_to=ground.target,
        link_cost=_round_hostages(level, ground),
        link_move=ground.move,
        link_flags=ground.link_flags,
        spot_node=spots.nodes,
        spot_graph=spots.graph,
        sees=sees,
        cover=cover,
        sniping=sniping_of(pos, sees, cover, traffic),
        choke=choke_of(reach, traffic),
        spot_place=spot_place,
        places=places,
        mission=mission,
        spawns=spawns,
        objectives=objectives,
        armoury=np.unique(spots.of_node[_weapons(level, ground, playable)]),
        unreachable=unreachable,
    )
