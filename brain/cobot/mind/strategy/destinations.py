"""Turns "go there" into an intention, for team brains and the environment's agents."""

from contextlib import suppress
from functools import lru_cache

import numpy as np

from cobot.mind.intention import Activity, Intention, Priority
from cobot.mind.strategy.missions.bomb import DEFUSE_REACH
from cobot.mind.team_context import TeamContext
from cobot.support.documents import as_choice
from cobot.support.errors import CobotError
from cobot.wire.messages import Body, State, Team, Use, UseKind, Vec
from cobot.world.atlas import Atlas, Goal
from cobot.world.navigation.navigator import Navigator

STAY, BOMB, ENEMY = "stay", "bomb", "enemy"
NODES_PER_PLACE = 5  # spots round a place's middle, so that a team does not queue for one
WORLD_EDGE = 32768.0  # No map reaches it.
_HAS_BOMB = int(State.HAS_BOMB)
_STAYING = Intention(Activity.STAY, Priority.DUTY)


@lru_cache(maxsize=4)
def standing_nodes(atlas: Atlas) -> dict[str, list[int]]:
    """Nodes to stand on in each place that can be walked to, from its middle outward."""
    navigator = Navigator(atlas)
    starts = [int(spots[0]) for spots in atlas.spawns.values() if len(spots)]
    reachable = np.isfinite([navigator.distances_from(spot) for spot in starts]).any(axis=0)
    found = {}
    for number, name in enumerate(atlas.places):
        spots = np.flatnonzero((atlas.spot_place == number) & reachable)
        if len(spots):
            off = np.linalg.norm(atlas.spot_pos[spots] - atlas.spot_pos[spots].mean(axis=0), axis=1)
            ways = navigator.distances_from(int(spots[off.argmin()]))[spots]
            found[name] = atlas.spot_node[spots[ways.argsort(kind="stable")[:NODES_PER_PLACE]]].tolist()
    return found


def destination_names(atlas: Atlas) -> list[str]:
    return list(dict.fromkeys([STAY, BOMB, ENEMY, *standing_nodes(atlas)]))


def _position(given: Vec) -> Vec:
    with suppress(TypeError, ValueError):
        x, y, z = map(float, given)
        if all(abs(part) < WORLD_EDGE for part in (x, y, z)):
            return x, y, z
    raise CobotError(f"{given!r} is no destination: give a name, or an x, y and z on the map")


class Destinations:
    """The intentions that it gives are shared: copy one before changing it."""

    def __init__(self, context: TeamContext) -> None:
        self._context, self._beliefs = context, context.beliefs
        atlas = context.atlas
        self._places = {
            name: [Intention(Activity.GO, Priority.DUTY, node, place=name) for node in nodes]
            for name, nodes in standing_nodes(atlas).items()
        }
        self._spellings = {as_choice(name): name for name in reversed(destination_names(atlas))}
        self._plants = {}
        for site in context.objectives(Goal.BOMB_SITE):
            node = int(site.nodes[0])
            x, y, z = atlas.node_pos[node].tolist()
            plant = Intention(Activity.PLANT, Priority.DUTY, node, use=Use(UseKind.PLANT, (x, y, z)))
            self._plants[context.place(site.spot)] = plant

    def intention(self, bot: Body, destination: str | Vec) -> Intention:
        """The bomb's carrier plants at a site, and a counter-terrorist at the bomb defuses it."""
        if not isinstance(destination, str):
            end = _position(destination)
            return Intention(Activity.GO, Priority.DUTY, self._context.navigator.node_at(end), end=end)
        if destination not in self._places:
            destination = self._spellings.get(as_choice(destination), destination)
        if destination == STAY:
            return _STAYING
        if destination == BOMB:
            return self._to_bomb()
        if destination == ENEMY:
            return self._to_enemy(bot)
        if bot.state & _HAS_BOMB and destination in self._plants:
            return self._plants[destination]
        if not (places := self._places.get(destination)):
            names = ", ".join(destination_names(self._context.atlas))
            raise CobotError(f"{destination!r} is no destination on this map, which has: {names}")
        return places[bot.slot % len(places)]

    def _to_bomb(self) -> Intention:
        beliefs = self._beliefs
        if not (bomb := beliefs.bomb):
            return _STAYING
        node = self._context.navigator.node_at(bomb.pos)
        if beliefs.team == Team.T or not beliefs.game.bomb_planted:
            return Intention(Activity.GO_TO_BOMB, Priority.DUTY, node, end=bomb.pos)
        if bomb.error >= DEFUSE_REACH:  # It is only heard: go to where it sounds to be, and look down for it.
            return Intention(Activity.FIND_BOMB, Priority.DUTY, node, look=bomb.pos)
        return Intention(Activity.DEFUSE, Priority.DUTY, node, use=Use(UseKind.HOLD, bomb.pos), end=bomb.pos)

    def _to_enemy(self, bot: Body) -> Intention:
        if not self._beliefs.contacts:
            return _STAYING
        context = self._context
        spots = [contact.spot for contact in self._beliefs.contacts.values()]
        nearest = min(spots, key=lambda spot: context.way(bot.slot, spot))
        return Intention(Activity.GO_TO_ENEMY, Priority.DUTY, context.node(nearest))
