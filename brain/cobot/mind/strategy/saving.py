"""Giving a lost round up, so as to have a gun in the next."""

import numpy as np

from cobot.mind.intention import Activity, Intention, Priority
from cobot.mind.team_context import TeamContext
from cobot.wire.messages import Phase, PlayerKind, State
from cobot.world.atlas import Goal
from cobot.world.rules import BLAST_RANGE, SIDES

HOPELESS = 3  # more enemies than team-mates
OUTNUMBERED = 2  # enemies for each bot, from which the last of a team talk of giving up
LAST_BOTS = 2
LONGEST_HIDING = 140.0  # seconds
LONGEST_FOR_A_HUMAN = 60.0  # who is playing, and may have to watch it
HIDING_RANGE = 2000.0  # how far a bot goes to hide


def worth_saving(context: TeamContext) -> bool:
    """Whether the numbers are hopeless, and most bots have a gun that they could not buy again."""
    beliefs = context.beliefs
    needy = sum(context.needs_its_gun(bot) for bot in beliefs.bots.values())
    return len(beliefs.enemies) >= len(beliefs.spot) + HOPELESS and 2 * needy > len(beliefs.bots)


def round_ends_soon(context: TeamContext) -> bool:
    """Soon enough for the last of a team to sit it out."""
    beliefs, game = context.beliefs, context.beliefs.game
    watched = any(each.kind == PlayerKind.HUMAN and each.team in SIDES for each in beliefs.players.values())
    longest = LONGEST_FOR_A_HUMAN if watched else LONGEST_HIDING
    return beliefs.on_the_clock and (game.bomb_planted or game.time_left < longest)


def may_give_up(context: TeamContext) -> bool:
    """Whether the last bots of a team have a choice. With a human or the VIP alive, they play on."""
    beliefs, game = context.beliefs, context.beliefs.game
    return (
        0 < len(beliefs.bots) == len(beliefs.spot) <= min(LAST_BOTS, len(beliefs.enemies) / OUTNUMBERED)
        and context.teamwork
        and not context.commanded
        and beliefs.guns_carry
        and round_ends_soon(context)
        and game.phase == Phase.LIVE
        and not game.bomb_planted
        and not any(bot.state & State.VIP for bot in beliefs.bots.values())
    )


def hide(context: TeamContext, slot: int) -> Intention:
    """Away from the enemy, and out of sight of where he is likely to be or to pass."""
    atlas, mass = context.atlas, context.threat.mass
    ways = context.navigator.distances_from(context.beliefs.spot[slot])
    near = np.flatnonzero(ways < HIDING_RANGE)
    away = context.navigator.distances_from(int(mass.argmax()))[near].clip(0, 2 * HIDING_RANGE)
    scores = (away - ways[near] / 2) / HIDING_RANGE - 3 * (atlas.sees[near] @ mass)
    scores -= np.log(context.in_view_of_traffic[near] + 0.02) + ~atlas.passable[near]
    for site in context.objectives(Goal.BOMB_SITE):
        scores -= np.linalg.norm(atlas.spot_pos[near] - atlas.spot_pos[site.spot], axis=1) < BLAST_RANGE
    return Intention(Activity.SAVE, Priority.SAFETY, context.node(int(near[scores.argmax()])))
