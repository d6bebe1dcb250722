"""What the networks are shown of a duel, and what their answers mean.

Source: Bauckhage and Thurau. Their inputs are the angles and the distance to the opponent and the player's
own view; their outputs, a flag for each of three weapons and one for the trigger. Ours add what aiming in
Counter-Strike turns on (motion, recoil, the guns carried) and two outputs for the change of view. The
player's own yaw is left out, since it only tells which way the map lies.

Left and right are mirrored so that the view is always left of the target, which halves what there is to
learn. An angle is measured by how far it is off at the target, since that decides a hit, and squeezed by
asinh, so that the width of a head counts as well as a half turn.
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
"""The first so many outputs lie between 0 and 1."""
DECISIONS = ("weapon", "trigger", "view")
DECISION_OF = np.array([0, 0, 0, 1, 2, 2])  # each output

_HEAD = 8.0  # units across
_SQUEEZE = 2.5
_USUAL_RANGE, _LEAST_RANGE = 600.0, 64.0
_SHOTGUNS = (Item.M3, Item.XM1014)
_WIDEST = 4.0  # of an output; beyond a half turn at any range


def _heads_per_degree(duel: Duel) -> float:
    return radians(max(duel.range, _LEAST_RANGE)) / _HEAD


def _squeezed(duel: Duel, pitch: float, yaw: float) -> tuple[float, float]:
    scale = _heads_per_degree(duel)
    return asinh(pitch * scale) / _SQUEEZE, asinh(yaw * scale * _mirror(duel)) / _SQUEEZE


def units(squeezed: np.ndarray) -> np.ndarray:
    """How far off that is at the target."""
    off: np.ndarray = np.sinh(squeezed.clip(-_WIDEST, _WIDEST) * _SQUEEZE) * _HEAD
    return off


def _mirror(duel: Duel) -> float:
    return copysign(1, duel.off_yaw)


def arsenal(duel: Duel) -> tuple[Item, Item, Item]:
    """What he carries as each of WEAPONS, or Item.NONE."""
    carried = {gun.primary: item for item, gun in GUNS.items() if holds(duel.weapons, item)}
    knife = Item.KNIFE if holds(duel.weapons, Item.KNIFE) else Item.NONE
    return carried.get(True, Item.NONE), carried.get(False, Item.NONE), knife


def question(duel: Duel) -> list[float]:
    """The weapon in hand is not shown, or choosing one would be copying it."""
    primary, pistol, _ = arsenal(duel)
    reach = GUNS[primary].reach if primary else None
    return [
        *_squeezed(duel, duel.off_pitch, duel.off_yaw),
        log(max(duel.range, _LEAST_RANGE) / _USUAL_RANGE),
        duel.pitch / 30,
        *_squeezed(duel, duel.turn_pitch * TICK, duel.turn_yaw * TICK),
        *_squeezed(duel, duel.drift_pitch * TICK, duel.drift_yaw * TICK),
        *_squeezed(duel, duel.kick_pitch, duel.kick_yaw),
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


def circumstances(questions: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Read back from each question: the units off the head, the range, and the seconds since a shot."""
    gap = np.hypot(*units(questions[:, :2]).T)
    return gap, np.exp(questions[:, 2]) * _USUAL_RANGE, questions[:, REST]


def answer(duel: Duel, weapon: Item, fired: bool, off_pitch: float, off_yaw: float) -> list[float]:
    """What a teacher did in the tick after `duel`. His change of view is told by where it left him."""
    flags = [float(weapon == each) for each in arsenal(duel)]
    return [*flags, float(fired), *_squeezed(duel, off_pitch, off_yaw)]


def degrees(duel: Duel, view: np.ndarray) -> tuple[float, float]:
    """The last two outputs as Aim.off_pitch and Aim.off_yaw."""
    pitch, yaw = (units(view) / _HEAD / _heads_per_degree(duel)).tolist()
    return pitch, yaw * _mirror(duel)
