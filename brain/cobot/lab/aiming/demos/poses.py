"""Where the players of a demo stand and look, at any moment of the last second."""

import math
from bisect import bisect_left
from collections import deque
from typing import NamedTuple

import numpy as np

from cobot.lab.aiming.demos.client import Column
from cobot.lab.aiming.demos.deltas import PRESENT
from cobot.lab.aiming.demos.frames import NetworkFrame
from cobot.world.compiled import Array, Point

EYE, HEAD = (17.0, 12.0), (21.0, 23.0)  # units above a player's middle, standing and ducking
PITCH_PER_MODEL_PITCH = -3.0
VELOCITY_SECONDS = 0.1  # The server sends no velocities, so we measure them over this long.
FASTEST = 1000.0  # units a second; a faster player was teleported
KEPT_PACKETS = 128


def bearing(eye: Point, point: Point) -> Point:
    """The pitch (down is positive), the yaw and the distance."""
    east, north, up = point[0] - eye[0], point[1] - eye[1], point[2] - eye[2]
    level = math.hypot(east, north)
    return math.degrees(math.atan2(-up, level)), math.degrees(math.atan2(north, east)), math.hypot(level, up)


class Pose(NamedTuple):
    eye: Point
    head: Point
    velocity: Point
    view: tuple[float, float]  # pitch and yaw as the server holds them, with the recoil added once

    def offset_from(self, target: "Pose") -> Point:
        """His view less the bearing of the target's head, in pitch and yaw; and the distance."""
        pitch, yaw, distance = bearing(self.eye, target.head)
        return self.view[0] - pitch, math.remainder(self.view[1] - yaw, 360), distance

    def drift_of(self, target: "Pose") -> tuple[float, float]:
        """How fast that bearing changes, in degrees a second."""
        instant = 0.01
        x, y, z = (
            at + (theirs - own) * instant
            for at, theirs, own in zip(target.head, target.velocity, self.velocity, strict=True)
        )
        now, later = bearing(self.eye, target.head), bearing(self.eye, (x, y, z))
        return (later[0] - now[0]) / instant, math.remainder(later[1] - now[1], 360) / instant


def own_pose(frame: NetworkFrame) -> Pose:
    view = frame.view[0] + frame.recoil[0], frame.view[1] + frame.recoil[1]
    return Pose(frame.eye, frame.eye, frame.velocity, view)


class PoseHistory:
    def __init__(self) -> None:
        self._times: deque[float] = deque(maxlen=KEPT_PACKETS)
        self._packets: deque[Array] = deque(maxlen=KEPT_PACKETS)
        self._found: dict[float, dict[int, Pose]] = {}  # since the last packet, by the time asked for

    def add(self, time: float, players: Array) -> None:
        """`players` are the client's rows after a packet."""
        self._found.clear()
        if self._times and (time < self._times[-1] or players.shape != self._packets[-1].shape):  # a new map
            self._times.clear()
            self._packets.clear()
        if not self._times or time > self._times[-1]:
            self._times.append(time)
            self._packets.append(players)

    def at(self, time: float) -> dict[int, Pose]:
        """The living players whom the server sent, by slot. A dead one holds no weapon."""
        if time not in self._found:
            rows, earlier = self._rows_at(time), self._rows_at(time - VELOCITY_SECONDS)
            velocities = (
                (rows - earlier)[:, Column.X : Column.Z + 1] * earlier[:, [PRESENT]] / VELOCITY_SECONDS
            )
            slots = np.flatnonzero(rows[1:, PRESENT] * rows[1:, Column.WEAPON_MODEL]) + 1
            self._found[time] = {
                slot: _pose(rows[slot].tolist(), velocities[slot].tolist()) for slot in slots.tolist()
            }
        return self._found[time]

    def _rows_at(self, time: float) -> Array:
        """Those of the first packet from then on, with the positions interpolated back to that time."""
        after = min(bisect_left(self._times, time), len(self._times) - 1)
        rows = self._packets[after].copy()
        if after and time < self._times[after]:
            before, position = self._packets[after - 1], slice(Column.X, Column.Z + 1)
            share = (self._times[after] - time) / (self._times[after] - self._times[after - 1])
            rows[:, position] += (before - rows)[:, position] * before[:, [PRESENT]] * share
        return rows


def _pose(row: list[float], velocity: list[float]) -> Pose:
    x, y, z, ducking = row[Column.X], row[Column.Y], row[Column.Z], row[Column.DUCKING] == 1
    east, north, up = velocity if math.hypot(*velocity) < FASTEST else (0.0, 0.0, 0.0)
    view = PITCH_PER_MODEL_PITCH * math.remainder(row[Column.PITCH], 360), row[Column.YAW]
    return Pose((x, y, z + EYE[ducking]), (x, y, z + HEAD[ducking]), (east, north, up), view)
