"""Hostages: fetching and leading them out, and keeping them."""

from dataclasses import dataclass, field, replace
from math import dist, inf

import numpy as np
from scipy.spatial.distance import cdist

from cobot.mind.intention import Activity, Intention, Priority
from cobot.mind.strategy.missions.attack import Attack
from cobot.mind.strategy.missions.defence import Defence
from cobot.mind.strategy.missions.hunt import Hunt
from cobot.mind.strategy.missions.plan import TAKE_POSTS, Tasks, TeamRelations
from cobot.mind.team_context import TeamContext
from cobot.wire.messages import Body, EventKind, Pace, SoundKind, State, Use, UseKind, Vec
from cobot.world.atlas import NO_HOSTAGES, ROOMY, Goal, Objective
from cobot.world.compiled import Array
from cobot.world.navigation.navigator import Route
from cobot.world.rules import STEP_HEIGHT

IN_REACH = 200.0  # a bot this near a hostage who answers may be the one he answered
TRAILING = 260.0  # behind its leader, beyond which the leader slows down; the radar is up to a second late
STRIDE = 48.0  # a hostage who has moved less was only jostled
LOST_SECONDS = 3.0  # that a trailing hostage stands still before he counts as left behind
JAMMED_SECONDS = 8.0  # without getting nearer, before another bot tries
CAREFUL_SECONDS = 6.0  # of leading at a walk, for each time he was lost
FETCH_RANGE = 900.0  # from the objective, within which bots leave the group for a hostage
STILL_HELD = 0.5  # enemies expected round the hostages, for whom the group stays together longer
PATH_CLEARANCE = 80.0  # either side of the hostages' way out, where guards do not stand
LEADING_SPEED = 130.0  # units a second, with waits
FETCH_SECONDS = 20.0  # to gather them, and to go back for one
PUSH_SECONDS = 1.0  # against a hostage, before a bot backs off
BACK_OFF_SECONDS = 2.0
MOST_EXITS = 3  # that are compared
CRAMPED_COST = 100.0  # units of way that are worth going round one node by a wall or an edge
BARRED_COST = 2000.0  # the same, for a link that hostages are not known to take
CHEST = 40.0


@dataclass(slots=True)
class Progress:
    gained_at: float
    left: float = inf  # to go, at that time

    def jammed(self, left: float, bot: Body, now: float) -> bool:
        # A way that hostages can follow may lead a long way round, so moving well away is progress too.
        if bot.state & State.FIGHTING or not self.left - STRIDE <= left <= self.left + TRAILING:
            self.left, self.gained_at = left, now
        return now - self.gained_at > JAMMED_SECONDS


@dataclass(slots=True)
class Hostage:
    """The game does not say whom a hostage follows, so that is worked out from his voice and the radar."""

    pos: Vec  # where he last got to
    progress: Progress  # his to the way out, or his fetcher's to him
    moved_at: float = -inf
    leader: int = 0
    taken_at: float = 0.0
    zone: Objective | None = None  # that he is led to
    lost_by: list[int] = field(default_factory=list)

    def follow(self, leader: int, now: float) -> None:
        self.leader, self.progress, self.zone = leader, Progress(now), None
        self.moved_at = self.taken_at = now


