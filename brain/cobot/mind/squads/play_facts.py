"""Reads from a team's beliefs what the diagram of plays asks for."""

from math import dist
from statistics import fmean

from cobot.mind.team_context import TeamContext
from cobot.social.diagrams.plays.facts import Private, RoundState
from cobot.wire.messages import Body, Item, Phase, Team
from cobot.world.rules import GUNS, Reach, best_gun, reach, worth

PLACE_RADIUS = 1100.0  # round the spot that a call is for
FRESH_SOUND = 4.0  # seconds
LOW_CLIP = 8


def _gun_for_the_round(context: TeamContext, bot: Body) -> Item:
    """The first calls of a round come before anything is bought."""
    rifle = Item.AK47 if context.team == Team.T else Item.M4A1
    buying = context.beliefs.game.phase == Phase.FREEZE and bot.money >= GUNS[rifle].price
    return best_gun(bot.weapons | buying << rifle)


def round_state(context: TeamContext) -> RoundState:
    beliefs, game = context.beliefs, context.beliefs.game
    bots = beliefs.bots.values()
    return RoundState(
        context.attacking,
        len(beliefs.spot.keys() - context.rearguards.keys()) or len(beliefs.spot),
        len(beliefs.enemies),
        fmean([bot.health / 100 for bot in bots] or [1.0]),
        fmean([worth(_gun_for_the_round(context, bot)) / 100 for bot in bots] or [0.8]),
        1.0 if game.bomb_planted else context.progress,
        game.bomb_time_left if game.bomb_planted else game.time_left if beliefs.on_the_clock else 120.0,
    )


def personal_edge(context: TeamContext, slot: int, form: float) -> float:
    """What a bot's skill and its recent outcomes add to its fitness."""
    return 0.01 * context.habits(slot).skill_offset + 0.05 * form


def private_facts(context: TeamContext, bot: Body, spot: int, far: bool, form: float) -> Private:
    """`far` is the range of the coming fight, and `form` the bot's recent outcomes, from -1 to 1."""
    beliefs, gun = context.beliefs, _gun_for_the_round(context, bot)
    suited = reach(gun) != (Reach.SHORT if far else Reach.LONG)
    low = bot.weapon in GUNS and GUNS[bot.weapon].reach == Reach.MEDIUM and bot.clip < LOW_CLIP
    fitness = (
        (0.4 + 0.6 * bot.health / 100)
        * (1.0 if bot.armor or beliefs.game.phase == Phase.FREEZE else 0.85)
        * (1.0 if suited else 0.75)
    )
    fitness *= (0.8 if low else 1.0) * (0.5 if gun == Item.KNIFE else 1.0)
    fitness += personal_edge(context, bot.slot, form)
    time, pos = beliefs.heard_alone.get(bot.slot, (-1e9, bot.pos))
    heard = beliefs.now - time < FRESH_SOUND and dist(pos, context.pos(spot)) < PLACE_RADIUS
    return Private(fitness, heard, context.needs_its_gun(bot))
