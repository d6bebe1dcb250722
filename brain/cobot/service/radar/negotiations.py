"""The latest entries of the page's Negotiations panel: negotiations, and the promises that were broken."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import msgspec

from cobot.mind.events import (
    ClaimExposed,
    FalseAction,
    HumanConduct,
    Negotiation,
    NegotiationEnded,
    Note,
    readable_fields,
)
from cobot.mind.talk.narration import (
    describe_option,
    occasion,
    summarise_negotiation,
    tell_broken_promise,
    tell_exposure,
    tell_false_action,
    tell_outcome,
)
from cobot.wire.messages import Team

MOST_SHOWN = 8  # for each team
Entry = dict[str, Any]


class Mark(NamedTuple):
    """What the timeline knows of an entry."""

    kind: str  # "talk", "lie", or "broken" for a broken promise or a claim that was seen to be false
    team: str
    id: int  # counts up within a game


def _rounded(value: Any) -> Any:
    if isinstance(value, list):
        return [_rounded(item) for item in value]
    if isinstance(value, dict):
        return {key: _rounded(item) for key, item in value.items()}
    return round(value, 2) if isinstance(value, float) else value


def _for_page(event: Negotiation) -> Entry:
    fields: Entry = _rounded(readable_fields(event))
    return fields | {
        "kind": "lie" if event.lied else "talk",
        "title": occasion(event),
        "summary": summarise_negotiation(event),
        "options": [describe_option(event.bots, option) for option in event.options],
        "roles": [role.name.lower() for role in event.roles],
        "afterwards": [],
    }


class RecentNegotiations:
    def __init__(self) -> None:
        self._entries: dict[Team, list[Entry]] = {}
        self._encoded: msgspec.Raw | None = None
        self._count = 0

    def note(self, note: Note, round_number: int, names: Mapping[int, str]) -> Mark | None:
        """Returns a mark if the note made a new entry. `names` are by slot."""
        match event := note.event:
            case Negotiation():
                return self._add(note, _for_page(event))
            case NegotiationEnded(number):
                self._append(note.team, number, tell_outcome(event))
                return None
            case FalseAction(number):
                title, sentence = "see a promise broken", tell_false_action(event)
                self._append(note.team, number, sentence)
            case ClaimExposed(number):
                title, sentence = "find out a lie", tell_exposure(event)
                self._append(note.team, number, sentence)
            case HumanConduct(slot=slot, role=role, kept=False):
                title = "see a promise broken"
                sentence = tell_broken_promise(names.get(slot, "A player"), role)
            case _:
                return None
        return self._add(note, {"kind": "broken", "round": round_number, "title": title, "summary": sentence})

    def json(self) -> msgspec.Raw:
        """The newest first. It is the same object until they change."""
        if self._encoded is None:
            entries = [entry for team in self._entries.values() for entry in team]
            self._encoded = msgspec.Raw(msgspec.json.encode(sorted(entries, key=lambda it: -it["id"])))
        return self._encoded

    def _add(self, note: Note, entry: Entry) -> Mark:
        self._count += 1
        self._encoded = None
        entries = self._entries.setdefault(note.team, [])
        entries.append(entry | {"id": self._count, "team": note.team.name, "time": note.time})
        del entries[:-MOST_SHOWN]
        return Mark(entry["kind"], note.team.name, self._count)

    def _append(self, team: Team, number: int, sentence: str) -> None:
        """Adds to what came of a negotiation, if it is still shown."""
        for entry in reversed(self._entries.get(team, ())):
            if entry.get("number") == number:
                entry["afterwards"].append(sentence)
                self._encoded = None
                return
