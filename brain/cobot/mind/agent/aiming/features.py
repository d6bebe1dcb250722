"""Turns a duel into the networks' inputs, and their outputs back into degrees.

Source: Bauckhage and Thurau. Their inputs are the angles and the distance to the opponent and the player's
own view; their outputs, a flag for each of three weapons and one for the trigger. Ours add what aiming in
Counter-Strike turns on (motion, recoil, the guns carried) and two outputs for the change of view. The
player's own yaw is left out, since it only tells which way the map lies.

Left and right are mirrored so that the view is always left of the target, which halves what there is to
learn. An angle is measured as the distance by which it misses at the target's range, since that decides a
hit. It is then compressed by asinh, so that one scale can tell both a head's width and a half turn.
"""

from math import asinh, copysign, log, radians

import numpy as np

from cobot.wire.messages import Duel, Item
from cobot.world.rules import GUNS, Reach, holds

TICK = 0.1  # seconds
INPUTS = 20
ANGLES, STANCE, REST = [0, 1, *range(4, 10)], [2, 3, 10], 11
"""Which inputs are the angles to the target; his range, pitch and speed; and the seconds since a shot."""
WEAPONS = ("primary", "pistol", "knife")
OUTPUTS = (*WEAPONS, "trigger", "pitch", "yaw")
TRIGGER = OUTPUTS.index("trigger")
FLAGS = TRIGGER + 1
"""This many outputs, at the start, are probabilities."""
DECISIONS = ("weapon", "trigger", "view")
DECISION_OF = np.array([0, 0, 0, 1, 2, 2])  # by output: the decision that it belongs to

_HEAD = 8.0  # units across
_COMPRESSION = 2.5
_USUAL_RANGE, _LEAST_RANGE = 600.0, 64.0
_SHOTGUNS = (Item.M3, Item.XM1014)
_WIDEST = 4.0  # of an output; beyond a half turn at any range


def _heads_per_degree(duel: Duel) -> float:
    return radians(max(duel.range, _LEAST_RANGE)) / _HEAD


def _compressed(duel: Duel, pitch: float, yaw: float) -> tuple[float, float]:
    scale = _heads_per_degree(duel)
    return asinh(pitch * scale) / _COMPRESSION, asinh(yaw * scale * _mirror(duel)) / _COMPRESSION


def units_off(compressed: np.ndarray) -> np.ndarray:
    """A compressed angle as the distance by which it misses the target."""
    off: np.ndarray = np.sinh(compressed.clip(-_WIDEST, _WIDEST) * _COMPRESSION) * _HEAD
    return off


def _mirror(duel: Duel) -> float:
    return copysign(1, duel.off_yaw)


def arsenal(duel: Duel) -> tuple[Item, Item, Item]:
    """What he carries as each of WEAPONS, or Item.NONE."""
    carried = {gun.primary: item for item, gun in GUNS.items() if holds(duel.weapons, item)}
    knife = Item.KNIFE if holds(duel.weapons, Item.KNIFE) else Item.NONE
    return carried.get(True, Item.NONE), carried.get(False, Item.NONE), knife


def inputs_of(duel: Duel) -> list[float]:
    """The weapon in hand is left out, or the networks would learn only to keep holding it."""
    primary, pistol, _ = arsenal(duel)
    reach = GUNS[primary].reach if primary else None
    return [
        *_compressed(duel, duel.off_pitch, duel.off_yaw),
        log(max(duel.range, _LEAST_RANGE) / _USUAL_RANGE),
        duel.pitch / 30,
        *_compressed(duel, duel.turn_pitch * TICK, duel.turn_yaw * TICK),
        *_compressed(duel, duel.drift_pitch * TICK, duel.drift_yaw * TICK),
        *_compressed(duel, duel.kick_pitch, duel.kick_yaw),
        duel.speed / 250,
        min(max(duel.rest, 0), 1.5),
        float(duel.rest < TICK),
        min(duel.burst, 12) / 6,
        float(primary in _SHOTGUNS),
        float(reach == Reach.SHORT),
        float(reach == Reach.MEDIUM),
        float(reach == Reach.LONG),
        float(holds(duel.loaded, primary)),
        float(holds(duel.loaded, pistol)),
    ]


def gap_range_and_rest(inputs: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Read back from each row of inputs: the units off the head, the range, and the seconds since a shot."""
    gap = np.hypot(*units_off(inputs[:, :2]).T)
    return gap, np.exp(inputs[:, 2]) * _USUAL_RANGE, inputs[:, REST]


def outputs_of(duel: Duel, weapon: Item, fired: bool, off_pitch: float, off_yaw: float) -> list[float]:
    """What a teacher did in the tick after `duel`. His turn is given as how far off the target it ended."""
    flags = [float(weapon == each) for each in arsenal(duel)]
    return [*flags, float(fired), *_compressed(duel, off_pitch, off_yaw)]


def degrees_off(duel: Duel, view: np.ndarray) -> tuple[float, float]:
    """The last two outputs as Aim.off_pitch and Aim.off_yaw."""
    pitch, yaw = (units_off(view) / _HEAD / _heads_per_degree(duel)).tolist()
    return pitch, yaw * _mirror(duel)
