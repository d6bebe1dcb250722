"""One team's mind: beliefs, then the plan, then negotiated roles, then each bot's intention and order."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from cobot.mind.agent.agent import Agent
from cobot.mind.agent.options import AGGRESSIVE, CAUTIOUS, RESTLESS
from cobot.mind.agent.order_writer import Assignment, OrderWriter
from cobot.mind.events import Note
from cobot.mind.intention import IDLE, Intention
from cobot.mind.mind_setup import MindSetup
from cobot.mind.squads import RoleOrders, Squads
from cobot.mind.strategy.missions import mode_of, plan_for
from cobot.mind.strategy.missions.plan import Tasks
from cobot.mind.tactics.entries import Entries
from cobot.mind.talk.lie_record import LieRecord
from cobot.mind.talk.team_talk import TeamTalk
from cobot.mind.team_context import TeamContext
from cobot.wire.messages import Body, EventKind, Notice, Order, PlayerKind, Role, Team, TeamView, Tick

PLAN_SECONDS = 0.39  # between reviews of the plan when nothing has happened
QUIET_TICK_SECONDS = 0.29  # between the ticks that it thinks on, while nothing is happening
SEARCHES_PER_TICK = 2  # Route searches cost the most in a tick, so further ones wait for the next.


class TeamMind:
    def __init__(self, setup: MindSetup) -> None:
        self._setup, settings = setup, setup.settings
        self._talk: TeamTalk | None = None  # only while a human is on the team
        self._lies = LieRecord()
        setup = replace(setup, journal=self._note)
        self.context = TeamContext(setup.team, setup.atlas, settings.tactics, setup.rng, setup.journal)
        self.overrule: Callable[[Body, Intention], tuple[Intention, Role | None]] | None = None
        """Has the last word on each bot's task, and may give it a role for its encounters."""
        self.skips_quiet_ticks = True
        self.context.teamwork, self._thesis_menu = settings.teamwork, settings.social.menu == "thesis"
        self._squads = Squads(setup, self.context)
        self._plan = plan_for(self.context, self._squads)
        self._mode = mode_of(self.context.beliefs.game)
        sharer = self._squads.plays.give_gun if self.context.teamwork and not self._thesis_menu else None
        self._writer = OrderWriter(self.context, self._new_agent, settings.aim, sharer)
        self._entries = Entries(self.context, self._squads)
        self._tasks: Tasks = {}
        self._planned = False
        self._next_review = self._next_thought = 0.0

    @property
    def agents(self) -> dict[int, Agent]:
        """Each living bot's, by slot."""
        return self._writer.agents

    def think(self, tick: Tick, view: TeamView) -> tuple[list[Order], list[Notice]]:
        """`tick` holds only what all players know, and `view` what this team senses."""
        beliefs = self.context.beliefs
        if tick.time < self._next_thought and beliefs.nothing_new_in(tick, view):
            return [], []
        beliefs.revise(tick, view)
        if tick.players is not None:
            self._look_for_humans()
        if self._talk:
            self._talk.listen()
        self.context.threat.revise()
        self._squads.plays.follow()
        self._review_plan()
        self._writer.follow_roster()
        role_orders = self._squads.update(beliefs) if self.context.teamwork else RoleOrders()
        self._entries.update({} if self._mode.deathmatch else self._tasks, self._plan.can_turn_back)
        if self._entries.turned_back:
            self._plan.turn_back()
            self._hand_out_tasks()
        orders = self._writer.write(partial(self._assign, role_orders), SEARCHES_PER_TICK, tick.seq)
        self._squads.note_orders(orders)
        self._next_thought = tick.time + QUIET_TICK_SECONDS * (not self._needs_every_tick())
        return orders, self._talk.speak(orders, lambda slot: self.agents[slot].repeat()) if self._talk else []

    def _needs_every_tick(self) -> bool:
        context = self.context
        if self._talk or self._entries.under_way or not (self.skips_quiet_ticks and context.searches_left):
            return True
        handling = any(agent.intention.use or agent.intention.escort for agent in self.agents.values())
        return handling or bool(context.beliefs.bots and not context.threat.quiet)

    def _look_for_humans(self) -> None:
        settings, players = self._setup.settings, self.context.beliefs.players.values()
        joined = any(it.kind == PlayerKind.HUMAN and it.team == self.context.team for it in players)
        if joined and settings.teamwork and settings.social.talk:
            self._talk = self._talk or TeamTalk(
                self._setup, self.context, self._plan, self._squads.offers, self._lies
            )
            self._talk.read_scoreboard()
        else:
            self._talk = None

    def _note(self, note: Note) -> None:
        self._setup.journal(note)
        self._lies.follow(note.event, self.context.beliefs.game.round)
        if self._talk:
            self._talk.journal.append(note.event)

    def _new_agent(self, slot: int) -> Agent:
        if self._mode.deathmatch:
            return Agent(self.context, slot, RESTLESS)
        aggressive = self._squads.aggressive(self.context.beliefs.players[slot])
        return Agent(self.context, slot, AGGRESSIVE if aggressive else CAUTIOUS)

    def _review_plan(self) -> None:
        beliefs = self.context.beliefs
        for event in beliefs.events:
            if event.kind == EventKind.ROUND_END and event.value != Team.NONE and self._planned:
                self._plan.end(event.value == beliefs.team)
        if beliefs.new_round:
            self._planned = False
            self.context.begin()
        if (mode := mode_of(beliefs.game)) != self._mode:
            self.context.rearguards = {}
            self._mode, self._plan, self._planned = mode, plan_for(self.context, self._squads), False
        if not beliefs.bots:
            return
        if not self._planned:
            self._planned, self._next_review = True, 0.0
            self._plan.begin()
        noticed = self._plan.observe()
        if noticed or beliefs.news or beliefs.now >= self._next_review:
            self._next_review = beliefs.now + PLAN_SECONDS
            self._hand_out_tasks()

    def _hand_out_tasks(self) -> None:
        self._tasks = self._talk.tasks(self._plan) if self._talk else self._plan.assign()

    def _assign(self, role_orders: RoleOrders, bot: Body) -> Assignment:
        slot = bot.slot
        task = self._entries.task(slot, self._tasks.get(slot, IDLE))
        role, focus = role_orders.roles.get(slot), role_orders.focus.get(slot)
        if self.overrule:
            task, commanded = self.overrule(bot, task)
            if commanded is not None:
                role = commanded if focus else Role.NONE
        if role is None:  # A play's role says where a bot goes, so it needs no enemy to be about.
            role, focus = Role.NONE if self._thesis_menu else self.context.roles.get(slot, Role.NONE), None
        toss = self._entries.throw(slot)
        return Assignment(task, role, focus, toss)
