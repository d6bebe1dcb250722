"""A bot's own desires, beside its part in the team's plan.

Source: Patel and Hexmoor's `options` function. Aggressive and cautious bots share all their code, and
differ only in which of these options they have.
"""

import cmath
from collections.abc import Callable
from dataclasses import replace
from math import copysign, dist
from typing import NamedTuple

import numpy as np

from cobot.mind.agent.attention import HEAD_HEIGHT
from cobot.mind.agent.route_follower import DISPLACED
from cobot.mind.habits import FAVOURITE_ODDS
from cobot.mind.intention import Activity, Intention, Priority
from cobot.mind.team_context import TeamContext
from cobot.wire.messages import Body, Item, Pace, Role, State, Vec
from cobot.world.compiled import Array
from cobot.world.rules import GUNS, best_gun, holds, worth

LOOT_RANGE = 600.0  # how far a bot goes for a better gun
WORTH_SWAPPING = 10
POOR_GUN = 20  # worth
COVER_RANGE = 200.0  # how far a bot runs for cover
EXPOSED_RANGE = 900.0  # from a likely enemy, within which a bot that cannot shoot goes no further
BADLY_HURT = 25
TRADE_SECONDS = 1.5  # after he was last seen
TRADE_RANGE = 550.0  # how far a bot runs for a line on him
AMBUSH_RANGE = 900.0
AMBUSH_SECONDS = 1.5  # after his last step
BESIDE = 260.0  # from a mate, within which a bot steps over to share his line of fire
SHOULDER = 30.0  # beyond the mate
QUEUE = (45.0, 90.0)  # the least and the most before or behind him
JUST_SEEN = 0.3  # seconds
TOUCHING = 64.0
JAM_SECONDS = 0.9
PASSING_RANGE = 600.0  # how far a bot goes to let a mate by


class BotContext(NamedTuple):
    """One bot at one moment."""

    context: TeamContext
    body: Body
    spot: int
    role: Role
    focus: Vec | None  # the enemy that its squad's roles are about
    task: Intention  # its part in the team's plan
    intention: Intention  # the one it has now


Option = Callable[[BotContext], Intention | None]


def _usable_gun(bot: BotContext) -> Item:
    """The body draws its knife only when every gun it may use is dry."""
    body = bot.body
    if body.weapon == Item.KNIFE:
        return Item.KNIFE
    return best_gun(body.weapons & bot.context.beliefs.game.allowed)


def _nearest_spot(bot: BotContext, fitting: Array, limit: float) -> int | None:
    ways = np.where(fitting, bot.context.navigator.distances_from(bot.spot), np.inf)
    spot = int(ways.argmin())
    return spot if ways[spot] < limit else None


def _firing_position(
    bot: BotContext, activity: Activity, priority: Priority, enemy: int, limit: float
) -> Intention | None:
    context = bot.context
    if context.atlas.sees[enemy, bot.spot]:
        keep = bot.intention.activity == activity  # It may be a few steps short of the view.
        return Intention(activity, priority, bot.intention.node if keep else None)
    spot = _nearest_spot(bot, context.atlas.sees[enemy], limit)
    return None if spot is None else Intention(activity, priority, context.node(spot))


def _at_post(bot: BotContext) -> bool:
    task = bot.task
    if not task.activity.at_post or task.node is None:
        return False
    return dist(bot.body.pos, bot.context.atlas.node_pos[task.node].tolist()) < DISPLACED


def play_role(bot: BotContext) -> Intention | None:
    """A stormer goes for the enemy. A suppressor gets a line on him or keeps its post. Both need a gun."""
    if bot.role == Role.NONE or bot.focus is None or _usable_gun(bot) == Item.KNIFE:
        return None
    context = bot.context
    enemy = context.navigator.spot_at(bot.focus)
    limit = context.tactics.support_range
    if bot.role == Role.SUPPRESS:
        if _at_post(bot):
            return replace(bot.task, activity=Activity.SUPPRESS, priority=Priority.ROLE)
        intention = _firing_position(bot, Activity.SUPPRESS, Priority.ROLE, enemy, limit / 3)
        if intention and intention.node is None:
            intention.pace = Pace.CROUCH
        return intention
    if context.navigator.distances_from(bot.spot)[enemy] > 2 * limit:
        return _firing_position(bot, Activity.STORM, Priority.ROLE, enemy, limit)
    return Intention(Activity.STORM, Priority.ROLE, context.node(enemy))


