"""One team's mind: beliefs, then the plan, then negotiated roles, then each bot's intention and order."""

from collections.abc import Callable

import numpy as np

from cobot.mind.agent.agent import IDLE, Agent
from cobot.mind.agent.grenades import Grenades
from cobot.mind.agent.options import AGGRESSIVE, CAUTIOUS
from cobot.mind.events import Journal
from cobot.mind.insight import open_to
from cobot.mind.intention import Intention
from cobot.mind.settings import TeamSettings
from cobot.mind.squads import Counsel, Squads
from cobot.mind.strategy.economy import Economy
from cobot.mind.strategy.missions import plan_for
from cobot.mind.strategy.plan import Tasks
from cobot.mind.tactics.entries import Entries
from cobot.mind.team_context import Situation
from cobot.social.negotiation.custom import OUR_RULES, Rules
from cobot.social.society import Society
from cobot.wire.messages import Body, EventKind, Notice, Order, Phase, Role, Team, TeamView, Tick
from cobot.world.atlas import Atlas

PLAN_SECONDS = 0.39  # between reviews of the plan when nothing has happened
BENCH_SECONDS = 5.0
SEARCHES_PER_TICK = 2  # route searches are the dearest thing in a tick; the rest wait for the next


class TeamMind:
    def __init__(
        self,
        team: Team,
        atlas: Atlas,
        settings: TeamSettings,
        society: Society,
        rng: np.random.Generator,
        journal: Journal,
        rules: Rules = OUR_RULES,
    ) -> None:
        self.situation = Situation(team, atlas, settings.tactics, rng, journal)
        self.overrule: Callable[[Body, Intention, Role], tuple[Intention, Role]] | None = None
        """Has the last word on each bot's task and role."""
        self._teamwork, self._aim = settings.teamwork, settings.aim
        self._squads = Squads(team, atlas, settings.social, society, rng.spawn(1)[0], journal, rules)
        self._plan = plan_for(self.situation, self._squads)
        self._economy, self._grenades = Economy(self.situation), Grenades(self.situation)
        self._entries = Entries(self.situation)
        self._agents: dict[int, Agent] = {}
        self._benched: dict[int, float] = {}  # by slot: until when, after a fault
        self._tasks: Tasks = {}
        self._planned = False
        self._next_review = 0.0
        self._thoughts = open_to(journal, self.situation)

    def think(self, tick: Tick, view: TeamView) -> tuple[list[Order], list[Notice]]:
        """`tick` holds only what all players know, and `view` what this team senses."""
        situation = self.situation
        beliefs = situation.beliefs
        beliefs.revise(tick, view)
        situation.threat.revise()
        self._review_plan()
        counsel = self._squads.update(beliefs) if self._teamwork else Counsel({}, {}, {}, [])

        situation.searches_left = SEARCHES_PER_TICK
        if self._agents.keys() != beliefs.bots.keys():
            self._agents = {slot: self._agents.get(slot) or self._enlist(slot) for slot in beliefs.bots}
        agents = list(self._agents.values())
        self._entries.update(self._agents)
        orders = []
        # The first in line gets the tick's route searches, so the line moves round.
        bots = list(beliefs.bots.values())
        first = tick.seq % len(bots) if bots else 0
        for bot in bots[first:] + bots[:first]:
            if beliefs.now < self._benched.get(bot.slot, 0.0):
                continue
            try:
                if order := self._order(bot, counsel, agents):
                    orders.append(order)
            except Exception as error:  # One bot's fault must not stop the others.
                self._benched[bot.slot] = beliefs.now + BENCH_SECONDS
                self._agents[bot.slot] = self._enlist(bot.slot)
                situation.note("fault", slot=bot.slot, error=error)
        if self._thoughts:
            self._thoughts.agents = self._agents
        return orders, counsel.notices

    def _enlist(self, slot: int) -> Agent:
        self._economy.respawned(slot)
        aggressive = self._squads.aggressive(self.situation.beliefs.players[slot])
        options = AGGRESSIVE if aggressive else CAUTIOUS
        if self._thoughts:
            options = self._thoughts.overhear(slot, options)
        return Agent(self.situation, slot, options)

    def _review_plan(self) -> None:
        beliefs = self.situation.beliefs
        for event in beliefs.events:
            if event.kind == EventKind.ROUND_END and event.value != Team.NONE and self._planned:
                self._plan.end(event.value == beliefs.team)
        if beliefs.new_round:
            self._planned, self._agents = False, {}
            self.situation.begin()
        if not beliefs.bots:
            return
        if not self._planned:
            self._planned, self._next_review = True, 0.0
            self._plan.begin()
            self._economy.begin()
        noticed = self._plan.observe()
        if noticed or beliefs.news or beliefs.now >= self._next_review:
            self._next_review = beliefs.now + PLAN_SECONDS
            self._tasks = self._plan.tasks()

    def _order(self, bot: Body, counsel: Counsel, agents: list[Agent]) -> Order | None:
        slot, game = bot.slot, self.situation.beliefs.game
        agent = self._agents[slot]
        task, role = self._tasks.get(slot, IDLE), counsel.roles.get(slot, Role.NONE)
        if self.overrule:
            task, role = self.overrule(bot, task, role)
        if game.phase == Phase.FREEZE:
            task.look = self._economy.look(slot)
        if self._thoughts:
            self._thoughts.tasks[slot] = task
        order = agent.think(bot, task, role, counsel.focus.get(slot), agents, self._entries.pace(slot))
        buy, drop = self._economy.shop(bot) if game.can_buy else ([], None)
        toss = self._entries.throw(slot) or self._grenades.throw(bot, agent)
        say = counsel.say.get(slot, "")
        if buy or toss or say:
            order = order or agent.repeat()
            order.buy, order.toss, order.say, order.drop = buy, toss, say, drop or order.drop
        if self._aim and (order or bot.duel):
            order = order or agent.repeat()
            order.aim = self._aim.aim(bot.duel, self.situation.rng)
        return order
