"""Text commentary on a match, from its ticks and the journal."""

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
        self._round_start = 0.0
        self._names: dict[int, str] = {}
        self._voted_out: set[str] = set()  # bots who were voted out of their latest negotiation
        self._open_encounters: set[tuple[Team, int]] = set()

    def tick(self, tick: Tick) -> None:
        if tick.players is not None:
            self._names = {player.slot: player.name for player in tick.players}
        if tick.game.round != self._round:
            self._round, self._round_start = tick.game.round, tick.time
            self._say(f"\nRound {self._round}")
        for event in tick.events:
            if event.kind == EventKind.BOMB_PLANTED:
                self._line(tick.time, "", "The bomb is planted.")
            elif event.kind == EventKind.ROUND_END:
                self._line(tick.time, "", f"Round over: {event.text.replace('_', ' ')}.")

    def note(self, note: Note) -> None:
        for number, text in enumerate(self._sentences(note)):
            self._line(note.time, note.team.name, "  " + text if number else text)

    def _sentences(self, note: Note) -> Iterator[str]:
        match event := note.event:
            case Negotiation() if len(event.bots) > 1:
                self._open_encounters.add((note.team, event.encounter))
                yield from _negotiation(event, self._voted_out)
                self._voted_out = self._voted_out - set(event.bots) | set(event.excluded)
            case EncounterEnded() if (note.team, event.encounter) in self._open_encounters:
                self._open_encounters.remove((note.team, event.encounter))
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
        minutes, seconds = divmod(int(time - self._round_start), 60)
        self._say(f"{minutes:3}:{seconds:02} {team:2} {printable(text)}")


def _negotiation(event: Negotiation, voted_out: set[str]) -> Iterator[str]:
    bots, debate = event.bots, event.debate
    enemies = "an enemy" if event.enemies == 1 else f"{event.enemies} enemies"
    yield f"{_listed(bots)} meet {enemies} at {event.place}."
    if debate:
        yield from _debate(bots, debate, voted_out)
    verdict = f"{'They try' if event.explored else 'Agreed'}: {_describe_roles(bots, event.roles)}."
    if debate and debate.lied and not event.explored and event.roles != debate.honest_choice:
        verdict += f" Honest lists would have given: {_describe_roles(bots, debate.honest_choice)}."
    yield verdict


def _debate(bots: Sequence[str], debate: DebateRecord, voted_out: set[str]) -> Iterator[str]:
    """A bot that was voted out last time too gets one short line, so that its lies are not repeated."""
    ignored = [name for name in debate.excluded if name in voted_out]
    backers: dict[str, list[str]] = {}
    for name, roles in debate.proposed.items():
        if name not in ignored:
            backers.setdefault(_describe_roles(bots, roles), []).append(name)
    for proposal, names in backers.items() if len(backers) > 1 else ():
        yield f"{_clause(names, 'propose')}: {proposal}."
    for name in debate.lied:
        if name not in ignored:
            how = "shades his list, to test the others" if name in debate.probing else "lies to get his way"
            yield f"{name} {how}, {'and is caught' if name in debate.caught else 'and nobody notices'}."
    for name in bots:
        if name in debate.excluded:
            yield f"{name} is {'still ' * (name in ignored)}voted out."
        elif name in voted_out:
            yield f"{name} is listened to again."


def _describe_roles(bots: Sequence[str], roles: Sequence[Role]) -> str:
    if len(set(roles)) == 1:
        return f"all {roles[0].name.lower()}"
    stormers = [bot for bot, role in zip(bots, roles, strict=True) if role == Role.STORM]
    others = [bot for bot in bots if bot not in stormers]
    return f"{_clause(stormers, 'storm')}, {_clause(others, 'suppress')}"


def _clause(names: Sequence[str], verb: str) -> str:
    """Such as "Ash and Bo storm" or "Cy suppresses"."""
    ending = "" if len(names) > 1 else "es" if verb.endswith("s") else "s"
    return f"{_listed(names)} {verb}{ending}"


def _listed(names: Sequence[str]) -> str:
    return " and ".join(filter(None, (", ".join(names[:-1]), names[-1])))
