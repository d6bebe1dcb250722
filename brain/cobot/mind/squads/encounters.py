"""When an encounter begins and ends, who is in it, and how it went.

Source: the thesis's section 8.3, whose encounters end with one side dead. Real ones also break off, so the
group's outcome goes by kills and losses, and there is none if nobody died.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import permutations
from math import dist
from statistics import fmean

from cobot.mind.events import EncounterBegan, EncounterEnded
from cobot.mind.perception.beliefs import Beliefs, Contact
from cobot.mind.squads.role_orders import WIRE_ROLES
from cobot.social.diagrams.cells import LEVELS, MAX_SQUAD, Outcome, Reach, Situation
from cobot.social.diagrams.learning import Case
from cobot.wire.messages import EventKind, Order, Phase, PlayerKind, Role, Vec
from cobot.world import rules
from cobot.world.atlas import Atlas

SQUAD_RADIUS = 900.0  # Mates this near to the bot who made contact join its squad.
FAR_DISTANCE = 700.0  # From this mean distance to the squad, the enemy counts as far away.
CONTACT_SECONDS = 0.5  # Only an enemy seen this recently starts an encounter.
BREAK_OFF_SECONDS = 3.0  # An encounter ends after this long without sight of an enemy.
MAX_SECONDS = 20.0  # An encounter ends after this long, so that roles are decided afresh.
NOTICE_SECONDS = 1.0  # Mates can see a false action only this long after the encounter began.

SquadPicker = Callable[[int, list[int]], list[int]]
"""Makes a squad of the bot who made contact and some of the mates near it, given nearest first."""


@dataclass(eq=False)
class Encounter:
    number: int
    slots: list[int]  # A bot's index here is its seat.
    names: list[str]  # of the bots, by seat
    team_names: list[str]  # of all the team's own bots, dead or alive
    situation: Situation
    round: int
    began: float
    focus: Vec
    spot: int  # the enemy's, at first contact
    enemies: set[int]
    last_seen: float
    seconds: float = 0.0  # that it lasted, once it is over
    killers: set[int] = field(default_factory=set)
    kills: int = 0
    dead: set[int] = field(default_factory=set)
    sightlines: set[tuple[int, int]] = field(default_factory=set)
    """Pairs of seats, of which the first has been able to see what role the second plays."""
    ordered_roles: list[Role] = field(default_factory=list)
    """By seat, the role in each bot's order as the encounter began. A bot with something more urgent to do,
    such as defusing, has none."""

    @property
    def ordered(self) -> dict[int, int]:
        """By seat, those of the ordered roles that are the thesis's, as their bits."""
        roles = enumerate(self.ordered_roles)
        return {seat: WIRE_ROLES.index(role) for seat, role in roles if role in WIRE_ROLES}

    @property
    def all_took_roles(self) -> bool:
        return len(self.ordered) == len(self.slots)

    def case(self, played: int) -> Case:
        return Case(self.situation, played, self._group_outcome(), self._own_outcomes())

    def began_event(self, atlas: Atlas, agreed: list[Role], negotiations: list[int | None]) -> EncounterBegan:
        return EncounterBegan(
            self.number,
            self.round,
            self.place(atlas),
            self.names,
            list(self.situation.weapons),
            self.situation.far,
            self.situation.enemies,
            self.ordered_roles or [Role.NONE] * len(self.slots),
            agreed,
            negotiations,
        )

    def ended_event(self, played: list[Role]) -> EncounterEnded:
        group, own = self._group_outcome(), list(self._own_outcomes())
        return EncounterEnded(
            self.number, self.names, played, group, own, self.kills, len(self.dead), self.seconds
        )

    def place(self, atlas: Atlas) -> str:
        return atlas.places[int(atlas.spot_place[self.spot])]

    def note_sightlines(self, beliefs: Beliefs, atlas: Atlas) -> None:
        if beliefs.now - self.began >= NOTICE_SECONDS:
            spots = {i: beliefs.spot[slot] for i, slot in enumerate(self.slots) if slot in beliefs.bots}
            self.sightlines |= {(k, i) for k, i in permutations(spots, 2) if atlas.sees[spots[k], spots[i]]}

    def _own_outcomes(self) -> tuple[Outcome, ...]:
        return tuple(Outcome(2 * (slot not in self.dead) + (slot in self.killers)) for slot in self.slots)

    def _group_outcome(self) -> Outcome | None:
        losses = len(self.dead)
        if not losses:
            return Outcome.TOTAL_WIN if self.kills else None
        if not self.kills:
            return Outcome.TOTAL_LOSS
        held = losses < len(self.slots) and self.kills >= losses
        return Outcome.PARTIAL_WIN if held else Outcome.PARTIAL_LOSS


def between_rounds(beliefs: Beliefs) -> bool:
    return beliefs.new_round or beliefs.game.phase != Phase.LIVE


def team_names(beliefs: Beliefs) -> list[str]:
    players = beliefs.players.values()
    return [p.identity for p in players if p.team == beliefs.team and p.kind == PlayerKind.COBOT]


