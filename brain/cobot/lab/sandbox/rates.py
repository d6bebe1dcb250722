"""How fights are decided, fitted to recordings: `python -m cobot.lab.sandbox.rates FILE...`.

A kill is taken as a Poisson event once a bot has reacted to an enemy in view, so the most likely rate is
kills over seconds, for each kind of gun and band of range. One kill at the overall rate is added to each, so
that a band that was seldom seen stays near the rest. Who sees whom first, and what a flashbang does, show
only in a recording that has CO-Bots on both sides.
"""

import math
from bisect import bisect
from collections.abc import Iterable
from pathlib import Path
from statistics import fmean

import msgspec
import numpy as np

from cobot.support.errors import CobotError, explained
from cobot.support.files import write_whole
from cobot.wire.messages import Body, EventKind, Item, Orders, Phase, State, Tick, Vec
from cobot.wire.recording import Recording
from cobot.world.rules import GUNS, Reach

FILE = Path(__file__).with_name("rates.json")
BANDS = (500.0, 1200.0)  # units; the borders between near, middle and far
REACTION_SECONDS = 0.2  # from sight to the first shot: the bridge's limit
MOVING_SPEED = 60.0
GUN_KINDS = 1 + len(Reach)  # pistols, and then primary guns by their reach
LONGEST_LEAD = 1.0  # seconds; who is seen for longer without seeing was looking elsewhere
FLASH_RANGE = 700.0  # from a flashbang's target, within which enemies count as flashed
FLASH_WITHIN = 4.0  # seconds from the start of a throw, in which it has burst


class Rates(msgspec.Struct, frozen=True):
    kills_per_second: list[list[float]]  # of a bot who stood as he met the enemy: by kind of gun, and band
    moving_factor: float  # on that rate, for one who was on the move
    seen_first_seconds: float  # by which one who stands sees one who moves, before he is seen himself
    blinded_share: float  # of the enemies near a flashbang's target
    blind_seconds: float
    hits_per_kill: float
    fitted_to_kills: int

    @classmethod
    def shipped(cls) -> "Rates":
        return msgspec.json.decode(FILE.read_bytes(), type=cls)

    def hits_per_second(self, gun: Item, distance: float, came_moving: bool) -> float:
        kind, band = _cell(gun, distance)
        rate = self.kills_per_second[kind][band] * self.hits_per_kill
        return rate * self.moving_factor if came_moving else rate


def _cell(gun: Item, distance: float) -> tuple[int, int]:
    return 1 + GUNS[gun].reach if gun in GUNS and GUNS[gun].primary else 0, bisect(BANDS, distance)


class _Tally:
    """Sums over all the recordings. The arrays are [came moving, kind of gun, band]."""

    def __init__(self) -> None:
        self.seconds, self.kills = np.zeros((2, 2, GUN_KINDS, len(BANDS) + 1))
        self.hits = self.deaths = self.flashed = self.blinded = 0
        self.leads: list[float] = []
        self.blind_spells: list[float] = []


