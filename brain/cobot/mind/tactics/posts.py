"""Where to stand to guard a place: facing the ways in, spread out, and able to help each other."""

from enum import Enum, auto

import numpy as np

from cobot.mind.intention import Activity, Intention, Priority
from cobot.mind.perception import threat_loops
from cobot.mind.team_context import TeamContext
from cobot.wire.messages import Pace
from cobot.world.compiled import Array
from cobot.world.rules import Reach, best_gun, opponent, reach

WATCHED = 1500.0  # how far out the ways in are considered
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
    CROSSFIRE = auto()  # on the same ways in
    TIGHT = auto()  # for a bomb: what matters most is seeing whoever comes to the spot itself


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
        self._posts: dict[int, int] = {}
        navigator, tactics = context.navigator, context.tactics
        inward = navigator.distances_to(centre)
        nearby = np.maximum(inward, navigator.distances_from(centre)) <= (radius or tactics.post_radius)
        self._candidates = np.flatnonzero(nearby)
        self._ways = np.flatnonzero(inward < WATCHED)
        self._coming = self._flow()[self._ways]
        self._scores: dict[Reach, Array] = {}
        self._shift_at: dict[int, float] = {}  # by slot

    def _scores_for(self, gun: Reach) -> Array:
        """How good each candidate is as a post, for a gun that is made for this distance."""
        if gun not in self._scores:
            atlas, candidates = self._context.atlas, self._candidates
            liked = self._context.tactics.post_range * RANGE_FACTORS[gun]
            rated = threat_loops.rate_posts(
                candidates, self._ways, self._coming, atlas.sees, atlas.spot_pos, liked
            )
            met = rated[:, 0] / (rated[:, 0].max() + 1e-9)
            self._scores[gun] = (
                np.sqrt(met) * (0.4 + rated[:, 1] ** 2)
                + 0.25 * atlas.cover[candidates]
                - 0.3 * atlas.choke[candidates]
                + 5.0 * atlas.passable[candidates]
                + (0.7 if self._stance is Stance.TIGHT else 0.25) * atlas.sees[self.centre, candidates]
                + (gun == Reach.LONG) * atlas.sniping[candidates]
                + 0.2 * self._context.rng.random(len(candidates))
            )
        return self._scores[gun]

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
                self._posts[slot] = self._pick(slot, self._cost_of_moving(slot))
            elif context.beliefs.bots[slot].stalled > SETTLE_AFTER:
                self._settle(slot)
            elif context.way(slot, self._posts[slot]) == 0:
                self._shift_now_and_then(slot)
            pace = Pace.RUN if hurry and context.way(slot, self.centre) > FAR_FROM_POST else None
            tasks[slot] = Intention(self._activity, Priority.DUTY, context.node(self._posts[slot]), pace)
        return tasks

    def _settle(self, slot: int) -> None:
        context = self._context
        if context.way(slot, self.centre) < FAR_FROM_POST:
            ways = context.navigator.distances_from(context.beliefs.spot[slot])
            ways = ways + FAR_FROM_POST * ~context.atlas.passable
            ways[[post for other, post in self._posts.items() if other != slot]] = np.inf
            self._posts[slot] = int(ways.argmin())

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
            ways = context.navigator.distances_from(self._posts.pop(slot))[self._candidates]
            self._posts[slot] = self._pick(slot, 20.0 * (ways > SHIFT_RANGE) + 1.5 * (ways == 0))

    def _pick(self, slot: int, penalties: Array | float = 0.0) -> int:
        atlas, candidates = self._context.atlas, self._candidates
        scores = self._scores_for(reach(best_gun(self._context.beliefs.bots[slot].weapons))).copy()
        scores += (0.5 - self._context.style(slot).aggression) * atlas.cover[candidates]
        if self._posts and self._stance is not Stance.SPREAD:
            first = next(iter(self._posts.values()))
            scores += CROSSFIRE * threat_loops.shared_view(
                candidates, first, self._ways, self._coming, atlas.sees
            )
        for post in self._posts.values():
            apart = np.linalg.norm(atlas.spot_pos[candidates] - atlas.spot_pos[post], axis=1)
            scores -= 9.0 * (apart == 0) + 2.0 * (apart < POST_SPACING) + 0.2 * (apart < 2 * POST_SPACING)
        return int(candidates[(scores - penalties).argmax()])
