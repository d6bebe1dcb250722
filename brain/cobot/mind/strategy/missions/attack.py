"""Going for an objective: which one, by which lanes, and when to stop being careful."""

import numpy as np

from cobot.mind.intention import Activity, Priority
from cobot.mind.plays import OPENINGS, Flank, Opening
from cobot.mind.strategy.missions.openings import OpeningRun
from cobot.mind.strategy.missions.plan import MOST_OBJECTIVES, Plan, Tasks, TeamRelations
from cobot.mind.strategy.playbook import Playbook
from cobot.mind.tactics.lanes import Advance, Lane, find_lanes
from cobot.mind.tactics.posts import Stance
from cobot.mind.team_context import TeamContext
from cobot.wire.messages import Role
from cobot.world.atlas import Objective
from cobot.world.rules import RUN_SPEED, opponent

ARRIVED = 450.0  # from the objective's middle
SLACK_SECONDS = 25.0  # kept in hand for fights on the way
LAST_SECONDS = 8.0  # in hand, below which a bot stops for nothing
LONG_WAY_COST = 0.3  # in chance of winning, at first guess, for a lane twice as long as the shortest
AVOIDANCE = 1.5  # A lane is drawn e to this power times less often for each enemy usually met on it.
SWITCH_SECONDS = 60.0  # on the clock, without which there is no time to go for another objective


