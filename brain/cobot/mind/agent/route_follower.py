"""Keeps one bot on a route to where it intends to be, and finds another when it gets nowhere."""

from math import dist

import numpy as np

from cobot.mind.agent.route_splice import KEPT, joined, stretch_to_keep
from cobot.mind.events import WayBlocked
from cobot.mind.intention import Activity, Intention
from cobot.mind.team_context import TeamContext
from cobot.wire.messages import MAX_WAYPOINTS, Body, Move, Path, State, Vec, Waypoint
from cobot.world.navigation.navigator import Route

LAG_SECONDS = 0.6  # after which a route that the body does not report is taken as lost
REPLAN_AFTER = 1.2  # seconds without progress
GIVE_UP_AFTER = 2.2  # the same, after which the way counts as blocked
TRIED_AFTER = 0.7  # of those, on the present route, for that route to be at fault
DISPLACED = 90.0  # A bot this far from its post, as after a fight, goes back to it.
FALLEN = 31.0  # So does one this far below it, as after falling off a crate.
OFF_ROUTE = 100.0  # One this far below its route has fallen off it.
SHIFT = 70.0  # A goal that moves less than this keeps its route.
EXACT_RANGE = 90.0  # from its node, within which an intention's exact end is walked to


class RouteFollower:
    def __init__(self, context: TeamContext, slot: int) -> None:
        self._context, self._slot = context, slot
        self.goal: int | None = None  # the node that it last set out for
        self.routed_at = 0.0
        self._route: Route | None = None
        self._route_id, self._waypoints = 0, list[Waypoint]()
        self._stalled_at_routing = 0.0
        self._reports_checked = 0  # of the team's, that its route has been checked against

    def still_serves(self, body: Body, intention: Intention) -> bool:
        """Whether the route that the body has still serves the intention."""
        node, now = intention.node, self._context.beliefs.now
        if node != self.goal and not self._as_good_as(node, body):
            return False
        if node is None or now - self.routed_at < LAG_SECONDS or body.state & (State.FIGHTING | State.BUSY):
            return True
        if self._route is None:
            return now - self.routed_at < 2.0
        if body.route != self._route_id:
            return False
        if body.waypoint >= len(self._waypoints):
            end = self._waypoints[-1].pos
            there = dist(body.pos, end) < DISPLACED and end[2] - body.pos[2] < FALLEN
            return there and len(self._waypoints) < MAX_WAYPOINTS
        if body.waypoint and self._has_fallen(body):
            return False
        navigator = self._context.navigator
        if self._reports_checked != navigator.reports:
            if navigator.leads_into_block(self._route, body.waypoint):
                return False
            self._reports_checked = navigator.reports
        if self._waypoints[body.waypoint].move == Move.LIFT and body.stalled < 15:
            return True
        self._stalled_at_routing = min(self._stalled_at_routing, body.stalled)
        return body.stalled - self._stalled_at_routing < REPLAN_AFTER

    def plan(self, body: Body, intention: Intention) -> Path | None:
        """None if the search has to wait."""
        context = self._context
        now, route = context.beliefs.now, None
        if intention.activity == Activity.FOLLOW and intention.node is not None and self._running(body):
            return self._splice(body, intention.node)
        if intention.node is not None:
            if context.searches_left <= 0 or (body.state & State.AIRBORNE and now - self.routed_at < 2):
                return None
            context.searches_left -= 1
            tried = body.route == self._route_id and body.stalled - self._stalled_at_routing > TRIED_AFTER
            if self._route and tried and body.stalled > GIVE_UP_AFTER:
                self._give_up(self._route, body)
            route = context.navigator.route(
                body.pos, intention.node, now, danger=intention.detours, escort=intention.escort
            )
            context.blocked[self._slot] = intention.node if route is None or route.blocked else None
        waypoints = list(route.waypoints) if route else []
        if waypoints and intention.end and len(waypoints) < MAX_WAYPOINTS:
            last = waypoints[-1]
            if dist(last.pos, intention.end) < EXACT_RANGE and abs(intention.end[2] - last.pos[2]) < 20:
                move = Move.CROUCH if last.move == Move.CROUCH else Move.WALK
                waypoints.append(Waypoint((*intention.end[:2], last.pos[2]), move))
        return self.take_waypoints(body, intention.node, waypoints, route)

    def take_waypoints(
        self, body: Body, goal: int | None, waypoints: list[Waypoint], route: Route | None = None
    ) -> Path:
        """Takes these waypoints, however they were found, as the way to that node."""
        self._waypoints, self._route, self.goal = waypoints, route if waypoints else None, goal
        self.routed_at, self._stalled_at_routing = self._context.beliefs.now, body.stalled
        self._reports_checked = self._context.navigator.reports
        if route:
            self._context.routes[self._slot] = np.array(route.spots)
        else:
            self._context.routes.pop(self._slot, None)
        self._route_id = max(self._route_id, body.route) % 1_000_000 + 1
        return Path(self._route_id, waypoints)

    def heading(self, body: Body) -> Vec | None:
        """The next waypoint, until it has arrived."""
        index = body.waypoint if body.route == self._route_id else 0
        return self._waypoints[index].pos if index < len(self._waypoints) else None

    def _has_fallen(self, body: Body) -> bool:
        """Whether it stands further below both ends of its leg than it can jump."""
        last, then = self._waypoints[body.waypoint - 1], self._waypoints[body.waypoint]
        below = min(last.pos[2], then.pos[2]) - body.pos[2]
        return (
            below > OFF_ROUTE and not body.state & State.AIRBORNE and max(last.move, then.move) <= Move.LADDER
        )

    def _give_up(self, route: Route, body: Body) -> None:
        context, atlas = self._context, self._context.atlas
        jammed = self._crowded(body)
        if jammed and body.stalled < 3 * GIVE_UP_AFTER:
            return
        context.setbacks[self._slot] += 1
        link = context.navigator.report_blocked(
            route, body.waypoint, body.pos, context.beliefs.now, jammed=jammed
        )
        if link is not None:
            start, end = atlas.node_pos[[atlas.link_from[link], atlas.link_to[link]]].astype(int).tolist()
            place = context.place(context.beliefs.spot[self._slot])
            context.note(WayBlocked(self._slot, place, start, end, Move(atlas.link_move[link])))

    def _running(self, body: Body) -> bool:
        on_route = body.route == self._route_id and body.waypoint < len(self._waypoints)
        return on_route and body.stalled < REPLAN_AFTER

    def _splice(self, body: Body, node: int) -> Path | None:
        context, kept = self._context, stretch_to_keep(body.pos, self._waypoints[body.waypoint :])
        if kept is None or context.searches_left <= 0:
            return None
        context.searches_left -= 1
        goal = context.atlas.node_pos[node].tolist()
        if kept and dist(body.pos, goal) < min(dist(kept[-1].pos, goal), 2 * KEPT):
            kept = []  # The goal has come back past it.
        route = context.navigator.route(kept[-1].pos if kept else body.pos, node, context.beliefs.now)
        return self.take_waypoints(body, node, joined(kept, route.waypoints if route else []))

    def _as_good_as(self, node: int | None, body: Body) -> bool:
        """A far goal that shifts a little, as a hostage or an enemy does, is no reason for a new route."""
        if node is None or self.goal is None or self._route is None or self._route.blocked:
            return False
        old, new = self._context.atlas.node_pos[[self.goal, node]].tolist()
        return dist(old, new) < SHIFT and dist(old, body.pos) > 3 * SHIFT

    def _crowded(self, body: Body) -> bool:
        """A way is not blocked for good just because someone stands in it, or jams a narrow one ahead."""
        beliefs = self._context.beliefs
        narrow = not self._context.atlas.passable[beliefs.spot[self._slot]]
        near = [
            other.pos
            for other in beliefs.bots.values()
            if other is not body and (narrow or other.stalled <= REPLAN_AFTER)
        ]
        near += [mate.pos for mate in beliefs.mates.values()]
        near += beliefs.hostages.values()
        way = np.subtract(self.heading(body) or body.pos, body.pos)
        return any(
            dist(pos, body.pos) < (160 if narrow else 56) and np.subtract(pos, body.pos) @ way >= 0
            for pos in near
        )
