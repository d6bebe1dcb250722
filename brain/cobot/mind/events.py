"""What the mind says of its own decisions, for commentary, experiments and debugging."""

from collections.abc import Callable
from typing import Any, NamedTuple

from cobot.wire.messages import Team


class Note(NamedTuple):
    time: float
    team: Team
    kind: str
    data: dict[str, Any]


Journal = Callable[[Note], None]
