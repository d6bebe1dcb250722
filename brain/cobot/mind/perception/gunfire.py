"""Where the team is being shot from, when nobody has seen who is shooting."""

from math import atan2, dist, pi, radians, remainder
from typing import NamedTuple

from cobot.mind.perception.beliefs import Beliefs
from cobot.wire.messages import EventKind, SoundKind, Vec
from cobot.world.rules import GUNS

SHOT_SECONDS = 0.35  # for which a shot that was heard may be the one that hit
ALARM_SECONDS = 1.2  # for which the victim's mates watch that way
MATES_RANGE = 700.0  # from the victim
SAME_WAY = radians(40)  # between a shot and the direction that the damage display shows


class _Hit(NamedTuple):
    time: float
    victim: Vec
    source: Vec  # the feet of whoever fired


class Gunfire:
    def __init__(self, beliefs: Beliefs) -> None:
        self._beliefs = beliefs
        self._shots: list[tuple[float, Vec]] = []
        self._hits: list[_Hit] = []
        self._stood: dict[int, Vec] = {}  # by slot, a tick ago

    def revise(self) -> None:
        beliefs, now = self._beliefs, self._beliefs.now
        self._shots = [shot for shot in self._shots if now - shot[0] < SHOT_SECONDS]
        self._shots += [(now, sound.pos) for sound in beliefs.sounds if sound.kind == SoundKind.SHOT]
        self._hits = [hit for hit in self._hits if now - hit.time < ALARM_SECONDS]
        for event in beliefs.events:
            victim, source = self._stood.get(event.target), None
            if victim and event.kind == EventKind.HURT:
                source = self._shot_from(victim, event.pos)
            elif victim and event.kind == EventKind.KILL and event.value in GUNS and self._shots:
                source = min((pos for _, pos in self._shots), key=lambda pos: dist(pos, victim))
            if victim and source:
                self._hits.append(_Hit(now, victim, source))
        self._stood = {slot: bot.pos for slot, bot in beliefs.bots.items()}

    def source_near(self, pos: Vec) -> Vec | None:
        """Where the latest hit on someone near this place came from."""
        return next((hit.source for hit in reversed(self._hits) if dist(hit.victim, pos) < MATES_RANGE), None)

    def _shot_from(self, victim: Vec, shown: Vec) -> Vec | None:
        """The mean of the shots heard in about the direction shown. With none, it was a grenade or a fall."""

        def bearing(point: Vec) -> float:
            return atan2(point[1] - victim[1], point[0] - victim[0])

        fitting = [
            pos for _, pos in self._shots if abs(remainder(bearing(pos) - bearing(shown), 2 * pi)) < SAME_WAY
        ]
        if not fitting:
            return None
        x, y, z = (sum(axis) / len(fitting) for axis in zip(*fitting, strict=True))
        return x, y, z