class Rescue(Attack):
    def __init__(self, context: TeamContext, relations: TeamRelations, objectives: list[Objective]) -> None:
        super().__init__(context, relations, objectives)
        self._exits = context.objectives(Goal.RESCUE)
        self._hunt = Hunt(context, relations)
        self._ways_out = {
            goal: self._way_out(context.pos(goal.spot)) for goal in self.objectives if self._exits
        }
        self._aside = self._clear_of_their_path()
        self._hostages: dict[int, Hostage] = {}
        self._fetching: dict[int, int] = {}  # by slot
        self._backing: dict[int, tuple[float, Intention]] = {}  # by slot, with until when
        self._reached = self._taken = False

    @property
    def can_turn_back(self) -> bool:
        return not self._reached and super().can_turn_back

    def begin(self) -> None:
        super().begin()
        self._hunt.begin()
        self._hostages, self._fetching, self._backing = {}, {}, {}
        self._reached = self._taken = False

    def observe(self) -> bool:
        """A hostage says something when he starts to follow, and nothing when a second use stops him."""
        beliefs, answered = self.beliefs, False
        if self._hostages.keys() != beliefs.hostages.keys():
            self._hostages = {
                n: self._hostages.get(n) or Hostage(pos, Progress(beliefs.now))
                for n, pos in beliefs.hostages.items()
            }
        for sound in beliefs.sounds:
            if sound.kind != SoundKind.HOSTAGE or not beliefs.hostages:
                continue
            speaker = min(beliefs.hostages, key=lambda other: dist(beliefs.hostages[other], sound.pos))
            ways = {
                slot: dist(beliefs.bots[slot].pos, sound.pos) - STRIDE * (wanted == speaker)
                for slot, wanted in self._fetching.items()
                if slot in beliefs.bots
            }
            if ways and min(ways.values()) < IN_REACH:
                self._hostages[speaker].follow(min(ways, key=ways.__getitem__), beliefs.now)
                answered = self._taken = True
                self.context.progress = 1.0
        return answered

    def tasks(self) -> Tasks:
        context, slots = self.context, list(self.beliefs.bots)
        if not self._hostages or not self._exits:
            return self._hunt.tasks()
        if not self._taken and (saving := self.save_if_lost()):
            return saving
        way_out, route = self._ways_out[self.target]
        needed = (route.length if route else 0.0) / LEADING_SPEED + FETCH_SECONDS
        held = context.threat.near(context.pos(self.target.spot), FETCH_RANGE) > STILL_HELD
        near = FETCH_RANGE / 2 if held else FETCH_RANGE
        self._reached |= any(context.way(slot, self.target.spot) < near for slot in slots)
        if not self._reached:
            detour = max(self.advance.remaining(slot) - context.way(slot, self.target.spot) for slot in slots)
            if detour > FETCH_RANGE and any(self.late(slot, needed + FETCH_SECONDS) for slot in slots):
                self.retarget(self.target)  # The way back takes long, so there is no time for this lane.
            return self.move_in(slots, needed)
        for number, hostage in self._hostages.items():
            self._keep_track(hostage, self.beliefs.hostages[number])
        hurry = self._short_of_time(way_out.spot)
        tasks = self._fetch(slots, hurry)
        for slot in slots:
            if slot not in tasks and self._led_by(slot):
                tasks[slot] = self._lead(slot, hurry)
        if self._taken and not hurry and (len(self.beliefs.enemies) > 1 or context.threat.located):
            tasks |= self._leave_together(slots, tasks, way_out.spot)
        spare = [slot for slot in slots if slot not in tasks]
        guard = (
            self.guard(Activity.COVER, way_out.spot)
            if self._taken
            else self.guard(Activity.HOLD, self.target.spot)
        )
        for slot, task in guard.tasks(spare).items():
            tasks[slot] = self._out_of_the_way(task)
        return tasks | self._back_off([slot for slot in slots if slot not in self._fetching])

    def _short_of_time(self, zone: int) -> bool:
        ways, beliefs = self.context.navigator.distances_to(zone), self.beliefs
        spots = [self.context.navigator.spot_at(pos) for pos in beliefs.hostages.values()]
        return (
            beliefs.on_the_clock
            and beliefs.game.time_left < ways[spots].max() / LEADING_SPEED + FETCH_SECONDS
        )

    def _leave_together(self, slots: list[int], busy: Tasks, zone: int) -> Tasks:
        """With enemies about, leaders wait for each other, and those with no hostage go along."""
        on_the_way = [slot for slot in slots if self.context.way(slot, zone) > TAKE_POSTS]
        tasks = self.go_together(Activity.ESCORT, zone).tasks(on_the_way, hurry=False)
        for slot in tasks.keys() & busy.keys():
            together, own = tasks[slot].pace, busy[slot]
            slower = together == Pace.WAIT or (together == Pace.WALK and own.pace == Pace.RUN)
            tasks[slot] = (
                replace(own, pace=together) if slower and own.activity == Activity.LEAD_HOSTAGE else own
            )
        for task in tasks.values():
            task.escort |= task.activity == Activity.ESCORT  # by the hostages' way
        return tasks if busy else {}

    def _back_off(self, slots: list[int]) -> Tasks:
        """A hostage in a narrow place will not budge for a bot that pushes, but follows one that leaves."""
        context, beliefs = self.context, self.beliefs
        self._backing = {slot: old for slot, old in self._backing.items() if beliefs.now < old[0]}
        for slot in slots:
            bot = beliefs.bots[slot]
            if slot in self._backing or bot.stalled < PUSH_SECONDS:
                continue
            if near := [pos for pos in beliefs.hostages.values() if dist(pos, bot.pos) < 1.5 * STRIDE]:
                ways = context.navigator.distances_from(beliefs.spot[slot])
                away = (context.atlas.spot_pos - np.array(bot.pos)) @ np.subtract(bot.pos, near[0])
                spot = int(np.where(ways < 2 * TRAILING, away, -inf).argmax())
                task = Intention(Activity.BACK_OFF, Priority.ROLE, context.node(spot), Pace.RUN, escort=True)
                self._backing[slot] = beliefs.now + BACK_OFF_SECONDS, task
        return {slot: task for slot, (_, task) in self._backing.items() if slot in slots}

    def _way_out(self, pos: Vec) -> tuple[Objective, Route | None]:
        """The rescue zone that a hostage gets to most surely from there, which need not be the nearest."""
        context, atlas = self.context, self.context.atlas
        ways = context.navigator.distances_from(context.navigator.spot_at(pos))
        routes = {
            zone: context.navigator.route(pos, int(zone.nodes[0]), self.beliefs.now, escort=True)
            for zone in sorted(self._exits, key=lambda zone: ways[zone.spot])[:MOST_EXITS]
        }

        def cost(zone: Objective) -> float:
            if (route := routes[zone]) is None:
                return inf
            cramped = np.count_nonzero(atlas.node_flags[route.nodes] & ROOMY == 0)
            barred = np.count_nonzero(atlas.link_flags[route.links] & NO_HOSTAGES)
            return route.length + CRAMPED_COST * cramped + BARRED_COST * barred

        best = min(routes, key=cost)
        return best, routes[best]

    def _clear_of_their_path(self) -> Array:
        """For each spot, whether someone can stand there without being in the hostages' way."""
        atlas = self.context.atlas
        aside = np.ones(len(atlas.spot_node), bool)
        for _, route in self._ways_out.values():
            if route:
                aside &= cdist(atlas.spot_pos, atlas.node_pos[route.nodes]).min(axis=1) > PATH_CLEARANCE
        return aside

    def _out_of_the_way(self, task: Intention) -> Intention:
        context = self.context
        post = int(context.atlas.node_spot[task.node])
        ways = np.where(self._aside, context.navigator.distances_from(post), np.inf)
        if ways.min() < np.inf:
            task.node = context.node(int(ways.argmin()))
        return task

    def _led_by(self, slot: int) -> list[int]:
        return [number for number, hostage in self._hostages.items() if hostage.leader == slot]

    def _keep_track(self, hostage: Hostage, pos: Vec) -> None:
        beliefs, now = self.beliefs, self.beliefs.now
        moved = dist(pos, hostage.pos)
        if not hostage.leader and moved > 2 * STRIDE and not hostage.lost_by and not self._with_mate(pos):
            # Hostages stand close together, so his voice may have been taken for another's.
            hostage.follow(min(beliefs.bots, key=lambda slot: dist(beliefs.bots[slot].pos, pos)), now)
        if moved > STRIDE:
            hostage.pos, hostage.moved_at = pos, now
        leader = beliefs.bots.get(hostage.leader)
        if leader is None:
            hostage.leader = 0
            return
        if dist(pos, leader.pos) < TRAILING / 2:
            hostage.moved_at = now
        navigator = self.context.navigator
        left = float(navigator.distances_to(self._zone_of(leader.slot).spot)[navigator.spot_at(pos)])
        if leader.slot in self._fetching:
            hostage.progress = Progress(now)
        if now - hostage.moved_at > LOST_SECONDS or hostage.progress.jammed(left, leader, now):
            hostage.lost_by.append(hostage.leader)
            hostage.leader = 0

    def _zone_of(self, leader: int) -> Objective:
        first = self._hostages[self._led_by(leader)[0]]
        first.zone = first.zone or self._way_out(first.pos)[0]
        return first.zone

    def _with_mate(self, pos: Vec) -> bool:
        return any(dist(pos, mate.pos) < 2 * TRAILING for mate in self.beliefs.mates.values())

    def _fetch(self, slots: list[int], hurry: bool) -> Tasks:
        """Each free hostage gets the nearest bot, if possible one that leads nobody and has not lost him."""
        context, beliefs = self.context, self.beliefs
        free = [
            number
            for number, hostage in self._hostages.items()
            if not hostage.leader
            and not (beliefs.now - hostage.moved_at < JAMMED_SECONDS and self._with_mate(hostage.pos))
        ]
        costs = sorted((self._cost(slot, number), slot, number) for number in free for slot in slots)
        before, self._fetching = self._fetching, {}
        for _, slot, number in costs:
            if slot not in self._fetching and number not in self._fetching.values():
                self._fetching[slot] = number
                if before.get(slot) != number:
                    self._hostages[number].progress = Progress(beliefs.now)
        tasks = {}
        for slot, number in self._fetching.items():
            x, y, z = pos = beliefs.hostages[number]
            tasks[slot] = Intention(
                Activity.FETCH_HOSTAGE,
                Priority.OBJECTIVE if hurry else Priority.DUTY,
                context.navigator.node_at(pos),
                Pace.RUN if hurry or self._hostages[number].lost_by else None,
                use=Use(UseKind.PRESS, (x, y, z + CHEST), False),
                escort=bool(self._led_by(slot)),
            )
        return tasks

    def _cost(self, slot: int, number: int) -> float:
        context, hostage = self.context, self._hostages[number]
        way = context.way(slot, context.navigator.spot_at(self.beliefs.hostages[number]))
        on_it = self._fetching.get(slot) == number
        if on_it and hostage.progress.jammed(way, self.beliefs.bots[slot], self.beliefs.now):
            hostage.lost_by.append(slot)
            hostage.progress = Progress(self.beliefs.now)
        return way + FETCH_RANGE * (bool(self._led_by(slot)) + hostage.lost_by.count(slot) - on_it / 2)

    def _lead(self, slot: int, hurry: bool) -> Intention:
        beliefs, led = self.beliefs, [self._hostages[number] for number in self._led_by(slot)]
        zone = self._zone_of(slot)
        left = self.context.way(slot, zone.spot)
        behind = max(dist(hostage.pos, beliefs.bots[slot].pos) for hostage in led)
        positions = [beliefs.hostages[number] for number in self._led_by(slot)]
        careful = any(beliefs.now - each.taken_at < CAREFUL_SECONDS * len(each.lost_by) for each in led)
        pace = Pace.WALK if careful or behind > TRAILING else Pace.RUN
        # A hostage makes straight for his leader, and stops at the side of stairs that he has left.
        here = beliefs.bots[slot].pos
        above = any(
            z > here[2] + STEP_HEIGHT and dist((x, y, z), here) > TRAILING / 2 for x, y, z in positions
        )
        if above or behind > TRAILING * (1 if careful else 1.5):
            pace = Pace.WAIT
        # A hostage stops short of his leader, so the leader moves about the zone until he is in.
        turn = 0 if left > 2 * TRAILING else (int(beliefs.now / 2) + slot) * 7919 % len(zone.nodes)
        priority = Priority.OBJECTIVE if hurry else Priority.CHANCE
        return Intention(Activity.LEAD_HOSTAGE, priority, int(zone.nodes[turn]), pace, escort=True)


class HostageDefence(Defence):
    """Guards the hostages and, once they have been led away, the rescue zone."""

    def begin(self) -> None:
        super().begin()
        self._taken = self._led_away = False

    def observe(self) -> bool:
        beliefs, before = self.beliefs, self._taken
        self._taken |= any(event.kind == EventKind.HOSTAGE_RESCUED for event in beliefs.events)
        self._taken |= any(sound.kind == SoundKind.HOSTAGE for sound in beliefs.sounds)
        if self._taken:
            self.context.progress = 1.0
        return self._taken != before

    def tasks(self) -> Tasks:
        context = self.context
        exits, slots = context.objectives(Goal.RESCUE), list(self.beliefs.bots)
        if self._taken and not self._led_away:
            rooms = [self.objective_near(self.objectives, spot) for spot in context.threat.recent()]
            self._led_away = all(room is None for room in rooms)
        if not self._led_away or not exits:
            return super().tasks()
        zone = min(exits, key=lambda zone: context.way(slots[0], zone.spot))
        return self.guard(Activity.CUT_OFF, zone.spot).tasks(slots, hurry=True)
