"""Turns a demo into the true state that a recording holds, so that one piece of code finds the duels in both.

The duels are measured as the bridge's `senses/duels.cpp` measures them, with these departures:

- A demo holds no walls. A player's target is the enemy nearest to his crosshair, seen or not, and a shot
  counts only if it was aimed near him.
- A player aims at where his screen draws an enemy, which is where the enemy was a moment ago.
- A shot hit if its target was heard to be hurt just after it.
- Of anyone but the recording player, only the weapon in hand is known. We assume a loaded pistol too.
"""

import math
from collections import defaultdict, deque
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from cobot.lab.aiming.demos.client import Client, Hurt, Kill, News, Shot, ViewSet
from cobot.lab.aiming.demos.frames import NetworkFrame, UnreadableError, frames
from cobot.lab.aiming.demos.poses import Pose, PoseHistory, bearing, own_pose
from cobot.lab.aiming.hand_fitting import ViewTrack
from cobot.support.errors import CobotError, printable
from cobot.wire.messages import Duel, Item, Player, PlayerKind, Tick, TruePlayer, Truth

TICK = 0.095  # seconds; the next packet after this makes a tick of about 0.1
MAX_HOURS = 3
USUAL_DELAY = (
    0.15  # seconds by which another player's screen lags: the default interpolation, and a usual ping
)
HIT_TICKS = 4  # a hit is heard within this many ticks of the shot
HALF_VIEW = (37.0, 53.0)  # degrees of pitch and of yaw
NEAR_DEGREES, NEAR_UNITS = 10.0, 64.0  # a shot that is off by more than both was meant for someone else
BURST_PAUSE, LONGEST_REST, LONGEST_GAP = 0.5, 10.0, 0.3  # seconds
TRACK_SECONDS = (1.0, 60.0)  # the shortest and the longest view track
RECOIL_RECOVERY = 12.0  # degrees a second
_NO_RECOIL_SENT = (Item.FAMAS, Item.GALIL, Item.SCOUT, Item.G3SG1, Item.ELITE)  # Other guns send hundredths.


@dataclass
class _Shooter:
    """What we remember of a player from one tick to the next."""

    last_shot: float = -math.inf
    burst: int = 0
    recoil: tuple[float, float] = (0.0, 0.0)  # at his last shot
    shots: int = 0  # since the last tick
    sampled: float = -math.inf
    view: tuple[float, float] = (0.0, 0.0)
    duel: Duel | None = None


class _Volley(NamedTuple):
    """A tick's shots by one player, which a later sound may show to have hit."""

    target: int
    player: TruePlayer


