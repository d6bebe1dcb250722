"""One bot as a belief-desire-intention agent.

Source: Patel and Hexmoor, algorithms 1 and 2. Their two processes are two steps of one tick here: the team's
beliefs are revised first, and `Beliefs.news` is their reconsider flag. A plan is a route with what to do at
its end; the bridge executes it, and a new order aborts it.
"""

from math import dist

import numpy as np

from cobot.mind.attention import Watch, watch
from cobot.mind.intention import Intention, Urge
from cobot.mind.options import Option, Outlook
from cobot.mind.situation import Situation
from cobot.wire.messages import (
    MAX_WAYPOINTS,
    Body,
    Item,
    Move,
    Order,
    Pace,
    Path,
    Phase,
    Role,
    State,
    Vec,
    Waypoint,
)
from cobot.world.navigator import Route
from cobot.world.rules import STEP_RANGE

REVIEW_SECONDS = 0.95  # between second thoughts when nothing has happened
GLANCE_SECONDS = 0.29  # between choices of where to look
LAG_SECONDS = 0.6  # after which a route that the body does not report is taken as lost
REPLAN_AFTER = 1.2  # seconds without progress
GIVE_UP_AFTER = 2.2  # the same, after which the way counts as blocked
DISPLACED = 90.0  # from its post, as after a fight
EXACT_RANGE = 90.0  # from its node, within which an intention's exact end is walked to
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
        self._route: Route | None = None
        self._routed_to: int | None = None
        self._route_id, self._waypoints = 0, list[Waypoint]()
        self._routed_at = self._next_review = self._next_glance = 0.0
        self._stalled_at_routing = 0.0
        self._hampered = 0
        self._stealthy = self._dropped = False

    def think(
        self, body: Body, task: Intention, role: Role, focus: Vec | None, others: list["Agent"]
    ) -> Order | None:
        """The bot's next order, or None if the last one stands."""
        beliefs = self._situation.beliefs
        changed = task is not self._task and task != self._task
        hampered = body.state & HAMPERED
        changed |= hampered != self._hampered
        self._hampered = hampered
        if beliefs.news or changed or role != self._role or beliefs.now >= self._next_review:
            self._task, self._role = task, role
            self._deliberate(
                Outlook(self._situation, body, beliefs.spot[self._slot], role, focus, self.intention)
            )
        path = self._plan(body) if not self._sound(body) else None
        if beliefs.news or beliefs.now >= self._next_glance:
            self._attend(body, others)

        intention, sent = self.intention, self._sent
        role = role if intention.urge <= Urge.ROLE and intention.name != "arm" else Role.NONE
        look = intention.look or self.watching.point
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
        self._sent = self.standing_order(role, pace, look)
        self._sent.path, self._sent.drop = path, drop
        return self._sent

    def standing_order(self, role: Role, pace: Pace, look: Vec | None) -> Order:
        return Order(self._slot, self._userid, role, pace, look, Item.NONE, self.intention.use)

    def repeat(self) -> Order:
        """The standing order again, to carry a purchase, a throw or a line of chat."""
        return self.standing_order(self._sent.role, self._sent.pace, self._sent.look)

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

    def _sound(self, body: Body) -> bool:
        """Whether the route that the body has still serves the intention."""
        node, now = self.intention.node, self._situation.beliefs.now
        if node != self._routed_to:
            return False
        if node is None or now - self._routed_at < LAG_SECONDS or body.state & (State.FIGHTING | State.BUSY):
            return True
        if self._route is None:
            return now - self._routed_at < 2.0
        if body.route != self._route_id:
            return False
        if body.waypoint >= len(self._waypoints):
            return (
                dist(body.pos, self._waypoints[-1].pos) < DISPLACED and len(self._waypoints) < MAX_WAYPOINTS
            )
        if self._waypoints[body.waypoint].move == Move.LIFT and body.stalled < 15:
            return True
        self._stalled_at_routing = min(self._stalled_at_routing, body.stalled)
        return body.stalled - self._stalled_at_routing < REPLAN_AFTER

    def _plan(self, body: Body) -> Path | None:
        situation, intention = self._situation, self.intention
        now, route = situation.beliefs.now, None
        if intention.node is not None:
            if situation.searches_left <= 0 or (body.state & State.AIRBORNE and now - self._routed_at < 2):
                return None
            situation.searches_left -= 1
            if (
                self._route
                and body.route == self._route_id
                and body.stalled > GIVE_UP_AFTER
                and not self._crowded(body)
            ):
                situation.navigator.report_blocked(self._route, body.waypoint, body.pos, now)
                situation.setbacks[self._slot] += 1
            route = situation.navigator.route(
                body.pos, intention.node, now, danger=intention.detours, escort=intention.escort
            )
            situation.blocked[self._slot] = intention.node if route is None or route.blocked else None
        self._waypoints = list(route.waypoints) if route else []
        if self._waypoints and intention.end and len(self._waypoints) < MAX_WAYPOINTS:
            last = self._waypoints[-1]
            if dist(last.pos, intention.end) < EXACT_RANGE and abs(intention.end[2] - last.pos[2]) < 20:
                move = Move.CROUCH if last.move == Move.CROUCH else Move.WALK
                self._waypoints.append(Waypoint((*intention.end[:2], last.pos[2]), move))
        self._route, self._routed_to = route if self._waypoints else None, intention.node
        self._routed_at, self._stalled_at_routing = now, body.stalled
        self._route_id = max(self._route_id, body.route) % 1_000_000 + 1
        return Path(self._route_id, self._waypoints)

    def _crowded(self, body: Body) -> bool:
        """A way is not blocked for good just because a team-mate stands in it, or jams a narrow one."""
        beliefs = self._situation.beliefs
        narrow = not self._situation.atlas.passable[beliefs.spot[self._slot]]
        near = [
            other.pos
            for other in beliefs.bots.values()
            if other is not body and (narrow or other.stalled <= REPLAN_AFTER)
        ]
        near += [mate.pos for mate in beliefs.mates.values()]
        reach = 160 if narrow else 56
        return body.stalled < 3 * GIVE_UP_AFTER and any(dist(pos, body.pos) < reach for pos in near)

    def _attend(self, body: Body, others: list["Agent"]) -> None:
        situation = self._situation
        beliefs = situation.beliefs
        self._next_glance = beliefs.now + GLANCE_SECONDS
        if beliefs.game.phase != Phase.LIVE or not beliefs.enemies:
            self.watching, self._stealthy = Watch(None, 0.0), False
            return
        index = body.waypoint if body.route == self._route_id else 0
        moving = index < len(self._waypoints) and self._sent.pace != Pace.WAIT
        points = [other.watching.point for other in others if other is not self and other.watching.point]
        claimed = np.array(points) if points else NO_POINTS
        self.watching = watch(situation, body, self._waypoints[index].pos if moving else None, claimed)
        if moving:
            self._stealthy = situation.threat.near(body.pos, STEP_RANGE) >= situation.tactics.stealth
