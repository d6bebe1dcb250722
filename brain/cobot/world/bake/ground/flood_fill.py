"""Finds everywhere that a player can get to from the nodes that a web already has.

It floods a grid by trying moves, as Booth's ZBot samples its mesh. A grid misses vents and half-open
doors, so we also look along each wall for *lanes*, gaps that a player only just fits, and put nodes
off the grid in the middle of them.
"""

import math

from cobot.world.atlas import GRID, ON_GRID, ON_LADDER, STAGED
from cobot.world.bake.ground.graph_builder import (
    EARLIER_LINK,
    EXPANDED,
    FLAGS,
    LAST_LINK,
    MEETS,
    MOVE,
    NEXT_IN_CELL,
    NODE_COUNT,
    PROBED,
    SOLIDS,
    TARGET,
    Web,
    cell_at,
    connect,
    is_full,
    meets,
    point_of,
    teleports,
)
from cobot.world.bake.ground.player_moves import (
    ARRIVED,
    CROUCH,
    DROP,
    JUMP,
    LADDER,
    NO_WAY,
    STEP,
    SWIM,
    WALK,
    above,
    cross,
    go,
    is_clear,
    leap,
    slide,
    stride,
)
from cobot.world.bsp.reader import SOLID
from cobot.world.bsp.tracing import (
    DUCKING,
    GATE,
    PANE,
    PORTAL,
    STANDING,
    WALL,
    WORLD,
    Space,
    contents,
    overlaps,
)
from cobot.world.compiled import Point, inner, lean, plain

NEW = plain(-1)
NEIGHBOURLY = 60.0  # units within which a node off the grid is linked to others
LANE_LENGTH = 44.0
LANE_SEARCH = 40.0  # units to each side
WIDEST_LANE = 40.0  # of room to spare; the grid finds anything wider
MOST_IN_A_CELL = 5  # nodes on one floor; this is what makes the search for lanes end
LADDER_REACH = 50.0  # units, level or down, between a ladder and the floor that it serves
LONGEST_LEAP = 5  # grid cells
_LANE_HEIGHTS = (0.0, STEP, 26.0, 34.0, 42.0, 50.0, 58.0)
_DIAGONAL = math.sqrt(0.5)
HEADINGS = (
    *((1.0, 0.0), (0.0, 1.0), (-1.0, 0.0), (0.0, -1.0)),
    *((_DIAGONAL, _DIAGONAL), (-_DIAGONAL, _DIAGONAL), (-_DIAGONAL, -_DIAGONAL), (_DIAGONAL, -_DIAGONAL)),
)


@lean
def survey(space: Space, web: Web) -> None:
    """Lanes come after the grid is exhausted, so that only those that it lacks are added."""
    counts = web.counts
    while counts[PROBED] < counts[NODE_COUNT] and not is_full(web):
        task = EXPANDED if counts[EXPANDED] < counts[NODE_COUNT] else PROBED
        node = counts[task]
        counts[task] += 1
        flags = web.nodes[node, FLAGS]
        if flags & STAGED or (task == PROBED and flags & ON_LADDER):
            continue
        if flags & ON_LADDER:
            alight(space, web, node)
            continue
        for mask in (SOLIDS, WALL):
            if mask == WALL and not _beside_obstacle(space, point_of(web, node)):
                break
            if task == EXPANDED:
                _expand(space, web, node, mask)
            elif plain_links(web, node) < (8 if flags & ON_GRID else 2):
                _probe(space, web, node, mask)


@inner
def _beside_obstacle(space: Space, at: Point) -> bool:
    low, high = (at[0] - 64, at[1] - 64, at[2] - 160), (at[0] + 64, at[1] + 64, at[2] + 32)
    for brush in range(len(space.brushes)):
        if space.brushes[brush, 4] & (PANE | GATE) and overlaps(space, brush, STANDING, low, high):
            return True
    return False


@inner
def plain_links(web: Web, node: int) -> int:
    count, link = 0, web.nodes[node, LAST_LINK]
    while link >= 0:
        on_grid = web.nodes[web.links[link, TARGET], FLAGS] & ON_GRID
        count += bool(on_grid and web.links[link, MOVE] == WALK and not web.links[link, MEETS])
        link = web.links[link, EARLIER_LINK]
    return count


