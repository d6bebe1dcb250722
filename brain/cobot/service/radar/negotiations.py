"""The latest negotiations, each with its outcome and any false actions."""

from typing import Any

import msgspec

from cobot.mind.events import ClaimExposed, FalseAction, Negotiation, NegotiationEnded, Note, readable_fields
from cobot.mind.talk.narration import (
    describe_option,
    occasion,
    tell_exposure,
    tell_false_action,
    tell_negotiation,
    tell_outcome,
)
from cobot.wire.messages import Team

MOST_SHOWN = 12


def _rounded(value: Any) -> Any:
    if isinstance(value, list):
        return [_rounded(item) for item in value]
    if isinstance(value, dict):
        return {key: _rounded(item) for key, item in value.items()}
    return round(value, 2) if isinstance(value, float) else value


def _for_page(event: Negotiation) -> dict[str, Any]:
    fields: dict[str, Any] = _rounded(readable_fields(event))
    return fields | {
        "options": [describe_option(event.bots, option) for option in event.options],
        "play": event.options[event.chosen].play,
        "roles": [role.name.lower() for role in event.roles],
        "occasion": occasion(event),
        "story": list(tell_negotiation(event)),
        "false_actions": [],
    }


class RecentNegotiations:
    def __init__(self) -> None:
        self._negotiations: dict[tuple[Team, int], dict[str, Any]] = {}
        self._encoded: msgspec.Raw | None = None
        self._count = 0

    def note(self, note: Note) -> None:
        team, event = note.team, note.event
        match event:
            case Negotiation(number):
                self._count += 1
                self._negotiations[team, number] = _for_page(event) | {
                    "id": self._count,
                    "team": team.name,
                    "time": note.time,
                }
                if len(self._negotiations) > MOST_SHOWN:
                    del self._negotiations[next(iter(self._negotiations))]
            case NegotiationEnded(number) if (team, number) in self._negotiations:
                self._negotiations[team, number]["outcome"] = tell_outcome(event)
            case FalseAction(number) if (team, number) in self._negotiations:
                self._negotiations[team, number]["false_actions"].append(tell_false_action(event))
            case ClaimExposed(number) if (team, number) in self._negotiations:
                self._negotiations[team, number]["false_actions"].append(tell_exposure(event))
            case _:
                return
        self._encoded = None

    def json(self) -> msgspec.Raw:
        """The newest first, and of two at one time the one with a lie.

        Every frame carries them, so they are encoded only when they change.
        """
        if self._encoded is None:
            shown = sorted(self._negotiations.values(), key=lambda it: (it["time"], bool(it.get("lied"))))
            self._encoded = msgspec.Raw(msgspec.json.encode(shown[::-1]))
        return self._encoded
