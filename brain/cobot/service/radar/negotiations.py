"""The latest negotiations, each with its outcome and any false actions."""

from typing import Any

import msgspec

from cobot.mind.events import EncounterEnded, FalseAction, Negotiation, Note, readable_fields
from cobot.wire.messages import Team

MOST_SHOWN = 12


def _rounded(value: Any) -> Any:
    if isinstance(value, list):
        return [_rounded(item) for item in value]
    return round(value, 2) if isinstance(value, float) else value


class RecentNegotiations:
    def __init__(self) -> None:
        self._negotiations: dict[tuple[Team, int], dict[str, Any]] = {}
        self._encoded: msgspec.Raw | None = None
        self._count = 0

    def note(self, note: Note, round_number: int) -> None:
        team, event = note.team, note.event
        match event:
            case Negotiation(encounter) if len(event.bots) > 1:
                self._count += 1
                fields = {name: _rounded(value) for name, value in readable_fields(event).items()}
                fields |= {"id": self._count, "team": team.name, "round": round_number, "false_actions": []}
                self._negotiations[team, encounter] = fields
                if len(self._negotiations) > MOST_SHOWN:
                    del self._negotiations[next(iter(self._negotiations))]
            case EncounterEnded(encounter) if (team, encounter) in self._negotiations:
                self._negotiations[team, encounter]["outcome"] = readable_fields(event)
            case FalseAction(encounter) if (team, encounter) in self._negotiations:
                self._negotiations[team, encounter]["false_actions"].append(readable_fields(event))
            case _:
                return
        self._encoded = None

    def json(self) -> msgspec.Raw:
        """The newest first. Every frame carries them, so they are encoded only when they change."""
        if self._encoded is None:
            self._encoded = msgspec.Raw(msgspec.json.encode(list(reversed(self._negotiations.values()))))
        return self._encoded
