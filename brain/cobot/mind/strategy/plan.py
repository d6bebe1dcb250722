"""What all team plans have in common."""

from abc import ABC, abstractmethod
from typing import Protocol

from cobot.mind.intention import Intention
from cobot.mind.perception.beliefs import Beliefs
from cobot.mind.tactics.posts import Guard, Stance
from cobot.mind.team_context import Situation
from cobot.world.atlas import Objective

Tasks = dict[int, Intention]  # by slot
MOST_OBJECTIVES = 6  # that a plan chooses among
NEAR_OBJECTIVE = 1600.0  # an enemy within this much running is taken to be there for it


class Comrades(Protocol):
    """What a plan needs of the team's social life."""

    def communities(self, beliefs: Beliefs, size: int) -> list[list[int]]: ...
    def announce(self, text: str) -> None: ...


class Plan(ABC):
    def __init__(self, situation: Situation, comrades: Comrades) -> None:
        self.situation, self.beliefs, self._comrades = situation, situation.beliefs, comrades
        self._guards: dict[tuple[str, int], Guard] = {}

    def begin(self) -> None:
        """A round starts."""
        self._guards.clear()

    def observe(self) -> bool:
        """Takes in this tick's percepts. True if the tasks should be handed out afresh."""
        return False

    @abstractmethod
    def tasks(self) -> Tasks:
        """Each living bot's part, as things stand."""

    def end(self, won: bool) -> None:  # noqa: B027 - a plan need not learn
        """The round is decided."""

    def guard(self, name: str, centre: int, stance: Stance = Stance.SPREAD) -> Guard:
        if (name, centre) not in self._guards:
            self._guards[name, centre] = Guard(self.situation, name, centre, stance)
        return self._guards[name, centre]

    def split(self, size: int) -> list[int]:
        """Our living bots, ordered so that each run of `size` are mates who trust each other."""
        groups = self._comrades.communities(self.beliefs, max(size, 1))
        ordered = [slot for group in groups for slot in group if slot in self.beliefs.bots]
        return ordered + [slot for slot in self.beliefs.bots if slot not in ordered]

    def announce(self, text: str) -> None:
        self.situation.note("plan", text=text)
        self._comrades.announce(text)

    def objective_near(self, objectives: list[Objective], spot: int) -> int | None:
        """Which of them someone at this spot is at or heading into."""
        ways = [float(self.situation.navigator.distances_to(goal.spot)[spot]) for goal in objectives]
        return ways.index(min(ways)) if min(ways) < NEAR_OBJECTIVE else None
