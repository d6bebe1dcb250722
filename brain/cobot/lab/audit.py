"""Checks a recording against the fairness limits, from its true state and the map.

Nothing here trusts the bridge's own idea of what it could see or how fast it turned: sight is traced again
through the map, turns are worked out from the commands, and percepts are set against where players were.
"""

import math
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import product
from pathlib import Path
from typing import NamedTuple

from cobot.support.errors import CobotError
from cobot.wire.messages import (
    Command,
    Glance,
    Player,
    SoundKind,
    Team,
    TeamView,
    ThingKind,
    Tick,
    TruePlayer,
    Truth,
    Vec,
)
from cobot.wire.recording import Recording
from cobot.world.bsp.sight import LineOfSight
from cobot.world.rules import GUNS

LEAST_REACTION = 0.2  # seconds
HUMAN_TURNING = (1100.0, 8000.0)  # at most: degrees a second, and degrees a second squared
INHUMAN_TURNING = (900.0, 3000.0)  # lower, since that level does not miss
HALF_VIEW = (53.0, 37.0)  # degrees across, and up
CLOUD_RADIUS, CLOUD_THICKNESS = 115.0, 81.0
EARSHOT = {SoundKind.STEP: 1100.0, SoundKind.HANDLING: 1100.0, SoundKind.SHOT: 8192.0}
LEAST_SOUND_ERROR = 0.1  # of the distance
TICK_TRAVEL = 110.0  # units a player can be from where he was sampled, a tick apart
SAMPLE_FRACTIONS = (0.0, 0.5, 1.0, 0.2, 0.8, 0.35, 0.65)  # of the time between two samples
BODY_HEIGHTS, BODY_WIDTHS = (
    (57, 40, 23, 14, 41, 66),
    (0, 10, -10, 15, -15),
)  # points of a player, standing or crouched
TRACE_OFFSETS = (0.25, -0.25, 0.0625, -0.0625)  # units; the smaller ones find a slit between two corners
SHIFTS = [
    (0, 0, 0),
    *(tuple(by * (axis == n) for n in range(3)) for axis in range(3) for by in TRACE_OFFSETS),
]
CLOCK_ROUNDING = 0.0005  # seconds; times travel as 32-bit floats
ANGLE_ROUNDING = 1e-4  # degrees
KEPT_VIOLATIONS = 20
ATTACK = 1  # the engine's button bit


class Violation(NamedTuple):
    time: float
    slot: int
    limit: str
    detail: str


@dataclass
class Findings:
    sightings_checked: int = 0
    commands_checked: int = 0
    violations: int = 0
    first_violations: list[Violation] = field(default_factory=list)
    min_reaction: float | None = None  # seconds from coming into view to being aimed at
    top_turn_speed: float = 0.0
    top_turn_force: float = 0.0


def audit(recording: Path, bsp: Path) -> Findings:
    opened, map_bytes = Recording(recording), bsp.read_bytes()
    hello = opened.header.hello
    if hello.map_crc and zlib.crc32(map_bytes) != hello.map_crc:  # The sandbox has no map file.
        raise CobotError(f"{bsp} is not the map that {recording} was played on ({hello.map!r})")
    auditor = Auditor(LineOfSight(map_bytes))
    for message in opened.messages(truth=True):
        if isinstance(message, Truth):
            auditor.take_truth(message)
        elif isinstance(message, Tick):
            auditor.take_tick(message)
    if not auditor.has_truth:
        raise CobotError(f"{recording} holds no true state: record with `cobot match --server DIR --record`")
    return auditor.findings


def in_order(truth: Truth) -> list[Glance | Command]:
    """A bot looks before it moves, so at one time the glance comes first."""
    entries: list[Glance | Command] = [*truth.glances, *truth.commands]
    return sorted(entries, key=lambda each: each.time)