class Attack(Plan):
    def __init__(self, context: TeamContext, relations: TeamRelations, objectives: list[Objective]) -> None:
        super().__init__(context, relations)
        self.objectives, context.attacking = objectives[:MOST_OBJECTIVES], True
        self._lanes = [self._lanes_to(goal) for goal in self.objectives]
        self._ways = [
            (target, lane) for target, lanes in enumerate(self._lanes) for lane in range(len(lanes))
        ] or [(0, 0)]
        # One playbook picks the objective, so that one with many lanes is not picked more often.
        self._targets = sorted({target for target, _ in self._ways})
        self._where = Playbook(0.7 - 0.25 * np.eye(len(self.objectives))[self._targets])
        longer = [lane.length / max(lanes[0].length, 1.0) - 1 for lanes in self._lanes for lane in lanes] or [
            0.0
        ]
        self._which_way = Playbook(0.6 - LONG_WAY_COST * np.array(longer)[:, None])
        self._way = 0
        self._met: dict[int, int] = {}  # by enemy: the objective he was first seen at
        self._openings: list[OpeningRun] = []
        self._switched = False
        self.target = self.objectives[0]
        self.advance = Advance(context, Activity.ATTACK, self.target.spot, {})

    def begin(self) -> None:
        super().begin()
        context, self._switched = self.context, False
        self._met.clear()
        context.threat.expect_guards_at([goal.spot for goal in self.objectives])
        target = self._targets[self._where.draw(context.rng)]
        liking = [
            np.exp(-AVOIDANCE * self._lanes[target][lane].usual_enemies(context, ARRIVED))
            if goal == target
            else 0
            for goal, lane in (self._ways if self._lanes[target] else [])
        ]
        self._way = self._which_way.draw(context.rng, np.array(liking or [1.0]))
        self.target, choices = self.objectives[target], self._lanes[target]
        lanes: dict[int, Lane] = {}
        self._openings = []
        if choices:
            main = choices[self._ways[self._way][1]]
            flanks = self._flank_lanes(target, main)
            fitting = [play for play in OPENINGS if self._fits(play, flanks)]
            for squad in self.squads():
                call = self.call(fitting, squad, self.target.spot)
                flank = flanks[call.play.flank] if call.play.flank else main
                together = call.play.flank == Flank.SECOND_LANE
                lanes |= {s: flank if together and call.roles[s] == Role.FLANK else main for s in squad}
                self._openings.append(OpeningRun(context, call, main, flank))
        self.advance = Advance(context, Activity.ATTACK, self.target.spot, lanes)
        through = dict.fromkeys(
            context.place(lane.spots[len(lane.spots) * 2 // 3]) for lane in lanes.values()
        )
        self.announce(f"Go {self.target.name}" + (f" through {' and '.join(through)}" if through else ""))

    def end(self, won: bool) -> None:
        target = self._ways[self._way][0]
        met = np.bincount(list(self._met.values()), minlength=len(self.objectives)).astype(float)
        if len(met) > 1 and self._met:  # Those we never met were elsewhere.
            enemies = sum(each.team == opponent(self.context.team) for each in self.beliefs.players.values())
            met += (np.arange(len(met)) != target) * max(enemies - met.sum(), 0) / (len(met) - 1)
        self._where.learn(self._targets.index(target), met.tolist(), won)
        self._which_way.learn(self._way, [1.0], won)

    @property
    def can_turn_back(self) -> bool:
        game = self.beliefs.game
        has_time = game.time_left > SWITCH_SECONDS and not game.bomb_planted
        return len(self._targets) > 1 and has_time and not self._switched and not self.context.progress

    def turn_back(self) -> None:
        others = [self.objectives[each] for each in self._targets if self.objectives[each] is not self.target]
        self._switched = True
        self.retarget(
            min(others, key=lambda goal: self.context.threat.near(self.context.pos(goal.spot), 800.0))
        )

    def retarget(self, target: Objective) -> None:
        self.target, self._openings = target, []
        self.advance = Advance(self.context, Activity.ATTACK, target.spot, {})
        self.announce(f"Change of plan: go {target.name}")

    def move_in(self, slots: list[int], needed: float, rear: int | None = None) -> Tasks:
        """Moves on the target and takes posts there. `needed` is the time the job takes after arriving."""
        for contact in self.beliefs.contacts.values():
            if contact.slot not in self._met and not self.beliefs.game.bomb_planted:
                found = self.objective_near(self.objectives, contact.spot)
                if found is not None:
                    self._met[contact.slot] = found
        there = [slot for slot in slots if self.arrived(slot)]
        if there:
            self.context.progress = max(self.context.progress, 0.5)
        hurry = any(self.late(slot, needed) for slot in slots if slot not in there)
        tasks: Tasks = {}
        for opening in [] if hurry else self._openings:
            tasks |= opening.tasks(site_reached=bool(there))
        coming = [slot for slot in slots if slot not in there and slot not in tasks]
        tasks |= self.advance.tasks(coming, hurry, rear)
        for opening in self._openings:
            opening.set_pace(tasks)
        for slot in coming if hurry else ():
            if self.late(slot, needed, slack=LAST_SECONDS):
                tasks[slot].priority = Priority.OBJECTIVE
        return (
            tasks | self.guard(Activity.HOLD, self.target.spot, Stance.LINE).tasks(there) if there else tasks
        )

    def arrived(self, slot: int) -> bool:
        holding = self._guards.get((Activity.HOLD, self.target.spot))
        return self.context.way(slot, self.target.spot) < ARRIVED or (
            holding is not None and holding.has(slot)
        )

    def late(self, slot: int, needed: float, slack: float = SLACK_SECONDS) -> bool:
        spare = self.beliefs.game.time_left - needed - self.advance.remaining(slot) / RUN_SPEED
        return self.beliefs.on_the_clock and spare < slack

    def _lanes_to(self, goal: Objective) -> list[Lane]:
        """Apart from the shortest, none that leads through another objective and its guards."""
        context = self.context
        lanes = find_lanes(context, context.spawn(context.team), goal.spot)
        others = [
            context.navigator.distances_to(other.spot) for other in self.objectives if other is not goal
        ]
        apart = [ways for ways in others if ways[goal.spot] > 2 * ARRIVED]
        return lanes[:1] + [
            lane for lane in lanes[1:] if all(ways[lane.spots].min() > ARRIVED for ways in apart)
        ]

    def _flank_lanes(self, target: int, main: Lane) -> dict[Flank, Lane]:
        """The lane for each kind of flank that this map allows."""
        found = {}
        if others := [lane for lane in self._lanes[target] if lane is not main]:
            found[Flank.SECOND_LANE] = min(others, key=lambda lane: np.mean(main.detours[lane.spots] == 0))
        if decoys := [self._lanes[each][0] for each in self._targets if each != target]:
            found[Flank.FAKE] = found[Flank.LURK] = decoys[self.context.rng.integers(len(decoys))]
        elif others:
            found[Flank.LURK] = found[Flank.SECOND_LANE]
        return found

    def _fits(self, play: Opening, flanks: dict[Flank, Lane]) -> bool:
        if play.flank == Flank.SECOND_LANE and not self.context.tactics.splitting:
            return False
        return play.flank is None or play.flank in flanks
