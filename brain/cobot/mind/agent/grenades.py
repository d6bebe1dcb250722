"""When and where to throw: at an enemy who has given himself away, and never at a team-mate."""

from math import dist

import numpy as np

from cobot.mind.agent.agent import Agent
from cobot.mind.events import GrenadeThrown
from cobot.mind.team_context import TeamContext
from cobot.wire.messages import Body, Item, State, Throw
from cobot.world.rules import HE_RANGE, Reach, best_gun, holds, reach

NEAREST, FARTHEST = 450.0, 1050.0  # from the thrower
TEAM_PAUSE = 2.5  # seconds between one team's throws
SAFE_TO_THROW = 0.45  # enemies expected to show while its gun is away
GRENADES = 1 << Item.HEGRENADE | 1 << Item.SMOKEGRENADE  # Flashbangs are kept for entries.
OCCUPIED = State.BUSY | State.THROWING | State.RELOADING | State.ON_LADDER | State.BLIND


class Grenades:
    def __init__(self, context: TeamContext) -> None:
        self._context = context
        self._next = 0.0

    def throw(self, bot: Body, agent: Agent) -> Throw | None:
        context = self._context
        beliefs = context.beliefs
        if not bot.weapons & GRENADES or beliefs.now < self._next or not context.tactics.grenades:
            return None
        if bot.state & OCCUPIED or agent.intention.use:
            return None
        if toss := agent.intention.toss:
            return (
                toss
                if holds(bot.weapons, toss.grenade) and context.clear_of_team(toss.point, HE_RANGE)
                else None
            )
        only_weapon = best_gun(bot.weapons & beliefs.game.allowed) == Item.KNIFE
        if not only_weapon and (bot.state & State.FIGHTING or agent.angle.danger > SAFE_TO_THROW):
            return None
        for enemy in context.threat.recent(6.0 if only_weapon else 1.5):
            if NEAREST * (0.6 if only_weapon else 1) < dist(
                context.pos(enemy), bot.pos
            ) < FARTHEST + HE_RANGE and (throw := self._at(bot, agent, enemy, only_weapon)):
                self._next = beliefs.now + (0.2 if only_weapon else TEAM_PAUSE)
                context.note(GrenadeThrown(bot.slot, throw.grenade, context.place(enemy)))
                return throw
        return None

    def _at(self, bot: Body, agent: Agent, enemy: int, exposed: bool) -> Throw | None:
        context = self._context
        beliefs, atlas = context.beliefs, context.atlas
        in_line = atlas.sees[beliefs.spot[bot.slot]]
        if in_line[enemy] and not exposed:
            return None
        ways = np.where(in_line, context.navigator.distances_from(enemy), np.inf)
        landing = int(ways.argmin())
        point = context.pos(landing)
        if ways[landing] > 2 * HE_RANGE or dist(point, bot.pos) > FARTHEST:
            return None
        if not context.clear_of_team(point, HE_RANGE + (0 if exposed else 100)):
            return None
        if holds(bot.weapons, Item.HEGRENADE) and ways[landing] < HE_RANGE / 2:
            return Throw(Item.HEGRENADE, point)
        sniper = any(
            reach(contact.weapon) == Reach.LONG and contact.spot == enemy
            for contact in beliefs.contacts.values()
        )
        outnumbered = agent.intention.activity.at_post and len(beliefs.enemies) > len(beliefs.spot) + 1
        smoked = any(dist(smoke, point) < HE_RANGE for smoke in beliefs.smokes)
        if holds(bot.weapons, Item.SMOKEGRENADE) and (sniper or outnumbered) and not smoked:
            return Throw(Item.SMOKEGRENADE, point)
        return None
