"""The bomb: planting and guarding it, and finding and defusing it."""

from dataclasses import replace
from math import dist

import numpy as np

from cobot.mind.intention import Activity, Intention, Priority
from cobot.mind.perception.beliefs import Bomb
from cobot.mind.plays import RETAKES
from cobot.mind.strategy.missions.attack import Attack
from cobot.mind.strategy.missions.defence import Defence
from cobot.mind.strategy.missions.plan import Tasks
from cobot.mind.strategy.saving import worth_saving
from cobot.mind.tactics.lanes import Advance
from cobot.mind.tactics.posts import Stance
from cobot.mind.team_context import TeamContext
from cobot.social.diagrams.cells import MAX_SQUAD
from cobot.wire.messages import Pace, Phase, PlayerKind, State, Use, UseKind
from cobot.world.atlas import Objective
from cobot.world.rules import BLAST_RANGE, DEFUSE_SECONDS, KIT_DEFUSE_SECONDS, PLANT_SECONDS, RUN_SPEED

URGENT_SECONDS = 8.0  # spare seconds below which planting or defusing comes before everything else
LAST_SECONDS = 3.0  # spare, below which a retake stops for nothing
LEAVE_AT = 6.0  # seconds on the bomb; what is left is too short for a defuser who has not started
DEFUSE_REACH = 58.0  # from a player's middle to a bomb he can defuse
HALF_CROUCHED = 27.0  # his middle above the floor, between standing and crouching
AT_THE_BOMB = 400.0
PLAIN_VIEW = 200.0  # From farther off, a defuser may be crouching out of sight behind a crate.
LOOK_SECONDS = 0.5
STILL_HELD = 0.5  # enemies expected round the bomb
MOST_SETBACKS = 3  # blocked steps that show a way to be shut
VAGUE = 110.0  # A bomb that is heard with more error is taken to be at the nearest site.
FLOORS_APART = 4.0  # A sound's height is so many times surer than its other axes.
CAREFUL_RANGE = 1100.0  # from the bomb, beyond which a retake always runs
BEEP_SECONDS = 1.6  # within which a bomb in earshot is heard


def flee(context: TeamContext, bomb: Bomb, fleeing: Tasks) -> Tasks:
    """Adds to `fleeing`, for each bot not yet in it, the nearest place out of the blast."""
    for slot in context.beliefs.bots:
        if slot not in fleeing:
            away = np.linalg.norm(context.atlas.spot_pos - np.array(bomb.pos), axis=1)
            ways = context.navigator.distances_from(context.beliefs.spot[slot])
            refuge = int((ways + 4 * np.maximum(BLAST_RANGE - away, 0)).argmin())
            fleeing[slot] = Intention(Activity.FLEE, Priority.OBJECTIVE, context.node(refuge), Pace.RUN)
    return fleeing


