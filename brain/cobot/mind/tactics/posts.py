"""Where to stand to guard a place: facing the ways in, and able to help each other."""

from enum import Enum, auto

import numpy as np

from cobot.mind.intention import Activity, Intention, Priority
from cobot.mind.tactics import post_loops
from cobot.mind.tactics.firing_line import firing_line
from cobot.mind.team_context import TeamContext
from cobot.wire.messages import Pace
from cobot.world.compiled import Array
from cobot.world.rules import Reach, best_gun, opponent, reach

WATCHED = 1500.0  # how far out the ways in are considered
OUTER = 0.75  # of that, beyond which lie the spots that the enemy is taken to come from
ALREADY_NEAR = 0.3  # the weight of an enemy who is believed to be nearer, beside all those to come
POST_SPACING = 170.0  # between posts, so that one burst or grenade does not hit two
CROSSFIRE = 2.0  # the worth of having the same ways in view as a mate, so that whoever comes meets both
FAR_FROM_POST = 1200.0  # beyond this a guard runs
RANGE_FACTORS = {Reach.SHORT: 0.5, Reach.MEDIUM: 1.0, Reach.LONG: 1.8}  # of the `post_range` setting
SHIFT_SECONDS = (15.0, 35.0)  # at one post, after which a guard moves to another close by
MOVE_FOR_A_POINT = 400.0  # units under threat that are worth one point of a post's score
SHIFT_RANGE = 220.0
SETTLE_AFTER = 1.5  # seconds held up, after which a guard who is near enough makes do with where he is


class Stance(Enum):
    SPREAD = auto()
    CROSSFIRE = auto()  # apart, on the same ways in
    LINE = auto()  # side by side at one post, so that whoever comes meets them all at once
    ON_BOMB = auto()  # the same, where what matters most is seeing whoever comes to the spot itself


