"""What a team holds true of the round: only what its bots saw, heard or were shown."""

from dataclasses import dataclass
from math import dist

from cobot.wire.messages import (
    Body,
    Event,
    EventKind,
    Game,
    Item,
    Mate,
    Phase,
    Player,
    Sighting,
    Sound,
    SoundKind,
    Team,
    TeamView,
    Thing,
    ThingKind,
    Tick,
    Vec,
)
from cobot.world.navigation.navigator import Navigator
from cobot.world.rules import SIDES, has_primary, opponent

CONTACT_MEMORY = 8.0  # seconds after which a sighting says nothing about where he is
FRESH_CONTACT = 1.0  # seconds unseen after which seeing him again is news
SMOKE_MEMORY = 5.0  # seconds
PICK_UP_RANGE = 24.0  # units
BOMB_MEMORY = 15.0  # seconds unseen after which a dropped bomb may have been taken
BOMB_SOUNDS = (SoundKind.PLANTING, SoundKind.BOMB_BEEP)


@dataclass(slots=True)
class Contact:
    """Where an enemy was last seen."""

    slot: int
    pos: Vec
    spot: int
    time: float
    weapon: Item
    seen_by: int  # bit slot - 1 for each of our bots that saw him then


@dataclass(slots=True)
class Bomb:
    """Where the bomb lies, dropped or planted."""

    pos: Vec
    error: float  # 0 once seen; otherwise how far off the best-heard beep may be
    time: float = 0.0  # when it was last seen


