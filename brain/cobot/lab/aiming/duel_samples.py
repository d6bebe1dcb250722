"""Finds, in true state, the ticks in which a player was taking an enemy on, and what he did."""

import math
from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise, takewhile
from typing import NamedTuple

import numpy as np

from cobot.lab.aiming.hit_rates import ShotCounts
from cobot.mind.agent.aiming import features
from cobot.mind.agent.aiming.mixture import Floats
from cobot.wire.messages import Duel, Item, Player, PlayerKind, Tick, TruePlayer, Truth
from cobot.world.rules import GUNS

WHOLE_TICK = (0.08, 0.14)  # seconds; a first contact brings a shorter one
LONGEST_GAP = 0.3  # seconds between two ticks of one fight
LONGEST_FIGHT = 600  # ticks; a longer one is cut in two, which bounds the memory
LEAD_TICKS = 5  # before his first shot, at most, that belong to a fight
AIMED_DEGREES, AIMED_UNITS = 6.0, 64.0  # off by more than both, he is aiming at something else
BODY_UNITS = 24.0  # a crosshair this near the head is on the body
LEAST_TURN = 3.0  # degrees
CLOSING = 0.85  # he is turning to the target if a tick leaves less than this share of the gap

TimedState = tuple[float, TruePlayer]


class Step(NamedTuple):
    """One tick of a fight."""

    duel: Duel
    after: TruePlayer
    seconds: float
    off: tuple[float, float]  # where his view then was, as Duel.off_pitch and Duel.off_yaw


class Who(NamedTuple):
    """The name serves only to pick teachers, and goes into no model."""

    kind: PlayerKind
    name: str

    @classmethod
    def of(cls, player: Player) -> "Who":
        return cls(player.kind, player.name)


class DuelSamples:
    """What one player did, with a row for each tick of his duels."""

    def __init__(self) -> None:
        self.times = array("d")  # when the fight of each row began
        self.shot_counts = ShotCounts()  # of shots with a gun, and an enemy in view
        self._rows = array("d")

    @property
    def samples(self) -> tuple[Floats, Floats]:
        """The networks' inputs and outputs."""
        rows = np.array(self._rows).reshape(-1, features.INPUTS + len(features.OUTPUTS))
        return rows[:, : features.INPUTS], rows[:, features.INPUTS :]

    def add_fight(self, states: list[TimedState]) -> None:
        steps = [_step(*pair) for pair in pairwise(states)]
        for step in steps:
            if step.after.weapon in GUNS:
                self.shot_counts.count(step.duel.range, step.after.shots, step.after.hits)
        for step in _engaged(steps):
            duel, after, seconds, off = step
            if WHOLE_TICK[0] < seconds < WHOLE_TICK[1] and _armed(step):
                self._rows.extend(features.inputs_of(duel))
                self._rows.extend(features.outputs_of(duel, after.weapon, after.shots > 0, *off))
                self.times.append(states[0][0])


def duel_samples(messages: Iterable[object]) -> dict[Who, DuelSamples]:
    """From the ticks and the true state of a recording or a demo."""
    found: dict[Who, DuelSamples] = defaultdict(DuelSamples)
    for player, states in _fights(messages):
        if any(state.shots for _, state in states):
            found[Who.of(player)].add_fight(states)
    return dict(found)


def _fights(messages: Iterable[object]) -> Iterator[tuple[Player, list[TimedState]]]:
    """Each run of ticks in which a player has one target, with the tick after it if he was still alive."""
    players: dict[int, Player] = {}
    runs: dict[int, list[TimedState]] = {}
    for message in messages:
        if isinstance(message, Tick) and message.players is not None:
            players |= {player.slot: player for player in message.players}
        elif isinstance(message, Truth):
            ended, runs = runs, {}
            for player in message.players:
                run = ended.get(player.slot)
                if run and 0 < message.time - run[-1][0] < LONGEST_GAP:
                    run.append((message.time, player))
                    if _target(player) == _target(run[0][1]) and len(run) < LONGEST_FIGHT:
                        runs[player.slot] = ended.pop(player.slot)
                        continue
                if player.duel:
                    runs[player.slot] = [(message.time, player)]
            yield from ((players[slot], run) for slot, run in ended.items() if slot in players)
    yield from ((players[slot], run) for slot, run in runs.items() if slot in players)


def _target(player: TruePlayer) -> int:
    return player.duel.target if player.duel else 0


def _step(earlier: TimedState, later: TimedState) -> Step:
    (then, before), (now, after) = earlier, later
    duel, seconds = before.duel, now - then
    assert duel is not None
    if after.duel and after.duel.target == duel.target:
        return Step(duel, after, seconds, (after.duel.off_pitch, after.duel.off_yaw))
    # The target fell or hid, so his bearing is carried forward.
    pitch = duel.off_pitch + math.remainder(after.pitch - before.pitch, 360) - duel.drift_pitch * seconds
    yaw = duel.off_yaw + math.remainder(after.yaw - before.yaw, 360) - duel.drift_yaw * seconds
    return Step(duel, after, seconds, (pitch, yaw))


def _engaged(steps: list[Step]) -> list[Step]:
    """From when he had reacted until he turned away for good.

    A bot's level sets its reaction time and the bridge picks its target, so a style must learn neither.
    """
    shots = [index for index, step in enumerate(steps) if step.after.shots and _on_target(step)]
    if not shots:
        return []
    lead = range(max(shots[0] - LEAD_TICKS, 0), shots[0])
    first = next((index for index in lead if _closing(steps[index])), shots[0])
    turn = [step for step in steps[first : shots[0]] if not _lined_up(step.duel)]
    return [*turn, *steps[shots[0] : shots[-1]], *takewhile(_on_target, steps[shots[-1] :])]


def _on_target(step: Step) -> bool:
    off = math.hypot(*step.off)
    return off < AIMED_DEGREES or math.radians(off) * step.duel.range < AIMED_UNITS


def _lined_up(duel: Duel) -> bool:
    """A tick like this before the first shot is only his reaction time, and is left out."""
    return math.radians(math.hypot(duel.off_pitch, duel.off_yaw)) * duel.range < BODY_UNITS


def _closing(step: Step) -> bool:
    gap = math.hypot(step.duel.off_pitch, step.duel.off_yaw)
    return gap > LEAST_TURN and math.hypot(*step.off) < CLOSING * gap


def _armed(step: Step) -> bool:
    return step.after.weapon != Item.NONE and step.after.weapon in features.arsenal(step.duel)
