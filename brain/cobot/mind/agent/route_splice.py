"""Joins a new route onto the one that a bot is running, for a goal that keeps moving.

A route reaches the bot some time after it was planned. One that began where the bot stood would have it turn
back, or cut a corner, each time that the goal moved.
"""

from itertools import zip_longest
from math import dist

from cobot.wire.messages import MAX_WAYPOINTS, Move, Vec, Waypoint

PASSED = 65.0  # units that a bot runs before a new route reaches it
KEPT = 150.0  # of the old route
SHORT_LEG = 40.0


def stretch_to_keep(pos: Vec, ahead: list[Waypoint]) -> list[Waypoint] | None:
    """The waypoints that lead up to where the new route should begin. None if a jump or the like is near."""
    kept, run = list[Waypoint](), 0.0
    for waypoint in ahead:
        if waypoint.move not in (Move.WALK, Move.CROUCH):
            return None
        leg = dist(pos, waypoint.pos)
        if run + leg > KEPT:
            x, y, z = (
                old + (new - old) * (KEPT - run) / leg for old, new in zip(pos, waypoint.pos, strict=True)
            )
            return [*kept, Waypoint((x, y, z), waypoint.move)]
        pos, run = waypoint.pos, run + leg
        if run > PASSED:
            kept.append(waypoint)
    return kept


def joined(kept: list[Waypoint], route: list[Waypoint]) -> list[Waypoint]:
    """Leaves out kept waypoints that the next one nearly covers, since a bot slows down for a short leg."""
    whole = [*kept, *route]
    crowded = [
        dist(one.pos, other.pos) < SHORT_LEG and one.move == other.move
        for one, other in zip(kept, whole[1:], strict=False)
    ]
    return [waypoint for waypoint, skip in zip_longest(whole, crowded) if not skip][:MAX_WAYPOINTS]
