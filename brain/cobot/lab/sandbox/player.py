"""A sandbox player: it buys what it is told to and slides along its waypoints."""

import math
from dataclasses import dataclass, field

from cobot.wire.messages import Item, Order, Pace, Path, Role, State, Team, Vec
from cobot.world import rules

START_MONEY = 800
MAX_MONEY = 16000
SPEEDS = {
    Pace.RUN: rules.RUN_SPEED,
    Pace.WALK: 0.52 * rules.RUN_SPEED,
    Pace.CROUCH: rules.RUN_SPEED / 3,
    Pace.WAIT: 0.0,
}
# In units, but for the last: a simpler form of bridge_dll/movement/group_pace.h.
GROUP_LENGTH, LEADERS_LEAD, GROUP_SLACK, SLOWEST_PACE = 60.0, 24.0, 110.0, 0.3
BODY_WIDTH = 32.0
FILE_GAP = 77.0  # from a moving bot to the next: the median on a real server
GEAR_STATES = {Item.VESTHELM: State.HELMET, Item.DEFUSER: State.KIT}
PISTOLS = {Team.T: Item.GLOCK18, Team.CT: Item.USP}


@dataclass(slots=True, eq=False)
class SandboxPlayer:
    slot: int
    team: Team
    name: str
    kills: int = 0
    deaths: int = 0
    money: int = START_MONEY
    health: int = 0
    weapons: int = 0  # bit i for the weapon numbered i
    gun: Item = Item.KNIFE
    gear: set[Item] = field(default_factory=set)
    armor: int = 0
    gear_state: int = 0  # the bits of Body.state that tell of gear
    pos: Vec = (0.0, 0.0, 0.0)
    spot: int = 0
    yaw: float = 0.0
    order: Order = field(default_factory=Order)
    path: Path = field(default_factory=Path)
    waypoint: int = 0
    moving: bool = False
    in_view: list["SandboxPlayer"] = field(default_factory=list)  # enemies, nearest first
    sees_from: dict["SandboxPlayer", float] = field(
        default_factory=dict
    )  # when he makes out each in his line
    fires_from: float = 0.0  # when he has reacted to those in view
    came_moving: bool = False  # into the present fight
    blind_until: float = 0.0
    busy_for: float = 0.0  # seconds spent on the plant or the defuse

    @property
    def arrived(self) -> bool:
        return self.waypoint >= len(self.path.waypoints)

    def respawn(self, pos: Vec, spot: int) -> None:
        """A survivor keeps what he carries."""
        if not self.health:
            self.weapons, self.gear, self.armor, self.gear_state = 1 << Item.KNIFE, set(), 0, 0
            self._take(PISTOLS[self.team])
        self.weapons &= ~(1 << Item.C4)
        self.health, self.pos, self.spot, self.busy_for = 100, pos, spot, 0.0
        self.order, self.path, self.waypoint, self.in_view = Order(), Path(), 0, []
        self.sees_from, self.blind_until = {}, 0.0

    def earn(self, dollars: int) -> None:
        self.money = min(MAX_MONEY, self.money + dollars)

    def obey(self, order: Order, *, may_buy: bool) -> None:
        self.order = order
        if order.path:
            self.path, self.waypoint = order.path, 0
        if order.toss:
            self.weapons &= ~(1 << order.toss.grenade)
        for item in order.buy if may_buy else ():
            price = rules.GUNS[item].price if item in rules.GUNS else rules.GEAR_PRICES.get(item)
            if (
                price
                and price <= self.money
                and item not in self.gear
                and not rules.holds(self.weapons, item)
            ):
                self.money -= price
                self._take(item)

    def group_pace(self, living: list["SandboxPlayer"]) -> float:
        """The share of his speed that he keeps. He slows as he gets ahead of those he is to stay with."""
        if not self.order.group or self.arrived:
            return 1.0
        angle, excess = math.radians(self.bearing(self.path.waypoints[self.waypoint].pos)), 0.0
        for mate in (mate for mate in living if self.order.group >> mate.slot - 1 & 1):
            lead = (self.pos[0] - mate.pos[0]) * math.cos(angle) + (self.pos[1] - mate.pos[1]) * math.sin(
                angle
            )
            excess = max(
                excess, lead + LEADERS_LEAD if mate.slot == self.order.leader else lead - GROUP_LENGTH
            )
        return max(1 - excess / GROUP_SLACK, SLOWEST_PACE)

    def follows_too_closely(self, living: list["SandboxPlayer"]) -> bool:
        """Whether a mate is on the move just ahead. So a group comes round a corner one by one."""
        if self.arrived:
            return False
        for mate in living:
            moving_mate = mate.moving and mate.team is self.team and mate is not self
            if moving_mate and (gap := math.dist(mate.pos, self.pos)) < FILE_GAP:
                ahead = self.bearing(self.path.waypoints[self.waypoint].pos)
                off = math.radians(self.bearing(mate.pos) - ahead)
                if gap * math.cos(off) >= 0 and abs(gap * math.sin(off)) < BODY_WIDTH / 2:
                    return True
        return False

    def move(self, seconds: float) -> None:
        """In a fight only a stormer keeps going."""
        reach, waypoints = SPEEDS[self.order.pace] * seconds, self.path.waypoints
        self.moving = (
            reach > 0
            and self.waypoint < len(waypoints)
            and (not self.in_view or self.order.role == Role.STORM)
        )
        while self.moving and reach > 0 and self.waypoint < len(waypoints):
            goal = waypoints[self.waypoint].pos
            gap = math.dist(self.pos, goal)
            self.yaw = self.bearing(goal)
            if gap <= reach:
                self.pos, self.waypoint = goal, self.waypoint + 1
            else:
                (x, y, z), (east, north, up) = self.pos, goal
                self.pos = (
                    x + (east - x) * reach / gap,
                    y + (north - y) * reach / gap,
                    z + (up - z) * reach / gap,
                )
            reach -= gap
        if look := self.in_view[0].pos if self.in_view else self.order.look:
            self.yaw = self.bearing(look)

    def bearing(self, point: Vec) -> float:
        return math.degrees(math.atan2(point[1] - self.pos[1], point[0] - self.pos[0]))

    def _take(self, item: Item) -> None:
        if item >= Item.VEST:
            self.gear.add(item)
            self.armor = 100 if item in (Item.VEST, Item.VESTHELM) else self.armor
            self.gear_state |= GEAR_STATES.get(item, 0)
            return
        for gun, facts in rules.GUNS.items() if item in rules.GUNS else ():
            if facts.primary == rules.GUNS[item].primary:
                self.weapons &= ~(1 << gun)
        self.weapons |= 1 << item
        self.gun = rules.best_gun(self.weapons)