@inner
def _expand(space: Space, web: Web, node: int, mask: int) -> None:
    at, flags = point_of(web, node), web.nodes[node, FLAGS]
    for cell in range(9):
        east, north = cell // 3 - 1, cell % 3 - 1
        x, y = (round(at[0] / GRID) + east) * GRID, (round(at[1] / GRID) + north) * GRID
        if x == at[0] and y == at[1]:
            continue
        move, end = go(space, mask, at, x, y)
        if move != NO_WAY:
            connect(space, web, node, NEW, end, move, mask)
        elif mask == SOLIDS and meets(space, PORTAL, STANDING, at, end)[0] >= 0:
            teleports(space, web, node, (x, y, at[2]))
        falls = (move == DROP and end[2] < at[2] - 40) or move == NO_WAY
        if (
            falls
            and mask == SOLIDS
            and flags == ON_GRID
            and is_clear(space, mask, STANDING, at, (x, y, at[2]))
        ):
            for cells in range(2, LONGEST_LEAP + 1):
                lands, far = leap(space, mask, at, at[0] + cells * east * GRID, at[1] + cells * north * GRID)
                if lands and (move == NO_WAY or far[2] > end[2] + 40):
                    connect(space, web, node, NEW, far, JUMP, mask)
                    break
    if not flags & ON_GRID:
        _meet_neighbours(space, web, node, mask)


