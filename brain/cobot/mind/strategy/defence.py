"""Holding objectives: how many guard which, and when they come over to help."""

from collections import Counter

import numpy as np

from cobot.mind.intention import Activity
from cobot.mind.strategy.plan import MOST_OBJECTIVES, Plan, Tasks, TeamRelations
from cobot.mind.strategy.playbook import Playbook
from cobot.mind.tactics.posts import Stance
from cobot.mind.team_context import TeamContext
from cobot.world.atlas import Objective

SET_UP_SECONDS = 20.0  # into the round, during which guards run to their posts


class Defence(Plan):
    def __init__(self, context: TeamContext, relations: TeamRelations, objectives: list[Objective]) -> None:
        super().__init__(context, relations)
        self.objectives = objectives[:MOST_OBJECTIVES]
        # A formation favours one objective, with a small majority of the team or with all of it.
        same = np.eye(len(self.objectives))
        self._playbook = Playbook(np.vstack([0.55 + 0.1 * same, 0.4 + 0.4 * same]))
        self._formation = 0
        self._stations: dict[int, int] = {}  # by slot: the objective it guards
        self._came_for: dict[int, int] = {}  # by enemy

    def begin(self) -> None:
        super().begin()
        self._came_for.clear()
        count, bots, liking = len(self.objectives), len(self.beliefs.bots), self.context.tactics.stacking
        self._formation = self._playbook.draw(self.context.rng, np.repeat([1 - liking, liking], count))
        stacked, favoured = divmod(self._formation, count)
        size = bots if stacked else -(-bots // count)
        self._stations = {
            slot: (favoured + rank // size) % count for rank, slot in enumerate(self.split(size))
        }
        shares = Counter(self.objectives[station].name for station in self._stations.values())
        self.announce("Hold " + ", ".join(f"{name} with {number}" for name, number in shares.items()))

    def end(self, won: bool) -> None:
        came = np.bincount(list(self._came_for.values()), minlength=len(self.objectives))
        self._playbook.learn(self._formation, came.tolist(), won)

    def tasks(self) -> Tasks:
        beliefs = self.beliefs
        self._rotate()
        hurry = beliefs.now - beliefs.live_since < SET_UP_SECONDS or bool(self.context.threat.recent())
        for slot in beliefs.bots:
            self._stations.setdefault(slot, slot % len(self.objectives))
        tasks: Tasks = {}
        for station in sorted({self._stations[slot] for slot in beliefs.bots}):
            slots = [slot for slot in beliefs.bots if self._stations[slot] == station]
            tasks |= self.guard(Activity.GUARD, self.objectives[station].spot, Stance.CROSSFIRE).tasks(
                slots, hurry
            )
        return tasks

    def _rotate(self) -> None:
        beliefs, threat = self.beliefs, self.context.threat
        pressure = [0] * len(self.objectives)
        for slot, (time, spot) in threat.located.items():
            found = self.objective_near(self.objectives, spot)
            if found is not None and beliefs.now - time < 6:
                self._came_for[slot] = found
                pressure[found] += 1
        most = max(pressure)
        pressed = pressure.index(most)
        enough = most >= min(self.context.tactics.rotate_at, max(len(beliefs.enemies), 1))
        if (
            enough
            and 2 * most > sum(pressure)
            and any(self._stations.get(slot) != pressed for slot in beliefs.bots)
        ):
            self._stations = dict.fromkeys(beliefs.bots, pressed)
            self.announce(f"They are at {self.objectives[pressed].name}, rotate")
