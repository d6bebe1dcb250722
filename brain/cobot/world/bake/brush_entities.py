"""Classifies a map's brush entities by their effect on a player at the start of a round."""

import math
from collections import defaultdict

import numpy as np

from cobot.world.bsp.reader import LAVA, SLIME, WATER, Bsp, Entity
from cobot.world.bsp.tracing import (
    AUTO_DOOR,
    BREAKABLE,
    BUTTON_DOOR,
    HALF_WIDTH,
    HAZARD,
    OPAQUE,
    OPEN_DOOR,
    PUSH_OR_HURT,
    TELEPORTER,
    WALL,
    WATER_BRUSH,
    Brush,
)
from cobot.world.compiled import Array, Point

THICKEST_WINDOW = 20.0  # units; anything thicker is a crate, to be walked round
WIDEST_GRATE = 100.0  # a wider breakable that lies flat is a floor
MOST_BREAKABLE_HEALTH = 300.0  # health; more takes too long to shoot away
MOST_TOLERATED_DAMAGE = 5.0  # a second; routes avoid up to this much, and never cross more
STRONGEST_WALKABLE_PUSH = 150.0  # units a second of push that can still be walked against
DOOR_TRIGGER_RANGE = 96.0  # units from a door
SMALLEST_LIFT = 40.0  # units across
BUTTONS = ("func_button", "func_rot_button", "momentary_rot_button")
_DOORS = ("func_door", "func_door_rotating", "momentary_door")
_WALLS = (
    *("func_wall", "func_pushable", "func_tank", "func_tankmortar", "func_tanklaser"),
    *("func_tankrocket", "func_healthcharger", "func_recharge", "func_button", "func_guntarget"),
    *("button_target", "func_platrot", "func_trackchange", "func_trackautochange"),
)
_ON_TRACKS = ("func_tracktrain", "func_vehicle")
# The spawnflag that lets players through.
_NOT_SOLID = {"func_wall_toggle": 1, "func_rotating": 64, "func_conveyor": 2, "func_pendulum": 8}
_NOT_SOLID |= {"func_rot_button": 1, "func_train": 8, "func_tracktrain": 8, "func_vehicle": 8}


def heading_of(entity: Entity) -> Array:
    """The way that a door slides or a trigger pushes."""
    pitch, yaw, _ = (0.0, entity.number("angle"), 0.0) if "angle" in entity else entity.vector("angles")
    if yaw in (-1, -2):
        pitch = -90.0 if yaw == -1 else 90.0
    pitch, yaw = math.radians(pitch), math.radians(yaw)
    return np.round([math.cos(yaw) * math.cos(pitch), math.sin(yaw) * math.cos(pitch), -math.sin(pitch)], 4)