class GuardPosts:
    """Hands out the posts round one spot. A bot keeps its post for as long as it is asked for."""

    def __init__(
        self,
        context: TeamContext,
        activity: Activity,
        centre: int,
        stance: Stance,
        radius: float | None = None,
    ) -> None:
        self._context, self._activity, self.centre, self._stance = context, activity, centre, stance
        self._in_line = stance in (Stance.LINE, Stance.ON_BOMB) and context.teamwork
        self._posts: dict[int, int] = {}  # by slot: a node
        self._line: list[int] = []  # the nodes of a firing line, best first
        navigator, tactics = context.navigator, context.tactics
        inward = navigator.distances_to(centre)
        nearby = np.maximum(inward, navigator.distances_from(centre)) <= (radius or tactics.post_radius)
        self._candidates = np.flatnonzero(nearby)
        ways = np.flatnonzero(inward < WATCHED)
        self._ways = ways[np.argsort(inward[ways], kind="stable")]
        self._coming = self._flow()[self._ways]
        outer = self._coming * (inward[self._ways] >= OUTER * inward[self._ways[-1]])
        self._setting_out = outer / outer.sum() + ALREADY_NEAR * context.threat.mass[self._ways]
        self._ratings: dict[Reach, tuple[Array, Array]] = {}
        self._shift_at: dict[int, float] = {}  # by slot

    def _rating_for(self, gun: Reach) -> tuple[Array, Array]:
        """How good each candidate is for a gun that is made for this distance, and the way to face there."""
        if gun not in self._ratings:
            context, atlas, candidates = self._context, self._context.atlas, self._candidates
            liked = context.tactics.post_range * RANGE_FACTORS[gun]
            met, facing = post_loops.rate_posts(
                candidates,
                self._ways,
                self._setting_out,
                atlas.sees,
                atlas.spot_pos,
                context.threat.openings.ways_in,
                liked,
            ).T
            scores = (
                1.6 * met / (met.max() + 1e-9)
                + 0.25 * (not self._in_line) * atlas.cover[candidates]
                - 0.3 * atlas.choke[candidates]
                + 5.0 * atlas.passable[candidates]
                + (0.7 if self._stance is Stance.ON_BOMB else 0.1) * atlas.sees[self.centre, candidates]
                + (gun == Reach.LONG) * atlas.sniping[candidates]
                + 0.15 * context.rng.random(len(candidates))
            )
            self._ratings[gun] = scores, facing
        return self._ratings[gun]

    def _flow(self) -> Array:
        """How much each spot lies on the enemy's way here."""
        context = self._context
        origins = context.threat.recent()[:2] + context.atlas.spawns[opponent(context.team)][:1].tolist()
        flow = np.full(len(context.atlas.spot_node), 0.1, np.float32)
        for origin in origins:
            flow += context.threat.on_the_way(context.navigator.distances_from(origin), self.centre, 1000.0)
        return flow

    def has(self, slot: int) -> bool:
        return slot in self._posts

    def tasks(self, slots: list[int], hurry: bool = False) -> dict[int, Intention]:
        context = self._context
        self._posts = {slot: post for slot, post in self._posts.items() if slot in slots}
        tasks = {}
        for slot in slots:
            if slot not in self._posts:
                self._posts[slot] = self._place_in_line(slot) if self._in_line else self._pick(slot)
            elif context.beliefs.bots[slot].stalled > SETTLE_AFTER:
                self._settle(slot)
            elif context.way(slot, self._spot_of(slot)) == 0:
                self._shift_now_and_then(slot)
            pace = Pace.RUN if hurry and context.way(slot, self.centre) > FAR_FROM_POST else None
            tasks[slot] = Intention(self._activity, Priority.DUTY, self._posts[slot], pace)
        return tasks

    def _spot_of(self, slot: int) -> int:
        return int(self._context.atlas.node_spot[self._posts[slot]])

    def _place_in_line(self, slot: int) -> int:
        """The best place that is free. The first bot to ask decides where the line stands."""
        if not self._line:
            scores, facing = self._rating_for(Reach.MEDIUM)
            best = (scores - self._cost_of_moving(slot) / 2).argmax()
            post = int(self._candidates[best])
            self._line = firing_line(self._context, post, facing[best], self._ways, self._coming)
        return next((node for node in self._line if node not in self._posts.values()), self._line[-1])

    def _settle(self, slot: int) -> None:
        context = self._context
        if self._in_line and context.way(slot, self._spot_of(slot)) < SHIFT_RANGE:
            self._posts[slot] = context.navigator.node_at(context.beliefs.bots[slot].pos)
        elif not self._in_line and context.way(slot, self.centre) < FAR_FROM_POST:
            ways = context.navigator.distances_from(context.beliefs.spot[slot])
            ways = ways + FAR_FROM_POST * ~context.atlas.passable
            ways[[self._spot_of(other) for other in self._posts if other != slot]] = np.inf
            self._posts[slot] = context.node(int(ways.argmin()))

    def _cost_of_moving(self, slot: int) -> Array | float:
        """With an enemy close by, a fair post at hand is better than a good one across his line of fire."""
        context = self._context
        if all(context.way(slot, spot) > WATCHED for spot in context.threat.recent()):
            return 0.0
        ways = context.navigator.distances_from(context.beliefs.spot[slot])[self._candidates]
        return np.minimum(ways, WATCHED) / MOVE_FOR_A_POINT

    def _shift_now_and_then(self, slot: int) -> None:
        """Never while an enemy has lately shown himself, since he would catch the guard on the move."""
        context = self._context
        if slot not in self._shift_at:
            self._shift_at[slot] = context.beliefs.now + context.rng.uniform(*SHIFT_SECONDS)
        elif context.beliefs.now > self._shift_at[slot] and not context.threat.recent():
            del self._shift_at[slot]
            if self._in_line:
                self._posts[slot] = self._place_in_line(slot)
                return
            ways = context.navigator.distances_from(self._spot_of(slot))[self._candidates]
            del self._posts[slot]
            self._posts[slot] = self._pick(slot, 20.0 * (ways > SHIFT_RANGE) + 1.5 * (ways == 0))

    def _pick(self, slot: int, penalties: Array | float = 0.0) -> int:
        context, atlas, candidates = self._context, self._context.atlas, self._candidates
        scores, _ = self._rating_for(reach(best_gun(context.beliefs.bots[slot].weapons)))
        scores = scores + (0.5 - context.style(slot).aggression) * atlas.cover[candidates]
        taken = [self._spot_of(other) for other in self._posts]
        if taken and self._stance is not Stance.SPREAD:
            scores += CROSSFIRE * post_loops.shared_view(
                candidates, taken[0], self._ways, self._coming, atlas.sees
            )
        for post in taken:
            apart = np.linalg.norm(atlas.spot_pos[candidates] - atlas.spot_pos[post], axis=1)
            scores -= 9.0 * (apart == 0) + 2.0 * (apart < POST_SPACING) + 0.2 * (apart < 2 * POST_SPACING)
        return context.node(int(candidates[(scores - penalties - self._cost_of_moving(slot)).argmax()]))
