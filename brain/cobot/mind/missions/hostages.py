"""Hostages: fetching and leading them out, and keeping them."""

from dataclasses import dataclass
from math import dist

from cobot.mind.intention import Intention, Urge
from cobot.mind.missions.attack import Attack
from cobot.mind.missions.defence import Defence
from cobot.mind.missions.plan import Tasks
from cobot.wire.messages import EventKind, Pace, SoundKind, Use, UseKind, Vec
from cobot.world.atlas import Goal, Objective

IN_REACH = 100.0  # a bot this near a hostage who answers is the one he answered
TRAILING = 260.0  # behind its leader, beyond which the leader waits
LOST_SECONDS = 3.0  # that a trailing hostage stands still before he counts as left behind
FETCH_RANGE = 900.0  # from the objective, within which bots leave the group for a hostage
LEADING_SPEED = 150.0  # units a second, with waits
CHEST = 40.0


@dataclass(slots=True)
class Follower:
    leader: int
    pos: Vec  # where he last got to
    since: float


class Rescue(Attack):
    def begin(self) -> None:
        super().begin()
        self._exits = self.situation.objectives(Goal.RESCUE)
        self._followers: dict[int, Follower] = {}  # by hostage
        self._fetching: dict[int, int] = {}  # by slot
        self._reached = False

    def observe(self) -> bool:
        """A hostage says something when he starts to follow, and nothing when a second use stops him."""
        beliefs, before = self.beliefs, len(self._followers)
        for sound in beliefs.sounds:
            fetchers = [slot for slot in self._fetching if slot in beliefs.bots]
            if sound.kind == SoundKind.HOSTAGE and fetchers and beliefs.hostages:
                speaker = min(
                    beliefs.hostages, key=lambda other: dist(beliefs.hostages[other][:2], sound.pos[:2])
                )
                users = [slot for slot in fetchers if self._fetching[slot] == speaker] or fetchers
                user = min(users, key=lambda slot: dist(beliefs.bots[slot].pos, sound.pos))
                if dist(beliefs.bots[user].pos, beliefs.hostages[speaker]) < 2 * IN_REACH:
                    self._followers[speaker] = Follower(user, beliefs.hostages[speaker], beliefs.now)
        return len(self._followers) != before

    def tasks(self) -> Tasks:
        situation, beliefs = self.situation, self.beliefs
        slots = list(beliefs.bots)
        if not beliefs.hostages or not self._exits:
            return self.press_on(slots, 0.0)
        way_out = min(self._exits, key=lambda zone: situation.way(slots[0], zone.spot))
        needed = float(situation.navigator.distances_to(way_out.spot)[self.target.spot]) / LEADING_SPEED + 8
        self._reached |= any(situation.way(slot, self.target.spot) < FETCH_RANGE for slot in slots)
        if not self._reached:
            return self.press_on(slots, needed)
        self._count_heads()
        hurry = self.late(slots[0], needed)
        tasks = self._fetch(slots, hurry)
        for slot in slots:
            if slot not in tasks and self._led_by(slot):
                tasks[slot] = self._lead(slot, hurry)
        spare = [slot for slot in slots if slot not in tasks]
        if self._fetching or not self._followers:
            return tasks | self.guard("hold", self.target.spot).tasks(spare)
        return tasks | self.guard("clear the way", way_out.spot).tasks(spare)

    def _led_by(self, slot: int) -> list[int]:
        return [hostage for hostage, follower in self._followers.items() if follower.leader == slot]

    def _count_heads(self) -> None:
        beliefs = self.beliefs
        for hostage, follower in list(self._followers.items()):
            pos, leader = beliefs.hostages.get(hostage), beliefs.bots.get(follower.leader)
            if pos is None or leader is None:
                del self._followers[hostage]
            elif dist(pos, follower.pos) > 48 or dist(pos, leader.pos) < TRAILING / 2:
                follower.pos, follower.since = pos, beliefs.now
            elif beliefs.now - follower.since > LOST_SECONDS:
                del self._followers[hostage]

    def _fetch(self, slots: list[int], hurry: bool) -> Tasks:
        """Each free hostage gets the nearest free bot, by preference one that leads nobody yet."""
        situation, beliefs = self.situation, self.beliefs
        free = [
            hostage
            for hostage, pos in beliefs.hostages.items()
            if hostage not in self._followers
            and all(dist(pos, mate.pos) > TRAILING for mate in beliefs.mates.values())
        ]
        self._fetching = {
            slot: hostage for slot, hostage in self._fetching.items() if slot in slots and hostage in free
        }
        for hostage in free:
            idle = [slot for slot in slots if slot not in self._fetching]
            if idle and hostage not in self._fetching.values():
                spot = situation.navigator.spot_at(beliefs.hostages[hostage])
                best = min(
                    idle, key=lambda slot: situation.way(slot, spot) + FETCH_RANGE * bool(self._led_by(slot))
                )
                self._fetching[best] = hostage
        tasks = {}
        for slot, hostage in self._fetching.items():
            x, y, z = pos = beliefs.hostages[hostage]
            tasks[slot] = Intention(
                "fetch hostage",
                Urge.OBJECTIVE if hurry else Urge.DUTY,
                situation.navigator.node_at(pos),
                Pace.RUN if hurry else None,
                use=Use(UseKind.PRESS, (x, y, z + CHEST), False),
                escort=bool(self._led_by(slot)),
            )
        return tasks

    def _lead(self, slot: int, hurry: bool) -> Intention:
        beliefs = self.beliefs
        zone = min(self._exits, key=lambda zone: self.situation.way(slot, zone.spot))
        behind = max(
            dist(beliefs.hostages[hostage], beliefs.bots[slot].pos) for hostage in self._led_by(slot)
        )
        pace = Pace.WAIT if behind > 1.5 * TRAILING else Pace.WALK if behind > TRAILING else Pace.RUN
        urge = Urge.OBJECTIVE if hurry else Urge.ROLE
        return Intention("lead hostage", urge, self._node_in(zone, slot), pace, escort=True)

    def _node_in(self, zone: Objective, slot: int) -> int:
        """A hostage stops short of his leader, so the leader keeps moving about the zone until he is in."""
        if self.situation.way(slot, zone.spot) > 2 * TRAILING:
            return int(zone.nodes[0])
        return int(zone.nodes[(int(self.beliefs.now / 2) + slot) * 7919 % len(zone.nodes)])


class HostageDefence(Defence):
    def begin(self) -> None:
        super().begin()
        self._taken = False

    def observe(self) -> bool:
        beliefs, before = self.beliefs, self._taken
        self._taken |= any(event.kind == EventKind.HOSTAGE_RESCUED for event in beliefs.events)
        self._taken |= any(sound.kind == SoundKind.HOSTAGE for sound in beliefs.sounds)
        return self._taken != before

    def tasks(self) -> Tasks:
        exits, slots = self.situation.objectives(Goal.RESCUE), list(self.beliefs.bots)
        if not self._taken or not exits or self.situation.threat.recent():
            return super().tasks()
        zone = min(exits, key=lambda zone: self.situation.way(slots[0], zone.spot))
        return self.guard("cut off", zone.spot).tasks(slots, hurry=True)
