"""The latest negotiations, each with what came of it."""

from typing import Any

import msgspec

from cobot.mind.events import Note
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
        key, data = (note.team, note.data.get("encounter", -1)), note.data
        if note.kind == "negotiation" and len(data["bots"]) > 1:
            self._count += 1
            known = {"id": self._count, "team": note.team.name, "round": round_number, "false_actions": []}
            self._talks[key] = {name: _brief(value) for name, value in data.items()} | known
            if len(self._talks) > KEPT:
                del self._talks[next(iter(self._talks))]
        elif note.kind == "outcome" and key in self._talks:
            self._talks[key]["outcome"] = data
        elif note.kind == "false_action" and key in self._talks:
            self._talks[key]["false_actions"].append(data)
        else:
            return
        self._encoded = None

    def json(self) -> msgspec.Raw:
        """The newest first. Every frame carries them, so they are encoded only when they change."""
        if self._encoded is None:
            self._encoded = msgspec.Raw(msgspec.json.encode(list(reversed(self._talks.values()))))
        return self._encoded
