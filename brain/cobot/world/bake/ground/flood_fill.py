"""Finds everywhere that a player can get to from the nodes found so far.

It floods a grid by trying moves, as Booth's ZBot samples its mesh. A grid misses vents and half-open
doors, so we also look along each wall for gaps that a player only just fits through, and put nodes
off the grid in the middle of them.
"""

import math

from cobot.world.atlas import GRID, ON_GRID, ON_LADDER, SCRIPTED
from cobot.world.bake.ground.graph_builder import (
    EARLIER_LINK,
    EXPANDED,
    FLAGS,
    GAP_SEARCHED,
    LAST_LINK,
    MOVE,
    NEXT_IN_CELL,
    NODE_COUNT,
    OBSTACLES,
    SOLIDS,
    TARGET,
    GraphBuilder,
    cell_at,
    connect,
    first_touch,
    is_full,
    point_of,
    teleports,
)
from cobot.world.bake.ground.player_moves import (
    ARRIVED,
    CROUCH,
    DROP,
    JUMP,
    LADDER,
    LONGEST_DIVE,
    NO_WAY,
    SWIM,
    WALK,
    above,
    cross_and_land,
    is_clear,
    running_jump,
    slide,
    try_move,
    walk_towards,
)
from cobot.world.bsp.reader import SOLID
from cobot.world.bsp.tracing import (
    BREAKABLE,
    BUTTON_DOOR,
    DUCKING,
    HAZARD,
    STANDING,
    TELEPORTER,
    WALL,
    WORLD,
    CollisionMap,
    along,
    contents,
    overlaps,
    solid_share,
    trace,
)
from cobot.world.compiled import Point, compiled_helper, compiled_without_allocation, int64_constant
from cobot.world.rules import STEP_HEIGHT

NEW = int64_constant(-1)
LINK_RANGE = 60.0  # units within which a node off the grid is linked to others
GAP_LENGTH = 44.0
GAP_SEARCH = 40.0  # units to each side
GAP_LEAP = 4  # lines, 2.5 units apart, that are taken to be clear between two that are
WIDEST_GAP = 40.0  # of room to spare; the grid finds anything wider
MOST_IN_A_CELL = 5  # nodes on one floor; this is what makes the search for gaps end
LADDER_REACH = 50.0  # units, level or down, between a ladder and the floor that it serves
LONGEST_JUMP = 5  # grid cells
_GAP_HEIGHTS = (0.0, STEP_HEIGHT, 26.0, 34.0, 42.0, 50.0, 58.0)
_DIAGONAL = math.sqrt(0.5)
HEADINGS = (
    *((1.0, 0.0), (0.0, 1.0), (-1.0, 0.0), (0.0, -1.0)),
    *((_DIAGONAL, _DIAGONAL), (-_DIAGONAL, _DIAGONAL), (-_DIAGONAL, -_DIAGONAL), (_DIAGONAL, -_DIAGONAL)),
)


@compiled_without_allocation
def flood_fill(collision: CollisionMap, builder: GraphBuilder) -> None:
    """Gaps are searched only once the grid can grow no further, so that only needed ones are added."""
    counts = builder.counts
    while counts[GAP_SEARCHED] < counts[NODE_COUNT] and not is_full(builder):
        task = EXPANDED if counts[EXPANDED] < counts[NODE_COUNT] else GAP_SEARCHED
        node = counts[task]
        counts[task] += 1
        flags = builder.nodes[node, FLAGS]
        if flags & SCRIPTED or (task == GAP_SEARCHED and flags & ON_LADDER):
            continue
        if flags & ON_LADDER:
            link_to_floors(collision, builder, node)
            continue
        for mask in (SOLIDS, WALL):
            if mask == WALL and not _beside_obstacle(collision, point_of(builder, node)):
                break
            if task == EXPANDED:
                _expand(collision, builder, node, mask)
            elif plain_links(builder, node) < (8 if flags & ON_GRID else 2):
                _search_for_gaps(collision, builder, node, mask)


