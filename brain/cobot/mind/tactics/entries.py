"""Going into a place that the enemy holds: gather out of its sight, throw, and go in together.

Whoever comes round a corner is seen before he sees, so bots that go in one by one die in the same doorway.
"""

from dataclasses import dataclass, field, replace
from math import dist

import numpy as np

from cobot.mind.events import EntryBegan
from cobot.mind.intention import Activity, Intention, Priority
from cobot.mind.plays import ENTRIES, Entry, PlayCaller
from cobot.mind.tactics import exposure
from cobot.mind.tactics.throws import EntryGrenades
from cobot.mind.team_context import TeamContext
from cobot.social.diagrams.cells import MAX_SQUAD
from cobot.wire.messages import Pace, Phase, State, Throw
from cobot.world.compiled import Array
from cobot.world.rules import RUN_SPEED, holds

HELD = 1.1  # enemies expected to have the next steps in view, from which the place counts as held
LOOK_AHEAD = 5  # spots
FAR = 750.0  # from the doorway to the holders
NEAR = 800.0  # from the doorway, within which a bot takes part
GATHERED = 110.0  # from its place, within which a bot is ready
GATHER_SECONDS = 4.0  # after which they stop waiting for a straggler
ORDER_SECONDS = 0.45  # from an order to a bot that runs
LEAD_SECONDS = 0.25  # between the first bot and the second in the doorway
RANK_SECONDS = 0.06  # between the others
RUSH_SECONDS = 2.5  # after the first is at the doorway
RETRY_SECONDS = 1.5  # after a fight has broken an entry up
_FIGHTING = int(State.FIGHTING)


@dataclass(slots=True)
class _Attempt:
    play: Entry
    doorway: int  # the first spot on the way that the enemy has in view
    places: dict[int, int]  # by slot, in order of rank: the spot to gather at
    grenades: EntryGrenades
    gather_until: float
    starts: dict[int, float] = field(default_factory=dict)  # by slot: when to set off, once that is known
    ends: float = np.inf


