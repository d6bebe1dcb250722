"""Carries out one team's actions. Its bots buy, find their way and face danger, and decide nothing else."""

import numpy as np

from cobot.lab.environment.next_hops import NextHopFollower
from cobot.mind.agent.agent import Agent
from cobot.mind.agent.attention import HEAD_HEIGHT, NO_ANGLE, Angle
from cobot.mind.agent.order_writer import Assignment, OrderWriter
from cobot.mind.events import BotFault, Note
from cobot.mind.settings import Tactics
from cobot.mind.strategy.destinations import STAY, Destinations
from cobot.mind.team_context import TeamContext
from cobot.wire.messages import MAX_PLAYERS, Body, Order, Role, Team, TeamView, Tick, Vec
from cobot.world.atlas import Atlas

FACE_ENEMY_SECONDS = 2.0  # how long a bot faces an enemy that its team saw or heard
DEFAULT_ACTION = (Role.NONE, STAY)


def raise_faults(note: Note) -> None:
    """A journal that raises a bot's exception again, where a server's brain would log it and play on."""
    if isinstance(note.event, BotFault):
        raise note.event.error


class AgentTeam:
    """A team whose tasks and roles are the environment's actions, in place of a plan and a negotiation."""

    def __init__(self, team: Team, atlas: Atlas, seed: int) -> None:
        rng = np.random.default_rng([seed, team])
        self.context = TeamContext(team, atlas, Tactics(grenades=False), rng, raise_faults)
        self.beliefs = self.context.beliefs
        self.actions: dict[int, tuple[Role, str]] = {}  # by slot; each stands until the next
        self.noise: tuple[float, Vec] | None = None  # when and where the last sound was heard
        self._destinations = Destinations(self.context)
        self._writer = OrderWriter(self.context, lambda slot: _ActionAgent(self, slot))

    def perceive(self, tick: Tick, view: TeamView) -> None:
        beliefs = self.beliefs
        beliefs.revise(tick, view)
        if beliefs.new_round:
            self.actions, self.noise = {}, None
            self.context.begin()
        if view.sounds:
            self.noise = beliefs.now, view.sounds[-1].pos
        self._writer.follow_roster()

    def act(self) -> list[Order]:
        return self._writer.write(self._assign, MAX_PLAYERS)

    def _assign(self, bot: Body) -> Assignment:
        role, destination = self.actions.get(bot.slot, DEFAULT_ACTION)
        return Assignment(self._destinations.intention(bot, destination), role)


class _ActionAgent(Agent):
    """Does only what its action says. It has no desires of its own, and does not use the threat map."""

    def __init__(self, team: AgentTeam, slot: int) -> None:
        super().__init__(team.context, slot, ())
        self._team, self.route = team, NextHopFollower(team.context, slot)

    def _deliberate(self, body: Body, focus: Vec | None) -> None:
        self.intention = self.task

    def _look_about(self, body: Body, others: list[Agent]) -> None:
        """Faces a recently seen enemy whose spot is visible from here, or else the latest noise."""
        beliefs, noise = self._team.beliefs, self._team.noise
        since = beliefs.now - FACE_ENEMY_SECONDS
        point = noise[1] if noise and noise[0] > since else None
        for contact in beliefs.contacts.values():
            if contact.time > since and self._context.atlas.sees[beliefs.spot[body.slot], contact.spot]:
                point = contact.pos
                break
        self.angle = Angle((point[0], point[1], point[2] + HEAD_HEIGHT), 0.0) if point else NO_ANGLE
