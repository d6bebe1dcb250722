"""The latest negotiations, each with what came of it."""

from typing import Any

import msgspec

from cobot.mind.events import EncounterEnded, FalseAction, Negotiation, Note, readable_fields
from cobot.wire.messages import Team

KEPT = 12


def _brief(value: Any) -> Any:
    if isinstance(value, list):
        return [_brief(item) for item in value]
    return round(value, 2) if isinstance(value, float) else value


class Talks:
    def __init__(self) -> None:
        self._talks: dict[tuple[Team, int], dict[str, Any]] = {}
        self._encoded: msgspec.Raw | None = None
        self._count = 0

    def note(self, note: Note, round_number: int) -> None:
        team, event = note.team, note.event
        match event:
            case Negotiation(encounter) if len(event.bots) > 1:
                self._count += 1
                fields = {name: _brief(value) for name, value in readable_fields(event).items()}
                fields |= {"id": self._count, "team": team.name, "round": round_number, "false_actions": []}
                self._talks[team, encounter] = fields
                if len(self._talks) > KEPT:
                    del self._talks[next(iter(self._talks))]
            case EncounterEnded(encounter) if (team, encounter) in self._talks:
                self._talks[team, encounter]["outcome"] = readable_fields(event)
            case FalseAction(encounter) if (team, encounter) in self._talks:
                self._talks[team, encounter]["false_actions"].append(readable_fields(event))
            case _:
                return
        self._encoded = None

    def json(self) -> msgspec.Raw:
        """The newest first. Every frame carries them, so they are encoded only when they change."""
        if self._encoded is None:
            self._encoded = msgspec.Raw(msgspec.json.encode(list(reversed(self._talks.values()))))
        return self._encoded
