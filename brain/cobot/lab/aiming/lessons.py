"""Finds, in a recording's true state, the ticks in which a player was taking an enemy on, and what he did."""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise, takewhile
from pathlib import Path
from typing import NamedTuple

from cobot.lab.aiming.levels import Tally
from cobot.mind.agent.aiming import coding
from cobot.wire.messages import Duel, Item, Player, PlayerKind, Tick, TruePlayer, Truth
from cobot.wire.recording import Recording
from cobot.world.rules import GUNS

WHOLE_TICK = (0.08, 0.14)  # seconds; a first contact brings a shorter one
LONGEST_GAP = 0.3  # seconds between two samples of one fight
LEAD_TICKS = 5  # before his first shot, at most, that belong to a fight
AIMED_DEGREES, AIMED_UNITS = 6.0, 64.0  # off by more than both, he is aiming at something else
BODY_UNITS = 24.0  # from the head
LEAST_TURN = 3.0  # degrees
CLOSING = 0.85  # of the gap to the target, left after a tick in which he turns to him


class Step(NamedTuple):
    """One tick of a fight."""

    duel: Duel
    after: TruePlayer
    seconds: float
    off: tuple[float, float]  # where his view then was, as Duel.off_pitch and Duel.off_yaw


@dataclass
class Lessons:
    """What one player did."""

    questions: list[list[float]] = field(default_factory=list)
    answers: list[list[float]] = field(default_factory=list)
    times: list[float] = field(default_factory=list)
    tally: Tally = field(default_factory=Tally)  # of shots with a gun, and an enemy in view


def lessons_in(path: Path) -> dict[tuple[PlayerKind, str], Lessons]:
    """By each player's kind and name."""
    found: dict[tuple[PlayerKind, str], Lessons] = defaultdict(Lessons)
    for who, samples in _fights(Recording(path)):
        lessons = found[who.kind, who.name]
        steps = [_step(*pair) for pair in pairwise(samples)]
        for step in steps:
            if step.after.weapon in GUNS:
                lessons.tally.count(step.duel.range, step.after.shots, step.after.hits)
        for step in _engaged(steps):
            duel, after, seconds, off = step
            if WHOLE_TICK[0] < seconds < WHOLE_TICK[1] and _armed(step):
                lessons.questions.append(coding.question(duel))
                lessons.answers.append(coding.answer(duel, after.weapon, after.shots > 0, *off))
                lessons.times.append(samples[0][0])
    return dict(found)


Sample = tuple[float, TruePlayer]


def _fights(recording: Recording) -> Iterator[tuple[Player, list[Sample]]]:
    """Each run of samples in which a player has one target, with the sample after it if he lived to that."""
    players: dict[int, Player] = {}
    runs: dict[int, list[Sample]] = {}
    for message in recording.messages(truth=True):
        if isinstance(message, Tick) and message.players is not None:
            players = {player.slot: player for player in message.players}
        elif isinstance(message, Truth):
            ended, runs = runs, {}
            for player in message.players:
                run = ended.get(player.slot)
                if run and 0 < message.time - run[-1][0] < LONGEST_GAP:
                    run.append((message.time, player))
                    if _target(player) == _target(run[0][1]):
                        runs[player.slot] = ended.pop(player.slot)
                        continue
                if player.duel:
                    runs[player.slot] = [(message.time, player)]
            yield from ((players[slot], run) for slot, run in ended.items() if slot in players)
    yield from ((players[slot], run) for slot, run in runs.items() if slot in players)


def _target(player: TruePlayer) -> int:
    return player.duel.target if player.duel else 0


def _step(earlier: Sample, later: Sample) -> Step:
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

    A bot's level sets its reaction time and the bridge picks its target, so it must learn neither.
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
    """To wait now for the first shot is still part of his reaction."""
    return math.radians(math.hypot(duel.off_pitch, duel.off_yaw)) * duel.range < BODY_UNITS


def _closing(step: Step) -> bool:
    gap = math.hypot(step.duel.off_pitch, step.duel.off_yaw)
    return gap > LEAST_TURN and math.hypot(*step.off) < CLOSING * gap


def _armed(step: Step) -> bool:
    return step.after.weapon != Item.NONE and step.after.weapon in coding.arsenal(step.duel)
