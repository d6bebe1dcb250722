"""The different ways to an objective, and how a group moves along them together."""

from dataclasses import dataclass
from statistics import median_low

import numpy as np
from scipy.sparse.csgraph import dijkstra

from cobot.mind.intention import Activity, Intention, Priority
from cobot.mind.team_context import TeamContext
from cobot.wire.messages import Pace, State
from cobot.world.compiled import Array

MOST_LANES = 4
LONGEST = 1.9  # times the shortest lane
MOST_SHARED = 0.72  # of a lane's spots, with any one other
WIDTH = 220.0  # units either side that count as the lane
OFF_LANE = 3.0  # added cost of a step outside it
STAGING = 1300.0  # from the goal: where groups on different lanes wait for each other
RANK_GAP = 60.0  # between one bot and the next in the order of a play
RUSH = 1000.0  # the lead that the most aggressive bot may take beyond the usual
PATIENCE = 6.0  # seconds a bot waits for others who come no nearer


@dataclass(eq=False)
class Lane:
    spots: list[int]
    length: float
    detours: Array  # by spot: the added cost of a step there
    remaining: Array  # by spot: the way to the goal along this lane

    def usual_enemies(self, context: TeamContext, beyond: float) -> float:
        """How many a round have lately been met within sight of it, more than so far from its end."""
        first_seen = context.threat.first_seen
        met = np.flatnonzero(first_seen)
        outer = np.array(self.spots)[self.remaining[self.spots] > beyond]
        return float(first_seen[met] @ context.atlas.sees[np.ix_(met, outer)].any(axis=1))

    def spot_before_end(self, way: float) -> int:
        return next(spot for spot in self.spots if self.remaining[spot] <= way)


def find_lanes(context: TeamContext, start: int, goal: int, most: int = MOST_LANES) -> list[Lane]:
    """Shortest first. Each search is pushed away from the lanes before it (the penalty method)."""
    lanes: list[Lane] = []
    worn = np.zeros(len(context.atlas.spot_node), np.float32)
    for _ in range(MOST_LANES + 2):
        route = context.navigator.route(
            context.pos(start), context.node(goal), context.beliefs.now, danger=worn
        )
        if route is None or len(lanes) == most or (lanes and route.blocked):
            break
        lane = lane_along(context, route.spots)
        shared = max((float(np.mean(other.detours[route.spots] == 0)) for other in lanes), default=0.0)
        if not lanes or (shared < MOST_SHARED and lane.length < LONGEST * lanes[0].length):
            lanes.append(lane)
        worn += (lane.detours == 0) * np.float32(1.2)
    return lanes


def lane_along(context: TeamContext, spots: list[int]) -> Lane:
    pos = context.atlas.spot_pos[spots]
    steps = np.linalg.norm(np.diff(pos, axis=0), axis=1)
    along = np.zeros(len(context.atlas.spot_node))
    along[spots] = np.append(np.cumsum(steps[::-1])[::-1], 0.0)
    aside, _, nearest = dijkstra(
        context.atlas.spot_graph, indices=spots, min_only=True, return_predecessors=True
    )
    detours = (aside > WIDTH) * np.float32(OFF_LANE)
    return Lane(
        spots, float(steps.sum()), detours, along[np.maximum(nearest, 0)] + np.minimum(aside, 1e5) / 2
    )


class Advance:
    """Takes bots to one place by their lanes, so that they arrive together."""

    def __init__(self, context: TeamContext, activity: Activity, goal: int, lanes: dict[int, Lane]) -> None:
        self._context, self._activity, self.goal, self._lanes = context, activity, goal, lanes
        self._least_behind = np.inf
        self._last_progress = context.beliefs.now

    def remaining(self, slot: int) -> float:
        context = self._context
        if lane := self._lanes.get(slot):
            return float(lane.remaining[context.beliefs.spot[slot]])
        return context.way(slot, self.goal)

    def tasks(self, slots: list[int], hurry: bool, rear: int | None = None) -> dict[int, Intention]:
        """`rear` is a bot to keep behind the others, such as the one with the bomb."""
        if not slots:
            return {}
        context, spacing = self._context, self._context.tactics.spacing
        left = {slot: self.remaining(slot) - RANK_GAP * context.ranks.get(slot, 0) for slot in slots}
        groups: dict[Lane | None, list[float]] = {}
        for slot in slots:
            groups.setdefault(self._lanes.get(slot), []).append(left[slot])
        # The second of two, the third of five: one straggler does not hold up a large group.
        middles = {lane: -median_low(-way for way in ways) for lane, ways in groups.items()}
        slowest = max(middles.values())
        patient = self._still_coming(sum(left.values()) / len(left))
        patient &= not any(context.beliefs.bots[slot].state & State.FIGHTING for slot in slots)

        tasks = {}
        for slot in slots:
            lane = self._lanes.get(slot)
            lead = (slowest if left[slot] < STAGING else middles[lane]) - left[slot]
            if slot == rear and len(slots) > 1:
                lead = max(
                    lead, min(way for other, way in left.items() if other != slot) - left[slot] + spacing / 2
                )
            aggression = context.style(slot).aggression
            lead = lead - RUSH * (2 * aggression - 1) if aggression > 0.5 else lead * (2 - 2 * aggression)
            pace = Pace.RUN if hurry or lead < -1.5 * spacing else None
            if patient and not hurry and not context.beliefs.bots[slot].state & State.ON_LADDER:
                pace = Pace.WAIT if lead > 1.5 * spacing else Pace.WALK if lead > spacing else pace
            tasks[slot] = Intention(
                self._activity,
                Priority.DUTY,
                context.node(self.goal),
                pace,
                detours=lane.detours if lane else None,
            )
        return tasks

    def _still_coming(self, behind: float) -> bool:
        now = self._context.beliefs.now
        if behind < self._least_behind - 20 or behind > self._least_behind + 400:
            self._least_behind, self._last_progress = behind, now
        return now - self._last_progress < PATIENCE