class Auditor:
    """Takes a recording's messages in order."""

    def __init__(self, sight: LineOfSight) -> None:
        self.findings = Findings()
        self.has_truth = False
        self._sight = sight
        self._truth = self._before = Truth()
        self._players: dict[int, Player] = {}
        self._last_command: dict[int, tuple[Command, tuple[float, float] | None]] = {}  # with its turn rate
        self._in_view_since: dict[tuple[int, int], float] = {}
        self._not_yet_aimed_at: set[tuple[int, int]] = set()

    def take_truth(self, truth: Truth) -> None:
        self.has_truth = True
        self._before, self._truth = self._truth, truth
        for each in in_order(truth):
            if isinstance(each, Glance):
                self._check_glance(each)
            else:
                self._check_turn(each)
                self._check_reaction(each)

    def take_tick(self, tick: Tick) -> None:
        if tick.players is not None:
            self._players = {player.slot: player for player in tick.players}
        for view in tick.views if self.has_truth else ():
            self._check_sightings(view)
            self._check_sounds(view, tick.time)
            self._check_things(view, tick.time)

    def _report(self, time: float, slot: int, limit: str, detail: str) -> None:
        self.findings.violations += 1
        if self.findings.violations <= KEPT_VIOLATIONS:
            self.findings.first_violations.append(Violation(time, slot, limit, detail))

    def _samples(self, slot: int) -> Iterator[TruePlayer]:
        """A player's true state just before and just after what is being checked."""
        return (
            player for truth in (self._truth, self._before) for player in truth.players if player.slot == slot
        )

    def _is_near(self, slot: int, pos: Vec, within: float) -> bool:
        samples = list(self._samples(slot))
        return not samples or any(math.dist(player.pos, pos) <= within for player in samples)

    def _check_glance(self, glance: Glance) -> None:
        self.findings.sightings_checked += 1
        self._in_view_since[glance.slot, glance.target] = glance.time
        self._not_yet_aimed_at.add((glance.slot, glance.target))
        faults = {
            "from where the bot was not": not self._is_near(glance.slot, glance.eye, TICK_TRAVEL + 60),
            "where he was not": not self._is_near(glance.target, glance.point, TICK_TRAVEL + 60),
            "outside the view": not _in_view(glance),
            "through a wall": not self._clear(glance.eye, glance.point),
            "through smoke": self._smoked(glance.eye, glance.point),
            "while blind": self._blind(glance.slot),
        }
        for how, happened in faults.items():
            if happened:
                self._report(glance.time, glance.slot, "sight", f"saw player {glance.target} {how}")

    def _blind(self, slot: int) -> bool:
        return bool((self._truth.blind & self._before.blind) << 1 >> slot & 1)

    def _smoked(self, eye: Vec, point: Vec) -> bool:
        clouds = [cloud for cloud in self._truth.smokes if cloud in self._before.smokes]
        return _smoke_between(eye, point, clouds) > CLOUD_THICKNESS

    def _clear(self, eye: Vec, point: Vec) -> bool:
        """The engine's trace and ours round differently where a line grazes a corner."""
        return any(self._sight.clear(_shifted(eye, shift), _shifted(point, shift)) for shift in SHIFTS)

    def _check_turn(self, command: Command) -> None:
        self.findings.commands_checked += 1
        last, last_rate = self._last_command.get(command.slot, (None, None))
        most_speed, most_acceleration = INHUMAN_TURNING if command.inhuman else HUMAN_TURNING
        rate, seconds = None, command.msec / 1000
        if last and not command.forced and seconds:
            rate = (
                (command.pitch - last.pitch) / seconds,
                math.remainder(command.yaw - last.yaw, 360) / seconds,
            )
            speed = math.hypot(*rate)
            self.findings.top_turn_speed = max(self.findings.top_turn_speed, speed)
            if speed > most_speed:
                self._report(command.time, command.slot, "turn speed", f"{speed:.0f} degrees a second")
            if last_rate:
                rounding = ANGLE_ROUNDING * (1000 / last.msec + 1 / seconds)
                force = (math.dist(rate, last_rate) - rounding) / seconds
                self.findings.top_turn_force = max(self.findings.top_turn_force, force)
                if force > most_acceleration:
                    self._report(
                        command.time, command.slot, "turn force", f"{force:.0f} degrees a second squared"
                    )
        self._last_command[command.slot] = command, rate

    def _check_reaction(self, command: Command) -> None:
        pair = command.slot, command.target
        if command.target and pair not in self._in_view_since:
            self._report(command.time, command.slot, "sight", f"aimed at player {command.target}, never seen")
        elif pair in self._not_yet_aimed_at:
            self._not_yet_aimed_at.remove(pair)
            took = command.time - self._in_view_since[pair]
            if self.findings.min_reaction is None or took < self.findings.min_reaction:
                self.findings.min_reaction = took
            if took < LEAST_REACTION - CLOCK_ROUNDING:
                self._report(command.time, command.slot, "reaction", f"aimed after {took * 1000:.0f} ms")
        elif command.buttons & ATTACK and not command.target:
            for (slot, enemy), since in self._in_view_since.items():
                early = slot == command.slot and command.time - since < LEAST_REACTION - CLOCK_ROUNDING
                if early and self._points_at(command, enemy):
                    self._report(
                        command.time, slot, "reaction", f"fired {(command.time - since) * 1000:.0f} ms after"
                    )

    def _points_at(self, command: Command, enemy: int) -> bool:
        """Whether a gun, and not a bomb or a grenade, is pointed at him with nothing in between."""
        bot, target = next(self._samples(command.slot), None), next(self._samples(enemy), None)
        if bot is None or target is None or bot.weapon not in GUNS:
            return False
        bearing = math.degrees(math.atan2(target.pos[1] - bot.pos[1], target.pos[0] - bot.pos[0]))
        off = math.radians(abs(math.remainder(bearing - command.yaw, 360)))
        return off * math.dist(bot.pos, target.pos) < 24

    def _check_sightings(self, view: TeamView) -> None:
        for seen in view.sightings:
            self.findings.sightings_checked += 1
            observers = [slot for slot in range(1, 33) if seen.seen_by >> slot - 1 & 1]
            if not observers or not self._is_near(seen.slot, seen.pos, TICK_TRAVEL):
                self._report(seen.time, 0, "knowledge", f"player {seen.slot} was reported without being seen")
            for slot in observers:
                if not self._shares(slot, view) or (slot, seen.slot) not in self._in_view_since:
                    self._report(
                        seen.time, slot, "knowledge", f"reported player {seen.slot} without seeing him"
                    )
                elif seen.time - self._in_view_since[slot, seen.slot] > 0.3 and not self._could_see(
                    slot, seen.slot
                ):
                    self._report(seen.time, slot, "sight", f"followed player {seen.slot} out of sight")

    def _shares(self, slot: int, view: TeamView) -> bool:
        """Whether it is this player's view. In a free-for-all, each has his own."""
        if view.owner:
            return slot == view.owner
        return slot in self._players and self._players[slot].team == view.team

    def _could_see(self, slot: int, enemy: int) -> bool:
        """Whether any part of him had a line to the bot at some moment between the last two samples."""
        eyes, bodies = list(self._samples(slot)), list(self._samples(enemy))
        if len(eyes) < 2 or len(bodies) < 2:
            return True
        if self._blind(slot):
            return False
        eye_heights = {eyes[0].eye_height, eyes[1].eye_height}
        for ours, his, eye_height in product(SAMPLE_FRACTIONS, SAMPLE_FRACTIONS, eye_heights):
            x, y, z = _between(eyes[0].pos, eyes[1].pos, ours)
            east, north, up = _between(bodies[0].pos, bodies[1].pos, his)
            away = math.hypot(east - x, north - y) or 1.0
            for height, aside in product(BODY_HEIGHTS, BODY_WIDTHS):
                point = east + aside * (north - y) / away, north - aside * (east - x) / away, up + height
                if self._clear((x, y, z + eye_height), point) and not self._smoked(
                    (x, y, z + eye_height), point
                ):
                    return True
        return False

    def _check_sounds(self, view: TeamView, time: float) -> None:
        enemies = [
            player
            for player in self._truth.players + self._before.players
            if not self._shares(player.slot, view)
        ]
        for sound in view.sounds:
            if sound.kind not in EARSHOT or not view.bodies or not self._samples_are_continuous():
                continue
            sources = [
                min(math.dist(body.pos, enemy.pos) for body in view.bodies)
                for enemy in enemies
                if math.dist(enemy.pos, sound.pos) <= 1.5 * sound.error + TICK_TRAVEL
            ]
            if not sources or min(sources) > EARSHOT[sound.kind] + TICK_TRAVEL:
                self._report(
                    time, 0, "knowledge", f"heard a {sound.kind.name.lower()} that nobody in earshot made"
                )
            elif sound.error < LEAST_SOUND_ERROR * (min(sources) - TICK_TRAVEL):
                self._report(time, 0, "knowledge", f"placed a {sound.kind.name.lower()} too exactly")

    def _samples_are_continuous(self) -> bool:
        """False across a death or a new round, when whoever made a sound may be in neither sample."""
        before = {player.slot: player.pos for player in self._before.players}
        return len(before) == len(self._truth.players) and all(
            player.slot in before and math.dist(before[player.slot], player.pos) < TICK_TRAVEL
            for player in self._truth.players
        )

    def _check_things(self, view: TeamView, time: float) -> None:
        for thing in view.things:
            if view.team == Team.CT and thing.kind in (ThingKind.PLANTED_BOMB, ThingKind.DROPPED_BOMB):
                self.findings.sightings_checked += 1
                x, y, z = thing.pos
                eyes = [player for body in view.bodies for player in self._samples(body.slot)]
                if not any(
                    self._sight.clear((*eye.pos[:2], eye.pos[2] + eye.eye_height), (x, y, z + 4))
                    for eye in eyes
                ):
                    self._report(time, 0, "knowledge", "knew where the bomb is without seeing it")


