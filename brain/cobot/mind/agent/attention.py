"""Where a bot points its gun before it sees anyone: at head height, where an enemy is likeliest to show."""

from math import dist
from typing import NamedTuple

import numpy as np

from cobot.mind.perception.openings import OPENING, best_opening
from cobot.mind.team_context import TeamContext
from cobot.wire.messages import Body, Team, Vec
from cobot.world.compiled import Array

HEAD_HEIGHT = 57.0
CHEST_HEIGHT = 36.0
WALLBANG_SECONDS = 1.2
WALLBANG_RANGE = 1000.0
RETURN_FIRE_RANGE = 600.0  # Farther off, the sound of a shot says too little of where it was fired.
LOOK_AHEAD = 150.0  # units a bot covers before an order moves its aim
WORTH_WATCHING = 0.002  # expected enemies, below which it just looks where it goes


class Angle(NamedTuple):
    """The angle that a bot holds."""

    point: Vec | None
    danger: float  # enemies expected to show soon


NO_ANGLE = Angle(None, 0.0)


def wallbang_point(context: TeamContext, body: Body) -> Vec | None:
    """Where to fire through cover: at an enemy who has just been seen to go behind it, or who is defusing.

    The bridge fires only if its gun can pierce what is in between.
    """
    beliefs, points = context.beliefs, []
    if beliefs.bomb and beliefs.team == Team.T and beliefs.now - beliefs.defuse_heard < WALLBANG_SECONDS * 2:
        points.append(beliefs.bomb.pos)
    points += [each.pos for each in beliefs.contacts.values() if beliefs.now - each.time < WALLBANG_SECONDS]
    near = [point for point in points if dist(point, body.pos) < WALLBANG_RANGE]
    if not near:
        return None
    x, y, z = min(near, key=lambda point: dist(point, body.pos))
    return x, y, z + CHEST_HEIGHT


def return_fire_point(context: TeamContext, body: Body) -> Vec | None:
    """Where to fire back at an enemy who is hitting the team through cover."""
    source = context.threat.gunfire.source_near(body.pos)
    if source is None or dist(source, body.pos) > RETURN_FIRE_RANGE or context.threat.anyone_in_sight():
        return None
    return source[0], source[1], source[2] + CHEST_HEIGHT


def choose_angle(context: TeamContext, body: Body, heading_for: Vec | None, claimed: Array) -> Angle:
    """`claimed` has a row for each point that a team-mate close by already watches."""
    beliefs, atlas, threat = context.beliefs, context.atlas, context.threat
    x, y, z = body.pos
    spot = ahead = beliefs.spot[body.slot]
    if heading_for is not None:
        share = min(LOOK_AHEAD / (dist(body.pos, heading_for) + 1), 1.0)
        x, y = x + (heading_for[0] - x) * share, y + (heading_for[1] - y) * share
        ahead = context.navigator.spot_at((x, y, z + (heading_for[2] - z) * share))

    in_line = [
        contact
        for contact in beliefs.contacts.values()
        if beliefs.now - contact.time < 0.7
        and (atlas.sees[spot, contact.spot] or atlas.sees[ahead, contact.spot])
    ]
    if in_line:
        east, north, up = min(in_line, key=lambda contact: dist(contact.pos, body.pos)).pos
        return Angle((east, north, up + HEAD_HEIGHT), float(len(in_line)))

    if source := threat.gunfire.source_near(body.pos):
        return Angle((*source[:2], source[2] + HEAD_HEIGHT), 1.0)

    ways = threat.openings.ways_into_view(min(spot, ahead), max(spot, ahead))
    if heading_for is not None and beliefs.game.free_for_all:
        # Someone is always behind it here, and a bot that keeps looking back runs into those ahead.
        offsets = atlas.spot_pos[ways[:, OPENING], :2] - (x, y)
        ways = ways[offsets @ np.subtract(heading_for, body.pos)[:2] > 0]
    east, north, up, danger = best_opening(ways, threat.mass, atlas.spot_pos, x, y, body.yaw, claimed)
    return Angle((east, north, up + HEAD_HEIGHT) if danger >= WORTH_WATCHING else None, danger)
