"""What bots do for a player in place of their part in the plan, each for a limited time."""

from abc import ABC, abstractmethod
from dataclasses import replace
from math import dist, inf

import numpy as np

from cobot.mind.intention import IDLE, Activity, Intention, Priority
from cobot.mind.strategy.missions.plan import Tasks
from cobot.mind.tactics.posts import GuardPosts, Stance
from cobot.mind.team_context import TeamContext
from cobot.wire.messages import Item, Pace, Phase, State, Vec
from cobot.world.rules import EYE_HEIGHT

FOLLOW_GAP = 110.0  # from a player who stands still to the first who follows him
RANK_GAP = 45.0
LAGGING, CAUGHT_UP = 230.0, 170.0  # behind, between which a follower draws his knife and puts it away
WALKING = (40.0, 160.0)  # units a second
SLOWED_SECONDS = 1.2  # after which a player who has slowed down is taken to mean it
ORDER_LAG = 0.5  # seconds
HOLD_RADIUS = 320.0
PUSHED_UP = 400.0  # from the goal
THROW_RANGE = 130.0  # A dropped gun flies about this far.
FREEZE_THROW = 200.0  # In freeze time nobody can move, so it throws a gun from up to here.
ON_NODE = 30.0
TURN_SECONDS = 0.7  # to react, and face the player
PICK_UP_SECONDS = 4.0  # for which a dropped bomb is left to him


def indispensable(task: Intention) -> bool:
    """Planting, defusing and leading hostages come before a favour."""
    at_bomb = task.activity in (Activity.PLANT, Activity.DEFUSE)
    return task.priority == Priority.OBJECTIVE or at_bomb or task.escort


class Errand(ABC):
    needs_caller = False  # It ends when he dies.
    gives_up_round = False  # It comes even before the objective.

    def __init__(self, context: TeamContext, caller: int, seconds: float) -> None:
        self._context, self._beliefs = context, context.beliefs
        game = context.beliefs.game
        self.caller = caller
        self.until = context.beliefs.now + seconds + game.time_left * (game.phase == Phase.FREEZE)

    @abstractmethod
    def tasks(self, slots: list[int], planned: Tasks) -> Tasks:
        """A bot that is left out goes on with the plan."""


class Follow(Errand):
    """Keeps close behind a player, and walks when he walks."""

    needs_caller = True

    def __init__(self, context: TeamContext, caller: int, seconds: float, look: Vec | None = None) -> None:
        super().__init__(context, caller, seconds)
        self._look = look
        self._seen = context.beliefs.now, context.beliefs.mates[caller].pos
        self._velocity = np.zeros(3)
        self._ran_at = -inf
        self.lagging: set[int] = set()

    def tasks(self, slots: list[int], planned: Tasks) -> Tasks:
        context, beliefs = self._context, self._beliefs
        pos, (then, before) = beliefs.mates[self.caller].pos, self._seen
        if beliefs.now - then > 0.25:
            self._velocity, self._seen = np.subtract(pos, before) / (beliefs.now - then), (beliefs.now, pos)
        speed = float(np.hypot(*self._velocity[:2]))
        gaps = {slot: dist(beliefs.bots[slot].pos, pos) for slot in slots}
        self._ran_at = beliefs.now if speed > WALKING[1] else self._ran_at
        running, safe = beliefs.now - self._ran_at < SLOWED_SECONDS, not context.threat.recent(4.0)
        self.lagging = {
            slot
            for slot in slots
            if safe and gaps[slot] > (CAUGHT_UP if slot in self.lagging and running else LAGGING)
        }
        goal = self._heading_for(pos) if running else context.navigator.node_at(pos)
        tasks: Tasks = {}
        for rank, slot in enumerate(sorted(slots, key=gaps.__getitem__)):
            room = 0.0 if running else FOLLOW_GAP + RANK_GAP * rank
            there = gaps[slot] < room and context.way(slot, beliefs.spot[self.caller]) < 2 * LAGGING
            sneaking = speed > WALKING[0] and not running and gaps[slot] < room + FOLLOW_GAP / 2
            pace = Pace.WALK if sneaking else Pace.RUN
            look = self._look if gaps[slot] < 2 * LAGGING else None
            node = None if there else goal
            tasks[slot] = Intention(Activity.FOLLOW, Priority.SAFETY, node, pace, look)
        return tasks

    def _heading_for(self, pos: Vec) -> int:
        """The node that he will be at by the time that a bot acts, unless a wall or a drop is in his way."""
        navigator, atlas = self._context.navigator, self._context.atlas
        x, y, z = (pos + self._velocity * ORDER_LAG).tolist()
        node = navigator.node_at((x, y, z))
        way = navigator.distances_from(self._beliefs.spot[self.caller])[atlas.node_spot[node]]
        open_way = dist(atlas.node_pos[node].tolist(), (x, y, z)) < ON_NODE and way < LAGGING
        return node if open_way else navigator.node_at(pos)


class Hold(Errand):
    """Takes posts round a spot."""

    def __init__(
        self, context: TeamContext, caller: int, seconds: float, spot: int, radius: float | None = HOLD_RADIUS
    ) -> None:
        super().__init__(context, caller, seconds)
        self._posts = GuardPosts(context, Activity.HOLD, spot, Stance.CROSSFIRE, radius)

    def tasks(self, slots: list[int], planned: Tasks) -> Tasks:
        posts = self._posts.tasks(slots)
        return {slot: replace(task, priority=Priority.SAFETY, pace=Pace.RUN) for slot, task in posts.items()}