@compiled_helper
def _beside_obstacle(collision: CollisionMap, at: Point) -> bool:
    low, high = (at[0] - 64, at[1] - 64, at[2] - 160), (at[0] + 64, at[1] + 64, at[2] + 32)
    for brush in range(len(collision.brushes)):
        if collision.brushes[brush, 4] & (BREAKABLE | BUTTON_DOOR) and overlaps(
            collision, brush, STANDING, low, high
        ):
            return True
    return False


@compiled_helper
def plain_links(builder: GraphBuilder, node: int) -> int:
    count, link = 0, builder.nodes[node, LAST_LINK]
    while link >= 0:
        on_grid = builder.nodes[builder.links[link, TARGET], FLAGS] & ON_GRID
        count += bool(on_grid and builder.links[link, MOVE] == WALK and not builder.links[link, OBSTACLES])
        link = builder.links[link, EARLIER_LINK]
    return count


@compiled_helper
def _expand(collision: CollisionMap, builder: GraphBuilder, node: int, mask: int) -> None:
    at, flags = point_of(builder, node), builder.nodes[node, FLAGS]
    for cell in range(9):
        east, north = cell // 3 - 1, cell % 3 - 1
        x, y = (round(at[0] / GRID) + east) * GRID, (round(at[1] / GRID) + north) * GRID
        if x == at[0] and y == at[1]:
            continue
        move, end = try_move(collision, mask, at, x, y)
        if move != NO_WAY:
            connect(collision, builder, node, NEW, end, move, mask)
        elif mask == SOLIDS and first_touch(collision, TELEPORTER, STANDING, at, end)[0] >= 0:
            teleports(collision, builder, node, (x, y, at[2]))
        elif mask == SOLIDS:
            _fall_into_teleport(collision, builder, node, x, y)
        falls = (move == DROP and end[2] < at[2] - 40) or move == NO_WAY
        if (
            falls
            and mask == SOLIDS
            and flags == ON_GRID
            and is_clear(collision, mask, STANDING, at, (x, y, at[2]))
        ):
            for cells in range(2, LONGEST_JUMP + 1):
                lands, far = running_jump(
                    collision, mask, at, at[0] + cells * east * GRID, at[1] + cells * north * GRID
                )
                if lands and (move == NO_WAY or far[2] > end[2] + 40):
                    connect(collision, builder, node, NEW, far, JUMP, mask)
                    break
    if not flags & ON_GRID:
        _link_neighbours(collision, builder, node, mask)


@compiled_helper
def _fall_into_teleport(
    collision: CollisionMap, builder: GraphBuilder, node: int, x: float, y: float
) -> None:
    """Links a node at an edge to a teleport that ends a fall which would otherwise kill."""
    at = point_of(builder, node)
    over = (x, y, at[2])
    bottom = above(over, -LONGEST_DIVE)
    hit = trace(collision, TELEPORTER, STANDING, over, bottom)
    if hit.brush >= 0 and is_clear(collision, SOLIDS | HAZARD, STANDING, at, over):
        touch = along(over, bottom, hit.fraction)
        if is_clear(collision, SOLIDS | HAZARD, STANDING, over, touch):
            teleports(collision, builder, node, above(touch, -2.0))


