"""A bot's own desires, beside its part in the team's plan.

Source: Patel and Hexmoor's `options` function. Aggressive and cautious bots share all their code, and
differ only in which of these options they have.
"""

from collections.abc import Callable
from dataclasses import replace
from math import dist
from typing import NamedTuple

import numpy as np

from cobot.mind.agent.route_follower import DISPLACED
from cobot.mind.intention import Intention, Urge
from cobot.mind.tactics.posts import HOLDING
from cobot.mind.team_context import Situation
from cobot.wire.messages import Body, Item, Pace, Role, State, Vec
from cobot.world.compiled import Array
from cobot.world.rules import GUNS, best_gun, holds, worth

LOOT_RANGE = 600.0  # how far a bot goes for a better gun
WORTH_SWAPPING = 10
POOR_GUN = 20  # worth
COVER_RANGE = 450.0
BADLY_HURT = 25
TOUCHING = 64.0
JAM_SECONDS = 0.9
PASSING_RANGE = 600.0  # how far a bot goes to let a mate by


class Outlook(NamedTuple):
    """One bot at one moment."""

    situation: Situation
    body: Body
    spot: int
    role: Role
    focus: Vec | None  # the enemy that its squad's roles are about
    task: Intention  # its part in the team's plan
    intention: Intention  # the one it has now


Option = Callable[[Outlook], Intention | None]


def _gun(outlook: Outlook) -> Item:
    """The body draws its knife only when every gun it may use is dry."""
    body = outlook.body
    if body.weapon == Item.KNIFE:
        return Item.KNIFE
    return best_gun(body.weapons & outlook.situation.beliefs.game.allowed)


def _nearest_spot(outlook: Outlook, fitting: Array, limit: float) -> int | None:
    ways = np.where(fitting, outlook.situation.navigator.distances_from(outlook.spot), np.inf)
    spot = int(ways.argmin())
    return spot if ways[spot] < limit else None


def _firing_position(outlook: Outlook, name: str, urge: Urge, enemy: int, limit: float) -> Intention | None:
    situation = outlook.situation
    if situation.atlas.sees[enemy, outlook.spot]:
        keep = outlook.intention.name == name  # It may be a few steps short of the view.
        return Intention(name, urge, outlook.intention.node if keep else None)
    spot = _nearest_spot(outlook, situation.atlas.sees[enemy], limit)
    return None if spot is None else Intention(name, urge, situation.node(spot))


def _at_post(outlook: Outlook) -> bool:
    task = outlook.task
    if task.name not in HOLDING or task.node is None:
        return False
    return dist(outlook.body.pos, outlook.situation.atlas.node_pos[task.node].tolist()) < DISPLACED


def play_role(outlook: Outlook) -> Intention | None:
    """A stormer goes for the enemy. A suppressor gets a line on him or keeps its post. Both need a gun."""
    if outlook.role == Role.NONE or outlook.focus is None or _gun(outlook) == Item.KNIFE:
        return None
    situation = outlook.situation
    enemy = situation.navigator.spot_at(outlook.focus)
    limit = situation.tactics.support_range
    if outlook.role == Role.SUPPRESS:
        if _at_post(outlook):
            return replace(outlook.task, name="suppress", urge=Urge.ROLE)
        intention = _firing_position(outlook, "suppress", Urge.ROLE, enemy, limit / 3)
        if intention and intention.node is None:
            intention.pace = Pace.CROUCH
        return intention
    if situation.navigator.distances_from(outlook.spot)[enemy] > 2 * limit:
        return _firing_position(outlook, "storm", Urge.ROLE, enemy, limit)
    return Intention("storm", Urge.ROLE, situation.node(enemy))


def close_in(outlook: Outlook) -> Intention | None:
    """With only a knife there is nothing for it but to run at them."""
    contacts = outlook.situation.beliefs.contacts
    if not contacts or _gun(outlook) != Item.KNIFE:
        return None
    ways = outlook.situation.navigator.distances_from(outlook.spot)
    contact = min(contacts.values(), key=lambda contact: ways[contact.spot])
    gone = dist(contact.pos, outlook.body.pos) < 100 and outlook.situation.beliefs.now - contact.time > 1
    if gone or ways[contact.spot] == np.inf:
        return None
    return Intention("close in", Urge.SAFETY, outlook.situation.node(contact.spot), Pace.RUN)


