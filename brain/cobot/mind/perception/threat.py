"""Where unseen enemies can be: a probability map shared by the team.

Each enemy has a field over the spots that says how possible it is for him to be there. It starts at his
spawn, spreads outward at running speed, is lowered wherever a bot looks and sees nobody, and narrows to where
he is seen, heard or makes a kill. Weighed by where this enemy tends to go, the fields add up to `mass`.
"""

import numpy as np

from cobot.mind.perception import threat_loops
from cobot.mind.perception.beliefs import Beliefs
from cobot.mind.perception.gunfire import Gunfire
from cobot.mind.perception.openings import openings_of
from cobot.wire.messages import MAX_PLAYERS, EventKind, Item, Phase, Sound, SoundKind, State, Vec
from cobot.world.atlas import Atlas
from cobot.world.compiled import Array
from cobot.world.navigation.navigator import Navigator
from cobot.world.rules import GUNS, opponent

STEP_SECONDS = 0.29
SPREAD_RATE = 0.7  # of a spot per step, which is about running speed
OVERLOOKED = 0.05  # the chance that an enemy in a watched spot is not seen
LOCATED_SECONDS = 6.0  # for which a sighting or a sound says roughly where he is
QUIET_SECONDS = 2.0
HABIT_MEMORY = 0.75  # the share of past rounds' sightings kept each round
HABIT_WEIGHT = 4.0  # how much likelier an enemy is where one was seen last round
GUARDING = 4.0  # how much likelier a guard is at his post than elsewhere
GUARD_RADIUS = 800.0
PLAYER_SOUNDS = (SoundKind.STEP, SoundKind.SHOT, SoundKind.HANDLING, SoundKind.PLANTING, SoundKind.DEFUSING)


