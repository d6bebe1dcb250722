"""One bot as a belief-desire-intention agent.

Source: Patel and Hexmoor, algorithms 1 and 2. Their two processes are two steps of one tick here: the team's
beliefs are revised first, and `Beliefs.news` is their reconsider flag. A plan is a route with what to do at
its end; the bridge executes it, and a new order aborts it.
"""

from math import dist

import numpy as np

from cobot.mind.agent.attention import Watch, watch
from cobot.mind.agent.options import Option, Outlook
from cobot.mind.agent.route_follower import EXACT_RANGE, Legs
from cobot.mind.intention import Intention, Urge
from cobot.mind.team_context import Situation
from cobot.wire.messages import Body, Item, Order, Pace, Phase, Role, State, Vec
from cobot.world.rules import STEP_RANGE

REVIEW_SECONDS = 0.95  # between second thoughts when nothing has happened
GLANCE_SECONDS = 0.29  # between choices of where to look
HAMPERED = State.RELOADING | State.BLIND
NO_POINTS = np.zeros((0, 3))
IDLE = Intention("wait", Urge.IDLE)


class Agent:
    """Lives for one life of one bot."""

    def __init__(self, situation: Situation, slot: int, options: tuple[Option, ...]) -> None:
        self._situation, self._slot, self._options = situation, slot, options
        self._userid = situation.beliefs.players[slot].userid
        self.intention = IDLE
        self.watching = Watch(None, 0.0)
        self._task, self._role = IDLE, Role.NONE
        self._sent = Order()
        self.legs = Legs(situation, slot)
        self._next_review = self._next_glance = 0.0
        self._hampered = 0
        self._stealthy = self._dropped = False

    def think(
        self,
        body: Body,
        task: Intention,
        role: Role,
        focus: Vec | None,
        others: list["Agent"],
        pace: Pace | None,
    ) -> Order | None:
        """The bot's next order, or None if the last one stands. `pace` keeps it in step with mates."""
        beliefs = self._situation.beliefs
        changed = task is not self._task and task != self._task
        hampered = body.state & HAMPERED
        changed |= hampered != self._hampered
        self._hampered = hampered
        if beliefs.news or changed or role != self._role or beliefs.now >= self._next_review:
            self._task, self._role = task, role
            self._deliberate(
                Outlook(self._situation, body, beliefs.spot[self._slot], role, focus, task, self.intention)
            )
        path = None if self.legs.serve(body, self.intention) else self.legs.plan(body, self.intention)
        if beliefs.news or beliefs.now >= self._next_glance:
            self._attend(body, others)

        intention, sent = self.intention, self._sent
        role = role if intention.urge <= Urge.ROLE and intention.name != "arm" else Role.NONE
        look = intention.look or self.watching.point
        if pace is None:
            pace = intention.pace if intention.pace is not None else Pace.WALK if self._stealthy else Pace.RUN
        drop = Item.NONE
        if (
            intention.drop
            and not self._dropped
            and intention.end
            and dist(body.pos, intention.end) < EXACT_RANGE
        ):
            drop, self._dropped = intention.drop, True
        if (
            not (path or drop)
            and (role, pace, look, intention.use) == (sent.role, sent.pace, sent.look, sent.use)
            and sent.slot
        ):
            return None
        self._sent = self._standing_order(role, pace, look)
        self._sent.path, self._sent.drop = path, drop
        return self._sent

    def _standing_order(self, role: Role, pace: Pace, look: Vec | None) -> Order:
        return Order(self._slot, self._userid, role, pace, look, Item.NONE, self.intention.use)

    def repeat(self) -> Order:
        """The standing order again, to carry a purchase, a throw or a line of chat."""
        return self._standing_order(self._sent.role, self._sent.pace, self._sent.look)

    def _deliberate(self, outlook: Outlook) -> None:
        """Options, then the filter: the strongest desire wins, and the team's task wins a tie."""
        situation, best = self._situation, self._task
        self._next_review = situation.beliefs.now + REVIEW_SECONDS
        if best.urge < Urge.OBJECTIVE:
            for option in self._options:
                desire = option(outlook)
                if desire is not None and desire.urge > best.urge:
                    best = desire
        if best.name != self.intention.name:
            self._dropped = False
            situation.note("intention", slot=self._slot, name=best.name, place=situation.place(outlook.spot))
        self.intention = best

    def _attend(self, body: Body, others: list["Agent"]) -> None:
        situation = self._situation
        beliefs = situation.beliefs
        self._next_glance = beliefs.now + GLANCE_SECONDS
        if beliefs.game.phase != Phase.LIVE or not beliefs.enemies:
            self.watching, self._stealthy = Watch(None, 0.0), False
            return
        heading = self.legs.heading(body) if self._sent.pace != Pace.WAIT else None
        points = [other.watching.point for other in others if other is not self and other.watching.point]
        claimed = np.array(points) if points else NO_POINTS
        self.watching = watch(situation, body, heading, claimed)
        if heading:
            self._stealthy = situation.threat.near(body.pos, STEP_RANGE) >= situation.tactics.stealth
