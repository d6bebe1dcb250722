"""How fast fights are decided, fitted to recordings: `python -m cobot.lab.sandbox.rates FILE...`.

A kill is taken as a Poisson event while an enemy is in view, so the most likely rate is kills over
seconds, for each kind of gun and band of range. One kill at the overall rate is added to each, so that
a band that was seldom seen stays near the rest.
"""

import math
from bisect import bisect
from collections.abc import Iterable
from pathlib import Path

import msgspec
import numpy as np

from cobot.support.errors import CobotError, explained
from cobot.support.files import write_whole
from cobot.wire.messages import EventKind, Item, Phase
from cobot.wire.recording import Recording
from cobot.world.rules import GUNS

FILE = Path(__file__).with_name("rates.json")
BANDS = (500.0, 1200.0)  # units; the borders between near, middle and far


class Rates(msgspec.Struct, frozen=True):
    kills_per_second: list[list[float]]  # for pistols and for primaries, by band
    hits_per_kill: float
    fitted_to_kills: int

    @classmethod
    def shipped(cls) -> "Rates":
        return msgspec.json.decode(FILE.read_bytes(), type=cls)

    def hits_per_second(self, gun: Item, distance: float) -> float:
        kind, band = _cell(gun, distance)
        return self.kills_per_second[kind][band] * self.hits_per_kill


def _cell(gun: Item, distance: float) -> tuple[int, int]:
    return int(gun in GUNS and GUNS[gun].primary), bisect(BANDS, distance)


def fit(recordings: Iterable[Recording]) -> Rates:
    seconds, kills = np.zeros((2, 2, len(BANDS) + 1))
    hits = deaths = 0
    for recording in recordings:
        before = math.inf
        fights: dict[int, tuple[int, int]] = {}
        ours: set[int] = set()
        for tick in recording.ticks():
            for event in tick.events:
                if event.kind == EventKind.KILL:
                    deaths += event.target in ours
                    if event.actor in fights:
                        kills[fights[event.actor]] += 1
            for cell in fights.values():
                seconds[cell] += max(0.0, tick.time - before)
            before, fights, ours = tick.time, {}, set()
            for view in tick.views if tick.game.phase == Phase.LIVE else ():
                hits += sum(event.kind == EventKind.HURT for event in view.events)
                for body in view.bodies:
                    ours.add(body.slot)
                    seen = [
                        math.dist(body.pos, it.pos)
                        for it in view.sightings
                        if it.seen_by >> body.slot - 1 & 1
                    ]
                    if seen:
                        fights[body.slot] = _cell(body.weapon, min(seen))
    if not (kills.sum() and deaths):
        raise CobotError("these recordings hold no fight that our bots won and none that they lost")
    rates = (kills + 1) / (seconds + seconds.sum() / kills.sum())
    return Rates(rates.round(3).tolist(), round(max(1.0, hits / deaths), 2), int(kills.sum()))


def refit(files: list[Path]) -> None:
    rates = fit(map(Recording, files))
    write_whole(FILE, msgspec.json.encode(rates) + b"\n")
    print(f"Wrote {FILE}, from {rates.fitted_to_kills} kills.")


if __name__ == "__main__":
    import typer

    with explained():
        typer.run(refit)
