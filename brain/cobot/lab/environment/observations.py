"""Builds each agent's observation from its team's beliefs alone, so it holds nothing hidden."""

import numpy as np
from numpy.typing import NDArray

from cobot.lab.environment.actions import AgentTeam
from cobot.mind.perception.beliefs import CONTACT_MEMORY
from cobot.wire.messages import Item, State, Team
from cobot.world.atlas import Atlas
from cobot.world.rules import worth

Observation = NDArray[np.float32]

GAME = (
    *("is_ct", "time_left", "planted", "bomb_time_left"),
    *("bomb.known", "bomb.x", "bomb.y", "bomb.z"),
    *("noise.fresh", "noise.x", "noise.y", "noise.z"),
)
BOT = ("alive", "x", "y", "z", "health", "gun", "has_bomb", "in_site", "fighting", "busy")
ENEMY = ("alive", "fresh", "x", "y", "z", "gun")
FULL_SCALE = {"time_left": 150.0, "bomb_time_left": 35.0, "health": 100.0, "gun": 100.0}

_WORTH = {item: worth(item) for item in Item}
_HAS_BOMB, _IN_SITE, _FIGHTING, _BUSY = map(int, (State.HAS_BOMB, State.IN_SITE, State.FIGHTING, State.BUSY))


def feature_names(size: int, enemies: int) -> list[str]:
    bots = ["self", *(f"mate_{number}" for number in range(size - 1))]
    return [
        *GAME,
        *(f"{bot}.{name}" for bot in bots for name in BOT),
        *(f"enemy_{number}.{name}" for number in range(enemies) for name in ENEMY),
    ]


class ObservationBuilder:
    """Every feature runs from 0 to 1, and is 0 if unknown. Positions are scaled to the map's bounds."""

    def __init__(self, side: AgentTeam, atlas: Atlas, ours: list[int], theirs: list[int]) -> None:
        self._side, self._ours, self._theirs = side, ours, theirs
        self._is_ct = side.beliefs.team == Team.CT
        low, high = atlas.node_pos.min(axis=0), atlas.node_pos.max(axis=0)
        x, y, z = low.tolist()
        self._no_position, self._dead_bot = (0, x, y, z), (0, x, y, z, *[0] * (len(BOT) - 4))
        kinds = [name.rpartition(".")[2] for name in feature_names(len(ours), len(theirs))]
        zero = dict(zip("xyz", low, strict=True))
        scale = FULL_SCALE | dict(zip("xyz", np.maximum(high - low, 1), strict=True))
        self._zero = np.array([zero.get(kind, 0) for kind in kinds], np.float32)
        self._scale = np.array([scale.get(kind, 1) for kind in kinds], np.float32)
        self._least, self._most = np.zeros_like(self._zero), np.ones_like(self._zero)
        # The team's one vector is reordered for each agent, so that its own bot comes first.
        game, bots, rest = np.split(np.arange(len(kinds)), [len(GAME), len(GAME) + len(BOT) * len(ours)])
        self._feature_order = np.array(
            [[*game, *np.roll(bots, -len(BOT) * i), *rest] for i in range(len(ours))]
        )

    def observe(self) -> Observation:
        """A row for each of `ours`."""
        beliefs, noise = self._side.beliefs, self._side.noise
        game, now, bots, contacts = beliefs.game, beliefs.now, beliefs.bots, beliefs.contacts
        values: list[float] = [self._is_ct, game.time_left, game.bomb_planted, game.bomb_time_left]
        values += (1, *beliefs.bomb.pos) if beliefs.bomb else self._no_position
        fresh = 1 - (now - noise[0]) / CONTACT_MEMORY if noise else 0
        values += (fresh, *noise[1]) if noise and fresh > 0 else self._no_position
        for slot in self._ours:
            if bot := bots.get(slot):
                state, (x, y, z) = bot.state, bot.pos
                values += (1, x, y, z, bot.health, _WORTH[bot.weapon])
                values += (state & _HAS_BOMB, state & _IN_SITE, state & _FIGHTING, state & _BUSY)
            else:
                values += self._dead_bot
        for slot in self._theirs:
            if seen := contacts.get(slot):
                values += (1, 1 - (now - seen.time) / CONTACT_MEMORY, *seen.pos, _WORTH[seen.weapon])
            else:
                values += (slot in beliefs.enemies, *self._no_position, 0)
        vector = (np.fromiter(values, np.float32, len(values)) - self._zero) / self._scale
        rows: Observation = np.minimum(np.maximum(vector, self._least), self._most).take(self._feature_order)
        return rows