class BrushEntities:
    def __init__(self, bsp: Bsp, *, lenient: bool = False) -> None:
        """With `lenient`, crates count as breakable, and whatever the map's logic can open as a door."""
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
        self.brushes = [brush for brush in found if brush.effect]
        self.brushes += [
            Brush(door, OPEN_DOOR, turn=way * door.number("distance"))
            for door, effect, _, _ in self.brushes
            if effect & AUTO_DOOR
            and door.kind == "func_door_rotating"
            and not door.flagged(64 | 128)  # upright
            if not effect & PUSH_OR_HURT  # An open trapdoor would be taken for floor.
            for way in (1, -1)
        ]

    def activators(self, entity: Entity) -> list[Entity]:
        """The buttons and triggers that fire an entity, through any relays."""
        seen, names, found = {entity.name}, [entity.name], []
        while names:
            for activator in self._firing.get(names.pop(), ()):
                if activator.kind in (*BUTTONS, "trigger_multiple", "trigger_once"):
                    found.append(activator)
                elif activator.kind == "multisource" and len(self._firing.get(activator.name, ())) > 1:
                    continue  # It needs all its switches on at once.
                elif activator.name not in seen:
                    seen.add(activator.name)
                    names.append(activator.name)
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
        effect = self._effect(entity)
        if effect & (WALL | BREAKABLE | BUTTON_DOOR) and not entity.number("rendermode"):
            effect |= OPAQUE
        return Brush(entity, effect, self._shift(entity), self._turn(entity))

    def _turn(self, entity: Entity) -> float:
        """The game turns a vehicle to face along its track, taking it to be built facing west."""
        stop = self.destination(entity) if entity.kind in _ON_TRACKS else None
        if not stop or not (ahead := self.destination(stop)):
            return 0.0
        east, north, _ = np.subtract(stop.origin, ahead.origin)
        return math.degrees(math.atan2(north, east))

    def _is_locked(self, entity: Entity) -> bool:
        """Whether it works only once the map's logic has switched its master on."""
        master = self._named.get(entity.get("master", ""))
        return bool(master and master.kind == "multisource" and self._firing.get(master.name))

    def _shift(self, entity: Entity) -> Point:
        shift = np.zeros(3)
        if (entity.kind == "func_door" and entity.flagged(1)) or (
            entity.kind == "func_plat" and not entity.name
        ):
            shift = -self.travel(entity)
        elif entity.kind in ("func_train", *_ON_TRACKS) and (stop := self.destination(entity)):
            shift = np.subtract(stop.origin, entity.origin)
            if entity.kind == "func_train":
                shift -= self._bsp.boxes[self._bsp.model_of(entity)].mean(axis=0)
            else:
                shift[2] += entity.number("height")
        x, y, z = shift.tolist()
        return x, y, z

    def _effect(self, entity: Entity) -> int:
        kind = entity.kind
        if kind in ("func_water", "func_illusionary", *_DOORS) and entity.number("skin") < 0:
            return {WATER: WATER_BRUSH, SLIME: HAZARD, LAVA: HAZARD}.get(int(entity.number("skin")), 0)
        if kind in _WALLS or kind == "func_plat" or self.is_lift(entity):
            return WALL
        if kind in _DOORS:
            return self._door(entity)
        if self.lenient and kind in ("func_breakable", "func_wall_toggle") and entity.name in self._firing:
            return BUTTON_DOOR
        if kind == "func_breakable":
            return BREAKABLE if self._can_be_shot_away(entity) else WALL
        if kind in _NOT_SOLID:
            return 0 if entity.flagged(_NOT_SOLID[kind]) else WALL
        # Flag 2 disables the triggers below: a teleport ignores players, the others start off.
        if entity.flagged(2):
            return 0
        if kind == "trigger_hurt" and entity.number("dmg") > 0 and not entity.flagged(8):
            return HAZARD if entity.number("dmg") > MOST_TOLERATED_DAMAGE else PUSH_OR_HURT
        if kind == "trigger_push":
            return PUSH_OR_HURT if entity.number("speed") > STRONGEST_WALKABLE_PUSH else 0
        if kind == "trigger_teleport" and self.destination(entity):
            return PUSH_OR_HURT if self._is_locked(entity) and not self.lenient else TELEPORTER
        return 0

    def _door(self, door: Entity) -> int:
        if door.flagged(8):
            return 0
        size = np.ptp(self._bsp.box_of(door), axis=0)
        if size[2] <= THICKEST_WINDOW < size[:2].min():  # a sliding floor, or a trapdoor that opens underfoot
            opens_underfoot = not door.name or any(
                activator.kind not in BUTTONS for activator in self.activators(door)
            )
            return AUTO_DOOR | PUSH_OR_HURT if opens_underfoot and not door.flagged(256) else WALL
        if self._is_locked(door) and not self.lenient and not door.flagged(1):
            return WALL
        if not door.name or door.flagged(256):
            return AUTO_DOOR
        activators = self.activators(door)
        if any(
            activator.kind not in BUTTONS and self._is_touched_on_approach(activator, door)
            for activator in activators
        ):
            return AUTO_DOOR
        if self.lenient and door.name in self._firing:
            return BUTTON_DOOR
        if door.flagged(1):  # it starts open
            return WALL if door.kind == "func_door" else 0
        return BUTTON_DOOR if activators else WALL

    def _is_touched_on_approach(self, trigger: Entity, door: Entity) -> bool:
        """Whether a player who walks up to the door cannot help touching the trigger."""
        box, (low, high) = self._bsp.box_of(door), self._bsp.box_of(trigger)
        middle = box.mean(axis=0)
        off = abs(middle - np.clip(middle, low, high))
        return bool(off.max() < DOOR_TRIGGER_RANGE and off[np.ptp(box[:, :2], axis=0).argmax()] < HALF_WIDTH)

    def _can_be_shot_away(self, entity: Entity) -> bool:
        if (
            entity.flagged(1)
            or entity.number("material") == 7
            or entity.number("health") > MOST_BREAKABLE_HEALTH
        ):
            return False
        size = np.ptp(self._bsp.box_of(entity), axis=0)
        upright = size[:2].min() <= THICKEST_WINDOW
        grate = size[2] <= THICKEST_WINDOW and size.max() <= WIDEST_GRATE
        return bool(self.lenient or ((upright or grate) and not entity.number("explodemagnitude")))
