"""Text commentary on a match, from its ticks and the journal."""

from collections.abc import Callable, Iterator

from cobot.mind.events import (
    ClaimExposed,
    EncounterEnded,
    FalseAction,
    GrenadeThrown,
    GunGiven,
    Negotiation,
    NegotiationEnded,
    Note,
    PlanAnnounced,
)
from cobot.mind.talk.narration import (
    listed,
    occasion,
    tell_exposure,
    tell_false_action,
    tell_negotiation,
    tell_outcome,
)
from cobot.social.diagrams.cells import Outcome
from cobot.support.errors import printable
from cobot.wire.messages import EventKind, Team, Tick

OUTCOMES = {
    Outcome.TOTAL_WIN: "won their fight",
    Outcome.PARTIAL_WIN: "came out ahead",
    Outcome.PARTIAL_LOSS: "came off worse",
    Outcome.TOTAL_LOSS: "lost their fight",
}


class Commentary:
    """Give `tick` to a daemon as its observer and `note` as its journal."""

    def __init__(self, say: Callable[[str], None]) -> None:
        self._say = say
        self._round = -1
        self._round_start = 0.0
        self._names: dict[int, str] = {}
        self._voted_out: set[str] = set()  # bots who were voted out of their latest negotiation
        self._won_by_lying: dict[tuple[Team, int], Negotiation] = {}  # those of this round that are not over

    def tick(self, tick: Tick) -> None:
        if tick.players is not None:
            self._names = {player.slot: player.name for player in tick.players}
        if tick.game.round != self._round:
            self._round, self._round_start = tick.game.round, tick.time
            self._won_by_lying.clear()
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
            case Negotiation():
                yield f"{listed(event.bots)} {occasion(event)}."
                yield from tell_negotiation(event, self._voted_out)
                self._voted_out = self._voted_out - set(event.bots) | set(event.excluded)
                if event.gained_by_lying:
                    self._won_by_lying[note.team, event.number] = event
            case NegotiationEnded(number) if won := self._won_by_lying.pop((note.team, number), None):
                yield f"After {listed(won.gained_by_lying)} lied about {won.place}: {tell_outcome(event)}"
            case EncounterEnded(bots=bots, group=group) if len(bots) > 1 and group is not None:
                yield f"{listed(bots)} {OUTCOMES[group]} ({event.kills} killed, {event.losses} lost)."
            case FalseAction():
                yield tell_false_action(event)
            case ClaimExposed():
                yield tell_exposure(event)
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
