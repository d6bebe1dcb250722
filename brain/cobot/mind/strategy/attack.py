"""Going for an objective: which one, by which lanes, and when to stop being careful."""

import numpy as np

from cobot.mind.intention import Activity
from cobot.mind.strategy.plan import MOST_OBJECTIVES, Plan, Tasks, TeamRelations
from cobot.mind.strategy.playbook import Playbook
from cobot.mind.tactics.lanes import Advance, Lane, find_lanes
from cobot.mind.team_context import TeamContext
from cobot.world.atlas import Objective
from cobot.world.rules import RUN_SPEED, opponent

ARRIVED = 450.0  # from the objective's middle
SLACK_SECONDS = 25.0  # kept in hand for fights on the way
SPLIT_FROM = 4  # bots needed to attack by two lanes


class Attack(Plan):
    def __init__(self, context: TeamContext, relations: TeamRelations, objectives: list[Objective]) -> None:
        super().__init__(context, relations)
        self.objectives = objectives[:MOST_OBJECTIVES]
        spawns = context.atlas.spawns[context.team]
        self._start = int(spawns[len(spawns) // 2]) if len(spawns) else 0
        self._lanes = [find_lanes(context, self._start, goal.spot) for goal in self.objectives]
        # A play is an objective, a main lane, and whether a second group takes another lane.
        self._plays = [
            (target, lane, split)
            for target, lanes in enumerate(self._lanes)
            for lane, split in [*((lane, False) for lane in range(len(lanes))), (0, True)]
            if lanes and (not split or len(lanes) > 1)
        ] or [(0, 0, False)]
        # One playbook picks the objective, so that one with many lanes is not picked more often.
        self._targets = sorted({target for target, _, _ in self._plays})
        meeting = np.eye(len(self.objectives))[self._targets]
        self._where = Playbook(0.7 - 0.25 * meeting)
        self._how = Playbook(np.full((len(self._plays), 1), 0.6))
        self._play = 0
        self._met: dict[int, int] = {}  # by enemy: the objective he was first seen at
        self.target = self.objectives[0]
        self.advance = Advance(context, Activity.ATTACK, self.target.spot, {})

    def begin(self) -> None:
        super().begin()
        self._met.clear()
        rng = self.context.rng
        target = self._targets[self._where.draw(rng)]
        can_split = self.context.tactics.splitting and len(self.beliefs.bots) >= SPLIT_FROM
        fitting = [play[0] == target and (can_split or not play[2]) for play in self._plays]
        self._play = self._how.draw(rng, np.array(fitting))
        _, main, split = self._plays[self._play]
        self.target, choices = self.objectives[target], self._lanes[target]
        lanes: dict[int, Lane] = {}
        if choices:
            size = (len(self.beliefs.bots) + 1) // 2 if split else len(self.beliefs.bots)
            second = choices[1 + int(rng.integers(len(choices) - 1))] if split else choices[main]
            for rank, slot in enumerate(self.split(size)):
                lanes[slot] = choices[main] if rank < size else second
        self.advance = Advance(self.context, Activity.ATTACK, self.target.spot, lanes)
        through = dict.fromkeys(
            self.context.place(lane.spots[len(lane.spots) * 2 // 3]) for lane in lanes.values()
        )
        self.announce(f"Go {self.target.name}" + (f" through {' and '.join(through)}" if through else ""))

    def end(self, won: bool) -> None:
        target = self._plays[self._play][0]
        met = np.bincount(list(self._met.values()), minlength=len(self.objectives)).astype(float)
        if len(met) > 1 and self._met:  # Those we never met were elsewhere.
            unmet = max(
                sum(player.team == opponent(self.context.team) for player in self.beliefs.players.values())
                - met.sum(),
                0,
            )
            met += (np.arange(len(met)) != target) * unmet / (len(met) - 1)
        self._where.learn(self._targets.index(target), met.tolist(), won)
        self._how.learn(self._play, [1.0], won)

    def retarget(self, target: Objective) -> None:
        self.target = target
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
        coming = [slot for slot in slots if slot not in there]
        hurry = any(self.late(slot, needed) for slot in coming)
        tasks = self.advance.tasks(coming, hurry, rear)
        return tasks | self.guard(Activity.HOLD, self.target.spot).tasks(there) if there else tasks

    def arrived(self, slot: int) -> bool:
        holding = self._guards.get((Activity.HOLD, self.target.spot))
        return self.context.way(slot, self.target.spot) < ARRIVED or (
            holding is not None and holding.has(slot)
        )

    def late(self, slot: int, needed: float) -> bool:
        spare = self.beliefs.game.time_left - needed - self.advance.remaining(slot) / RUN_SPEED
        return self.beliefs.on_the_clock and spare < SLACK_SECONDS
