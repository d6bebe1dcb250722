"""Notices where players really stand and walk that the atlas does not allow for, for the next bake.

It reads only what the teams sense. A mind gets nothing from it but a better atlas.
"""

from math import dist, inf
from pathlib import Path

from cobot.service.monitoring.logs import log
from cobot.support.errors import CobotError
from cobot.support.files import read_at_most, write_whole
from cobot.wire.messages import Phase, State, Team, TeamView, Tick, Vec
from cobot.world.atlas import Atlas
from cobot.world.importers.files import MAX_BYTES
from cobot.world.importers.learned import MOST_OF_A_KIND, Learned
from cobot.world.navigation.navigator import Navigator

SAMPLE_SECONDS = 0.29
OWN_SAMPLE_SECONDS = 0.89  # Our bots take no short cuts, so all that matters is where they stand.
OFF_ATLAS = 96.0  # units from the nearest node; someone on a mate's head is 72 from one
LOST_SECONDS = 3.0  # on ground that is off the atlas, before that counts
JUST_SPAWNED_SECONDS = 10.0  # of play
SAME_PLACE = 160.0  # units within which a thing is learned once
LONGEST_STEP = 200.0  # units between two samples; more is a teleport or a new life
LONGEST_STEP_SECONDS = 1.3
LONG_WAY_ROUND = 1500.0  # units by the atlas, for a step that a player has just made
PATIENCE_SECONDS = 180.0  # that a bake waits for a round to end
_NOT_STANDING = int(State.AIRBORNE | State.ON_LADDER)


class MapLearner:
    """For one session. `path` is the map's file of what has been learned."""

    def __init__(self, atlas: Atlas, name: str, path: Path) -> None:
        self._atlas, self._name, self._path, self._navigator = atlas, name, path, Navigator(atlas)
        self._known, self._unsaved = self._read(), False
        self._next_sample = self._next_own_sample = self._live_since = 0.0
        self._needed_since = inf  # when something was learned that the bots cannot well play without
        self._seen: dict[int, tuple[float, float]] = {}  # by slot: the time and height of the last sample
        self._stood: dict[int, tuple[float, Vec, int]] = {}  # by slot: when, where, and on which spot
        self._lost_since: dict[int, float] = {}
        self._spawned: dict[int, float] = {}  # by slot, for our living bots

    def observe(self, tick: Tick) -> bool:
        """True if the map should be baked again now: between rounds, or at once if a whole team is lost."""
        now = tick.time
        if now < self._next_sample:
            return False
        self._next_sample = now + SAMPLE_SECONDS
        if tick.game.phase == Phase.FREEZE:
            self._live_since = now
        slots = (body.slot for view in tick.views for body in view.bodies)
        self._spawned = {slot: self._spawned.get(slot, now) for slot in slots}
        for view in tick.views:
            self._sample_others(view, now)
        if now >= self._next_own_sample:
            self._next_own_sample = now + OWN_SAMPLE_SECONDS
            for view in tick.views:
                self._sample_bots(view, now)
        if self._needed_since == inf:
            return False
        team_lost = any(
            view.bodies and all(body.slot in self._lost_since for body in view.bodies) for view in tick.views
        )
        return team_lost or tick.game.phase == Phase.OVER or now > self._needed_since + PATIENCE_SECONDS

    def save(self) -> None:
        if not self._unsaved:
            return
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            write_whole(self._path, self._known.to_bytes())
        except (CobotError, OSError) as error:
            log.warning("cannot save what was learned of the map", map=self._name, reason=str(error))

    def _read(self) -> Learned:
        try:
            return Learned.from_bytes(read_at_most(self._path, MAX_BYTES))
        except (CobotError, OSError):
            return Learned()

    def _sample_bots(self, view: TeamView, now: float) -> None:
        for body in view.bodies:
            if not body.state & _NOT_STANDING:
                self._stand(body.slot, body.pos, now, view.team)

    def _sample_others(self, view: TeamView, now: float) -> None:
        others = [(mate.slot, mate.pos, now) for mate in view.mates]
        others += [(enemy.slot, enemy.pos, enemy.time) for enemy in view.sightings]
        for slot, pos, time in others:
            # Nothing says whether these are on the ground, but a player in the air keeps no height.
            before, height = self._seen.get(slot, (-inf, inf))
            self._seen[slot] = time, pos[2]
            if slot not in self._spawned and before < time and abs(height - pos[2]) < 1:
                self._stand(slot, pos, time, Team.NONE)

    def _stand(self, slot: int, pos: Vec, now: float, team: Team) -> None:
        """`team` is that of one of our bots, or none for any other player."""
        node = self._navigator.node_at(pos)
        spot = int(self._atlas.node_spot[node])
        then, before, spot_before = self._stood.get(slot, (-inf, pos, spot))
        self._stood[slot] = now, pos, spot
        recent = now - then < LONGEST_STEP_SECONDS
        if dist(self._atlas.node_pos[node].tolist(), pos) < OFF_ATLAS:
            self._lost_since.pop(slot, None)
            if not team and recent and spot != spot_before and dist(before, pos) < LONGEST_STEP:
                self._check_step(before, pos, self._navigator.distances_from(spot_before)[spot], now)
        elif slot not in self._lost_since or not recent:
            self._lost_since[slot] = now
        elif now - self._lost_since[slot] > LOST_SECONDS:
            self._learn_place(slot, pos, now, team)

    def _check_step(self, start: Vec, end: Vec, way: float, now: float) -> None:
        walks = self._known.walks
        if way < LONG_WAY_ROUND or len(walks) >= MOST_OF_A_KIND:
            return
        if all(dist(start, old) + dist(end, new) > SAME_PLACE / 2 for old, new in walks):
            walks.append((start, end))
            self._note("a player took a way that the atlas lacks", end, now, needed=way == inf)

    def _learn_place(self, slot: int, pos: Vec, now: float, team: Team) -> None:
        known = self._known
        places = [*known.stands, *(place for _, place in known.starts)]
        if len(places) >= MOST_OF_A_KIND or any(dist(pos, place) < SAME_PLACE for place in places):
            return
        if team and now - max(self._spawned[slot], self._live_since) < JUST_SPAWNED_SECONDS:
            known.starts.append((team, pos))
        else:
            known.stands.append(pos)
        self._note("a player stands off the atlas", pos, now, needed=bool(team))

    def _note(self, event: str, pos: Vec, now: float, *, needed: bool) -> None:
        log.info(event, map=self._name, at=[round(part) for part in pos])
        self._unsaved = True
        if needed:
            self._needed_since = min(self._needed_since, now)