class Beliefs:
    """Revised once a tick. `news` is true on a tick that changed something worth thinking again about."""

    def __init__(self, team: Team, navigator: Navigator) -> None:
        self.team = team
        self.now = 0.0
        self.game = Game()
        self.news = False
        self.new_round = False
        self.live_since = 0.0  # when this phase of the round began
        self.planted_at = 0.0
        self.players: dict[int, Player] = {}  # the whole scoreboard, by slot
        self.bots: dict[int, Body] = {}  # our living bots
        self.mates: dict[int, Mate] = {}  # living team-mates that are not ours
        self.spot: dict[int, int] = {}  # where each of those bots and mates stands
        self.last_spot: dict[int, int] = {}  # the same, a tick ago
        self.enemies: list[int] = []  # the living ones
        self.contacts: dict[int, Contact] = {}  # living enemies seen lately
        self.events: list[Event] = []  # this tick's, public and the team's
        self.sounds: list[Sound] = []  # this tick's
        self.heard_alone: dict[int, tuple[float, Vec]] = {}  # by slot: the last sound that no other bot heard
        self.guns_carry = True  # whether those who lived through the last round kept their guns
        self.bomb: Bomb | None = None
        self.defuse_heard = -1e9
        self.hostages: dict[int, Vec] = {}
        self.loot: dict[int, Thing] = {}  # guns seen on the floor
        self.smokes: dict[Vec, float] = {}  # when each cloud was last seen
        self._navigator = navigator
        self._alive = -1
        self._ticks = 0

    @property
    def on_the_clock(self) -> bool:
        """Whether `game.time_left` is the time there is to do the job."""
        return self.game.phase == Phase.LIVE

    def nothing_new_in(self, tick: Tick, view: TeamView) -> bool:
        """Whether a tick says only where the team and the hostages have got to."""
        if tick.events or view.events or view.sightings or view.sounds or tick.players is not None:
            return False
        same = (tick.alive, tick.game.round, tick.game.phase) == (
            self._alive,
            self.game.round,
            self.game.phase,
        )
        return same and all(thing.kind == ThingKind.HOSTAGE for thing in view.things)

    def revise(self, tick: Tick, view: TeamView) -> None:
        before, self.game, self.now = self.game, tick.game, tick.time
        self._ticks += 1
        self.events = tick.events + view.events
        self.new_round = self._alive < 0 or tick.game.round != before.round
        self.news = tick.game.phase != before.phase or tick.game.bomb_planted != before.bomb_planted
        if self.new_round:
            self._forget_round()
        if self.new_round or tick.game.phase != before.phase:
            self.live_since = self.now
        if tick.game.bomb_planted and not before.bomb_planted:
            self.bomb, self.planted_at = None, self.now
        if tick.players is not None or tick.alive != self._alive:
            self._read_scoreboard(tick, view.owner)

        if self.new_round:
            self._check_guns(view.bodies)
        spot_at = self._navigator.spot_at
        self.bots = {body.slot: body for body in view.bodies if body.slot in self.players}
        self.mates = {mate.slot: mate for mate in view.mates if mate.slot in self.players}
        self.last_spot = self.spot
        self.spot = {body.slot: spot_at(body.pos) for body in self.bots.values()}
        for mate in self.mates.values():
            self.spot[mate.slot] = spot_at(mate.pos)

        self._see(view.sightings)
        self._notice(view.things)
        self._hear(view.sounds)
        if any(event.kind == EventKind.HURT for event in view.events):
            self.news = True

    def _forget_round(self) -> None:
        self.news = True
        self.contacts.clear()
        self.loot.clear()
        self.smokes.clear()
        self.bomb = None

    def _check_guns(self, bodies: list[Body]) -> None:
        """Some servers take all guns away between rounds, and there it is no use saving one."""
        armed = [
            body for body in bodies if body.slot in self.bots and has_primary(self.bots[body.slot].weapons)
        ]
        if armed:
            self.guns_carry = any(has_primary(body.weapons) for body in armed)

    def _read_scoreboard(self, tick: Tick, alone: int) -> None:
        self.news = True
        self._alive = tick.alive
        if tick.players is not None:
            self.players = {player.slot: player for player in tick.players if player.slot}
        them = SIDES if alone else (opponent(self.team),)
        self.enemies = [
            slot
            for slot, player in self.players.items()
            if player.team in them and slot != alone and tick.alive >> slot - 1 & 1
        ]

    def _see(self, sightings: list[Sighting]) -> None:
        for seen in sightings:
            known = self.contacts.get(seen.slot)
            self.news |= known is None or seen.time - known.time > FRESH_CONTACT
            spot = self._navigator.spot_at(seen.pos)
            self.contacts[seen.slot] = Contact(
                seen.slot, seen.pos, spot, seen.time, seen.weapon, seen.seen_by
            )
        if self.contacts:
            self.contacts = {
                slot: contact
                for slot, contact in self.contacts.items()
                if slot in self.enemies and self.now - contact.time < CONTACT_MEMORY
            }

    def _notice(self, things: list[Thing]) -> None:
        if self.loot and self._ticks % 3 == 0:  # One that a bot stands on is taken, or comes back when seen.
            ours = [bot.pos for bot in self.bots.values()]
            self.loot = {
                n: gun
                for n, gun in self.loot.items()
                if all(dist(gun.pos, at) > PICK_UP_RANGE for at in ours)
            }
        hostages = {}
        bomb = None
        for thing in things:
            if thing.kind == ThingKind.HOSTAGE:
                hostages[thing.id] = thing.pos
            elif thing.kind == ThingKind.WEAPON:
                self.loot[thing.id] = thing
            elif thing.kind == ThingKind.SMOKE:
                self.smokes[thing.pos] = self.now
            else:
                bomb = Bomb(thing.pos, 0.0, self.now)
        self.news |= len(hostages) != len(self.hostages)
        self.hostages = hostages
        if self.smokes:
            self.smokes = {pos: seen for pos, seen in self.smokes.items() if self.now - seen < SMOKE_MEMORY}
        if bomb:
            self.news |= self.bomb is None or self.bomb.error > 0
            self.bomb = bomb
        elif self.bomb and not self.game.bomb_planted and self._may_be_gone(self.bomb):
            self.bomb, self.news = None, True

    def _may_be_gone(self, bomb: Bomb) -> bool:
        """Terrorists have a dropped bomb on their radar; the others must keep it in sight."""
        return self.team == Team.T or self.now - bomb.time > BOMB_MEMORY

    def _hear(self, sounds: list[Sound]) -> None:
        self.sounds = sounds
        for sound in sounds:
            if sound.heard_by.bit_count() == 1:
                self.heard_alone[sound.heard_by.bit_length()] = self.now, sound.pos
            if sound.kind == SoundKind.DEFUSING:
                self.defuse_heard, self.news = self.now, True
            elif (
                sound.kind in BOMB_SOUNDS
                and self.game.bomb_planted
                and (self.bomb is None or self.bomb.error)
            ):
                self._place_beep(sound)

    def _place_beep(self, sound: Sound) -> None:
        """Each beep is another guess at one place; they are averaged, the nearer counting for more."""
        known, error = self.bomb or Bomb(sound.pos, 1e6), max(sound.error, 1.0)
        share = known.error**2 / (known.error**2 + error**2)
        x, y, z = (old + (new - old) * share for old, new in zip(known.pos, sound.pos, strict=True))
        self.bomb, self.news = Bomb((x, y, z), error * share**0.5), True