class Entries:
    """Watches every bot's way ahead, and takes over its task while it enters a held place."""

    def __init__(self, context: TeamContext, caller: PlayCaller) -> None:
        self._context, self._beliefs, self._caller = context, context.beliefs, caller
        self._attempts: dict[int, _Attempt] = {}  # by slot
        self._free_until: dict[int, float] = {}  # by slot: it begins no entry before then
        self._waited = False
        self.turned_back = False  # A squad has called to go for another objective.
        exposure.first_held(context, np.zeros(0, np.int64), HELD)  # so that it is not compiled in mid-round

    def task(self, slot: int, planned: Intention) -> Intention:
        attempt = self._attempts.get(slot)
        if attempt is None:
            return planned
        if self._beliefs.now >= attempt.starts.get(slot, np.inf):
            return replace(
                planned, pace=Pace.RUN, priority=max(planned.priority, Priority.ROLE), entering=True
            )
        if attempt.starts:  # It takes up its route again now, so as to set off on time.
            return replace(
                planned, pace=Pace.WAIT, priority=max(planned.priority, Priority.ROLE), entering=True
            )
        return Intention(Activity.GATHER, Priority.CHANCE, self._context.node(attempt.places[slot]))

    def throw(self, slot: int) -> Throw | None:
        attempt = self._attempts.get(slot)
        return attempt.grenades.throw(slot) if attempt else None

    def update(self, tasks: dict[int, Intention], can_turn_back: bool) -> None:
        beliefs = self._beliefs
        self.turned_back = False
        if beliefs.new_round or not beliefs.enemies or beliefs.game.phase != Phase.LIVE:
            self._attempts, self._free_until, self._waited = {}, {}, False
            return
        able = [
            slot
            for slot, task in tasks.items()
            if slot in beliefs.bots and slot not in self._context.commanded and _may_stop(task)
        ]
        for attempt in {id(each): each for each in self._attempts.values()}.values():
            self._carry_on(attempt, able)
        free = [slot for slot in able if slot not in self._attempts]
        for slot in free:
            moved = beliefs.news or beliefs.spot[slot] != beliefs.last_spot.get(slot)
            if moved and beliefs.now >= self._free_until.get(slot, 0.0) and slot not in self._attempts:
                self._begin(slot, [other for other in free if other not in self._attempts], can_turn_back)

    def _begin(self, slot: int, free: list[int], can_turn_back: bool) -> None:
        context, beliefs = self._context, self._beliefs
        if beliefs.bots[slot].state & _FIGHTING:
            return
        ahead = context.route_ahead(slot, LOOK_AHEAD)
        index, holders = exposure.first_held(context, ahead, HELD)
        if index <= 0:
            return
        doorway = int(ahead[index])
        group = sorted(
            (other for other in free if self._bound_for(other, doorway)),
            key=lambda s: context.way(s, doorway),
        )
        if slot not in group or any(beliefs.bots[other].state & _FIGHTING for other in group):
            return
        squad = group[:MAX_SQUAD]
        ranges = np.linalg.norm(context.atlas.spot_pos - context.atlas.spot_pos[doorway], axis=1)
        plays = [play for play in ENTRIES if self._fits(play, squad, can_turn_back)]
        call = self._caller.call(plays, squad, doorway, wide=bool(holders @ ranges > FAR * holders.sum()))
        order = call.order + group[MAX_SQUAD:]
        if call.play.turn_back:
            self.turned_back = True
            self._free_until |= dict.fromkeys(group, beliefs.now + GATHER_SECONDS)
            return
        self._waited = call.play.wait_seconds > 0
        places = dict(
            zip(order, self._gathering_places(ahead[: index + 1], holders, len(order)), strict=True)
        )
        grenades = EntryGrenades(context, call.play.grenades, holders, doorway, order[::-1])
        attempt = _Attempt(call.play, doorway, places, grenades, beliefs.now + GATHER_SECONDS)
        self._attempts |= dict.fromkeys(order, attempt)

    def _bound_for(self, slot: int, doorway: int) -> bool:
        context = self._context
        if context.way(slot, doorway) >= NEAR:
            return False
        ahead = context.route_ahead(slot, 2 * LOOK_AHEAD)
        return len(ahead) > 1 and context.navigator.distances_to(doorway)[ahead].min() < 2 * GATHERED

    def _fits(self, play: Entry, squad: list[int], can_turn_back: bool) -> bool:
        beliefs = self._beliefs
        if play.turn_back:
            return can_turn_back and len(squad) == len(beliefs.bots)
        if play.wait_seconds:
            return not self._waited and not beliefs.game.bomb_planted and beliefs.game.time_left > 60
        allowed = beliefs.game.allowed if self._context.tactics.grenades else 0
        # A play is named for its last grenade, and is not offered without one.
        return not play.grenades or any(
            holds(beliefs.bots[slot].weapons & allowed, play.grenades[-1]) for slot in squad
        )

    def _gathering_places(self, way: Array, holders: Array, count: int) -> list[int]:
        """Spots on this side of the doorway that the holders cannot see, the nearest to it first."""
        context = self._context
        here, doorway = int(way[0]), int(way[-1])
        to_doorway, from_here = (
            context.navigator.distances_to(doorway),
            context.navigator.distances_from(here),
        )
        to_here = context.navigator.distances_to(here)
        near = np.flatnonzero(
            (to_doorway < NEAR) & (from_here < from_here[doorway] + to_doorway / 2) & (to_here < NEAR)
        )
        if not len(near):
            return [here] * count
        seen = context.atlas.sees[near] @ holders
        detour = np.maximum(from_here[near] + to_doorway[near] - from_here[doorway], 0) / 4
        best = near[np.argsort(to_doorway[near] + detour + 4000 * seen, kind="stable")[:count]]
        best = best[np.argsort(to_doorway[best], kind="stable")].tolist()
        return [*best, *[best[-1]] * count][:count]

    def _carry_on(self, attempt: _Attempt, able: list[int]) -> None:
        context, beliefs = self._context, self._beliefs
        members = [slot for slot in attempt.places if slot in able and self._attempts.get(slot) is attempt]
        surprised = not attempt.starts and any(beliefs.bots[slot].state & _FIGHTING for slot in members)
        if surprised or beliefs.now > attempt.ends:
            members = []
        for slot in attempt.places.keys() - members:
            if self._attempts.get(slot) is attempt:
                del self._attempts[slot]
                self._free_until[slot] = beliefs.now + RETRY_SECONDS * surprised
        if not members or attempt.starts or attempt.ends < np.inf:
            return
        ready = [
            slot
            for slot in members
            if dist(beliefs.bots[slot].pos, context.pos(attempt.places[slot])) < GATHERED
        ]
        if len(ready) < len(members) and beliefs.now < attempt.gather_until and not attempt.grenades.begun:
            return
        if attempt.play.wait_seconds:
            attempt.ends = beliefs.now + attempt.play.wait_seconds
        elif (burst := attempt.grenades.update(members)) is not None:
            self._set_off(attempt, members, burst)

    def _set_off(self, attempt: _Attempt, members: list[int], burst: float) -> None:
        """Times each bot so that they reach the doorway in order of rank, just after the burst."""
        runs = {
            slot: ORDER_SECONDS + self._context.way(slot, attempt.doorway) / RUN_SPEED for slot in members
        }
        first_in = max(burst, self._beliefs.now + runs[members[0]])
        for rank, slot in enumerate(members):
            attempt.starts[slot] = first_in + (rank and LEAD_SECONDS + (rank - 1) * RANK_SECONDS) - runs[slot]
        attempt.ends = first_in + RUSH_SECONDS
        self._context.note(EntryBegan(members))


def _may_stop(task: Intention) -> bool:
    return task.priority < Priority.SAFETY and not task.escort and task.activity != Activity.PLANT
