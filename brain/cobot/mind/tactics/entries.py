"""Going into a place that the enemy holds: close up out of its sight, throw, and go in together.

Whoever comes round a corner is seen before he sees, so bots that go in one by one die in the same doorway.
"""

from dataclasses import dataclass, field, replace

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
from cobot.world.rules import holds

HELD = 1.1  # enemies expected to have the next steps in view, from which the place counts as held
LOOK_AHEAD = 5  # spots
FAR = 750.0  # from the doorway to the holders
NEAR = 800.0  # from the doorway, within which a bot takes part
SAME_DOORWAY = 220.0
HALT = 260.0  # from the doorway, where the first bot is told to stop; he runs on for a reaction time
RANK_GAP = 30.0  # The others stop so much farther back for each rank.
AT_OBJECTIVE = 900.0  # from the doorway
HALT_SECONDS = 22.0  # on the bomb, with less than which there is no time to halt
GATHER_SECONDS = 3.0  # after which they stop waiting for a straggler
ORDER_SECONDS = 0.45  # from an order to a bot that runs
LEAD_SECONDS = 0.15  # by which the first bot sets off before the others, from a halt
RUSH_SECONDS = 2.5  # after the first is at the doorway
RETRY_SECONDS = 1.5  # after a fight has broken an entry up
_FIGHTING = int(State.FIGHTING)


@dataclass(slots=True)
class _Attempt:
    play: Entry
    doorway: int  # the first spot on the way that the enemy has in view
    order: list[int]  # slots by rank
    grenades: EntryGrenades
    gather_until: float
    halted: set[int] = field(default_factory=set)
    starts: float = np.inf  # when the first of the order sets off
    head_start: float = 0.0  # seconds that he needs to get in front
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

    @property
    def under_way(self) -> bool:
        return bool(self._attempts)

    def task(self, slot: int, planned: Intention) -> Intention:
        attempt = self._attempts.get(slot)
        if attempt is None:
            return planned
        if self._beliefs.now >= attempt.starts + attempt.head_start * (slot != attempt.order[0]):
            return replace(
                planned, pace=Pace.RUN, priority=max(planned.priority, Priority.CHANCE), entering=True
            )
        pace = Pace.WAIT if slot in attempt.halted else None
        return replace(
            planned,
            activity=Activity.GATHER,
            priority=Priority.CHANCE,
            pace=pace,
            entering=attempt.grenades.begun,
        )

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
        if not self._worth_a_halt(doorway, ranges):
            plays = [play for play in plays if not (play.grenades or play.wait_seconds)]
        call = self._caller.call(plays, squad, doorway, wide=bool(holders @ ranges > FAR * holders.sum()))
        order = call.order + group[MAX_SQUAD:]
        if call.play.turn_back:
            self.turned_back = True
            self._free_until |= dict.fromkeys(group, beliefs.now + GATHER_SECONDS)
            return
        self._waited = call.play.wait_seconds > 0
        grenades = EntryGrenades(context, call.play.grenades, holders, doorway, order[::-1])
        attempt = _Attempt(call.play, doorway, order, grenades, beliefs.now + GATHER_SECONDS)
        self._attempts |= dict.fromkeys(order, attempt)
        if not (call.play.grenades or call.play.wait_seconds):
            self._set_off(attempt, order, beliefs.now)

    def _worth_a_halt(self, doorway: int, ranges: Array) -> bool:
        """A halt costs time and surprise. It is for an enemy who has shown, or for an objective."""
        context, game = self._context, self._beliefs.game
        if game.bomb_planted and game.bomb_time_left < HALT_SECONDS:
            return False
        if any(ranges[spot] < exposure.HOLDING_RANGE for spot in context.threat.recent()):
            return True
        goals = context.atlas.objectives if context.attacking or game.bomb_planted else []
        return any(context.navigator.distances_to(goal.spot)[doorway] < AT_OBJECTIVE for goal in goals)

    def _bound_for(self, slot: int, doorway: int) -> bool:
        context = self._context
        if context.way(slot, doorway) >= NEAR:
            return False
        ahead = context.route_ahead(slot, 2 * LOOK_AHEAD)
        return len(ahead) > 1 and context.navigator.distances_to(doorway)[ahead].min() < SAME_DOORWAY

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

    def _carry_on(self, attempt: _Attempt, able: list[int]) -> None:
        context, beliefs = self._context, self._beliefs
        members = [slot for slot in attempt.order if slot in able and self._attempts.get(slot) is attempt]
        timed = attempt.starts < np.inf
        surprised = beliefs.now < attempt.starts and any(
            beliefs.bots[slot].state & _FIGHTING for slot in members
        )
        if surprised or beliefs.now > attempt.ends:
            members = []
        for slot in attempt.order:
            if slot not in members and self._attempts.get(slot) is attempt:
                del self._attempts[slot]
                self._free_until[slot] = beliefs.now + RETRY_SECONDS * surprised
        if not members or timed:
            return
        for rank, slot in enumerate(members):
            if context.way(slot, attempt.doorway) < HALT + RANK_GAP * rank:
                attempt.halted.add(slot)
        if not attempt.halted.issuperset(members) and beliefs.now < attempt.gather_until:
            return
        attempt.halted.update(members)
        if attempt.play.wait_seconds:
            attempt.ends = min(attempt.ends, beliefs.now + attempt.play.wait_seconds)
        elif (burst := attempt.grenades.update(members)) is not None:
            self._set_off(attempt, members, burst)

    def _set_off(self, attempt: _Attempt, members: list[int], burst: float) -> None:
        """They go as one, so that the first reaches the doorway just after the burst."""
        runs = [self._context.seconds_to(slot, attempt.doorway) for slot in members]
        attempt.starts = max(burst - ORDER_SECONDS - runs[0], self._beliefs.now)
        attempt.head_start = runs[0] - min(runs) + LEAD_SECONDS * bool(attempt.halted)
        attempt.halted = set(members)
        attempt.ends = attempt.starts + ORDER_SECONDS + runs[0] + RUSH_SECONDS
        self._context.note(EntryBegan(members))


def _may_stop(task: Intention) -> bool:
    return task.priority < Priority.SAFETY and not task.escort and task.activity != Activity.PLANT