def close_in(bot: BotContext) -> Intention | None:
    """With only a knife there is nothing for it but to run at them."""
    contacts = bot.context.beliefs.contacts
    if not contacts or _usable_gun(bot) != Item.KNIFE:
        return None
    ways = bot.context.navigator.distances_from(bot.spot)
    contact = min(contacts.values(), key=lambda contact: ways[contact.spot])
    gone = dist(contact.pos, bot.body.pos) < 100 and bot.context.beliefs.now - contact.time > 1
    if gone or ways[contact.spot] == np.inf:
        return None
    return Intention(Activity.CLOSE_IN, Priority.SAFETY, bot.context.node(contact.spot), Pace.RUN)


def take_better_gun(bot: BotContext) -> Intention | None:
    context, body = bot.context, bot.body
    beliefs = context.beliefs
    if not beliefs.loot or body.state & State.VIP:
        return None
    held = _usable_gun(bot)
    for thing in sorted(beliefs.loot.values(), key=lambda thing: dist(thing.pos, body.pos)):
        away = dist(thing.pos, body.pos)
        if away > LOOT_RANGE or thing.item not in GUNS or worth(thing.item) < worth(held) + WORTH_SWAPPING:
            continue
        if context.habits(body.slot).guns.get(held, 0.0) >= FAVOURITE_ODDS:
            continue
        if not beliefs.game.allowed >> thing.item & 1 or not context.claim(thing.id, body.slot):
            continue
        node = context.navigator.node_at(thing.pos)
        way = context.navigator.distances_from(bot.spot)[context.atlas.node_spot[node]]
        unarmed = worth(held) < POOR_GUN and GUNS[thing.item].primary
        if way < LOOT_RANGE and (unarmed or context.threat.near(thing.pos, LOOT_RANGE) < 0.3):
            primary = GUNS[thing.item].primary
            spare = [gun for gun in GUNS if holds(body.weapons, gun) and GUNS[gun].primary == primary]
            priority = Priority.SAFETY if unarmed and way < LOOT_RANGE / 2 else Priority.CHANCE
            return Intention(
                Activity.LOOT, priority, node, drop=spare[0] if spare else Item.NONE, end=thing.pos
            )
    return None


def _take_cover(bot: BotContext) -> Intention | None:
    context = bot.context
    enemies = context.threat.recent(2.5)
    if not enemies:
        return None
    if bot.intention.activity == Activity.TAKE_COVER:
        return bot.intention
    spot = _nearest_spot(bot, context.atlas.sees[enemies].sum(axis=0) == 0, COVER_RANGE)
    return (
        None
        if spot is None
        else Intention(Activity.TAKE_COVER, Priority.SAFETY, context.node(spot), Pace.RUN)
    )


def recover(bot: BotContext) -> Intention | None:
    """A bot that reloads or is blind gets out of sight, or at least goes no further."""
    # On an entry, it is blind only for a moment and by its own team's flashbang.
    if not bot.body.state & (State.RELOADING | (0 if bot.task.entering else State.BLIND)):
        return None
    exposed = bot.context.threat.near(bot.body.pos, EXPOSED_RANGE) > 0.3
    return _take_cover(bot) or (Intention(Activity.RECOVER, Priority.SAFETY) if exposed else None)


def fall_back_when_hurt(bot: BotContext) -> Intention | None:
    """With a mate close by it stays, since its gun counts as much as ever."""
    body, bots = bot.body, bot.context.beliefs.bots
    if body.health > BADLY_HURT or len(bots) < 2 or bot.role in (Role.STORM, Role.TRADE, Role.SUPPRESS):
        return None
    alone = all(dist(mate.pos, body.pos) > TRADE_RANGE for mate in bots.values() if mate is not body)
    return _take_cover(bot) if alone else None


def join_fight(bot: BotContext) -> Intention | None:
    """Goes to get a line on an enemy whom a team-mate has just seen. A guard or a retake has no time to."""
    beliefs = bot.context.beliefs
    fresh = [contact for contact in beliefs.contacts.values() if beliefs.now - contact.time < 2]
    if not fresh or bot.task.activity.at_post or bot.task.activity == Activity.RETAKE:
        return None
    contact = min(fresh, key=lambda contact: dist(contact.pos, bot.body.pos))
    return _firing_position(
        bot, Activity.JOIN_FIGHT, Priority.CHANCE, contact.spot, bot.context.tactics.support_range
    )


