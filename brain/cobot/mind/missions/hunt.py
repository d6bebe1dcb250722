"""With no objective: arm, then go together to where the enemy is likeliest to be."""

import numpy as np

from cobot.mind.intention import Intention, Urge
from cobot.mind.lanes import Advance
from cobot.mind.missions.plan import Comrades, Plan, Tasks
from cobot.mind.situation import Situation
from cobot.wire.messages import Pace
from cobot.world.rules import has_primary

RETHINK_SECONDS = 5.0
SEARCHED = 200.0  # a place this near has been looked at
ARMING_SECONDS = 12.0  # into the round, after which bots fight with what they have
ARMOURY_RANGE = 1200.0
STEALTHY_SECONDS = 45.0  # into the round, after which an enemy who hides has to be run down


class Hunt(Plan):
    def __init__(self, situation: Situation, comrades: Comrades) -> None:
        super().__init__(situation, comrades)
        self._advance: Advance | None = None
        self._chosen_at = 0.0
        self._racks: dict[int, int] = {}  # by slot: the spot it fetches a gun from

    def begin(self) -> None:
        super().begin()
        self._advance = None
        self._racks.clear()
        free = self.situation.atlas.armoury.tolist()
        for slot in self.beliefs.bots:
            if free:
                ways = self.situation.navigator.distances_from(self.beliefs.spot[slot])[free]
                if ways.min() < ARMOURY_RANGE:
                    self._racks[slot] = free.pop(int(ways.argmin()))

    def tasks(self) -> Tasks:
        situation, beliefs = self.situation, self.beliefs
        slots, elapsed = list(beliefs.bots), beliefs.now - beliefs.live_since
        advance = self._advance
        if (
            advance is None
            or (beliefs.now - self._chosen_at > RETHINK_SECONDS and situation.threat.recent())
            or beliefs.now - self._chosen_at > 4 * RETHINK_SECONDS
            or any(situation.way(slot, advance.goal) < SEARCHED for slot in slots)
        ):
            advance = self._advance = Advance(situation, "hunt", self._likeliest(slots[0]), {})
            self._chosen_at = beliefs.now
        tasks = advance.tasks(slots, elapsed > STEALTHY_SECONDS and not situation.threat.recent())
        for slot, rack in list(self._racks.items()):
            bot = beliefs.bots.get(slot)
            if (
                bot is None
                or has_primary(bot.weapons)
                or elapsed > ARMING_SECONDS
                or beliefs.spot[slot] == rack
            ):
                del self._racks[slot]
            else:
                tasks[slot] = Intention("arm", Urge.ROLE, situation.node(rack), Pace.RUN)
        return tasks

    def _likeliest(self, slot: int) -> int:
        """A spot the bot can get to that shows it the most of where the enemy may be."""
        situation = self.situation
        ways = situation.navigator.distances_from(self.beliefs.spot[slot])
        open_spots = np.flatnonzero((ways > 2 * SEARCHED) & (ways < np.inf))
        if not len(open_spots):
            return self.beliefs.spot[slot]
        mass = situation.threat.mass
        likely = open_spots[np.argsort(-mass[open_spots], kind="stable")[:12]]
        options = np.concatenate([likely, situation.rng.choice(open_spots, 24)])
        shown = situation.atlas.sees[options] @ mass + 5 * mass[options] + 1e-3
        return int(options[(shown / (1 + ways[options] / 3000)).argmax()])