@compiled_helper
def _link_neighbours(collision: CollisionMap, builder: GraphBuilder, node: int, mask: int) -> None:
    at = point_of(builder, node)
    for cell in range(25):
        other = builder.cells[cell_at(at[0] + (cell // 5 - 2) * GRID, at[1] + (cell % 5 - 2) * GRID)]
        while other >= 0:
            if _are_near(at, point_of(builder, other)) and not builder.nodes[other, FLAGS] & (
                ON_LADDER | SCRIPTED
            ):
                try_link(collision, builder, node, other, mask)
                try_link(collision, builder, other, node, mask)
            other = builder.nodes[other, NEXT_IN_CELL]


@compiled_helper
def _are_near(a: Point, b: Point) -> bool:
    return 0.5 < math.hypot(a[0] - b[0], a[1] - b[1]) <= LINK_RANGE and abs(a[2] - b[2]) < 200


@compiled_helper
def try_link(collision: CollisionMap, builder: GraphBuilder, source: int, target: int, mask: int) -> None:
    goal = point_of(builder, target)
    move, end = try_move(collision, mask, point_of(builder, source), goal[0], goal[1])
    if move != NO_WAY and abs(end[0] - goal[0]) + abs(end[1] - goal[1]) + abs(end[2] - goal[2]) < 14:
        connect(collision, builder, source, target, goal, move, mask)


@compiled_without_allocation
def link_to_floors(collision: CollisionMap, builder: GraphBuilder, node: int) -> None:
    """Links a node in the air, on a ladder or a lift, with the floors that it can be left for."""
    at = point_of(builder, node)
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
            lands, end = cross_and_land(collision, mask, at, x, y)
            if lands and max(math.hypot(end[0] - at[0], end[1] - at[1]), at[2] - end[2]) <= LADDER_REACH:
                floor = connect(collision, builder, node, NEW, end, CROUCH, mask)
                if floor >= 0 and builder.nodes[node, FLAGS] & ON_LADDER:
                    connect(collision, builder, floor, node, at, LADDER, mask)
                found = found or floor >= 0
                break


@compiled_helper
def _search_for_gaps(collision: CollisionMap, builder: GraphBuilder, node: int, mask: int) -> None:
    at = point_of(builder, node)
    for heading in range(8):
        dx, dy = HEADINGS[heading]
        x, y = at[0] + dx * GAP_LENGTH, at[1] + dy * GAP_LENGTH
        on_grid = builder.nodes[node, FLAGS] & ON_GRID
        if on_grid and heading < 4 and is_clear(collision, mask, STANDING, at, (x, y, at[2])):
            continue
        left = _room(collision, mask, at, -dy, dx)
        right = _room(collision, mask, at, dy, -dx)
        for height in _GAP_HEIGHTS:
            if height > STEP_HEIGHT and heading >= 4:
                break
            for hull in (STANDING, DUCKING):
                if hull == DUCKING or height <= STEP_HEIGHT:
                    found, offset = _nearest_gap(
                        collision, mask, hull, above(at, height), dx, dy, -right, left
                    )
                    if found:
                        _link_through_gap(collision, builder, node, mask, offset, dx, dy)


@compiled_helper
def _room(collision: CollisionMap, mask: int, at: Point, dx: float, dy: float) -> float:
    end = walk_towards(collision, mask, DUCKING, at, at[0] + dx * GAP_SEARCH, at[1] + dy * GAP_SEARCH)[1]
    return math.hypot(end[0] - at[0], end[1] - at[1])


@compiled_helper
def _nearest_gap(
    collision: CollisionMap, mask: int, hull: int, at: Point, dx: float, dy: float, first: float, last: float
) -> tuple[bool, float]:
    """How far to the left the middle of the nearest narrow run of clear lines is."""
    samples = int((last - first) / 2.5) + 2
    best, begun, spacing = math.inf, -1, (last - first) / samples
    x, y = at[0] + dx * GAP_LENGTH, at[1] + dy * GAP_LENGTH
    right, left = (x - dy * first, y + dx * first, at[2]), (x - dy * last, y + dx * last, at[2])
    sample = int(solid_share(collision, hull, right, left) * samples)
    while sample <= samples:
        # Whatever blocks a line is at least as wide as a player, so it cannot hide between two near ones.
        leap = min(sample + GAP_LEAP, samples - 1) if begun >= 0 else sample
        if leap > sample and _is_clear_line(
            collision, mask, hull, at, dx, dy, first + (leap + 0.5) * spacing
        ):
            sample = leap
        elif sample < samples and _is_clear_line(
            collision, mask, hull, at, dx, dy, first + (sample + 0.5) * spacing
        ):
            begun = sample if begun < 0 else begun
        elif begun >= 0:
            low, high = first + begun * spacing, first + sample * spacing
            narrow = high - low <= WIDEST_GAP and max(-low, high) < GAP_SEARCH - 0.5
            if narrow and abs(low + high) / 2 < abs(best):
                best = (low + high) / 2
            begun = -1
        sample += 1
    return best < math.inf, best


@compiled_helper
def _is_clear_line(
    collision: CollisionMap, mask: int, hull: int, at: Point, dx: float, dy: float, offset: float
) -> bool:
    start = (at[0] - dy * offset, at[1] + dx * offset, at[2])
    end = (start[0] + dx * GAP_LENGTH, start[1] + dy * GAP_LENGTH, at[2])
    return contents(collision, WORLD, hull, end) != SOLID and is_clear(collision, mask, hull, start, end)


@compiled_helper
def _link_through_gap(
    collision: CollisionMap, builder: GraphBuilder, node: int, mask: int, offset: float, dx: float, dy: float
) -> None:
    at = point_of(builder, node)
    aside, mouth = try_move(collision, mask, at, at[0] - dy * offset, at[1] + dx * offset)
    move, end = try_move(collision, mask, mouth, mouth[0] + dx * GAP_LENGTH, mouth[1] + dy * GAP_LENGTH)
    if aside == NO_WAY or move == NO_WAY or _is_crowded(builder, end) or _is_crowded(builder, mouth):
        return
    if _is_reachable_already(collision, builder, node, mask, end, move):
        return
    if abs(offset) > 0.5:
        through = is_clear(collision, SOLIDS, DUCKING, mouth, slide(collision, WALL, DUCKING, mouth, at))
        node = connect(collision, builder, node, NEW, mouth, aside, SOLIDS if through else mask)
    if node >= 0:
        connect(collision, builder, node, NEW, end, move, mask)


@compiled_helper
def _is_crowded(builder: GraphBuilder, at: Point) -> bool:
    count, node = 0, builder.cells[cell_at(at[0], at[1])]
    while node >= 0:
        count += abs(builder.pos[node, 2] - at[2]) < 32 and not builder.nodes[node, FLAGS] & ON_LADDER
        node = builder.nodes[node, NEXT_IN_CELL]
    return count >= MOST_IN_A_CELL


@compiled_helper
def _is_reachable_already(
    collision: CollisionMap, builder: GraphBuilder, node: int, mask: int, end: Point, move: int
) -> bool:
    """Whether `end` can be walked to from a node that is up to two links on, and no harder to get to."""
    for cell in range(25):
        other = builder.cells[cell_at(end[0] + (cell // 5 - 2) * GRID, end[1] + (cell % 5 - 2) * GRID)]
        while other >= 0:
            there = point_of(builder, other)
            near = math.hypot(there[0] - end[0], there[1] - end[1]) <= (40.0 if other == node else 48.0)
            if near and abs(there[2] - end[2]) < 48 and _within_two_links(builder, node, other, move):
                hull = STANDING if move == WALK else DUCKING
                ending, reached = walk_towards(collision, mask, hull, there, end[0], end[1])
                swum = move == SWIM and is_clear(collision, mask, DUCKING, there, end)
                if swum or (ending == ARRIVED and abs(reached[2] - end[2]) < 14):
                    return True
            other = builder.nodes[other, NEXT_IN_CELL]
    return False


@compiled_helper
def _within_two_links(builder: GraphBuilder, node: int, other: int, hardest: int) -> bool:
    first = builder.nodes[node, LAST_LINK]
    while first >= 0 and node != other:
        middle = builder.links[first, TARGET]
        second = builder.nodes[middle, LAST_LINK] if builder.links[first, MOVE] <= hardest else -1
        while second >= 0:
            if middle == other or (
                builder.links[second, TARGET] == other and builder.links[second, MOVE] <= hardest
            ):
                return True
            second = builder.links[second, EARLIER_LINK]
        if middle == other and builder.links[first, MOVE] <= hardest:
            return True
        first = builder.links[first, EARLIER_LINK]
    return node == other