class Push(Errand):
    """Runs for a spot, and stops for nothing but a fight."""

    def __init__(self, context: TeamContext, caller: int, seconds: float, spot: int) -> None:
        super().__init__(context, caller, seconds)
        self._spot, self._arrived = spot, set[int]()

    def tasks(self, slots: list[int], planned: Tasks) -> Tasks:
        context, tasks = self._context, {}
        self._arrived |= {slot for slot in slots if context.way(slot, self._spot) < PUSHED_UP}
        for slot in set(slots) - self._arrived:
            task = planned.get(slot, IDLE)
            lane = task.detours if task.node == context.node(self._spot) else None
            tasks[slot] = Intention(
                Activity.ATTACK, Priority.SAFETY, context.node(self._spot), Pace.RUN, detours=lane
            )
        return tasks


class GiveUp(Errand):
    """Goes to a place chosen once: a hiding place, or out of the bomb's blast."""

    gives_up_round = True

    def __init__(self, context: TeamContext, caller: int, refuges: Tasks) -> None:
        super().__init__(context, caller, inf)
        self._refuges = refuges

    def tasks(self, slots: list[int], planned: Tasks) -> Tasks:
        return {slot: self._refuges[slot] for slot in slots}


class HandOver(Errand):
    """Throws a player a gun or the bomb, from the distance at which it lands on him."""

    needs_caller = True

    def __init__(self, context: TeamContext, caller: int, item: Item, then_buy: list[Item]) -> None:
        super().__init__(context, caller, 25.0)
        self.item, self.then_buy = item, then_buy
        self.due = self.thrown = False
        self._stand: tuple[Vec, int] | None = None  # for the player's position: the node to throw from
        self._ready_since = inf

    def tasks(self, slots: list[int], planned: Tasks) -> Tasks:
        beliefs, (slot,) = self._beliefs, slots
        bot, (x, y, z) = beliefs.bots[slot], beliefs.mates[self.caller].pos
        node = self._throwing_node(bot.pos, (x, y, z))
        away = dist(bot.pos, (x, y, z))
        arrived = dist(bot.pos, self._context.atlas.node_pos[node].tolist()) < ON_NODE or bot.stalled > 1
        frozen = beliefs.game.phase == Phase.FREEZE and self.item != Item.C4
        ready = away < FREEZE_THROW and (arrived or frozen)
        self._ready_since = min(self._ready_since, beliefs.now) if ready else inf
        if not self.thrown and beliefs.now - self._ready_since > TURN_SECONDS:
            self.due = self.thrown = True
            self.until = beliefs.now + (PICK_UP_SECONDS if self.item == Item.C4 else TURN_SECONDS)
        look = (x, y, z + EYE_HEIGHT) if away < 2 * FREEZE_THROW else None
        tasks = {slot: Intention(Activity.HAND_OVER, Priority.SAFETY, node, Pace.RUN, look)}
        fetchers = [mate for mate, task in planned.items() if task.activity == Activity.FETCH_BOMB]
        return dict.fromkeys(fetchers if self.thrown else (), IDLE) | tasks

    def _throwing_node(self, own: Vec, player: Vec) -> int:
        """On his level and with a straight way to him, on the side that the bot comes from."""
        if self._stand is None or dist(self._stand[0], player) > ON_NODE:
            atlas, spot = self._context.atlas, self._beliefs.spot[self.caller]
            open_way = atlas.sees[spot] & (self._context.navigator.distances_to(spot) < 2 * THROW_RANGE)
            open_way[spot] = True
            nodes = np.flatnonzero(open_way[atlas.node_spot])
            offsets = atlas.node_pos[nodes] - player
            misses = np.abs(np.hypot(*offsets[:, :2].T) - THROW_RANGE) + 2 * np.abs(offsets[:, 2])
            costs = misses + np.linalg.norm(atlas.node_pos[nodes] - own, axis=1) / 8
            self._stand = player, int(nodes[costs.argmin()])
        return self._stand[1]


class Errands:
    def __init__(self, context: TeamContext) -> None:
        self._beliefs = context.beliefs
        self.by_slot: dict[int, Errand] = {}

    def give(self, errand: Errand, slots: list[int]) -> None:
        """A bot who is bringing something finishes that first, unless it is asked for another thing."""
        for slot in slots:
            current = self.by_slot.get(slot)
            if isinstance(errand, HandOver) or not isinstance(current, HandOver) or current.thrown:
                self.by_slot[slot] = errand

    def release(self, caller: int) -> list[int]:
        """Ends those that a player asked for, and returns whose they were."""
        freed = [slot for slot, it in self.by_slot.items() if it.caller == caller]
        for slot in freed:
            del self.by_slot[slot]
        return freed

    def laid_over(self, planned: Tasks) -> Tasks:
        beliefs, tasks = self._beliefs, dict(planned)
        self.by_slot = {
            slot: errand
            for slot, errand in self.by_slot.items()
            if slot in beliefs.bots
            and beliefs.now < errand.until
            and (errand.caller in beliefs.mates or not errand.needs_caller)
        }
        for errand in dict.fromkeys(self.by_slot.values()):
            slots = [slot for slot, own in self.by_slot.items() if own is errand]
            if free := [slot for slot in slots if self.may_do(slot, planned, errand.gives_up_round)]:
                tasks |= errand.tasks(free, planned)
        return tasks

    def may_do(self, slot: int, planned: Tasks, gives_up_round: bool) -> bool:
        busy = self._beliefs.bots[slot].state & State.BUSY
        return not busy and (gives_up_round or not indispensable(planned.get(slot, IDLE)))
