"""With no objective: arm, then go together to where the enemy is likeliest to be."""

from dataclasses import dataclass, field
from functools import partial
from math import dist
from typing import NamedTuple

import numpy as np

from cobot.mind.intention import Activity, Intention, Priority
from cobot.mind.strategy.missions.plan import Plan, Tasks, TeamRelations
from cobot.mind.tactics.lanes import Advance
from cobot.mind.team_context import TeamContext
from cobot.wire.messages import Body, Item, Pace, State, Throw, Vec
from cobot.world.compiled import Array
from cobot.world.rules import HE_RANGE, best_gun, has_primary, holds, opponent

RETHINK_SECONDS = 5.0
SEARCHED = 200.0  # a place this near has been looked at
ARMING_SECONDS = 10.0  # after a spawn, from when a bot with any gun fights with that
ARMOURY_RANGE = 1200.0
STEALTHY_SECONDS = 30.0  # with no sign of the enemy, after which he has to be run down
LOB_RANGES = (750.0, 1100.0)  # at which a throw that clears a wall is down again when it goes off
LOB_SECONDS = 1.5  # to start a throw
FETCH_SECONDS = 6.0  # after which a grenade on the floor counts as out of reach


class Lob(NamedTuple):
    point: Vec
    stand: int  # the spot to throw from
    until: float


@dataclass(slots=True)
class HunterState:
    began: float
    gun_spot: int | None = None  # the spot where it looks for a weapon
    searched: set[int] = field(default_factory=set)  # such spots
    grenade: tuple[int, float] | None = None  # the one it fetches, and since when
    given_up: set[int] = field(default_factory=set)  # such grenades
    aiming_since: float | None = None  # at an enemy in sight, with this grenade
    lob: Lob | None = None


