"""What each of a map's brush entities is to a player at the start of a round."""

import math
from collections import defaultdict

import numpy as np

from cobot.world.bsp.reader import LAVA, SLIME, WATER, Bsp, Entity
from cobot.world.bsp.tracing import (
    GATE,
    HALF_WIDTH,
    HARM,
    LEAF,
    OPAQUE,
    PANE,
    POOL,
    PORTAL,
    SHOVE,
    SWING,
    WALL,
    Brush,
)
from cobot.world.compiled import Array, Point

THICKEST_PANE = 20.0  # units; anything thicker is a crate, to be walked round
WIDEST_GRATE = 100.0  # a wider pane that lies flat is a floor
TOUGHEST_PANE = 300.0  # health; more takes too long to shoot away
WORST_STING = 5.0  # damage a second that is only avoided, and not forbidden
STRONGEST_DRAUGHT = 150.0  # units a second of push that can still be walked against
DOORMAT = 96.0  # units from a door
SMALLEST_LIFT = 40.0  # units across
BUTTONS = ("func_button", "func_rot_button", "momentary_rot_button")
_DOORS = ("func_door", "func_door_rotating", "momentary_door")
_WALLS = (
    *("func_wall", "func_pushable", "func_vehicle", "func_tank", "func_tankmortar", "func_tanklaser"),
    *("func_tankrocket", "func_healthcharger", "func_recharge", "func_button", "func_guntarget"),
)
_NOT_SOLID = {"func_wall_toggle": 1, "func_rotating": 64, "func_conveyor": 2, "func_pendulum": 8}  # spawnflag


def heading_of(entity: Entity) -> Array:
    """The way that a door slides or a trigger pushes."""
    pitch, yaw, _ = (0.0, entity.number("angle"), 0.0) if "angle" in entity else entity.vector("angles")
    if yaw in (-1, -2):
        pitch = -90.0 if yaw == -1 else 90.0
    pitch, yaw = math.radians(pitch), math.radians(yaw)
    return np.round([math.cos(yaw) * math.cos(pitch), math.sin(yaw) * math.cos(pitch), -math.sin(pitch)], 4)