def step_out(bot: BotContext) -> Intention | None:
    """Takes the few steps to where a mate at its side has an enemy in view, even from a post."""
    context, beliefs, body = bot.context, bot.context.beliefs, bot.body
    fresh = [each for each in beliefs.contacts.values() if beliefs.now - each.time < TRADE_SECONDS]
    if fresh and bot.intention.activity == Activity.STEP_OUT:
        return bot.intention
    for contact in () if body.state & (State.VIP | State.FIGHTING) else fresh:
        for slot, mate in beliefs.bots.items():
            sees_him = contact.seen_by >> slot - 1 & 1 and beliefs.now - contact.time < JUST_SEEN
            beside = mate is not body and dist(mate.pos, body.pos) < BESIDE
            if sees_him and beside and context.atlas.sees[bot.spot, beliefs.spot[slot]]:
                node = context.navigator.node_at(_past_shoulder(body.pos, mate.pos, contact.pos))
                x, y, z = contact.pos
                return Intention(Activity.STEP_OUT, Priority.ROLE, node, Pace.RUN, (x, y, z + HEAD_HEIGHT))
    return None


def _past_shoulder(bot: Vec, mate: Vec, enemy: Vec) -> Vec:
    """Just across the mate's line of fire from the bot, since that is the way that the view opens."""
    origin = complex(*mate[:2])
    line = cmath.rect(1.0, cmath.phase(complex(*enemy[:2]) - origin))
    offset = (complex(*bot[:2]) - origin) / line  # The real part is towards the enemy.
    along = copysign(min(max(abs(offset.real), QUEUE[0]), QUEUE[1]), offset.real)
    point = origin + line * complex(along, -copysign(SHOULDER, offset.imag))
    return point.real, point.imag, mate[2]


def trade(bot: BotContext) -> Intention | None:
    """Steps out on an enemy who is busy with a team-mate, or has only just killed him.

    A guard turns to him if he is in line, but keeps its post: it would lose more by moving.
    """
    context, beliefs = bot.context, bot.context.beliefs
    if not beliefs.contacts or bot.body.state & State.VIP or bot.task.activity.at_post:
        return None
    at_ease = sum(1 << slot - 1 for slot, mate in beliefs.bots.items() if not mate.state & State.FIGHTING)
    engaged = ~(at_ease | 1 << bot.body.slot - 1)  # the mates who are fighting or dead
    busy = [
        each
        for each in beliefs.contacts.values()
        if each.seen_by & engaged and beliefs.now - each.time < TRADE_SECONDS
    ]
    if not busy:
        return None
    contact = min(busy, key=lambda contact: dist(contact.pos, bot.body.pos))
    if intention := _firing_position(bot, Activity.TRADE, Priority.ROLE, contact.spot, TRADE_RANGE):
        x, y, z = contact.pos
        intention.pace, intention.look = Pace.RUN, (x, y, z + HEAD_HEIGHT)
        if intention.node is None:  # The atlas gives it a line, but it may be a few steps short of one.
            intention.node = context.node(contact.spot)
    return intention


def ambush(bot: BotContext) -> Intention | None:
    """Stands still for an enemy who is heard running nearby: the one who walks round a corner aims worse."""
    context, beliefs = bot.context, bot.context.beliefs
    if bot.task.activity.at_post or bot.task.priority > Priority.DUTY or bot.task.pace == Pace.RUN:
        return None
    for time, spot in context.threat.footsteps.values():
        if beliefs.now - time < AMBUSH_SECONDS and context.way(bot.body.slot, spot) < AMBUSH_RANGE:
            return replace(bot.task, activity=Activity.AMBUSH, priority=Priority.CHANCE, pace=Pace.WAIT)
    return None


def make_way(bot: BotContext) -> Intention | None:
    """Where a step aside is not enough, one of two backs out to where the other can pass."""
    body, context = bot.body, bot.context
    giving = bot.intention.activity == Activity.MAKE_WAY
    for mate in context.beliefs.bots.values():
        if not (giving or mate.stalled > JAM_SECONDS) or mate is body or not mate.state & State.TRAVELLING:
            continue
        apart = dist(mate.pos, body.pos)
        if giving and apart < 2 * TOUCHING:
            return bot.intention
        second = not body.state & State.TRAVELLING or (body.stalled > JAM_SECONDS and body.slot > mate.slot)
        if second and apart < TOUCHING and mate.stalled > JAM_SECONDS:
            atlas = context.atlas
            behind = (atlas.spot_pos - np.array(body.pos)) @ np.subtract(body.pos, mate.pos) > apart**2
            if (spot := _nearest_spot(bot, atlas.passable & behind, PASSING_RANGE)) is not None:
                return Intention(Activity.MAKE_WAY, Priority.CHANCE, context.node(spot), Pace.RUN)
    return None


_SHARED: tuple[Option, ...] = (
    play_role,
    close_in,
    make_way,
    take_better_gun,
    recover,
    step_out,
    trade,
    ambush,
)
AGGRESSIVE = (*_SHARED, join_fight)
CAUTIOUS = (*_SHARED, fall_back_when_hurt)
RESTLESS = (close_in, make_way, take_better_gun, recover)  # for a deathmatch, where waiting gains nothing
