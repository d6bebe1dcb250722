"""Turns what each of a team's bots is assigned into its order, with its purchases and grenades."""

from collections.abc import Callable
from typing import NamedTuple

from cobot.mind.agent.agent import Agent
from cobot.mind.agent.aiming.style import AimStyle
from cobot.mind.agent.grenades import Grenades
from cobot.mind.events import BotFault
from cobot.mind.intention import Intention
from cobot.mind.strategy.economy import Economy, GunSharer
from cobot.mind.team_context import TeamContext
from cobot.wire.messages import Body, Item, Order, Phase, Role, Throw, Vec

PAUSE_SECONDS = 5.0  # without orders, for a bot whose thinking raised an exception


class Assignment(NamedTuple):
    """What the team wants of one bot on one tick."""

    task: Intention
    role: Role = Role.NONE
    focus: Vec | None = None  # the enemy that the role is about
    toss: Throw | None = None


class OrderWriter:
    """Builds each bot's order from its assignment. The environment's agents use it too."""

    def __init__(
        self,
        context: TeamContext,
        new_agent: Callable[[int], Agent],
        aim: AimStyle | None = None,
        gun_sharer: GunSharer | None = None,
    ) -> None:
        self.agents: dict[int, Agent] = {}  # the living bots', by slot
        self._context, self._new_agent, self._aim = context, new_agent, aim
        self._economy, self._grenades = Economy(context, gun_sharer), Grenades(context)
        self._paused_until: dict[int, float] = {}  # by slot
        self._budgeted = False

    def follow_roster(self) -> None:
        """Gives each bot a new agent for each life. Call it once a tick, before `write`."""
        beliefs = self._context.beliefs
        if beliefs.new_round:
            self.agents, self._budgeted = {}, False
        if beliefs.bots and not self._budgeted:
            self._budgeted = True
            self._economy.begin()
        if self.agents.keys() != beliefs.bots.keys():
            self.agents = {slot: self.agents.get(slot) or self._spawn(slot) for slot in beliefs.bots}

    def write(self, assign: Callable[[Body], Assignment], searches: int, turn: int = 0) -> list[Order]:
        """The orders that changed. The bots share so many route `searches`, and `turn` says who is first."""
        context, beliefs = self._context, self._context.beliefs
        context.searches_left = searches
        agents, bots, orders = list(self.agents.values()), list(beliefs.bots.values()), []
        first = turn % len(bots) if bots else 0
        for bot in bots[first:] + bots[:first]:
            if beliefs.now < self._paused_until.get(bot.slot, 0.0):
                continue
            try:
                if order := self._order(bot, assign(bot), agents):
                    orders.append(order)
            except Exception as error:  # One bot's fault must not stop the others.
                self._paused_until[bot.slot] = beliefs.now + PAUSE_SECONDS
                self.agents[bot.slot] = self._spawn(bot.slot)
                context.note(BotFault(bot.slot, error))
        return orders

    def _spawn(self, slot: int) -> Agent:
        self._economy.respawned(slot)
        return self._new_agent(slot)

    def _order(self, bot: Body, assignment: Assignment, agents: list[Agent]) -> Order | None:
        game, agent = self._context.beliefs.game, self.agents[bot.slot]
        task, role, focus, toss = assignment
        if game.phase == Phase.FREEZE:
            agent.receiver = self._economy.look(bot.slot)
        elif agent.receiver:
            agent.receiver = None
        order = agent.think(bot, task, role, focus, agents)
        buy, drop = self._economy.shop(bot) if game.can_buy else ([], Item.NONE)
        toss = toss or self._grenades.throw(bot, agent)
        if buy or toss:
            order = order or agent.repeat()
            order.buy, order.toss, order.drop = buy, toss, drop or order.drop
        if self._aim and (order or bot.duel):
            order = order or agent.repeat()
            order.aim, order.hand = self._aim.aim(bot.duel, self._context.rng), self._aim.hand
        return order