class DemoReader:
    """Reads one demo, once. The attributes are complete when `messages` has ended."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.seconds = 0.0
        self.kill_errors: list[
            float
        ] = []  # at each kill: the degrees of yaw from the killer's view to the victim
        self.view_tracks: list[
            ViewTrack
        ] = []  # the recording player's; the network makes the others' too rough
        self._client = Client()
        self._history = PoseHistory()
        self._shooters: dict[int, _Shooter] = defaultdict(_Shooter)
        self._hurt: list[int] = []
        self._waiting: deque[tuple[Tick, Truth, list[_Volley]]] = deque()
        self._track: list[tuple[float, float, float]] = []

    @property
    def recording_player(self) -> Player:
        return self._player(self._client.own_slot)

    def messages(self) -> Iterator[Tick | Truth]:
        try:
            yield from self._read()
        except UnreadableError as error:
            raise CobotError(f"{printable(str(self.path))} {error}") from None
        except OSError as error:
            raise CobotError(f"cannot read {printable(str(self.path))}: {error.strerror}") from None

    def _read(self) -> Iterator[Tick | Truth]:
        client, ticked, ticks = self._client, -math.inf, 0
        frame = None
        for any_frame in frames(self.path):
            news = client.read(any_frame)
            if isinstance(any_frame, NetworkFrame):
                frame = any_frame
                self._history.add(client.time, client.players)
                self._follow_view(frame)
            if frame is None:
                continue
            for item in news:
                self._note(item, frame)
            if abs(client.time - ticked) >= TICK:  # The server's clock starts again on a new map.
                ticked, ticks = client.time, ticks + 1
                if ticks * TICK > MAX_HOURS * 3600:
                    raise UnreadableError(f"is too long: the limit is {MAX_HOURS} hours")
                self._tick(frame)
                if len(self._waiting) > HIT_TICKS:
                    yield from self._waiting.popleft()[:2]
        self._end_track()
        for tick, truth, _ in self._waiting:
            yield from (tick, truth)

    def _follow_view(self, frame: NetworkFrame) -> None:
        step = frame.time - self.seconds
        self.seconds = frame.time
        if self._track and not (
            0 <= step < LONGEST_GAP and frame.time - self._track[0][0] < TRACK_SECONDS[1]
        ):
            self._end_track()
        if not self._client.playing:
            self._end_track()
        elif step > 0:
            self._track.append((frame.time, frame.view[1], frame.view[0]))

    def _end_track(self) -> None:
        if self._track and self._track[-1][0] - self._track[0][0] >= TRACK_SECONDS[0]:
            self.view_tracks.append(ViewTrack(*np.array(self._track).T))
        self._track = []

    def _note(self, news: News, frame: NetworkFrame) -> None:
        now = self._client.time
        match news:
            case ViewSet():
                self._end_track()
            case Hurt(slot):
                self._hurt.append(slot)
            case Shot(slot, gun, (pitch, yaw)):
                shooter = self._shooters[slot]
                shooter.burst = 1 if now - shooter.last_shot > BURST_PAUSE else shooter.burst + 1
                shooter.last_shot, shooter.shots = now, shooter.shots + 1
                shooter.recoil = (0.0, 0.0) if gun in _NO_RECOIL_SENT else (pitch / 100, yaw / 100)
            case Kill(slot, victim) if slot != victim:
                if (seen := self._scene(slot, frame)) and victim in seen[1]:
                    killer, others = seen
                    _, yaw, _ = bearing(killer.eye, others[victim].head)
                    self.kill_errors.append(abs(math.remainder(killer.view[1] - yaw, 360)))

    def _scene(self, slot: int, frame: NetworkFrame) -> tuple[Pose, dict[int, Pose]] | None:
        """A living player, and everyone as his screen draws them."""
        client = self._client
        if slot == client.own_slot:
            others = self._history.at(frame.server_time - frame.interpolation)
            return (own_pose(frame), others) if client.playing else None
        pose = self._history.at(client.time).get(slot)
        return (pose, self._history.at(client.time - USUAL_DELAY)) if pose else None

    def _tick(self, frame: NetworkFrame) -> None:
        client, truth, volleys = self._client, Truth(time=self._client.time), []
        for slot in sorted({client.own_slot, *self._history.at(client.time)}):
            if seen := self._scene(slot, frame):
                shooter = self._shooters[slot]
                before, duel = shooter.duel, self._duel(slot, *seen, frame)
                aimed_at = next((each.target for each in (before, duel) if each and _is_near(each)), 0)
                pitch, yaw = seen[0].view
                shots = shooter.shots if aimed_at else 0
                player = TruePlayer(
                    slot, pitch=pitch, yaw=yaw, weapon=client.in_hand(slot), shots=shots, duel=duel
                )
                truth.players.append(player)
                volleys += [_Volley(aimed_at, player)] * bool(shots)
                shooter.sampled, shooter.view, shooter.duel = client.time, seen[0].view, duel
        for shooter in self._shooters.values():
            shooter.shots = 0
        self._waiting.append((Tick(players=[self._player(it.slot) for it in truth.players]), truth, volleys))
        self._credit_hits()

    def _credit_hits(self) -> None:
        latest_first = [volley for *_, volleys in reversed(self._waiting) for volley in volleys]
        for victim in self._hurt:
            for target, player in latest_first:
                if target == victim and player.hits < player.shots:
                    player.hits += 1
                    break
        self._hurt.clear()

    def _player(self, slot: int) -> Player:
        client = self._client
        return Player(slot, name=client.names.get(slot, ""), kind=client.kinds.get(slot, PlayerKind.HUMAN))

    def _duel(self, slot: int, own: Pose, others: dict[int, Pose], frame: NetworkFrame) -> Duel | None:
        client, shooter = self._client, self._shooters[slot]
        enemies = {other: pose for other, pose in others.items() if client.may_be_enemies(slot, other)}
        offsets = {other: own.offset_from(pose) for other, pose in enemies.items()}
        target = min(offsets, key=lambda other: math.hypot(*offsets[other][:2]), default=0)
        if not target or any(abs(off) > half for off, half in zip(offsets[target], HALF_VIEW, strict=False)):
            return None
        off_pitch, off_yaw, distance = offsets[target]
        gap, rest = client.time - shooter.sampled, min(abs(client.time - shooter.last_shot), LONGEST_REST)
        turn_pitch, turn_yaw = (
            math.remainder(now - then, 360) / gap if 0 < gap < LONGEST_GAP else 0.0
            for now, then in zip(own.view, shooter.view, strict=True)
        )
        recoil = frame.recoil if slot == client.own_slot else _recovered(shooter.recoil, rest)
        speed, burst = math.hypot(*own.velocity[:2]), shooter.burst if rest <= BURST_PAUSE else 0
        motion = turn_pitch, turn_yaw, *own.drift_of(enemies[target]), *recoil, speed
        return Duel(
            target, distance, own.view[0], off_pitch, off_yaw, *motion, rest, burst, *client.arsenal(slot)
        )


def _is_near(duel: Duel) -> bool:
    off = math.hypot(duel.off_pitch, duel.off_yaw)
    return off < NEAR_DEGREES or math.radians(off) * duel.range < NEAR_UNITS


def _recovered(recoil: tuple[float, float], seconds: float) -> tuple[float, float]:
    """A shot tells the recoil from before its own kick. We take that kick to last one tick."""
    left = max(1 - RECOIL_RECOVERY * max(seconds - TICK, 0) / max(math.hypot(*recoil), 1e-9), 0)
    return recoil[0] * left, recoil[1] * left
