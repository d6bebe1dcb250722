"""The sandbox's rules: rounds, money, sight by table, fights by rate, and the bomb."""

import math
import random
from collections.abc import Collection, Sequence

from cobot.lab.matches.scoreboard import Round
from cobot.lab.sandbox.pawn import Pawn
from cobot.lab.sandbox.rates import Rates
from cobot.wire.messages import Event, EventKind, Item, Orders, Phase, Team, UseKind, Vec
from cobot.world import rules
from cobot.world.atlas import Atlas, Goal
from cobot.world.navigation.navigator import Navigator
from cobot.world.rules import SIDES

TEAMS = tuple(Team)
TICK_SECONDS = 0.1
PHASE_SECONDS = {Phase.FREEZE: 1.0, Phase.LIVE: 120.0, Phase.OVER: 1.0}
BUY_SECONDS = 15.0
BOMB_SECONDS = 35.0
HALF_VIEW = 53.0  # degrees
PICK_UP_RANGE = 48.0
DEFUSE_RANGE = 72.0
KILL_REWARD = 300
WIN_REWARD = 3250
LOSS_REWARDS = (1400, 1900, 2400, 2900, 3400)  # by losses in a row


class Sandbox:
    """One match. `step` moves it on by a tick; `percepts.sense` tells what the bots make of it."""

    def __init__(
        self, atlas: Atlas, lineup: Sequence[tuple[Team, str]], seed: int, dummies: Collection[Team] = ()
    ) -> None:
        """The sides named in `dummies` neither sense nor can be sensed."""
        self.dummies = dummies
        self.pawns = [Pawn(slot, team, name) for slot, (team, name) in enumerate(lineup, 1)]
        self.living: list[Pawn] = []
        self.rounds: list[Round] = []
        self.random = random.Random(seed)
        self.ticks = self.round = 0
        self.time = self.phase_ends = self.buy_ends = 0.0
        self.phase = Phase.OVER
        self.bomb: Vec | None = None  # on the floor, dropped or planted
        self.bomb_spot = 0
        self.explodes: float | None = None
        self.events: dict[Team, list[Event]] = {}  # this tick's; Team.NONE holds those known to all
        self.atlas, self._navigator, self._rates = atlas, Navigator(atlas), Rates.shipped()
        sites = [goal for goal in atlas.objectives if goal.kind == Goal.BOMB_SITE]
        self.site_spots = {int(spot) for site in sites for spot in atlas.node_spot[site.nodes]}
        self._buy_zones = {team: set(spots.tolist()) for team, spots in atlas.spawns.items()}
        self._losses = {Team.T: 0, Team.CT: 0}

    def may_buy(self, pawn: Pawn) -> bool:
        return self.time < self.buy_ends and pawn.spot in self._buy_zones[pawn.team]

    def obey(self, orders: Orders) -> None:
        for order in orders.orders:
            pawn = self.pawns[order.slot - 1]
            pawn.obey(order, may_buy=bool(order.buy) and self.may_buy(pawn))

    def step(self) -> None:
        self.ticks += 1
        self.time = self.ticks * TICK_SECONDS
        self.events = {team: [] for team in TEAMS}
        if self.phase == Phase.LIVE:
            self._move()
            self._look()
            self._fight()
            self._handle_bomb()
            self._judge()
        elif self.time >= self.phase_ends and self.phase == Phase.FREEZE:
            self._enter(Phase.LIVE, Event(EventKind.ROUND_LIVE, self.time))
        elif self.time >= self.phase_ends:
            self._start_round()

    def _enter(self, phase: Phase, event: Event) -> None:
        self.phase, self.phase_ends = phase, self.time + PHASE_SECONDS[phase]
        self.events[Team.NONE].append(event)

    def _start_round(self) -> None:
        self.round += 1
        self.bomb, self.explodes, self.living = None, None, list(self.pawns)
        self.buy_ends = self.time + BUY_SECONDS
        for pawn in self.pawns:
            spot = int(self.random.choice(self.atlas.spawns[pawn.team].tolist()))
            x, y, z = self.atlas.spot_pos[spot].tolist()
            pawn.respawn((x, y, z), spot)
        self.random.choice([pawn for pawn in self.pawns if pawn.team == Team.T]).weapons |= 1 << Item.C4
        self._enter(Phase.FREEZE, Event(EventKind.ROUND_START, self.time))

    def _move(self) -> None:
        for pawn in self.living:
            pawn.move(TICK_SECONDS)
            if pawn.moving:
                pawn.spot = self._navigator.spot_at(pawn.pos)

    def _look(self) -> None:
        if self.dummies:
            return
        sees = self.atlas.sees.data
        enemies = {team: [pawn for pawn in self.living if pawn.team is not team] for team in SIDES}
        for pawn in self.living:
            pawn.in_view, spot = [], pawn.spot
            for other in enemies[pawn.team]:
                in_line = sees[spot, other.spot] or spot == other.spot
                if in_line and abs(math.remainder(pawn.bearing(other.pos) - pawn.yaw, 360)) <= HALF_VIEW:
                    pawn.in_view.append(other)
            if len(pawn.in_view) > 1:
                gaps = {other: math.dist(pawn.pos, other.pos) for other in pawn.in_view}
                pawn.in_view.sort(key=gaps.__getitem__)

    def _fight(self) -> None:
        shooters = [pawn for pawn in self.living if pawn.in_view and not pawn.busy_for]
        self.random.shuffle(shooters)
        for pawn in shooters:
            enemy = pawn.in_view[0]
            rate = self._rates.hits_per_second(pawn.gun, math.dist(pawn.pos, enemy.pos))
            if pawn.health and enemy.health and self.random.expovariate(rate) < TICK_SECONDS:
                self._hit(pawn, enemy)

    def _hit(self, pawn: Pawn, enemy: Pawn) -> None:
        # Exponential damage of mean 100 / (n - 1) takes n hits on average to pass 100.
        damage = 1 + int(self.random.expovariate((self._rates.hits_per_kill - 1) / 100))
        enemy.health = max(0, enemy.health - damage)
        self.events[enemy.team].append(Event(EventKind.HURT, self.time, 0, enemy.slot, damage, pawn.pos))
        if enemy.health:
            enemy.in_view = enemy.in_view or [pawn]  # he stops and turns
            return
        self.living.remove(enemy)
        pawn.kills, enemy.deaths = pawn.kills + 1, enemy.deaths + 1
        pawn.earn(KILL_REWARD)
        self.events[Team.NONE].append(Event(EventKind.KILL, self.time, pawn.slot, enemy.slot, int(pawn.gun)))
        if rules.holds(enemy.weapons, Item.C4):
            self._put_down(enemy)

    def _put_down(self, carrier: Pawn) -> None:
        carrier.weapons &= ~(1 << Item.C4)
        self.bomb, self.bomb_spot = carrier.pos, carrier.spot

    def _handle_bomb(self) -> None:
        for pawn in self.living:
            pawn.busy_for = pawn.busy_for + TICK_SECONDS if self._works_on_bomb(pawn) else 0.0
            if not (pawn.busy_for or self.bomb) or pawn.team != Team.T or self.explodes:
                continue
            if pawn.busy_for >= rules.PLANT_SECONDS:
                self._put_down(pawn)
                self.explodes = self.time + BOMB_SECONDS
                self.events[Team.NONE].append(Event(EventKind.BOMB_PLANTED, self.time))
            elif self.bomb and math.dist(pawn.pos, self.bomb) < PICK_UP_RANGE:
                pawn.weapons |= 1 << Item.C4
                self.bomb = None

    def _works_on_bomb(self, pawn: Pawn) -> bool:
        use = pawn.order.use
        if not use or not pawn.arrived or (pawn.in_view and not use.urgent):
            return False
        if use.kind == UseKind.PLANT:
            return rules.holds(pawn.weapons, Item.C4) and pawn.spot in self.site_spots
        planted = self.bomb if self.explodes and pawn.team == Team.CT else None
        return planted is not None and math.dist(pawn.pos, planted) < DEFUSE_RANGE

    def _judge(self) -> None:
        sides = {pawn.team for pawn in self.living}
        if self.explodes and any(
            pawn.busy_for >= (rules.KIT_DEFUSE_SECONDS if Item.DEFUSER in pawn.gear else rules.DEFUSE_SECONDS)
            for pawn in self.living
        ):
            self._end_round(Team.CT, "Bomb_Defused")
        elif self.explodes and self.time >= self.explodes:
            self._end_round(Team.T, "Target_Bombed")
        elif Team.CT not in sides:
            self._end_round(Team.T, "Terrorists_Win")
        elif not self.explodes and Team.T not in sides:
            self._end_round(Team.CT, "CTs_Win")
        elif not self.explodes and self.time >= self.phase_ends:
            self._end_round(Team.CT, "Target_Saved")

    def _end_round(self, winner: Team, outcome: str) -> None:
        loser = rules.opponent(winner)
        consolation = LOSS_REWARDS[min(self._losses[loser], len(LOSS_REWARDS) - 1)]
        self._losses = {winner: 0, loser: self._losses[loser] + 1}
        for pawn in self.pawns:
            pawn.earn(WIN_REWARD if pawn.team == winner else consolation)
            pawn.in_view, pawn.moving, pawn.busy_for = [], False, 0.0
        self.rounds.append(Round(winner, outcome))
        self._enter(Phase.OVER, Event(EventKind.ROUND_END, self.time, value=int(winner), text=outcome))