class Threat:
    def __init__(self, atlas: Atlas, navigator: Navigator, beliefs: Beliefs) -> None:
        self._atlas, self._navigator, self._beliefs = atlas, navigator, beliefs
        self.openings = openings_of(atlas)
        spots = len(atlas.spot_node)
        self.gunfire = Gunfire(beliefs)
        self.mass = np.zeros(spots, np.float32)  # the expected number of enemies at each spot
        self.located: dict[int, tuple[float, int]] = {}  # by enemy: when and at which spot he last showed
        self.footsteps: dict[int, tuple[float, int]] = {}  # the same for when he was last heard running
        self._fields = np.zeros((MAX_PLAYERS + 1, spots), np.float32)
        self._unseen = np.ones(spots, np.float32)
        self._traffic = self._natural_traffic()
        self._habit = np.zeros(spots, np.float32)  # high round the spots where enemies were first seen
        self.first_seen = np.zeros(spots, np.float32)  # enemies a round at each spot, in recent rounds
        self._sighted: dict[int, int] = {}  # by enemy: where he was first seen in this round
        self._prior = self._usual = self._traffic
        self._rows = np.zeros(0, np.int64)
        self._enemies: list[int] = []
        self._next_step = self._last_sign = 0.0

    @property
    def quiet(self) -> bool:
        """Whether no enemy has been seen or heard for a while."""
        return self._beliefs.now > self._last_sign + QUIET_SECONDS

    def revise(self) -> None:
        beliefs = self._beliefs
        if beliefs.new_round:
            self._remember_round()
            self._prior = self._usual = self._traffic * (
                1 + np.minimum(HABIT_WEIGHT * self._habit, 2 * HABIT_WEIGHT)
            )
            self._enemies = []
            self.located.clear()
            self.footsteps.clear()
        changed = beliefs.enemies != self._enemies
        if changed:
            self._recount()
        if self._take_evidence():
            changed, self._last_sign = True, beliefs.now
        self.gunfire.revise()
        if beliefs.now >= self._next_step and beliefs.game.phase != Phase.FREEZE:
            self._next_step = beliefs.now + STEP_SECONDS
            self._step()
            changed = True
        if changed:
            threat_loops.weigh(self._fields, self._rows, self._prior, self.mass)

    def expect_guards_at(self, spots: list[int]) -> None:
        """From now on, the enemy is likelier to be round these spots than on his way somewhere."""
        away = np.min([self._navigator.distances_to(spot) for spot in spots], axis=0, initial=np.inf)
        self._prior = self._usual * (1 + GUARDING * np.exp(-((away / GUARD_RADIUS) ** 2)))

    def near(self, pos: Vec, radius: float) -> float:
        """The expected number of enemies within a straight-line distance."""
        return threat_loops.within(self.mass, self._atlas.spot_pos, *pos, radius)

    def recent(self, seconds: float = LOCATED_SECONDS) -> list[int]:
        """The spots of the living enemies who have lately given themselves away."""
        since = self._beliefs.now - seconds
        return [spot for time, spot in self.located.values() if time > since]

    def anyone_in_sight(self) -> bool:
        return any(map(self._in_sight, self._beliefs.contacts))

    def _remember_round(self) -> None:
        self._habit *= HABIT_MEMORY
        self.first_seen *= HABIT_MEMORY
        for spot in self._sighted.values():
            self._habit += np.exp(self._navigator.distances_to(spot) / -200)
            self.first_seen[spot] += 1 - HABIT_MEMORY
        self._sighted.clear()

    def _natural_traffic(self) -> Array:
        """High on the short ways between the enemy's spawn, the objectives and ours."""
        atlas, navigator, team = self._atlas, self._navigator, self._beliefs.team
        ends = [int(spots[0]) for spots in (atlas.spawns[opponent(team)], atlas.spawns[team]) if len(spots)]
        ends += [goal.spot for goal in atlas.objectives[:6]]
        traffic = np.full(len(atlas.spot_node), 0.15, np.float32)
        for number, start in enumerate(ends):
            for end in ends[number + 1 :]:
                traffic = np.maximum(traffic, self.on_the_way(navigator.distances_from(start), end))
        return traffic

    def on_the_way(self, distances: Array, end: int, detour: float = 700.0) -> Array:
        """1 on the shortest way to `end` from where `distances` are counted, falling with the detour."""
        direct = float(distances[end])
        if direct == np.inf:
            return np.zeros_like(self.mass)
        share: Array = np.exp((direct - distances - self._navigator.distances_to(end)) / detour)
        return share.astype(np.float32)

    def _recount(self) -> None:
        beliefs = self._beliefs
        spawns = self._atlas.spawns[opponent(beliefs.team)]
        for slot in beliefs.enemies:
            if slot not in self._enemies:
                # Someone who appears in a round under way may be anywhere.
                self._fields[slot] = 0.0 if beliefs.now - beliefs.live_since < 2 else 0.5
                self._fields[slot, spawns] = 1.0
        self._enemies = beliefs.enemies
        self._rows = np.array(beliefs.enemies, np.int64)
        self.located = {slot: fix for slot, fix in self.located.items() if slot in beliefs.enemies}
        self.footsteps = {slot: fix for slot, fix in self.footsteps.items() if slot in beliefs.enemies}

    def _take_evidence(self) -> bool:
        beliefs, found = self._beliefs, False
        for contact in beliefs.contacts.values():
            if contact.time > self.located.get(contact.slot, (-1.0, 0))[0]:
                self._sighted.setdefault(contact.slot, contact.spot)
                self._fields[contact.slot] = 0.0
                self._fields[contact.slot, contact.spot] = 1.0
                self.located[contact.slot] = (contact.time, contact.spot)
                found = True
        placed: set[int] = set()
        for sound in beliefs.sounds:
            if sound.kind in PLAYER_SOUNDS and len(placed) < len(self._enemies):
                placed.add(self._place(sound, placed))
                found = True
        for event in beliefs.events:
            # A grenade or the bomb kills round corners, so only a gun or a knife shows where the killer is.
            in_line = event.kind == EventKind.KILL and (event.value in GUNS or event.value == Item.KNIFE)
            victim = beliefs.last_spot.get(event.target) if in_line else None
            if victim is not None and event.actor in self._enemies and not self._in_sight(event.actor):
                self._fields[event.actor] = (self._fields[event.actor] + 1e-3) * self._atlas.sees[victim]
                self.located[event.actor] = (beliefs.now, int(self._fields[event.actor].argmax()))
                found = True
        return found

    def _in_sight(self, slot: int) -> bool:
        contact = self._beliefs.contacts.get(slot)
        return contact is not None and self._beliefs.now - contact.time < 0.5

    def _place(self, sound: Sound, placed: set[int]) -> int:
        """Puts the sound down to the enemy likeliest to have made it, and gives his slot."""
        slot, spot = threat_loops.attribute_sound(
            self._fields,
            np.array([slot for slot in self._enemies if slot not in placed], np.int64),
            np.array([self._in_sight(slot) for slot in self._enemies if slot not in placed]),
            self._atlas.spot_pos,
            *sound.pos,
            sound.error + 70.0,
        )
        if spot >= 0:
            self.located[slot] = (self._beliefs.now, spot)
            if sound.kind == SoundKind.STEP:
                self._beliefs.news |= self._beliefs.now - self.footsteps.get(slot, (0.0, 0))[0] > 1
                self.footsteps[slot] = self.located[slot]
        return slot

    def _step(self) -> None:
        beliefs, atlas, unseen = self._beliefs, self._atlas, self._unseen
        unseen[:] = 1.0
        for slot, bot in beliefs.bots.items():
            if not bot.state & State.BLIND:
                x, y, _ = bot.pos
                threat_loops.watch(
                    unseen, atlas.spot_pos, atlas.sees[beliefs.spot[slot]], x, y, bot.yaw, OVERLOOKED
                )
        hidden = np.array([slot for slot in self._enemies if not self._in_sight(slot)], np.int64)
        threat_loops.advance(self._fields, hidden, *self.openings.ways_in, SPREAD_RATE, unseen)
