"""What every part of one team's mind works from: the map, the beliefs, the settings and the journal."""

from collections import Counter
from functools import cached_property
from itertools import combinations
from math import atan2, degrees, dist, remainder

import numpy as np

from cobot.mind.events import Journal, JournalEvent, Note
from cobot.mind.habits import Habits, habits_of
from cobot.mind.intention import Intention
from cobot.mind.perception.beliefs import Beliefs
from cobot.mind.perception.threat import Threat
from cobot.mind.perception.threat_loops import HALF_VIEW_DEGREES
from cobot.mind.settings import PlayStyle, Tactics
from cobot.wire.messages import Body, Role, State, Team, Vec
from cobot.world.atlas import Atlas, Goal, Objective
from cobot.world.compiled import Array
from cobot.world.navigation.navigator import Navigator
from cobot.world.rules import RUN_SPEED, SIDES, has_primary

CLAIM_SECONDS = 7.0
RIFLE_MONEY = 3000
_NO_SPOTS = np.zeros(0, np.int64)


class TeamContext:
    def __init__(
        self, team: Team, atlas: Atlas, tactics: Tactics, rng: np.random.Generator, journal: Journal
    ) -> None:
        self.team, self.atlas, self.tactics, self.rng = team, atlas, tactics, rng
        self.navigator = Navigator(atlas)
        self.beliefs = Beliefs(team, self.navigator)
        self.threat = Threat(atlas, self.navigator, self.beliefs)
        self.searches_left = 0  # route searches that this tick can still afford
        self.blocked: dict[int, int | None] = {}  # by slot: the node it has found no open way to
        self.setbacks = Counter[int]()  # by slot: how often it has found a way blocked this round
        self.commanded: set[int] = set()  # the slots whose task is a team brain's, not the plan's
        self.teamwork = False  # whether its bots call out their flashbangs to each other
        self.attacking = False  # whether this side has to go for an objective
        self.eco_round: int | None = None  # in which a player has asked the team to buy nothing
        self.progress = 0.0  # of the attackers, as in RoundState
        self.roles: dict[int, Role] = {}  # by slot: its role in the latest play that it was called for
        self.ranks: dict[int, int] = {}  # the same for its place in the order; 0 goes first
        self.rearguards: dict[int, Intention] = {}  # by slot: the task of a bot who keeps out of the fights
        self.routes: dict[int, Array] = {}  # by slot: the spots of the route that it follows
        self._claims: dict[int, tuple[int, float]] = {}  # by thing: who went for it, and when
        self._journal = journal

    def begin(self) -> None:
        self.blocked.clear()
        self.setbacks.clear()
        self._claims.clear()
        self.roles, self.ranks, self.routes, self.rearguards = {}, {}, {}, {}
        self.progress = 0.0

    def claim(self, thing: int, slot: int) -> bool:
        """Only one bot goes for a thing, and only for a while: it may be gone, or out of reach."""
        if self.beliefs.now - self._claims.get(thing, (0, -1e9))[1] > 4 * CLAIM_SECONDS:
            self._claims[thing] = slot, self.beliefs.now
        claimant, since = self._claims[thing]
        return claimant == slot and self.beliefs.now - since < CLAIM_SECONDS

    def style(self, slot: int) -> PlayStyle:
        player = self.beliefs.players.get(slot)
        return self.tactics.styles.get(player.identity if player else "", self.tactics.style)

    def habits(self, slot: int) -> Habits:
        return habits_of(self.beliefs.players[slot].identity)

    def needs_its_gun(self, bot: Body) -> bool:
        """Whether it would keep its gun by living, and a lost round's money would not pay for another."""
        return self.beliefs.guns_carry and has_primary(bot.weapons) and bot.money < RIFLE_MONEY

    def note(self, event: JournalEvent) -> None:
        self._journal(Note(self.beliefs.now, self.team, event))

    def objectives(self, kind: Goal) -> list[Objective]:
        return [goal for goal in self.atlas.objectives if goal.kind == kind and len(goal.nodes)]

    def node(self, spot: int) -> int:
        return int(self.atlas.spot_node[spot])

    def pos(self, spot: int, height: float = 0.0) -> Vec:
        x, y, z = self.atlas.spot_pos[spot].tolist()
        return x, y, z + height

    def place(self, spot: int) -> str:
        return self.atlas.places[int(self.atlas.spot_place[spot])]

    def way(self, slot: int, spot: int) -> float:
        """How far one of the team has to run to a spot."""
        return float(self.navigator.distances_to(spot)[self.beliefs.spot[slot]])

    def route_ahead(self, slot: int, count: int) -> Array:
        """The spot of its route that a bot is at, and so many after it."""
        spots = self.routes.get(slot, _NO_SPOTS)
        if not len(spots):
            return spots
        here = self.navigator.distances_from(self.beliefs.spot[slot])[spots].argmin()
        return spots[here : here + count + 1]

    def spawn(self, team: Team) -> int:
        """A spot in the middle of where a side starts."""
        spawns = self.atlas.spawns[team]
        return int(spawns[len(spawns) // 2]) if len(spawns) else 0

    @cached_property
    def in_view_of_traffic(self) -> Array:
        """By spot: how much of the ways between spawns and objectives has it in view, with a mean of 1."""
        ends = [self.spawn(side) for side in SIDES] + [goal.spot for goal in self.atlas.objectives[:6]]
        traffic = np.full(len(self.atlas.spot_node), 0.2, np.float32)
        for start, end in combinations(ends, 2):
            traffic += self.threat.on_the_way(self.navigator.distances_from(start), end, 400.0)
        seen: Array = self.atlas.sees @ traffic
        return seen / max(float(seen.mean()), 1e-9)

    def in_view(self, bot: Body, spot: int) -> bool:
        """Whether a bot faces a spot, and has a line to someone who stands there."""
        x, y, _ = self.pos(spot)
        here = self.beliefs.spot[bot.slot]
        off = remainder(degrees(atan2(y - bot.pos[1], x - bot.pos[0])) - bot.yaw, 360)
        facing = here == spot or (self.atlas.sees[here, spot] and abs(off) < HALF_VIEW_DEGREES)
        return bool(facing) and not bot.state & State.BLIND

    def clear_of_team(self, point: Vec, radius: float) -> bool:
        """Whether no team-mate and no hostage is so near."""
        beliefs = self.beliefs
        ours = [bot.pos for bot in beliefs.bots.values()] + [mate.pos for mate in beliefs.mates.values()]
        return all(dist(pos, point) > radius for pos in [*ours, *beliefs.hostages.values()])

    def seconds_to(self, slot: int, spot: int) -> float:
        return self.way(slot, spot) / RUN_SPEED

    def nearest(self, slots: list[int], spot: int) -> int:
        return min(slots, key=lambda slot: self.way(slot, spot))
