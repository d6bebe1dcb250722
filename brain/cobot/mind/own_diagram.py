"""What a team's mind needs of a researcher's diagram of plays, as `cobot.diagram` gives one."""

from collections.abc import Sequence
from typing import Protocol, runtime_checkable

from cobot.mind.perception.beliefs import Beliefs
from cobot.mind.plays import AnyPlay
from cobot.social.diagrams.plays.tables import PlayTables


@runtime_checkable
class OwnDiagram(Protocol):
    def with_added(self, plays: Sequence[AnyPlay]) -> list[AnyPlay]: ...

    def observed(self, beliefs: Beliefs) -> tuple[int, ...]: ...

    def tables(self, observed: tuple[int, ...]) -> PlayTables: ...