class _Reader:
    """Follows the bots of one recording, and adds what they do to a tally."""

    def __init__(self, tally: _Tally) -> None:
        self._tally, self._now = tally, math.inf
        self._bodies: dict[int, Body] = {}
        self._moving: set[int] = set()
        self._fights: dict[int, tuple[float, bool]] = {}  # by slot: since when, and whether he came moving
        self._cells: dict[int, tuple[int, int, int]] = {}  # by slot, of those in a fight
        self._sees: set[tuple[int, int]] = set()
        self._unanswered: dict[
            tuple[int, int], tuple[float, int]
        ] = {}  # when one first saw the other; a sign
        self._tosses: dict[int, Vec] = {}  # by slot: the target of a flashbang that he was told to throw
        self._flashed: dict[int, float] = {}  # by slot: when a flashbang was thrown at him
        self._blind_since: dict[int, float] = {}

    def orders(self, orders: Orders) -> None:
        for order in orders.orders:
            if order.toss and order.toss.grenade == Item.FLASHBANG:
                self._tosses[order.slot] = order.toss.point

    def tick(self, tick: Tick) -> None:
        tally, elapsed = self._tally, max(0.0, tick.time - self._now)
        for event in (event for event in tick.events if event.kind == EventKind.KILL):
            tally.deaths += event.target in self._bodies
            if event.actor in self._cells:
                tally.kills[self._cells[event.actor]] += 1
        for slot, cell in self._cells.items():
            tally.seconds[cell] += min(
                elapsed, max(0.0, tick.time - self._fights[slot][0] - REACTION_SECONDS)
            )
        views = tick.views if tick.game.phase == Phase.LIVE else []
        tally.hits += sum(event.kind == EventKind.HURT for view in views for event in view.events)
        bodies = {body.slot: body for view in views for body in view.bodies}
        self._moving = {
            slot
            for slot, body in bodies.items()
            if slot in self._bodies and math.dist(body.pos, self._bodies[slot].pos) > MOVING_SPEED * elapsed
        }
        self._now, self._bodies = tick.time, bodies
        ranges = {
            (body.slot, seen.slot): math.dist(body.pos, seen.pos)
            for view in views
            for seen in view.sightings
            for body in view.bodies
            if seen.seen_by >> body.slot - 1 & 1
        }
        self._follow_fights(ranges)
        self._follow_first_sights(set(ranges))
        self._follow_flashes([{body.slot for body in view.bodies} for view in views])

    def _follow_fights(self, ranges: dict[tuple[int, int], float]) -> None:
        nearest = {slot: gap for (slot, _), gap in sorted(ranges.items(), key=lambda item: -item[1])}
        self._fights = {slot: self._fights.get(slot, (self._now, slot in self._moving)) for slot in nearest}
        self._cells = {
            slot: (int(self._fights[slot][1]), *_cell(self._bodies[slot].weapon, gap))
            for slot, gap in nearest.items()
        }

    def _follow_first_sights(self, sees: set[tuple[int, int]]) -> None:
        """When a standing bot and a moving one come to see each other: how much sooner the first does."""
        for seer, seen in sorted(sees - self._sees):
            met = (seen, seer) in self._sees or (seen, seer) in self._unanswered
            if seen in self._bodies and not met and (seer in self._moving) != (seen in self._moving):
                self._unanswered[seer, seen] = self._now, 1 if seen in self._moving else -1
        for (seer, seen), (since, sign) in list(self._unanswered.items()):
            if (seen, seer) in sees or self._now - since > LONGEST_LEAD:
                del self._unanswered[seer, seen]
                if self._now - since <= LONGEST_LEAD:
                    self._tally.leads.append(sign * (self._now - since))
        self._sees = sees

    def _follow_flashes(self, teams: list[set[int]]) -> None:
        tally, bodies = self._tally, self._bodies
        for slot in [slot for slot in self._tosses if slot in bodies and bodies[slot].state & State.THROWING]:
            target = self._tosses.pop(slot)
            enemies = [enemy for team in teams if slot not in team for enemy in team]
            for enemy in enemies if bodies[slot].weapons >> Item.FLASHBANG & 1 else ():
                if math.dist(bodies[enemy].pos, target) < FLASH_RANGE and enemy not in self._flashed:
                    tally.flashed, self._flashed[enemy] = tally.flashed + 1, self._now
        blind = {slot for slot, body in bodies.items() if body.state & State.BLIND}
        tally.blinded += len(blind & self._flashed.keys())
        self._flashed = {
            s: t for s, t in self._flashed.items() if s not in blind and self._now < t + FLASH_WITHIN
        }
        # A spell that death cut short says nothing of its length.
        ended = [slot for slot in self._blind_since if slot in bodies and slot not in blind]
        tally.blind_spells += [self._now - self._blind_since[slot] for slot in ended]
        self._blind_since = {slot: self._blind_since.get(slot, self._now) for slot in blind}


def fit(recordings: Iterable[Recording]) -> Rates:
    tally = _Tally()
    for recording in recordings:
        reader = _Reader(tally)
        for message in recording.messages():
            if isinstance(message, Tick):
                reader.tick(message)
            elif isinstance(message, Orders):
                reader.orders(message)
    kills, seconds = tally.kills, tally.seconds
    if not (kills.sum() and seconds.sum() and tally.deaths):
        raise CobotError("these recordings hold no fight that our bots won and none that they lost")
    factor = 1.0
    for _ in range(20):  # The rates and the factor each depend on the other, and soon settle.
        exposure = seconds[0] + factor * seconds[1]
        rates = (kills.sum(axis=0) + 1) / (exposure + exposure.sum() / kills.sum())
        factor = float((kills[1].sum() + 1) / ((rates * seconds[1]).sum() + 1))
    return Rates(
        rates.round(3).tolist(),
        moving_factor=round(factor, 2),
        seen_first_seconds=round(max(0.0, fmean(tally.leads or [0.0])), 2),
        blinded_share=round(tally.blinded / max(tally.flashed, 1), 2),
        blind_seconds=round(fmean(tally.blind_spells or [0.0]), 1),
        hits_per_kill=round(max(1.0, tally.hits / tally.deaths), 2),
        fitted_to_kills=int(kills.sum()),
    )


def refit(files: list[Path]) -> None:
    rates = fit(map(Recording, files))
    write_whole(FILE, msgspec.json.encode(rates) + b"\n")
    print(f"Wrote {FILE}, from {rates.fitted_to_kills} kills.")


if __name__ == "__main__":
    import typer

    with explained():
        typer.run(refit)
