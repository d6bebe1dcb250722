"""Carries out one team's actions. Its bots buy, find their way and face danger, and decide nothing else."""

import numpy as np

from cobot.lab.environment.next_hops import signposts_of
from cobot.mind.agent.attention import HEAD_HEIGHT
from cobot.mind.agent.route_follower import Legs
from cobot.mind.intention import Intention
from cobot.mind.settings import Tactics
from cobot.mind.strategy.destinations import STAY, Destinations
from cobot.mind.strategy.economy import Economy
from cobot.mind.team_context import Situation
from cobot.wire.messages import (
    MAX_PLAYERS,
    Body,
    Order,
    Path,
    Phase,
    Role,
    State,
    Team,
    TeamView,
    Tick,
    Vec,
)
from cobot.world.atlas import Atlas

LEG_SECONDS = 0.95  # of following signposts, before they are read again
LEGS = 3  # after which a destination has lasted long enough to be worth a search
WATCH_SECONDS = 2.0  # for which a bot faces an enemy that its team saw or heard
RESTING = (Role.NONE, STAY)
_AIRBORNE = int(State.AIRBORNE)


class Crew:
    def __init__(self, team: Team, atlas: Atlas, seed: int) -> None:
        rng = np.random.default_rng([seed, team])
        self.situation = Situation(team, atlas, Tactics(grenades=False), rng, lambda note: None)
        self.beliefs = self.situation.beliefs
        self.actions: dict[int, tuple[Role, str]] = {}  # by slot; each stands until the next
        self.noise: tuple[float, Vec] | None = None  # when and where the last sound was heard
        self._destinations, self._economy = Destinations(self.situation), Economy(self.situation)
        self._hands: dict[int, _Hand] = {}
        self._shopping = False

    def perceive(self, tick: Tick, view: TeamView) -> None:
        beliefs = self.beliefs
        beliefs.revise(tick, view)
        if beliefs.new_round:
            self.actions, self.noise, self._hands, self._shopping = {}, None, {}, False
            self.situation.begin()
        if view.sounds:
            self.noise = beliefs.now, view.sounds[-1].pos

    def act(self) -> list[Order]:
        beliefs, orders = self.beliefs, []
        alert = beliefs.contacts or self.noise or beliefs.game.phase == Phase.FREEZE
        self.situation.searches_left = MAX_PLAYERS
        if beliefs.bots and not self._shopping:
            self._shopping = True
            self._economy.begin()
        for slot, bot in beliefs.bots.items():
            if not (hand := self._hands.get(slot)):
                hand = self._hands[slot] = _Hand(self.situation, slot)
            role, destination = self.actions.get(slot, RESTING)
            order = hand.follow(
                bot, self._destinations.intention(bot, destination), role, self._look(bot) if alert else None
            )
            if beliefs.game.can_buy:
                buy, drop = self._economy.shop(bot)
                if buy:
                    order = order or hand.repeat()
                    order.buy, order.drop = buy, drop
            if order:
                orders.append(order)
        return orders

    def _look(self, bot: Body) -> Vec | None:
        """At a mate who is to be thrown a gun, or at an enemy who could be in sight, or at a noise."""
        beliefs, sees = self.beliefs, self.situation.atlas.sees
        if mate := self._economy.look(bot.slot):
            return mate
        since = beliefs.now - WATCH_SECONDS
        for contact in beliefs.contacts.values():
            if contact.time > since and sees[beliefs.spot[bot.slot], contact.spot]:
                x, y, z = contact.pos
                return x, y, z + HEAD_HEIGHT
        if self.noise and self.noise[0] > since:
            x, y, z = self.noise[1]
            return x, y, z + HEAD_HEIGHT
        return None


class _Hand:
    """A bot that only keeps to a route, with no desires or attention of its own."""

    def __init__(self, situation: Situation, slot: int) -> None:
        self._situation, self._legs = situation, Legs(situation, slot)
        self._sent = Order(slot, situation.beliefs.players[slot].userid)
        self._signposts = signposts_of(situation.atlas)
        self._leg = 0  # by signposts, counted from 1; 0 on a searched route

    def follow(self, body: Body, intention: Intention, role: Role, look: Vec | None) -> Order | None:
        """The bot's next order, or None if the last one stands."""
        sent, path, look = self._sent, self._path(body, intention), intention.look or look
        if not path and role is sent.role and look == sent.look and intention.use == sent.use:
            return None
        self._sent = Order(sent.slot, sent.userid, role, sent.pace, look, use=intention.use, path=path)
        return self._sent

    def repeat(self) -> Order:
        """The standing order again, to carry a purchase."""
        sent = self._sent
        return Order(sent.slot, sent.userid, sent.role, sent.pace, sent.look, use=sent.use)

    def _path(self, body: Body, intention: Intention) -> Path | None:
        legs, goal, situation, steps = self._legs, intention.node, self._situation, None
        if self._leg and goal == legs.goal:
            if situation.beliefs.now - legs.routed_at < LEG_SECONDS:
                return None
        elif legs.serve(body, intention):
            return None
        leg = 1 if goal != legs.goal else self._leg and self._leg + 1
        if goal is not None and 0 < leg <= LEGS and not body.state & _AIRBORNE:
            steps = self._signposts.first_steps(situation.navigator.node_at(body.pos), goal)
        self._leg = leg if steps else 0
        return legs.plan(body, intention) if steps is None else legs.set_out(body, goal, steps)