class Hunt(Plan):
    def __init__(self, context: TeamContext, relations: TeamRelations) -> None:
        super().__init__(context, relations)
        self._advance: Advance | None = None
        self._chosen_at = self._last_sign = 0.0
        self._lives: dict[int, HunterState] = {}
        self._their_ground = np.zeros(len(context.atlas.spot_node), bool)  # all that the enemy can walk to
        for spawn in context.atlas.spawns[opponent(context.team)].tolist():
            self._their_ground |= context.navigator.distances_from(spawn) < np.inf

    def begin(self) -> None:
        super().begin()
        self._advance, self._lives, self._last_sign = None, {}, self.beliefs.now

    def tasks(self) -> Tasks:
        beliefs = self.beliefs
        self._lives = {slot: self._lives.get(slot) or HunterState(beliefs.now) for slot in beliefs.bots}
        tasks = {slot: task for slot, bot in beliefs.bots.items() if (task := self._own_task(bot))}
        slots = [slot for slot in beliefs.bots if slot not in tasks]
        return tasks | self._hunt(slots) if slots else tasks

    def _hunt(self, slots: list[int]) -> Tasks:
        context, beliefs = self.context, self.beliefs
        if signs := context.threat.recent():
            self._last_sign = beliefs.now
        if (
            self._advance is None
            or beliefs.now - self._chosen_at > RETHINK_SECONDS * (1 if signs else 4)
            or any(context.way(slot, self._advance.goal) < SEARCHED for slot in slots)
        ):
            self._advance = Advance(context, Activity.HUNT, self._likeliest(slots[0]), {})
            self._chosen_at = beliefs.now
        return self._advance.tasks(slots, beliefs.now - self._last_sign > STEALTHY_SECONDS)

    def _own_task(self, bot: Body) -> Intention | None:
        """What a bot has to do before, or instead of, hunting with the others."""
        context, beliefs, life = self.context, self.beliefs, self._lives[bot.slot]
        if beliefs.game.gun_game:
            return None
        weapons = bot.weapons & beliefs.game.allowed
        ways = context.navigator.distances_from(beliefs.spot[bot.slot])[self._their_ground]
        apart = len(ways) > 0 and ways.min() == np.inf  # as some maps keep the teams
        gunless = best_gun(weapons) == Item.KNIFE
        grenade_map = any(thing.item == Item.HEGRENADE for thing in beliefs.loot.values())
        # With no knife there is nothing to be done at close quarters either.
        cut_off = apart or (gunless and not holds(bot.weapons, Item.KNIFE) and len(ways) > 0)
        stranded = cut_off and (gunless or not beliefs.contacts)
        if gunless or stranded:
            if holds(weapons, Item.HEGRENADE):
                life.grenade = None
                return self._throw_at_sight(bot, life) or (self._lob(bot, life) if cut_off else None)
            life.lob = life.aiming_since = None
            close = any(dist(contact.pos, bot.pos) < HE_RANGE for contact in beliefs.contacts.values())
            if (cut_off or not close) and (task := self._fetch_grenade(bot, life)):
                return task
        fresh = beliefs.now - max(life.began, beliefs.live_since) < ARMING_SECONDS
        if not has_primary(weapons) and (fresh or (stranded and (apart or grenade_map))):
            return self._search_gun_spots(bot, life, Priority.SAFETY if stranded else Priority.DUTY)
        life.gun_spot = None
        return None

    def _search_gun_spots(self, bot: Body, life: HunterState, priority: Priority) -> Intention | None:
        """It only has to get a weapon in view: picking it up is the bot's own desire."""
        context = self.context
        if life.gun_spot is not None and context.way(bot.slot, life.gun_spot) == 0:
            life.searched.add(life.gun_spot)
            life.gun_spot = None
        if life.gun_spot is None:
            taken = life.searched | {other.gun_spot for other in self._lives.values()}
            free = [gun_spot for gun_spot in context.atlas.armoury.tolist() if gun_spot not in taken]
            ways = context.navigator.distances_from(self.beliefs.spot[bot.slot])[free]
            if not free or ways.min() > ARMOURY_RANGE:
                life.searched.clear()
                return None
            life.gun_spot = free[int(ways.argmin())]
        return Intention(Activity.ARM, priority, context.node(life.gun_spot), Pace.RUN)

    def _fetch_grenade(self, bot: Body, life: HunterState) -> Intention | None:
        navigator, beliefs = self.context.navigator, self.beliefs
        if life.grenade and beliefs.now - max(life.grenade[1], beliefs.live_since) > FETCH_SECONDS:
            life.given_up.add(life.grenade[0])
            life.grenade = None
        if life.grenade is None or life.grenade[0] not in beliefs.loot:
            taken = life.given_up | {other.grenade[0] for other in self._lives.values() if other.grenade}
            from_here = navigator.distances_from(beliefs.spot[bot.slot])
            ways = {
                number: float(from_here[navigator.spot_at(thing.pos)])
                for number, thing in beliefs.loot.items()
                if thing.item == Item.HEGRENADE and number not in taken
            }
            if (
                not ways
                or min(ways.values()) > ARMOURY_RANGE
                or not holds(beliefs.game.allowed, Item.HEGRENADE)
            ):
                life.grenade = None
                return None
            life.grenade = min(ways, key=ways.__getitem__), beliefs.now
        pos = beliefs.loot[life.grenade[0]].pos
        return Intention(Activity.FETCH_GRENADE, Priority.SAFETY, navigator.node_at(pos), Pace.RUN, end=pos)

    def _throw_at_sight(self, bot: Body, life: HunterState) -> Intention | None:
        seen = [each.pos for each in self.beliefs.contacts.values() if self.beliefs.now - each.time < 1]
        points = [pos for pos in seen if HE_RANGE < dist(pos, bot.pos) < LOB_RANGES[1]]
        if not points:
            return None
        life.aiming_since = life.aiming_since or self.beliefs.now
        if self.beliefs.now - life.aiming_since > LOB_SECONDS and not bot.state & State.THROWING:
            return None  # There is a mate or a wall in the way.
        return Intention(
            Activity.BOMBARD,
            Priority.SAFETY,
            toss=Throw(Item.HEGRENADE, min(points, key=partial(dist, bot.pos))),
        )

    def _lob(self, bot: Body, life: HunterState) -> Intention:
        """Throws at a guess. The atlas does not say where a grenade can fly, so it tries many places."""
        context, now = self.context, self.beliefs.now
        if life.lob is None or (now > life.lob.until and not bot.state & State.THROWING):
            mass = (context.threat.mass + np.float64(1e-4)) * self._their_ground
            point = context.pos(int(context.rng.choice(len(mass), p=mass / mass.sum())))
            apart = np.linalg.norm(context.atlas.spot_pos - np.array(point), axis=1)
            ways = context.navigator.distances_from(self.beliefs.spot[bot.slot])
            stand = int((ways + 5 * abs(apart - context.rng.uniform(*LOB_RANGES))).argmin())
            life.lob = Lob(point, stand, now + context.seconds_to(bot.slot, stand) + LOB_SECONDS)
        there = context.way(bot.slot, life.lob.stand) == 0
        toss = Throw(Item.HEGRENADE, life.lob.point) if there else None
        return Intention(Activity.BOMBARD, Priority.SAFETY, context.node(life.lob.stand), Pace.RUN, toss=toss)

    def _likeliest(self, slot: int, among: Array | None = None) -> int:
        """A spot the bot can get to that shows it the most of where the enemy may be.

        Only the spots that are true in `among` count, unless the bot can get to none of them.
        """
        context = self.context
        ways = context.navigator.distances_from(self.beliefs.spot[slot])
        fitting, mass = (ways > 2 * SEARCHED) & (ways < np.inf), context.threat.mass
        if among is not None and (fitting & among).any():
            fitting, mass = fitting & among, mass * among
        open_spots = np.flatnonzero(fitting)
        if not len(open_spots):
            return self.beliefs.spot[slot]
        likely = open_spots[np.argsort(-mass[open_spots], kind="stable")[:12]]
        options = np.concatenate([likely, context.rng.choice(open_spots, 24)])
        shown = context.atlas.sees[options] @ mass + 5 * mass[options] + 1e-3
        return int(options[(shown / (1 + ways[options] / 3000)).argmax()])
