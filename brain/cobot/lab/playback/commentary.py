"""Tells a match in words, from its ticks and the minds' notes."""

from collections.abc import Callable, Iterator, Sequence

from cobot.mind.events import (
    DebateRecord,
    EncounterEnded,
    FalseAction,
    GrenadeThrown,
    GunGiven,
    Negotiation,
    Note,
    PlanAnnounced,
)
from cobot.social.diagrams.cells import Outcome
from cobot.support.errors import printable
from cobot.wire.messages import EventKind, Role, Team, Tick

OUTCOMES = {
    Outcome.TOTAL_WIN: "wiped them out",
    Outcome.PARTIAL_WIN: "came out ahead",
    Outcome.PARTIAL_LOSS: "came off worse",
    Outcome.TOTAL_LOSS: "were wiped out",
}


class Commentary:
    """Give `tick` to a daemon as its observer and `note` as its journal."""

    def __init__(self, say: Callable[[str], None]) -> None:
        self._say = say
        self._round = -1
        self._began = 0.0
        self._names: dict[int, str] = {}
        self._outcasts: set[str] = set()  # voted out of their latest negotiation
        self._debated: set[tuple[Team, int]] = set()

    def tick(self, tick: Tick) -> None:
        if tick.players is not None:
            self._names = {player.slot: player.name for player in tick.players}
        if tick.game.round != self._round:
            self._round, self._began = tick.game.round, tick.time
            self._say(f"\nRound {self._round}")
        for event in tick.events:
            if event.kind == EventKind.BOMB_PLANTED:
                self._line(tick.time, "", "The bomb is planted.")
            elif event.kind == EventKind.ROUND_END:
                self._line(tick.time, "", f"Round over: {event.text.replace('_', ' ')}.")

    def note(self, note: Note) -> None:
        for number, text in enumerate(self._tell(note)):
            self._line(note.time, note.team.name, "  " + text if number else text)

    def _tell(self, note: Note) -> Iterator[str]:
        match event := note.event:
            case Negotiation() if len(event.bots) > 1:
                self._debated.add((note.team, event.encounter))
                yield from _negotiation(event, self._outcasts)
                self._outcasts = self._outcasts - set(event.bots) | set(event.excluded)
            case EncounterEnded() if (note.team, event.encounter) in self._debated:
                self._debated.remove((note.team, event.encounter))
                if event.group is not None:
                    score = f"{event.kills} killed, {event.losses} lost"
                    yield f"{_listed(event.bots)} {OUTCOMES[event.group]} ({score})."
            case FalseAction(bot=bot, played=played, witnesses=witnesses):
                seen = f"{_listed(witnesses)} saw it" if witnesses else "nobody saw it"
                yield f"{bot} took one role and played {played.name.lower()} instead; {seen}."
            case PlanAnnounced(text):
                yield f"Plan: {text}"
            case GunGiven(slot, to, gun):
                yield f"{self._name(slot)} hands {self._name(to)} his {gun.name.lower()}."
            case GrenadeThrown(slot, grenade, place):
                yield f"{self._name(slot)} throws a {grenade.name.lower()} at {place}."

    def _name(self, slot: int) -> str:
        return self._names.get(slot, f"Player {slot}")

    def _line(self, time: float, team: str, text: str) -> None:
        minutes, seconds = divmod(int(time - self._began), 60)
        self._say(f"{minutes:3}:{seconds:02} {team:2} {printable(text)}")


def _negotiation(event: Negotiation, outcasts: set[str]) -> Iterator[str]:
    bots, debate = event.bots, event.debate
    enemies = "an enemy" if event.enemies == 1 else f"{event.enemies} enemies"
    yield f"{_listed(bots)} meet {enemies} at {event.place}."
    if debate:
        yield from _debate(bots, debate, outcasts)
    verdict = f"{'They try' if event.explored else 'Agreed'}: {_plan(bots, event.roles)}."
    if debate and debate.lied and not event.explored and event.roles != debate.honest_choice:
        verdict += f" Honest lists would have given: {_plan(bots, debate.honest_choice)}."
    yield verdict


def _debate(bots: Sequence[str], debate: DebateRecord, outcasts: set[str]) -> Iterator[str]:
    """A bot that stays voted out gets one short line, since its story has been told."""
    ignored = [name for name in debate.excluded if name in outcasts]
    backers: dict[str, list[str]] = {}
    for name, roles in debate.proposed.items():
        if name not in ignored:
            backers.setdefault(_plan(bots, roles), []).append(name)
    for plan, names in backers.items() if len(backers) > 1 else ():
        yield f"{_listed(names)} {_agree(names, 'propose')}: {plan}."
    for name in debate.lied:
        if name not in ignored:
            how = "shades his list, to test the others" if name in debate.probing else "lies to get his way"
            yield f"{name} {how}, {'and is caught' if name in debate.caught else 'and nobody notices'}."
    for name in bots:
        if name in debate.excluded:
            yield f"{name} is {'still ' * (name in ignored)}voted out."
        elif name in outcasts:
            yield f"{name} is listened to again."


def _plan(bots: Sequence[str], roles: Sequence[Role]) -> str:
    if len(set(roles)) == 1:
        return f"all {roles[0].name.lower()}"
    stormers = [bot for bot, role in zip(bots, roles, strict=True) if role == Role.STORM]
    others = [bot for bot in bots if bot not in stormers]
    return f"{_listed(stormers)} {_agree(stormers, 'storm')}, {_listed(others)} {_agree(others, 'suppress')}"


def _agree(names: Sequence[str], verb: str) -> str:
    return verb if len(names) > 1 else verb + ("es" if verb.endswith("s") else "s")


def _listed(names: Sequence[str]) -> str:
    return " and ".join(filter(None, (", ".join(names[:-1]), names[-1])))
