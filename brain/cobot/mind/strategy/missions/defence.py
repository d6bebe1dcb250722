"""Holding objectives: how many guard which, and when they come over to help."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from cobot.mind.intention import Activity
from cobot.mind.plays import FORMATIONS, ROTATIONS, Formation, Rotation
from cobot.mind.strategy.missions.plan import MOST_OBJECTIVES, TAKE_POSTS, Plan, Tasks, TeamRelations
from cobot.mind.strategy.playbook import Playbook
from cobot.mind.tactics.lanes import Lane, find_lanes
from cobot.mind.tactics.posts import Stance
from cobot.mind.team_context import TeamContext
from cobot.wire.messages import Role, State
from cobot.world.atlas import Objective
from cobot.world.rules import RUN_SPEED, opponent

SET_UP_SECONDS = 20.0  # into the round, during which guards run to their posts
HEAD_START = 2.0 * RUN_SPEED  # by which guards must reach a forward post before any attacker can
PEEK_AHEAD = 1500.0  # from the objective
PEEK_SECONDS = 30.0  # into the round, after which nobody stays forward on his own
FORWARD_RADIUS = 500.0  # round a forward place, within which its guards stand
RECALL_SECONDS = 10.0  # after which the same attack is worth another call
RALLY_SHORT = 1100.0  # from a given-up objective, towards the guards' spawn
RESERVE_RADIUS = 300.0
RALLY_SECONDS = 12.0


class Station(NamedTuple):
    objective: int
    forward: float = 0.0  # as Formation.forward
    reserve: bool = False
    peeking: bool = False
    crossfire: bool = False


class Defence(Plan):
    def __init__(self, context: TeamContext, relations: TeamRelations, objectives: list[Objective]) -> None:
        super().__init__(context, relations)
        self.objectives = objectives[:MOST_OBJECTIVES]
        ours, theirs = context.spawn(context.team), context.spawn(opponent(context.team))
        self._their_lanes = [find_lanes(context, theirs, goal.spot) for goal in self.objectives]
        self._our_lanes = [find_lanes(context, ours, goal.spot, most=1) for goal in self.objectives]
        self._lead = context.navigator.distances_from(theirs).clip(0, 1e6) - context.navigator.distances_from(
            ours
        )
        farthest = np.max([context.navigator.distances_to(goal.spot) for goal in self.objectives], axis=0)
        self._between = int(np.where(self._lead >= HEAD_START, farthest, np.inf).argmin())
        self._playbook = Playbook(0.45 + 0.3 * np.eye(len(self.objectives)))  # picks the objective to favour
        self._favoured = 0
        self._likeliest_lanes: list[Lane | None] = []  # this round's, by objective
        self._stations: dict[int, Station] = {}  # by slot
        self._came_for: dict[int, int] = {}  # by enemy
        self._answered = (-1, 0, 0.0)  # the last attack called for: its objective, size and time
        self._rally: tuple[int, float] | None = None  # where those who fell back meet, and until when

    def begin(self) -> None:
        super().begin()
        self._came_for.clear()
        self._answered, self._rally, self._stations = (-1, 0, 0.0), None, {}
        self._likeliest_lanes = [self._likeliest(lanes) for lanes in self._their_lanes]
        count = len(self.objectives)
        self._favoured = self._playbook.draw(self.context.rng)
        for number, squad in enumerate(self.squads()):
            call = self.call(self._formations(), squad, self.objectives[self._favoured].spot)
            size = -(-len(squad) // count) if call.play.spread else len(squad)
            size = 1 if call.play.reserve else size
            for rank, slot in enumerate(call.order):
                objective = (self._favoured + (number + rank // size) * call.play.spread) % count
                forward = PEEK_AHEAD if call.roles[slot] == Role.PEEK else call.play.forward
                self._stations[slot] = Station(
                    objective, forward, peeking=call.roles[slot] == Role.PEEK, crossfire=call.play.crossfire
                )
                if call.play.reserve and not forward:
                    self._stations[slot] = Station(self._favoured, reserve=True)
        shares = Counter(self.objectives[station.objective].name for station in self._stations.values())
        self.announce("Hold " + ", ".join(f"{name} with {number}" for name, number in shares.items()))

    def end(self, won: bool) -> None:
        came = np.bincount(list(self._came_for.values()), minlength=len(self.objectives))
        self._playbook.learn(self._favoured, came.tolist(), won)

    def tasks(self) -> Tasks:
        context, beliefs = self.context, self.beliefs
        for slot in beliefs.bots:
            self._stations.setdefault(slot, Station(slot % len(self.objectives)))
        self._recall_peekers()
        self._answer_attack()
        hurry = beliefs.now - beliefs.live_since < SET_UP_SECONDS or bool(context.threat.recent())
        tasks: Tasks = {}
        for station in sorted({self._stations[slot] for slot in beliefs.bots}):
            slots = [slot for slot in beliefs.bots if self._stations[slot] == station]
            tasks |= self._tasks_at(station, slots, hurry)
        return tasks

    def _formations(self) -> list[Formation]:
        several = len(self.objectives) > 1
        plays = [play for play in FORMATIONS if several or (play.spread and not play.reserve)]
        if (stacking := self.context.tactics.stacking) is not None and several:
            stack = self.context.rng.random() < stacking
            plays = [play for play in plays if play.spread != stack and not (play.reserve or play.forward)]
        return plays

    def _tasks_at(self, station: Station, slots: list[int], hurry: bool) -> Tasks:
        goal = self.objectives[station.objective].spot
        if station.reserve:
            return self.guard(Activity.GUARD, self._between, Stance.LINE, RESERVE_RADIUS).tasks(slots, hurry)
        if station.forward and (centre := self._forward_spot(station)) != goal:
            return self.guard(Activity.GUARD, centre, Stance.LINE, FORWARD_RADIUS).tasks(slots, hurry)
        if station.objective != self._answered[0]:
            return self.guard(
                Activity.GUARD, goal, Stance.CROSSFIRE if station.crossfire else Stance.LINE
            ).tasks(slots, hurry)
        if self._rally and not self._rallied(slots):
            return self.guard(Activity.FALL_BACK, self._rally[0], Stance.LINE, RESERVE_RADIUS).tasks(
                slots, True
            )
        return self.go_and_guard(Activity.GUARD, goal, Stance.LINE, slots)

    def _forward_spot(self, station: Station) -> int:
        """On the attackers' likeliest lane, as far out as the play asks and the guards can get first."""
        if lane := self._likeliest_lanes[station.objective]:
            for spot in lane.spots:
                if lane.remaining[spot] <= station.forward and self._lead[spot] >= HEAD_START:
                    return spot
        return self.objectives[station.objective].spot

    def _likeliest(self, lanes: list[Lane]) -> Lane | None:
        """The one where most have been met, and at first the shortest."""
        return max(
            lanes,
            key=lambda lane: lane.usual_enemies(self.context, 0.0) + (lane is lanes[0]) / 2,
            default=None,
        )

    def _recall_peekers(self) -> None:
        """A bot that peeks is there to see them coming, and goes back once it has."""
        context, beliefs = self.context, self.beliefs
        for slot, bot in beliefs.bots.items():
            if self._stations[slot].peeking:
                met = bot.state & State.FIGHTING or any(
                    context.way(slot, spot) < PEEK_AHEAD / 2 for spot in context.threat.recent(1.0)
                )
                if met or beliefs.now - beliefs.live_since > PEEK_SECONDS:
                    self._stations[slot] = Station(self._stations[slot].objective)

    def _answer_attack(self) -> None:
        context, beliefs = self.context, self.beliefs
        pressure = [0] * len(self.objectives)
        for slot, (time, spot) in context.threat.located.items():
            if beliefs.now - time < 6 and (found := self.objective_near(self.objectives, spot)) is not None:
                self._came_for[slot] = found
                pressure[found] += 1
                if context.navigator.distances_to(self.objectives[found].spot)[spot] < TAKE_POSTS / 2:
                    context.progress = max(context.progress, 0.5)
        most = max(pressure)
        if most:
            self._send_reserve(pressure.index(most))
        pressed, (before, size, time) = pressure.index(most), self._answered
        enough = most >= min(context.tactics.rotate_at, max(len(beliefs.enemies), 1)) and 2 * most > sum(
            pressure
        )
        news = pressed != before or most >= size + 2 or beliefs.now - time > RECALL_SECONDS
        if not (enough and news) or all(self._stations[slot] == Station(pressed) for slot in beliefs.bots):
            return
        self._answered = pressed, most, beliefs.now
        for squad in self.squads():
            away = [slot for slot in squad if self._stations[slot].objective != pressed]
            plays = [play for play in ROTATIONS if self._fits(play, len(away), len(squad), pressed)]
            call = self.call(plays, squad, self.objectives[pressed].spot)
            staying = [slot for slot in reversed(call.order) if slot in away][: call.play.stay]
            if call.play.stay < len(squad):
                self._rotate([slot for slot in squad if slot not in staying], pressed, call.play.fall_back)

    def _send_reserve(self, objective: int) -> None:
        if reserve := [slot for slot, station in self._stations.items() if station.reserve]:
            self._rotate(reserve, objective, fall_back=False)

    def _fits(self, play: Rotation, away: int, size: int, pressed: int) -> bool:
        if play.fall_back:
            return 0 < away < size and bool(self._our_lanes[pressed])
        return play.stay >= size or play.stay == 0 or play.stay < away

    def _rotate(self, slots: list[int], pressed: int, fall_back: bool) -> None:
        objective = self.objectives[pressed]
        self._stations |= dict.fromkeys(slots, Station(pressed))
        self._rally = None
        if fall_back:
            self._rally = (
                self._our_lanes[pressed][0].spot_before_end(RALLY_SHORT),
                self.beliefs.now + RALLY_SECONDS,
            )
        self.announce(f"They are at {objective.name}, {'fall back' if fall_back else 'rotate'}")

    def _rallied(self, slots: list[int]) -> bool:
        assert self._rally
        spot, until = self._rally
        if self.beliefs.now > until or all(self.context.way(slot, spot) < TAKE_POSTS for slot in slots):
            self._rally = None
        return self._rally is None
