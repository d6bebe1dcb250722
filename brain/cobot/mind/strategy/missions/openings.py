"""Runs one squad's opening: who waits where, and for what, before all go for the objective."""

from math import inf

from cobot.mind.intention import Activity
from cobot.mind.plays import Call, Flank, Opening
from cobot.mind.strategy.missions.plan import Tasks
from cobot.mind.tactics.lanes import STAGING, Advance, Lane
from cobot.mind.tactics.posts import GuardPosts, Stance
from cobot.mind.team_context import TeamContext
from cobot.wire.messages import Item, Pace, Role, State, Throw
from cobot.world.rules import STEP_RANGE, holds

WAITING_ROOM = 350.0  # round the place where a group waits, within which it takes posts
FAKE_AT = 0.75 * STEP_RANGE  # from the other objective, so that its guards hear the running
FAKE_SECONDS = 7.0  # for the guards to leave the real objective
LURK_SECONDS = 4.0  # after the others' first fight at the objective, for the guards to start back
ENOUGH_PICKS = 2  # more players than the enemy, with which a group waits no longer
LONGEST_SECONDS = 75.0  # into the round, after which nobody waits any more


class _Party:
    """Bots who go along a lane, and take posts a given distance short of its end."""

    def __init__(
        self, context: TeamContext, activity: Activity, slots: list[int], lane: Lane, short: float
    ) -> None:
        self._context, self._slots, self._lane, self._short = context, slots, lane, short
        self.stop = lane.spot_before_end(short)
        self._advance = Advance(context, activity, self.stop, dict.fromkeys(slots, lane))
        self._guard: GuardPosts | None = None
        self.arrived_at = inf

    def living(self) -> list[int]:
        return [slot for slot in self._slots if slot in self._context.beliefs.bots]

    def tasks(self, hurry: bool = False) -> Tasks:
        context, slots = self._context, self.living()
        if self._guard is None and any(context.way(slot, self.stop) < WAITING_ROOM for slot in slots):
            self.arrived_at = context.beliefs.now
            self._guard = GuardPosts(context, Activity.HOLD, self.stop, Stance.LINE, WAITING_ROOM)
        return self._guard.tasks(slots) if self._guard else self._advance.tasks(slots, hurry)


class OpeningRun:
    def __init__(self, context: TeamContext, call: Call[Opening], main: Lane, flank: Lane) -> None:
        self._context, self._play, self._squad = context, call.play, call.order
        flankers = [slot for slot in call.order if call.roles[slot] == Role.FLANK]
        self._main = _Party(
            context, Activity.ATTACK, [s for s in call.order if s not in flankers], main, 1.2 * STAGING
        )
        faking = call.play.flank == Flank.FAKE
        activity, short = (Activity.FAKE, FAKE_AT) if faking else (Activity.LURK, 1.2 * STAGING)
        self._flank = _Party(context, activity, flankers, flank, short)
        self._goal, self._decoy = main.spots[-1], flank.spots[-1]
        self._main_fought = inf  # when it first did so at the objective
        self._main_waits = faking or call.play.wait_seconds > 0
        self._flank_waits = call.play.flank in (Flank.FAKE, Flank.LURK)

    def tasks(self, site_reached: bool) -> Tasks:
        """For the bots who are not yet to go for the objective."""
        if not (self._main_waits or self._flank_waits):
            return {}
        self._review(site_reached)
        tasks = self._main.tasks() if self._main_waits else {}
        if self._flank_waits:
            tasks |= self._flank_tasks()
        return tasks

    def set_pace(self, tasks: Tasks) -> None:
        if self._play.run:
            for slot in self._squad:
                if task := tasks.get(slot):
                    task.pace = Pace.WAIT if task.pace == Pace.WAIT else Pace.RUN

    def _review(self, site_reached: bool) -> None:
        context, beliefs, main = self._context, self._context.beliefs, self._main.living()
        if site_reached or any(
            beliefs.bots[slot].state & State.FIGHTING and context.way(slot, self._goal) < STAGING
            for slot in main
        ):
            self._main_fought = min(self._main_fought, beliefs.now)
        if self._play.flank == Flank.FAKE:
            done = beliefs.now > self._flank.arrived_at + FAKE_SECONDS or not self._flank.living()
        else:
            done = beliefs.now > self._main.arrived_at + self._play.wait_seconds
            done |= (
                len(beliefs.enemies) <= len(beliefs.spot) - ENOUGH_PICKS
                and beliefs.now > self._main.arrived_at
            )
        late = beliefs.now - beliefs.live_since > LONGEST_SECONDS or not beliefs.enemies
        self._main_waits &= not (done or late or site_reached)
        carrying = any(beliefs.bots[slot].state & State.HAS_BOMB for slot in self._flank.living())
        self._flank_waits &= not carrying
        self._main_waits &= not carrying
        self._flank_waits &= bool(main) and not late and beliefs.now < self._main_fought + LURK_SECONDS

    def _flank_tasks(self) -> Tasks:
        faking, context = self._play.flank == Flank.FAKE, self._context
        tasks = self._flank.tasks(hurry=faking)
        for slot, task in tasks.items() if faking else ():
            task.pace = Pace.RUN
            noisy = context.beliefs.now < self._flank.arrived_at + FAKE_SECONDS / 2 < inf
            if noisy and holds(context.beliefs.bots[slot].weapons, Item.HEGRENADE):
                task.toss = Throw(Item.HEGRENADE, context.pos(self._decoy))
        return tasks