def _shifted(point: Vec, by: tuple[float, ...]) -> Vec:
    return point[0] + by[0], point[1] + by[1], point[2] + by[2]


def _between(one: Vec, other: Vec, share: float) -> Vec:
    x, y, z = (a + (b - a) * share for a, b in zip(one, other, strict=True))
    return x, y, z


def _in_view(glance: Glance) -> bool:
    x, y, z = (to - start for start, to in zip(glance.eye, glance.point, strict=True))
    yaw, pitch = math.radians(glance.yaw), math.radians(glance.pitch)
    ahead, aside = x * math.cos(yaw) + y * math.sin(yaw), x * math.sin(yaw) - y * math.cos(yaw)
    depth, above = (
        ahead * math.cos(pitch) - z * math.sin(pitch),
        ahead * math.sin(pitch) + z * math.cos(pitch),
    )
    if 0 < glance.fov < 90:
        depth *= math.tan(math.radians(glance.fov / 2))
    return all(
        abs(off) <= depth * math.tan(math.radians(half))
        for off, half in zip((aside, above), HALF_VIEW, strict=True)
    )


def _smoke_between(start: Vec, end: Vec, clouds: list[Vec]) -> float:
    length, inside = math.dist(start, end) or 1.0, 0.0
    for cloud in clouds:
        along = sum((c - a) * (b - a) for a, b, c in zip(start, end, cloud, strict=True)) / length
        half = math.sqrt(max(CLOUD_RADIUS**2 - math.dist(start, cloud) ** 2 + along**2, 0.0))
        inside += max(min(along + half, length) - max(along - half, 0.0), 0.0)
    return inside