class BombAttack(Attack):
    def begin(self) -> None:
        super().begin()
        self._spot_number = int(self.context.rng.integers(1 << 16))
        self._seen_alone = -1e9  # when the planted bomb was last in view with no enemy at it
        self._guards_bomb = False
        self._shut: list[Objective] = []
        self._fleeing: Tasks = {}

    def tasks(self) -> Tasks:
        beliefs, slots = self.beliefs, list(self.beliefs.bots)
        if beliefs.game.bomb_planted:
            return self._guard_bomb(slots)
        if saving := self.save_if_lost():
            return saving
        carrier = next((slot for slot in slots if beliefs.bots[slot].state & State.HAS_BOMB), None)
        if carrier is None and beliefs.bomb:
            return self._fetch(slots, beliefs.bomb)
        if carrier is None:
            self._follow_mate()
            return self.move_in(slots, PLANT_SECONDS)
        self._reconsider_site(carrier)
        tasks = self.move_in(slots, PLANT_SECONDS, carrier)
        urgent = self._spare(carrier, self.target.spot) < URGENT_SECONDS
        if self.arrived(carrier) or urgent:
            inner = self.target.nodes[: max(len(self.target.nodes) // 2, 1)]
            node = int(inner[self._spot_number % len(inner)])
            if self.context.blocked.get(carrier) == node:
                self._spot_number = self._spot_number * 31 % 65521 + 1
            x, y, z = self.context.atlas.node_pos[node].tolist()
            planting = bool(beliefs.bots[carrier].state & State.BUSY)
            priority = Priority.OBJECTIVE if urgent or planting else Priority.DUTY
            use = Use(UseKind.PLANT, (x, y, z), urgent)
            tasks[carrier] = Intention(Activity.PLANT, priority, node, Pace.RUN if urgent else None, use=use)
        return tasks

    @property
    def can_turn_back(self) -> bool:
        carried = any(bot.state & State.HAS_BOMB for bot in self.beliefs.bots.values())
        return carried and super().can_turn_back

    def _spare(self, slot: int, spot: int) -> float:
        if not self.beliefs.on_the_clock:
            return np.inf
        return self.beliefs.game.time_left - PLANT_SECONDS - self.context.seconds_to(slot, spot)

    def _reconsider_site(self, carrier: int) -> None:
        """When time is short or the way to this site is shut, any will do that has not been found shut."""
        context = self.context
        shut = context.blocked.get(carrier) == context.node(self.target.spot)
        shut |= context.setbacks[carrier] >= MOST_SETBACKS
        others = [site for site in self.objectives if site is not self.target and site not in self._shut]
        if others and (shut or self._spare(carrier, self.target.spot) < 2 * URGENT_SECONDS):
            other = min(others, key=lambda site: context.way(carrier, site.spot))
            if shut or context.way(carrier, other.spot) < context.way(carrier, self.target.spot):
                if shut:
                    self._shut.append(self.target)
                context.setbacks[carrier] = -3 * MOST_SETBACKS
                self.retarget(other)

    def _follow_mate(self) -> None:
        """A human with the bomb decides the site by walking to it."""
        for slot, mate in self.beliefs.mates.items():
            if mate.state & State.HAS_BOMB and self.beliefs.now - self.beliefs.live_since > 5:
                near = self.objective_near(self.objectives, self.beliefs.spot[slot])
                if near is not None and self.objectives[near] is not self.target:
                    self.retarget(self.objectives[near])

    def _fetch(self, slots: list[int], bomb: Bomb) -> Tasks:
        """They go together, since whoever killed the carrier is likely to be watching the bomb."""
        context = self.context
        spot = context.navigator.spot_at(bomb.pos)
        fetcher = context.nearest(slots, spot)
        late = self.late(fetcher, PLANT_SECONDS + context.seconds_to(fetcher, spot))
        tasks = self.go_together(Activity.FETCH_BOMB, spot).tasks(slots, late)
        node = context.navigator.node_at(bomb.pos)
        tasks[fetcher] = replace(tasks[fetcher], node=node, end=bomb.pos)
        if late:
            tasks[fetcher].priority = Priority.OBJECTIVE
        return tasks

    def _guard_bomb(self, slots: list[int]) -> Tasks:
        context, beliefs = self.context, self.beliefs
        bomb = beliefs.bomb or Bomb(context.pos(self.target.spot), 0.0)
        spot = context.navigator.spot_at(bomb.pos)
        if not self._guards_bomb:
            self._guards_bomb = True
            context.threat.expect_guards_at([])
        defusing = self._may_be_defusing(bomb, spot)
        if beliefs.game.bomb_time_left < LEAVE_AT and not defusing:
            return flee(context, bomb, self._fleeing)
        tasks = self.guard(Activity.GUARD_BOMB, spot, Stance.ON_BOMB).tasks(slots, hurry=True)
        if defusing:
            x, y, z = bomb.pos
            stop = Intention(
                Activity.STOP_DEFUSER, Priority.OBJECTIVE, context.node(spot), Pace.RUN, (x, y, z + 40)
            )
            # The sound may be a tap that is meant to draw them out, so one looks before all go.
            sure = self._enemy_at(bomb) or beliefs.game.bomb_time_left < LEAVE_AT
            tasks |= dict.fromkeys(slots if sure else [context.nearest(slots, spot)], stop)
        return tasks

    def _enemy_at(self, bomb: Bomb) -> bool:
        heard = self.beliefs.defuse_heard
        contacts = self.beliefs.contacts.values()
        return any(each.time >= heard and dist(each.pos, bomb.pos) < 2 * DEFUSE_REACH for each in contacts)

    def _may_be_defusing(self, bomb: Bomb, spot: int) -> bool:
        """Whether a defuse was heard to begin in time to finish, and nobody has seen the bomb alone since."""
        beliefs = self.beliefs
        since = beliefs.now - beliefs.defuse_heard
        in_time = beliefs.game.bomb_time_left + since > KIT_DEFUSE_SECONDS
        if since > DEFUSE_SECONDS or not in_time or not beliefs.enemies:
            return False
        in_view = any(
            self.context.in_view(bot, spot) and dist(bot.pos, bomb.pos) < PLAIN_VIEW
            for bot in beliefs.bots.values()
        )
        if in_view and since > LOOK_SECONDS and not self._enemy_at(bomb):
            self._seen_alone = beliefs.now
        return self._seen_alone < beliefs.defuse_heard


class BombDefence(Defence):
    def begin(self) -> None:
        super().begin()
        self._ruled_out: set[int] = set()
        self._listening: dict[int, float] = {}  # by site: since when a bot has been in earshot of it
        self._retake: Advance | None = None
        self._defuser, self._play = 0, RETAKES[0]
        self._called_alone = False
        self._stand: tuple[Bomb, int] | None = None
        self._fleeing: Tasks = {}

    def tasks(self) -> Tasks:
        beliefs, slots = self.beliefs, list(self.beliefs.bots)
        bomb = beliefs.bomb
        if not beliefs.game.bomb_planted:
            if bomb is None or bomb.error:
                return super().tasks()
            spot = self.context.navigator.spot_at(bomb.pos)
            return self.go_and_guard(Activity.GUARD_BOMB, spot, Stance.LINE, slots)
        spot = self._bomb_spot(bomb)
        if self._retake is None or self.context.navigator.distances_to(spot)[self._retake.goal] > AT_THE_BOMB:
            self._retake = Advance(self.context, Activity.RETAKE, spot, {})
            self.context.threat.expect_guards_at([spot])
            self._call_retake(spot)
            self.announce(f"Retake {self.context.place(spot)}")
        elif self._play.save and len(beliefs.enemies) <= len(beliefs.spot):
            self._fleeing = {}
            self._call_retake(spot)
        elif self._newly_alone():
            self._call_retake(spot)
        spare = {slot: self._spare(slot, spot) for slot in slots}
        busy = [slot for slot in slots if beliefs.bots[slot].state & State.BUSY]
        # A bomb that is only heard may be nearer than it seems, as behind the wall it seems to be behind.
        doubt = 4 * bomb.error / RUN_SPEED if bomb else np.inf
        too_late = self._fleeing or self._play.save or max(spare.values()) + doubt < -1.5
        if (bomb or self._play.save) and too_late and not busy and beliefs.game.phase == Phase.LIVE:
            return flee(self.context, bomb or Bomb(self.context.pos(spot), 0.0), self._fleeing)

        cover = self.guard(Activity.COVER, self._retake.goal, Stance.LINE)
        # While the site is held they stay together, and go right up to the bomb.
        held = self.context.threat.near(self.context.pos(spot), 2 * AT_THE_BOMB) > STILL_HELD
        near = AT_THE_BOMB / 2 if held else max(self.context.tactics.post_radius, AT_THE_BOMB)
        there = [slot for slot in slots if bomb and (self.context.way(slot, spot) < near or cover.has(slot))]
        late = max(spare.values()) < LAST_SECONDS or not beliefs.enemies
        hurry = late or bomb is None or max(spare.values()) < URGENT_SECONDS
        tasks = self._retake.tasks(
            [slot for slot in slots if slot not in there], hurry or not self._play.gather
        )
        for slot, task in tasks.items():
            if task.pace is None and self.context.way(slot, spot) > CAREFUL_RANGE:
                task.pace = Pace.RUN
        if late:
            for task in tasks.values():
                task.priority = Priority.OBJECTIVE
        if bomb and there:
            self._defuser = self._pick_defuser(spare, busy)
            tasks |= cover.tasks([slot for slot in there if slot != self._defuser])
            if self._defuser:
                tasks[self._defuser] = self._defuse(bomb, spare[self._defuser], self._defuser in busy)
        return tasks

    def _newly_alone(self) -> bool:
        """The last of a team thinks again about a retake that all agreed on."""
        beliefs = self.beliefs
        outnumbered = len(beliefs.spot) == 1 < len(beliefs.enemies)
        return self.context.teamwork and outnumbered and not (self._called_alone or self._play.save)

    def _call_retake(self, spot: int) -> None:
        """One call serves the whole team: squads that did not retake together would gain nothing by it."""
        slots = sorted(self.beliefs.bots, key=lambda slot: self.context.way(slot, spot))
        outnumbered = len(self.beliefs.enemies) > len(self.beliefs.spot)
        lost = worth_saving(self.context)
        plays = [
            play for play in RETAKES if (outnumbered and self.beliefs.guns_carry if play.save else not lost)
        ]
        self._play = self.call(plays, slots[:MAX_SQUAD], spot).play
        self._called_alone = len(self.beliefs.spot) == 1

    def _spare(self, slot: int, spot: int) -> float:
        takes = KIT_DEFUSE_SECONDS if self.beliefs.bots[slot].state & State.KIT else DEFUSE_SECONDS
        return self.beliefs.game.bomb_time_left - takes - self.context.seconds_to(slot, spot)

    def _pick_defuser(self, spare: dict[int, float], busy: list[int]) -> int:
        """One bot, or 0 to leave it to a team-mate who is at the bomb."""
        beliefs = self.beliefs
        if busy:
            return busy[0]
        for mate in beliefs.mates.values():
            at_bomb = beliefs.bomb is not None and dist(mate.pos, beliefs.bomb.pos) < 2 * DEFUSE_REACH
            human = beliefs.players[mate.slot].kind == PlayerKind.HUMAN
            if mate.state & State.BUSY or (human and at_bomb and max(spare.values()) > URGENT_SECONDS):
                return 0
        return max(spare, key=lambda slot: spare[slot] + (slot == self._defuser))

    def _defuse(self, bomb: Bomb, spare: float, started: bool) -> Intention:
        if self._stand is None or self._stand[0].pos != bomb.pos:
            self._stand = bomb, self._standing_room(bomb)
        urgent = spare < 2 or not self.beliefs.enemies
        priority = Priority.OBJECTIVE if started or spare < URGENT_SECONDS or urgent else Priority.DUTY
        x, y, z = bomb.pos
        # Until it has been seen, go to where it sounds to be and look down for it.
        look = (x, y, z) if bomb.error and (urgent or not self.context.threat.recent()) else None
        use = Use(UseKind.HOLD, bomb.pos, urgent) if bomb.error < DEFUSE_REACH else None
        return Intention(Activity.DEFUSE, priority, self._stand[1], Pace.RUN, look, use, end=bomb.pos)

    def _standing_room(self, bomb: Bomb) -> int:
        """The node to defuse from: the floor beside a crate if the bomb is within reach from there."""
        context = self.context
        atlas = context.atlas
        reach = np.linalg.norm(atlas.node_pos - (np.array(bomb.pos) - (0, 0, HALF_CROUCHED)), axis=1)
        near = np.flatnonzero(reach < DEFUSE_REACH - 10)
        if not len(near):
            return context.navigator.node_at(bomb.pos)
        ways = context.navigator.distances_from(self.beliefs.spot[self._defuser])[atlas.node_spot[near]]
        return int(near[(np.minimum(ways, 1e6) + 4 * reach[near]).argmin()])

    def _bomb_spot(self, bomb: Bomb | None) -> int:
        """Where it is or, until it is heard, the likeliest site not yet ruled out."""
        context, beliefs = self.context, self.beliefs
        if bomb and bomb.error > VAGUE:
            spots = [site.spot for site in self.objectives]
            offsets = (context.atlas.spot_pos[spots] - np.array(bomb.pos)) * (1, 1, FLOORS_APART)
            return spots[int(np.linalg.norm(offsets, axis=1).argmin())]
        if bomb:
            return context.navigator.spot_at(bomb.pos)
        earshot = 450.0 if beliefs.now - beliefs.planted_at < 9 else 750.0  # The beep grows louder.
        for number, site in enumerate(self.objectives):
            if all(dist(bot.pos, context.pos(site.spot)) > earshot for bot in beliefs.bots.values()):
                self._listening.pop(number, None)
            elif beliefs.now - self._listening.setdefault(number, beliefs.now) > BEEP_SECONDS:
                self._ruled_out.add(number)
        if len(self._ruled_out) == len(self.objectives):
            self._ruled_out.clear()
            self._listening.clear()
        sites = [site.spot for number, site in enumerate(self.objectives) if number not in self._ruled_out]
        if self._retake and self._retake.goal in sites:
            return self._retake.goal
        # Nobody heard it planted, so it is likeliest where nobody is.
        return max(
            sites, key=lambda spot: min(dist(bot.pos, context.pos(spot)) for bot in beliefs.bots.values())
        )