@inner
def _meet_neighbours(space: Space, web: Web, node: int, mask: int) -> None:
    at = point_of(web, node)
    for cell in range(25):
        other = web.cells[cell_at(at[0] + (cell // 5 - 2) * GRID, at[1] + (cell % 5 - 2) * GRID)]
        while other >= 0:
            if _are_near(at, point_of(web, other)) and not web.nodes[other, FLAGS] & (ON_LADDER | STAGED):
                try_link(space, web, node, other, mask)
                try_link(space, web, other, node, mask)
            other = web.nodes[other, NEXT_IN_CELL]


@inner
def _are_near(a: Point, b: Point) -> bool:
    return 0.5 < math.hypot(a[0] - b[0], a[1] - b[1]) <= NEIGHBOURLY and abs(a[2] - b[2]) < 200


@inner
def try_link(space: Space, web: Web, source: int, target: int, mask: int) -> None:
    goal = point_of(web, target)
    move, end = go(space, mask, point_of(web, source), goal[0], goal[1])
    if move != NO_WAY and abs(end[0] - goal[0]) + abs(end[1] - goal[1]) + abs(end[2] - goal[2]) < 14:
        connect(space, web, source, target, goal, move, mask)


@lean
def alight(space: Space, web: Web, node: int) -> None:
    """Links a node in the air, on a ladder or a lift, with the floors that it can be left for."""
    at = point_of(web, node)
    found = False
    for attempt in range(25 + 24):
        if attempt < 25:
            x = (round(at[0] / GRID) + attempt // 5 - 2) * GRID
            y = (round(at[1] / GRID) + attempt % 5 - 2) * GRID
        else:  # The floor may be a vent, or a shaft's bottom, that no grid node is in.
            dx, dy = HEADINGS[attempt % 8]
            reach = (40.0, 24.0, 6.0)[(attempt - 25) // 8]
            x, y = at[0] + dx * reach, at[1] + dy * reach
        if attempt >= 25 and found:
            break
        for mask in (SOLIDS, WALL):
            lands, end = cross(space, mask, at, x, y)
            if lands and max(math.hypot(end[0] - at[0], end[1] - at[1]), at[2] - end[2]) <= LADDER_REACH:
                floor = connect(space, web, node, NEW, end, CROUCH, mask)
                if floor >= 0 and web.nodes[node, FLAGS] & ON_LADDER:
                    connect(space, web, floor, node, at, LADDER, mask)
                found = found or floor >= 0
                break


@inner
def _probe(space: Space, web: Web, node: int, mask: int) -> None:
    at = point_of(web, node)
    for heading in range(8):
        dx, dy = HEADINGS[heading]
        x, y = at[0] + dx * LANE_LENGTH, at[1] + dy * LANE_LENGTH
        on_grid = web.nodes[node, FLAGS] & ON_GRID
        if on_grid and heading < 4 and is_clear(space, mask, STANDING, at, (x, y, at[2])):
            continue
        left = _room(space, mask, at, -dy, dx)
        right = _room(space, mask, at, dy, -dx)
        for height in _LANE_HEIGHTS:
            if height > STEP and heading >= 4:
                break
            for hull in (STANDING, DUCKING):
                if hull == DUCKING or height <= STEP:
                    found, offset = _find_lane(space, mask, hull, above(at, height), dx, dy, -right, left)
                    if found:
                        _take_lane(space, web, node, mask, offset, dx, dy)


@inner
def _room(space: Space, mask: int, at: Point, dx: float, dy: float) -> float:
    end = stride(space, mask, DUCKING, at, at[0] + dx * LANE_SEARCH, at[1] + dy * LANE_SEARCH)[1]
    return math.hypot(end[0] - at[0], end[1] - at[1])


@inner
def _find_lane(
    space: Space, mask: int, hull: int, at: Point, dx: float, dy: float, first: float, last: float
) -> tuple[bool, float]:
    """How far to the left the middle of the nearest narrow run of clear lines is."""
    samples = int((last - first) / 2.5) + 2
    best, begun, spacing = math.inf, -1, (last - first) / samples
    for sample in range(samples + 1):
        offset = first + (sample + 0.5) * spacing
        start = (at[0] - dy * offset, at[1] + dx * offset, at[2])
        end = (start[0] + dx * LANE_LENGTH, start[1] + dy * LANE_LENGTH, at[2])
        free = sample < samples and contents(space, WORLD, hull, end) != SOLID
        if free and is_clear(space, mask, hull, start, end):
            begun = sample if begun < 0 else begun
        elif begun >= 0:
            low, high = first + begun * spacing, first + sample * spacing
            narrow = high - low <= WIDEST_LANE and max(-low, high) < LANE_SEARCH - 0.5
            if narrow and abs(low + high) / 2 < abs(best):
                best = (low + high) / 2
            begun = -1
    return best < math.inf, best


@inner
def _take_lane(space: Space, web: Web, node: int, mask: int, offset: float, dx: float, dy: float) -> None:
    at = point_of(web, node)
    aside, mouth = go(space, mask, at, at[0] - dy * offset, at[1] + dx * offset)
    move, end = go(space, mask, mouth, mouth[0] + dx * LANE_LENGTH, mouth[1] + dy * LANE_LENGTH)
    if aside == NO_WAY or move == NO_WAY or _is_crowded(web, end) or _is_crowded(web, mouth):
        return
    if _is_served(space, web, node, mask, end, move):
        return
    if abs(offset) > 0.5:
        through = is_clear(space, SOLIDS, DUCKING, mouth, slide(space, WALL, DUCKING, mouth, at))
        node = connect(space, web, node, NEW, mouth, aside, SOLIDS if through else mask)
    if node >= 0:
        connect(space, web, node, NEW, end, move, mask)


@inner
def _is_crowded(web: Web, at: Point) -> bool:
    count, node = 0, web.cells[cell_at(at[0], at[1])]
    while node >= 0:
        count += abs(web.pos[node, 2] - at[2]) < 32 and not web.nodes[node, FLAGS] & ON_LADDER
        node = web.nodes[node, NEXT_IN_CELL]
    return count >= MOST_IN_A_CELL


@inner
def _is_served(space: Space, web: Web, node: int, mask: int, end: Point, move: int) -> bool:
    """Whether `end` can be walked to from a node that is up to two links on, and no harder to get to."""
    for cell in range(25):
        other = web.cells[cell_at(end[0] + (cell // 5 - 2) * GRID, end[1] + (cell % 5 - 2) * GRID)]
        while other >= 0:
            there = point_of(web, other)
            near = math.hypot(there[0] - end[0], there[1] - end[1]) <= (40.0 if other == node else 48.0)
            if near and abs(there[2] - end[2]) < 48 and _is_close(web, node, other, move):
                hull = STANDING if move == WALK else DUCKING
                arrival, reached = stride(space, mask, hull, there, end[0], end[1])
                swum = move == SWIM and is_clear(space, mask, DUCKING, there, end)
                if swum or (arrival == ARRIVED and abs(reached[2] - end[2]) < 14):
                    return True
            other = web.nodes[other, NEXT_IN_CELL]
    return False


@inner
def _is_close(web: Web, node: int, other: int, hardest: int) -> bool:
    first = web.nodes[node, LAST_LINK]
    while first >= 0 and node != other:
        middle = web.links[first, TARGET]
        second = web.nodes[middle, LAST_LINK] if web.links[first, MOVE] <= hardest else -1
        while second >= 0:
            if middle == other or (web.links[second, TARGET] == other and web.links[second, MOVE] <= hardest):
                return True
            second = web.links[second, EARLIER_LINK]
        if middle == other and web.links[first, MOVE] <= hardest:
            return True
        first = web.links[first, EARLIER_LINK]
    return node == other