def _nearest_mates(spotter: int, near: list[int]) -> list[int]:
    return [spotter, *near][:MAX_SQUAD]


def _slot_mask(slots: list[int]) -> int:
    return sum(1 << slot - 1 for slot in slots)


def _level(percent: float) -> int:
    return min(LEVELS - 1, int(percent * LEVELS / 100))


class Encounters:
    """One team's open encounters."""

    def __init__(self, pick: SquadPicker = _nearest_mates) -> None:
        self.open: list[Encounter] = []
        self._pick = pick
        self._count = 0
        self._standing_roles: dict[int, Role] = {}  # by slot
        self._just_begun: list[Encounter] = []

    def follow(self, beliefs: Beliefs) -> list[Encounter]:
        """Brings the open encounters up to date, and takes out and returns those that are over."""
        over = [encounter for encounter in self.open if not self._update(encounter, beliefs)]
        for encounter in over:
            encounter.seconds = beliefs.now - encounter.began
            self.open.remove(encounter)
        return over

    def begin(self, beliefs: Beliefs) -> Iterator[Encounter]:
        """Opens an encounter round each free bot that sees an enemy."""
        if beliefs.game.phase != Phase.LIVE:
            return
        for contact in beliefs.contacts.values():
            if beliefs.now - contact.time > CONTACT_SECONDS:
                continue
            free = [slot for slot in beliefs.bots if not any(slot in busy.slots for busy in self.open)]
            spotter = next((slot for slot in free if contact.seen_by >> slot - 1 & 1), None)
            if spotter is None:
                continue
            here = beliefs.bots[spotter].pos
            away = {slot: dist(beliefs.bots[slot].pos, here) for slot in free if slot != spotter}
            near = sorted((slot for slot in away if away[slot] < SQUAD_RADIUS), key=away.__getitem__)
            self.open.append(self._new_encounter(sorted(self._pick(spotter, near)), contact, beliefs))
            self._just_begun.append(self.open[-1])
            yield self.open[-1]

    def note_orders(self, orders: Iterable[Order]) -> list[Encounter]:
        """Call it with each tick's orders, which say who really took a role. Returns the new encounters."""
        for order in orders:
            self._standing_roles[order.slot] = order.role
        begun, self._just_begun = self._just_begun, []
        for encounter in begun:
            encounter.ordered_roles = [self._standing_roles.get(slot, Role.NONE) for slot in encounter.slots]
        return begun

    def _new_encounter(self, slots: list[int], first: Contact, beliefs: Beliefs) -> Encounter:
        bodies = [beliefs.bots[slot] for slot in slots]
        seen = [c for c in beliefs.contacts.values() if beliefs.now - c.time <= BREAK_OFF_SECONDS]
        enemies = [c for c in seen if c.seen_by & _slot_mask(slots) or dist(c.pos, first.pos) < SQUAD_RADIUS]
        guns = {rules.reach(enemy.weapon) for enemy in enemies}
        situation = Situation(
            weapons=tuple(Reach(rules.reach(rules.best_gun(body.weapons))) for body in bodies),
            far=fmean(dist(body.pos, first.pos) for body in bodies) >= FAR_DISTANCE,
            enemy_weapon=Reach(guns.pop()) if len(guns) == 1 else Reach.MIXED,
            enemies=len(enemies),
            health=_level(fmean(body.health for body in bodies)),
            armor=_level(fmean(body.armor for body in bodies)),
        )
        self._count += 1
        return Encounter(
            number=self._count,
            slots=slots,
            names=[beliefs.players[slot].identity for slot in slots],
            team_names=team_names(beliefs),
            situation=situation,
            round=beliefs.game.round,
            began=beliefs.now,
            focus=first.pos,
            spot=first.spot,
            enemies={enemy.slot for enemy in enemies},
            last_seen=beliefs.now,
        )

    def _update(self, encounter: Encounter, beliefs: Beliefs) -> bool:
        """Counts this tick's kills and sightings, and returns whether the encounter goes on."""
        if beliefs.new_round:
            return False
        for event in beliefs.events:
            if event.kind != EventKind.KILL:
                continue
            victim = beliefs.players.get(event.target)
            if event.target in encounter.slots:
                encounter.dead.add(event.target)
            elif event.actor in encounter.slots and victim and victim.team != beliefs.team:
                encounter.kills += 1
                encounter.killers.add(event.actor)
        squad = _slot_mask(encounter.slots)
        for contact in beliefs.contacts.values():
            if contact.seen_by & squad and contact.time > encounter.last_seen:
                encounter.enemies.add(contact.slot)
                encounter.focus, encounter.last_seen = contact.pos, contact.time
        return (
            beliefs.game.phase == Phase.LIVE
            and beliefs.now - encounter.last_seen < BREAK_OFF_SECONDS
            and beliefs.now - encounter.began < MAX_SECONDS
            and not encounter.enemies.isdisjoint(beliefs.enemies)
            and any(slot in beliefs.bots for slot in encounter.slots)
        )
