"""Whether one point can be seen from another, traced through the map itself."""

from cobot.world.bsp.reader import read_bsp
from cobot.world.bsp.tracing import POINT, WALL, make_collision_map, trace
from cobot.world.compiled import Point


class LineOfSight:
    """Lines of sight past the world's walls. Doors and breakables may be gone, so they count as open."""

    def __init__(self, bsp: bytes) -> None:
        self._collision = make_collision_map(read_bsp(bsp), [])

    def clear(self, a: Point, b: Point) -> bool:
        start, end = (float(a[0]), float(a[1]), float(a[2])), (float(b[0]), float(b[1]), float(b[2]))
        return trace(self._collision, WALL, POINT, start, end).fraction == 1.0
