"""One bot as a belief-desire-intention agent.

Source: Patel and Hexmoor, algorithms 1 and 2. Their two processes are two steps of one tick here: the team's
beliefs are revised first, and `Beliefs.news` is their reconsider flag. A plan is a route with what to do at
its end; the bridge executes it, and a new order aborts it.
"""

from math import dist

import numpy as np

from cobot.mind.agent.attention import NO_ANGLE, choose_angle, return_fire_point, wallbang_point
from cobot.mind.agent.options import BotContext, Option
from cobot.mind.agent.route_follower import EXACT_RANGE, RouteFollower
from cobot.mind.events import IntentionChanged
from cobot.mind.intention import IDLE, Activity, Intention, Priority
from cobot.mind.tactics.grouping import ALONE, group_of
from cobot.mind.team_context import TeamContext
from cobot.wire.messages import Body, Item, Order, Pace, Phase, Role, State, Vec
from cobot.world.rules import STEP_RANGE

REVIEW_SECONDS = 0.95  # between reviews of its intention when nothing has happened
GLANCE_SECONDS = 0.29  # between choices of where to look
IDLE_GLANCE_SECONDS = 0.89  # the same while it stands with no sign of the enemy, or nobody can be near
NOBODY_NEAR = 0.01  # enemies expected to show soon
SAME_VIEW = 400.0  # from a mate, within which the two share out the angles
ALERT = 0.1  # enemies expected to show soon, from which a bot no longer glances about
HAMPERED = State.RELOADING | State.BLIND
NO_POINTS = np.zeros((0, 3))


class Agent:
    """One bot's state, from its spawn to its death."""

    def __init__(self, context: TeamContext, slot: int, options: tuple[Option, ...]) -> None:
        self._context, self._slot, self._options = context, slot, options
        self._userid = context.beliefs.players[slot].userid
        self._skill_offset = context.habits(slot).skill_offset
        self.intention = IDLE
        self.angle = NO_ANGLE
        self.task, self._role = IDLE, Role.NONE
        self.desires: dict[Option, Intention | None] = {}  # what each option came to when last weighed
        self.receiver: Vec | None = None  # the mate to face while it hands him a gun
        self._sent = Order()
        self.route = RouteFollower(context, slot)
        self._next_review = self._next_glance = 0.0
        self._hampered = 0
        self._fire_at: Vec | None = None
        self._stealthy = self._dropped = False
        self._group = ALONE

    def think(
        self,
        body: Body,
        task: Intention,
        role: Role,
        focus: Vec | None,
        others: list["Agent"],
    ) -> Order | None:
        """The bot's next order, or None if the last one stands."""
        beliefs = self._context.beliefs
        changed = task is not self.task and task != self.task
        hampered = body.state & HAMPERED
        changed |= hampered != self._hampered
        self._hampered = hampered
        if beliefs.news or changed or role != self._role or beliefs.now >= self._next_review:
            self.task, self._role = task, role
            self._deliberate(body, focus)
        path = (
            None if self.route.still_serves(body, self.intention) else self.route.plan(body, self.intention)
        )
        if beliefs.news or path or beliefs.now >= self._next_glance:
            self._look_about(body, others)

        intention, sent = self.intention, self._sent
        role = (
            role if intention.priority <= Priority.ROLE and intention.activity != Activity.ARM else Role.NONE
        )
        look = self.receiver or intention.look or self.angle.point
        pace = intention.pace if intention.pace is not None else Pace.WALK if self._stealthy else Pace.RUN
        alert = self.angle.danger >= ALERT or intention.look is not None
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
            and (role, pace, look, intention.use, alert)
            == (sent.role, sent.pace, sent.look, sent.use, sent.alert)
            and (self._fire_at, *self._group) == (sent.fire_at, sent.group, sent.leader)
            and sent.slot
        ):
            return None
        self._sent = self._standing_order(role, pace, look, alert)
        self._sent.path, self._sent.drop = path, drop
        return self._sent

    def _standing_order(self, role: Role, pace: Pace, look: Vec | None, alert: bool) -> Order:
        order = Order(self._slot, self._userid, role, pace, look, Item.NONE, self.intention.use)
        order.alert, order.skill_offset, order.fire_at = alert, self._skill_offset, self._fire_at
        order.flash_calls = self._context.teamwork
        order.group, order.leader = self._group
        return order

    def repeat(self) -> Order:
        """The standing order again, to carry a purchase, a throw or a radio call."""
        return self._standing_order(self._sent.role, self._sent.pace, self._sent.look, self._sent.alert)

    def _deliberate(self, body: Body, focus: Vec | None) -> None:
        """Options, then the filter: the strongest desire wins, and the team's task wins a tie."""
        context, best = self._context, self.task
        bot = BotContext(
            context, body, context.beliefs.spot[self._slot], self._role, focus, best, self.intention
        )
        self._next_review = context.beliefs.now + REVIEW_SECONDS
        self.desires.clear()
        if best.priority < Priority.OBJECTIVE:
            for option in self._options:
                desire = self.desires[option] = option(bot)
                if desire is not None and desire.priority > best.priority:
                    best = desire
        if (best.activity, best.place) != (self.intention.activity, self.intention.place):
            self._dropped = False
            context.note(IntentionChanged(self._slot, best.label, context.place(bot.spot)))
        self.intention = best

    def _look_about(self, body: Body, others: list["Agent"]) -> None:
        context = self._context
        beliefs = context.beliefs
        if beliefs.game.phase != Phase.LIVE or not beliefs.enemies:
            self._next_glance = beliefs.now + IDLE_GLANCE_SECONDS
            self.angle, self._stealthy, self._fire_at = NO_ANGLE, False, None
            self._group = ALONE
            return
        heading = self.route.heading(body) if self._sent.pace != Pace.WAIT else None
        points = [
            other.angle.point
            for other in others
            if other is not self
            and other.angle.point
            and dist(beliefs.bots[other._slot].pos, body.pos) < SAME_VIEW
        ]
        claimed = np.array(points) if points else NO_POINTS
        self.angle = choose_angle(context, body, heading, claimed)
        idle = self.angle.danger < NOBODY_NEAR or (heading is None and context.threat.quiet)
        self._next_glance = beliefs.now + (IDLE_GLANCE_SECONDS if idle else GLANCE_SECONDS)
        # One who is on his way to help would lose more by stopping than he could gain by a blind burst.
        free = heading is None and not self.intention.use
        self._fire_at = wallbang_point(context, body) if free else None
        self._fire_at = self._fire_at or return_fire_point(context, body)
        if heading:
            self._stealthy = context.threat.near(body.pos, STEP_RANGE) >= context.tactics.stealth
        free = heading is not None and self.intention.priority < Priority.SAFETY
        hurry = self.intention.pace == Pace.RUN and not self.intention.entering
        self._group = group_of(context, self._slot, hurry) if free else ALONE
