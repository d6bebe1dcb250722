"""The sandbox's rules: rounds, money and the bomb. Sight comes from the atlas, and hits at random."""

import math
import random
from collections.abc import Collection, Sequence

from cobot.lab.matches.scoreboard import Round
from cobot.lab.sandbox.player import SandboxPlayer
from cobot.lab.sandbox.rates import FLASH_RANGE, REACTION_SECONDS, Rates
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
FLASH_FUSE_SECONDS = 1.6
HALF_VIEW = 53.0  # degrees
PICK_UP_RANGE = 48.0
DEFUSE_RANGE = 72.0
KILL_REWARD = 300
WIN_REWARD = 3250
LOSS_REWARDS = (1400, 1900, 2400, 2900, 3400)  # by losses in a row


class Sandbox:
    """One match. `step` moves it on by a tick; `percepts.sense` gives what the bots sense."""

    def __init__(
        self,
        atlas: Atlas,
        lineup: Sequence[tuple[Team, str]],
        seed: int,
        dummies: Collection[Team] = (),
        budget: int | None = None,
    ) -> None:
        """The sides named in `dummies` neither sense nor can be sensed.

        With a `budget`, every player starts every round with that money and nothing else.
        """
        self.dummies, self._budget = dummies, budget
        self.players = [SandboxPlayer(slot, team, name) for slot, (team, name) in enumerate(lineup, 1)]
        self.living: list[SandboxPlayer] = []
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
        self._flashbangs: list[
            tuple[float, Vec, Team]
        ] = []  # in the air: when and where each bursts, and whose

    def may_buy(self, player: SandboxPlayer) -> bool:
        return self.time < self.buy_ends and player.spot in self._buy_zones[player.team]

    def obey(self, orders: Orders) -> None:
        for order in orders.orders:
            player = self.players[order.slot - 1]
            toss = order.toss
            if toss and toss.grenade == Item.FLASHBANG and rules.holds(player.weapons, toss.grenade):
                self._flashbangs.append((self.time + FLASH_FUSE_SECONDS, toss.point, player.team))
            player.obey(order, may_buy=bool(order.buy) and self.may_buy(player))

    def step(self) -> None:
        self.ticks += 1
        self.time = self.ticks * TICK_SECONDS
        self.events = {team: [] for team in TEAMS}
        if self.phase == Phase.LIVE:
            self._move()
            self._burst_flashbangs()
            self._look()
            self._fight()
            self._handle_bomb()
            self._check_round_end()
        elif self.time >= self.phase_ends and self.phase == Phase.FREEZE:
            self._enter(Phase.LIVE, Event(EventKind.ROUND_LIVE, self.time))
        elif self.time >= self.phase_ends:
            self._start_round()

    def _enter(self, phase: Phase, event: Event) -> None:
        self.phase, self.phase_ends = phase, self.time + PHASE_SECONDS[phase]
        self.events[Team.NONE].append(event)

    def _start_round(self) -> None:
        self.round += 1
        self.bomb, self.explodes, self.living = None, None, list(self.players)
        self.buy_ends, self._flashbangs = self.time + BUY_SECONDS, []
        for player in self.players:
            spot = int(self.random.choice(self.atlas.spawns[player.team].tolist()))
            x, y, z = self.atlas.spot_pos[spot].tolist()
            if self._budget is not None:
                player.health, player.money = 0, self._budget
            player.respawn((x, y, z), spot)
        self.random.choice([player for player in self.players if player.team == Team.T]).weapons |= (
            1 << Item.C4
        )
        self._enter(Phase.FREEZE, Event(EventKind.ROUND_START, self.time))

    def _move(self) -> None:
        for player in self.living:
            pace = 0.0 if player.follows_too_closely(self.living) else player.group_pace(self.living)
            player.move(TICK_SECONDS * pace)
            if player.moving:
                player.spot = self._navigator.spot_at(player.pos)

    def _burst_flashbangs(self) -> None:
        """The thrower's mates turn away in time."""
        while self._flashbangs and self._flashbangs[0][0] <= self.time:
            _, point, team = self._flashbangs.pop(0)
            for player in self.living:
                near = player.team != team and math.dist(player.pos, point) < FLASH_RANGE
                if near and self.random.random() < self._rates.blinded_share:
                    player.blind_until = self.time + self._rates.blind_seconds

    def _look(self) -> None:
        if self.dummies:
            return
        sees = self.atlas.sees.data
        enemies = {team: [player for player in self.living if player.team is not team] for team in SIDES}
        for player in self.living:
            fighting, earlier, spot = bool(player.in_view), player.sees_from, player.spot
            player.in_view, player.sees_from = [], {}
            for other in enemies[player.team] if self.time >= player.blind_until else ():
                in_line = sees[spot, other.spot] or spot == other.spot
                if in_line and abs(math.remainder(player.bearing(other.pos) - player.yaw, 360)) <= HALF_VIEW:
                    player.sees_from[other] = earlier.get(other) or self._time_to_see(player, other)
                    if self.time >= player.sees_from[other]:
                        player.in_view.append(other)
            if player.in_view and not (fighting and earlier):
                player.fires_from, player.came_moving = self.time + REACTION_SECONDS, player.moving
            if len(player.in_view) > 1:
                gaps = {other: math.dist(player.pos, other.pos) for other in player.in_view}
                player.in_view.sort(key=gaps.__getitem__)

    def _time_to_see(self, player: SandboxPlayer, enemy: SandboxPlayer) -> float:
        """Whoever comes round a corner is seen before he sees. A delay is rounded to ticks at random."""
        if enemy.moving or not player.moving:
            return self.time
        return self.time + self._rates.seen_first_seconds - self.random.random() * TICK_SECONDS

    def _fight(self) -> None:
        """Each fires at one enemy at a time, so two who come together beat one who waits."""
        shooters = [
            player
            for player in self.living
            if player.in_view and not player.busy_for and self.time > player.fires_from - TICK_SECONDS / 2
        ]
        self.random.shuffle(shooters)
        for player in shooters:
            enemy = player.in_view[0]
            rate = self._rates.hits_per_second(
                player.gun, math.dist(player.pos, enemy.pos), player.came_moving
            )
            if player.health and enemy.health and self.random.expovariate(rate) < TICK_SECONDS:
                self._hit(player, enemy)

    def _hit(self, player: SandboxPlayer, enemy: SandboxPlayer) -> None:
        # Exponential damage of mean 100 / (n - 1) takes n hits on average to pass 100.
        damage = 1 + int(self.random.expovariate((self._rates.hits_per_kill - 1) / 100))
        enemy.health = max(0, enemy.health - damage)
        self.events[enemy.team].append(Event(EventKind.HURT, self.time, 0, enemy.slot, damage, player.pos))
        if enemy.health:
            enemy.in_view = enemy.in_view or [player]  # he stops and turns
            return
        self.living.remove(enemy)
        player.kills, enemy.deaths = player.kills + 1, enemy.deaths + 1
        player.earn(KILL_REWARD)
        self.events[Team.NONE].append(
            Event(EventKind.KILL, self.time, player.slot, enemy.slot, int(player.gun))
        )
        if rules.holds(enemy.weapons, Item.C4):
            self._put_down(enemy)

    def _put_down(self, carrier: SandboxPlayer) -> None:
        carrier.weapons &= ~(1 << Item.C4)
        self.bomb, self.bomb_spot = carrier.pos, carrier.spot

    def _handle_bomb(self) -> None:
        for player in self.living:
            player.busy_for = player.busy_for + TICK_SECONDS if self._works_on_bomb(player) else 0.0
            if not (player.busy_for or self.bomb) or player.team != Team.T or self.explodes:
                continue
            if player.busy_for >= rules.PLANT_SECONDS:
                self._put_down(player)
                self.explodes = self.time + BOMB_SECONDS
                self.events[Team.NONE].append(Event(EventKind.BOMB_PLANTED, self.time))
            elif self.bomb and math.dist(player.pos, self.bomb) < PICK_UP_RANGE:
                player.weapons |= 1 << Item.C4
                self.bomb = None

    def _works_on_bomb(self, player: SandboxPlayer) -> bool:
        use = player.order.use
        if not use or not player.arrived or (player.in_view and not use.urgent):
            return False
        if use.kind == UseKind.PLANT:
            return rules.holds(player.weapons, Item.C4) and player.spot in self.site_spots
        planted = self.bomb if self.explodes and player.team == Team.CT else None
        return planted is not None and math.dist(player.pos, planted) < DEFUSE_RANGE

    def _check_round_end(self) -> None:
        sides = {player.team for player in self.living}
        if self.explodes and any(
            player.busy_for
            >= (rules.KIT_DEFUSE_SECONDS if Item.DEFUSER in player.gear else rules.DEFUSE_SECONDS)
            for player in self.living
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
        loss_bonus = LOSS_REWARDS[min(self._losses[loser], len(LOSS_REWARDS) - 1)]
        self._losses = {winner: 0, loser: self._losses[loser] + 1}
        for player in self.players:
            player.earn(WIN_REWARD if player.team == winner else loss_bonus)
            player.in_view, player.moving, player.busy_for = [], False, 0.0
        self.rounds.append(Round(winner, outcome))
        self._enter(Phase.OVER, Event(EventKind.ROUND_END, self.time, value=int(winner), text=outcome))
