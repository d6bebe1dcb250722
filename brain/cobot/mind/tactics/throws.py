"""The grenades of one entry: who throws which, and where."""

from dataclasses import dataclass

import numpy as np

from cobot.mind.events import GrenadeThrown
from cobot.mind.team_context import TeamContext
from cobot.wire.messages import Item, State, Throw
from cobot.world.compiled import Array
from cobot.world.rules import HE_RANGE, holds

FUSE_SECONDS = 1.6
AFTER_BURST = 0.4  # seconds, so that the first bot is not in the doorway when a flashbang goes off
SMOKE_SECONDS = 3.0  # from the throw to a cloud
START_SECONDS = 0.7  # for a throw to show as begun
PATIENCE_SECONDS = 4.5  # for all the throws
LATE_SECONDS = 1.2  # after the first throw, for the others
MOST_TRIES = 3  # bots asked for one grenade
EYE_HEIGHT = 60.0
SAME_GROUP = 450.0  # Holders this near to a grenade's target are dealt with by it.
LIKELIEST = 24  # spots of the holders that are compared as targets


@dataclass(slots=True)
class _PlannedThrow:
    grenade: Item
    target: int  # a spot
    thrower: int = 0
    asked_at: float = 0.0
    tries: int = 0


class EntryGrenades:
    def __init__(
        self,
        context: TeamContext,
        grenades: tuple[Item, ...],
        holders: Array,
        doorway: int,
        throwers: list[int],
    ) -> None:
        """`holders` is the enemies expected at each spot, and `throwers` are asked in their order."""
        self._context, self._free = context, list(throwers)
        self._refused: set[tuple[int, Item]] = set()  # Each of these bots found no way to throw that grenade.
        left = {kind: holders.copy() for kind in grenades}
        self._wanted = [_PlannedThrow(kind, self._target(kind, left[kind], doorway)) for kind in grenades]
        # The last grenade makes the play what it is, so it has first call on a thrower.
        planned = self._wanted[-1:] + self._wanted[:-1]
        self._wanted = [
            each
            for each in planned
            if each.grenade != Item.HEGRENADE or context.clear_of_team(context.pos(each.target), HE_RANGE)
        ]
        self._until = np.inf
        self._effect = 0.0  # when the last grenade thrown will have done its work

    @property
    def begun(self) -> bool:
        return self._until < np.inf

    def throw(self, slot: int) -> Throw | None:
        context = self._context
        for wanted in self._wanted:
            if wanted.thrower == slot and wanted.asked_at == context.beliefs.now:
                context.note(GrenadeThrown(slot, wanted.grenade, context.place(wanted.target)))
                height = EYE_HEIGHT * (wanted.grenade == Item.FLASHBANG)
                return Throw(wanted.grenade, context.pos(wanted.target, height))
        return None

    def update(self, members: list[int]) -> float | None:
        """Asks bots to throw. Once all have done so or given up, gives the time to be in the doorway."""
        now = self._context.beliefs.now
        self._until = min(self._until, now + PATIENCE_SECONDS)
        self._wanted = [each for each in self._wanted if now < self._until and self._pending(each, members)]
        return None if self._wanted else self._effect

    def _target(self, grenade: Item, holders: Array, doorway: int) -> int:
        """The spot among most holders, who then count for little with the next grenade of the kind."""
        pos = self._context.atlas.spot_pos
        likely = np.argsort(-holders, kind="stable")[:LIKELIEST]
        reach = SAME_GROUP if grenade == Item.FLASHBANG else HE_RANGE / 2
        near = (np.linalg.norm(pos[likely, None] - pos[likely], axis=2) < reach) & self._context.atlas.sees[
            np.ix_(likely, likely)
        ]
        scores = near @ holders[likely] + holders[likely]
        if grenade == Item.SMOKEGRENADE:
            return self._smoke_spot(likely, scores, doorway)
        best = scores.argmax()
        holders[likely[near[best]]] *= 0.3
        return int(likely[best])

    def _smoke_spot(self, likely: Array, scores: Array, doorway: int) -> int:
        """Between the doorway and the holders who are too far off for a flashbang, nearer to them."""
        pos = self._context.atlas.spot_pos
        holder = likely[(scores * np.linalg.norm(pos[likely] - pos[doorway], axis=1) ** 2).argmax()]
        x, y, z = (0.7 * pos[holder] + 0.3 * pos[doorway]).tolist()
        return self._context.navigator.spot_at((x, y, z))

    def _pending(self, wanted: _PlannedThrow, members: list[int]) -> bool:
        """The body refuses a throw that would do no good, and then the next bot tries."""
        beliefs = self._context.beliefs
        if wanted.thrower in members:
            thrower = beliefs.bots[wanted.thrower]
            if thrower.state & State.THROWING or beliefs.now - wanted.asked_at < START_SECONDS:
                return True
            # The game leaves a thrown grenade in the hand for a moment.
            if thrower.weapon == wanted.grenade or not holds(thrower.weapons, wanted.grenade):
                takes = SMOKE_SECONDS if wanted.grenade == Item.SMOKEGRENADE else FUSE_SECONDS + AFTER_BURST
                self._effect = max(self._effect, beliefs.now + takes)
                self._until = min(self._until, beliefs.now + LATE_SECONDS)
                return False
            self._refused.add((wanted.thrower, wanted.grenade))
            self._free.append(wanted.thrower)
        able = [s for s in self._free if s in members and holds(beliefs.bots[s].weapons, wanted.grenade)]
        able = [slot for slot in able if (slot, wanted.grenade) not in self._refused]
        if not able or wanted.tries == MOST_TRIES or self._effect:
            return False
        self._free.remove(able[0])
        wanted.thrower, wanted.asked_at, wanted.tries = able[0], beliefs.now, wanted.tries + 1
        return True