class Fixtures:
    def __init__(self, bsp: Bsp, *, lenient: bool = False) -> None:
        """A lenient reading breaks through crates, and hopes that whatever can be opened will be."""
        self._bsp = bsp
        self.lenient = lenient
        self._named: dict[str, Entity] = {e.name: e for e in reversed(bsp.entities) if e.name}
        self._firing: dict[str, list[Entity]] = defaultdict(list)
        for entity in bsp.entities:
            targets = [entity.get("target", "")]
            if entity.kind == "multi_manager":
                targets = [key.partition("#")[0] for key in entity]
            for target in filter(None, targets):
                self._firing[target].append(entity)
        found = (self._brush(entity) for entity in bsp.entities if bsp.model_of(entity))
        self.brushes = [brush for brush in found if brush.nature]
        self.brushes += [
            Brush(door, LEAF, turn=way * door.number("distance"))
            for door, nature, _, _ in self.brushes
            if nature & SWING and door.kind == "func_door_rotating" and not door.flagged(64 | 128)  # upright
            if not nature & SHOVE  # A trapdoor's leaf would be taken for floor.
            for way in (1, -1)
        ]

    def causes(self, entity: Entity) -> list[Entity]:
        """The buttons and triggers that fire an entity, through any relays."""
        seen, names, found = {entity.name}, [entity.name], []
        while names:
            for cause in self._firing.get(names.pop(), ()):
                if cause.kind in (*BUTTONS, "trigger_multiple", "trigger_once"):
                    found.append(cause)
                elif cause.name not in seen:
                    seen.add(cause.name)
                    names.append(cause.name)
        return found

    def destination(self, teleport: Entity) -> Entity | None:
        return self._named.get(teleport.get("target", ""))

    def travel(self, mover: Entity) -> Array:
        """From where a sliding door or a platform rests to where it goes."""
        size = np.ptp(self._bsp.box_of(mover), axis=0)
        if mover.kind == "func_plat":
            return np.array([0.0, 0.0, mover.number("height") or size[2] - 6])
        way = heading_of(mover)
        travel: Array = way * (abs(way) @ size - mover.number("lip"))
        return -travel if mover.flagged(1) else travel

    def is_lift(self, entity: Entity) -> bool:
        if entity.kind not in ("func_plat", "func_door") or entity.flagged(8):
            return False
        size, travel = np.ptp(self._bsp.box_of(entity), axis=0), self.travel(entity)
        return bool(size[:2].min() >= SMALLEST_LIFT and not travel[:2].any() and abs(travel[2]) > 64)

    def _brush(self, entity: Entity) -> Brush:
        nature = self._nature(entity)
        if nature & (WALL | PANE | GATE) and not entity.number("rendermode"):
            nature |= OPAQUE
        return Brush(entity, nature, self._shift(entity))

    def _shift(self, entity: Entity) -> Point:
        shift = np.zeros(3)
        if (entity.kind == "func_door" and entity.flagged(1)) or (
            entity.kind == "func_plat" and not entity.name
        ):
            shift = -self.travel(entity)
        elif entity.kind in ("func_train", "func_tracktrain") and (stop := self.destination(entity)):
            shift = np.subtract(stop.origin, entity.origin)
            if entity.kind == "func_train":
                shift -= self._bsp.boxes[self._bsp.model_of(entity)].mean(axis=0)
        x, y, z = shift.tolist()
        return x, y, z

    def _nature(self, entity: Entity) -> int:
        kind = entity.kind
        if kind in ("func_water", "func_illusionary", *_DOORS) and entity.number("skin") < 0:
            return {WATER: POOL, SLIME: HARM, LAVA: HARM}.get(int(entity.number("skin")), 0)
        if kind in _WALLS or kind == "func_plat" or self.is_lift(entity):
            return WALL
        if kind in _DOORS:
            return self._door(entity)
        if self.lenient and kind in ("func_breakable", "func_wall_toggle") and entity.name in self._firing:
            return SHOVE
        if kind == "func_breakable":
            return PANE if self._is_pane(entity) else WALL
        if kind in _NOT_SOLID:
            return 0 if entity.flagged(_NOT_SOLID[kind]) else WALL
        if kind in ("func_train", "func_tracktrain"):
            return 0 if entity.flagged(8) else WALL
        # These three take the same flags: 2 leaves a teleport to monsters, and starts the others off.
        if entity.flagged(2):
            return 0
        if kind == "trigger_hurt" and entity.number("dmg") > 0 and not entity.flagged(8):
            return HARM if entity.number("dmg") > WORST_STING else SHOVE
        if kind == "trigger_push":
            return SHOVE if entity.number("speed") > STRONGEST_DRAUGHT else 0
        return PORTAL if kind == "trigger_teleport" and self.destination(entity) else 0

    def _door(self, door: Entity) -> int:
        if door.flagged(8):
            return 0
        size = np.ptp(self._bsp.box_of(door), axis=0)
        if size[2] <= THICKEST_PANE < size[:2].min():  # a sliding floor, or a trapdoor that opens underfoot
            sprung = not door.name or any(cause.kind not in BUTTONS for cause in self.causes(door))
            return SWING | SHOVE if sprung and not door.flagged(256) else WALL
        if not door.name or door.flagged(256):
            return SWING
        causes = self.causes(door)
        if self.lenient and door.name in self._firing:
            return SWING
        if any(cause.kind not in BUTTONS and self._is_doormat(cause, door) for cause in causes):
            return SWING
        if door.flagged(1):  # it starts open
            return WALL if door.kind == "func_door" else 0
        return GATE if causes else WALL

    def _is_doormat(self, trigger: Entity, door: Entity) -> bool:
        """Whether a player who walks up to the door cannot help touching the trigger."""
        box, (low, high) = self._bsp.box_of(door), self._bsp.box_of(trigger)
        middle = box.mean(axis=0)
        off = abs(middle - np.clip(middle, low, high))
        return bool(off.max() < DOORMAT and off[np.ptp(box[:, :2], axis=0).argmax()] < HALF_WIDTH)

    def _is_pane(self, entity: Entity) -> bool:
        if entity.flagged(1) or entity.number("material") == 7 or entity.number("health") > TOUGHEST_PANE:
            return False
        size = np.ptp(self._bsp.box_of(entity), axis=0)
        upright = size[:2].min() <= THICKEST_PANE
        grate = size[2] <= THICKEST_PANE and size.max() <= WIDEST_GRATE
        return bool(self.lenient or ((upright or grate) and not entity.number("explodemagnitude")))
