"""Each side's hit rate and kills by the head, which the bridge counts for every player alike."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from cobot.lab.host.server import Server
from cobot.lab.matches.scoreboard import Scoreboard
from cobot.wire.messages import Team
from cobot.world.rules import SIDES

_LINE = re.compile(r"\[CO-Bot\] #(\d+) hit (\d+) of (\d+) shots, (\d+) of (\d+) kills by the head")


class Accuracy(NamedTuple):
    hits: int = 0
    shots: int = 0
    """Those fired with an enemy in view."""
    headshot_kills: int = 0
    kills: int = 0

    @classmethod
    def total(cls, parts: Iterable["Accuracy"]) -> "Accuracy":
        return cls(*map(sum, zip(*parts, strict=True)))

    @property
    def shares(self) -> dict[str, float | None]:
        return {
            "hit_rate": self.hits / self.shots if self.shots else None,
            "headshot_kills": self.headshot_kills / self.kills if self.kills else None,
        }


def read_accuracy(server: Server, board: Scoreboard) -> dict[Team, Accuracy]:
    server.send("cobot_accuracy")
    found = (match for line in server.advance(0.05) if (match := _LINE.search(line)))
    counts = {int(match[1]): Accuracy(*map(int, match.groups()[1:])) for match in found}
    return {
        side: Accuracy.total(
            counts.get(userid, Accuracy()) for userid, player in board.players.items() if player.team == side
        )
        for side in SIDES
    }