def take_better_gun(outlook: Outlook) -> Intention | None:
    situation, body = outlook.situation, outlook.body
    beliefs = situation.beliefs
    if not beliefs.loot or body.state & State.VIP:
        return None
    held = _gun(outlook)
    for thing in sorted(beliefs.loot.values(), key=lambda thing: dist(thing.pos, body.pos)):
        away = dist(thing.pos, body.pos)
        if away > LOOT_RANGE or thing.item not in GUNS or worth(thing.item) < worth(held) + WORTH_SWAPPING:
            continue
        if not beliefs.game.allowed >> thing.item & 1 or not situation.claim(thing.id, body.slot):
            continue
        node = situation.navigator.node_at(thing.pos)
        way = situation.navigator.distances_from(outlook.spot)[situation.atlas.node_spot[node]]
        unarmed = worth(held) < POOR_GUN and GUNS[thing.item].primary
        if way < LOOT_RANGE and (unarmed or situation.threat.near(thing.pos, LOOT_RANGE) < 0.3):
            primary = GUNS[thing.item].primary
            spare = [gun for gun in GUNS if holds(body.weapons, gun) and GUNS[gun].primary == primary]
            urge = Urge.SAFETY if unarmed and way < LOOT_RANGE / 2 else Urge.CHANCE
            return Intention("loot", urge, node, drop=spare[0] if spare else Item.NONE, end=thing.pos)
    return None


def _take_cover(outlook: Outlook) -> Intention | None:
    situation = outlook.situation
    enemies = situation.threat.recent(2.5)
    if not enemies:
        return None
    if outlook.intention.name == "take cover":
        return outlook.intention
    spot = _nearest_spot(outlook, situation.atlas.sees[enemies].sum(axis=0) == 0, COVER_RANGE)
    return None if spot is None else Intention("take cover", Urge.SAFETY, situation.node(spot), Pace.RUN)


def recover(outlook: Outlook) -> Intention | None:
    """A bot that reloads or is blind gets out of sight, or at least goes no further."""
    if not outlook.body.state & (State.RELOADING | State.BLIND):
        return None
    exposed = outlook.situation.threat.near(outlook.body.pos, 2 * COVER_RANGE) > 0.3
    return _take_cover(outlook) or (Intention("recover", Urge.SAFETY) if exposed else None)


def fall_back_when_hurt(outlook: Outlook) -> Intention | None:
    others = len(outlook.situation.beliefs.bots) > 1
    return (
        _take_cover(outlook)
        if others and outlook.body.health <= BADLY_HURT and outlook.role == Role.NONE
        else None
    )


def join_fight(outlook: Outlook) -> Intention | None:
    """Goes to get a line on an enemy whom a team-mate has just seen. A guard is worth more at its post."""
    beliefs = outlook.situation.beliefs
    fresh = [contact for contact in beliefs.contacts.values() if beliefs.now - contact.time < 2]
    if not fresh or outlook.task.name in HOLDING:
        return None
    contact = min(fresh, key=lambda contact: dist(contact.pos, outlook.body.pos))
    return _firing_position(
        outlook, "join fight", Urge.CHANCE, contact.spot, outlook.situation.tactics.support_range
    )


def make_way(outlook: Outlook) -> Intention | None:
    """Where a step aside is not enough, one of two backs out to where the other can pass."""
    body, situation = outlook.body, outlook.situation
    giving = outlook.intention.name == "make way"
    for mate in situation.beliefs.bots.values():
        if not (giving or mate.stalled > JAM_SECONDS) or mate is body or not mate.state & State.TRAVELLING:
            continue
        apart = dist(mate.pos, body.pos)
        if giving and apart < 2 * TOUCHING:
            return outlook.intention
        second = not body.state & State.TRAVELLING or (body.stalled > JAM_SECONDS and body.slot > mate.slot)
        if second and apart < TOUCHING and mate.stalled > JAM_SECONDS:
            atlas = situation.atlas
            behind = (atlas.spot_pos - np.array(body.pos)) @ np.subtract(body.pos, mate.pos) > apart**2
            if (spot := _nearest_spot(outlook, atlas.passable & behind, PASSING_RANGE)) is not None:
                return Intention("make way", Urge.CHANCE, situation.node(spot), Pace.RUN)
    return None


_SHARED: tuple[Option, ...] = (play_role, close_in, make_way, take_better_gun, recover)
AGGRESSIVE = (*_SHARED, join_fight)
CAUTIOUS = (*_SHARED, fall_back_when_hurt)
