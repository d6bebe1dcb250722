"""A journal through which a mind's present state can be read as well, as the radar does."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from cobot.mind.agent.agent import Agent
from cobot.mind.agent.options import Option, Outlook
from cobot.mind.events import Journal, Note
from cobot.mind.intention import Intention
from cobot.mind.team_context import Situation


@dataclass
class Thoughts:
    """One mind after its latest tick. It is the mind's own state: read it between ticks, and never write."""

    situation: Situation
    tasks: dict[int, Intention] = field(default_factory=dict)
    agents: Mapping[int, Agent] = field(default_factory=dict)
    desires: dict[int, dict[Option, Intention | None]] = field(default_factory=dict)
    """By slot: what each of a bot's options came to when it was last weighed."""

    def overhear(self, slot: int, options: tuple[Option, ...]) -> tuple[Option, ...]:
        """The same options, which now leave their results in `desires`."""
        results = self.desires[slot] = {}

        def overheard(option: Option) -> Option:
            def weigh(outlook: Outlook) -> Intention | None:
                results[option] = option(outlook)
                return results[option]

            return weigh

        return tuple(map(overheard, options))


@dataclass
class Insight:
    """Each mind that is given this as its journal adds itself to `minds`."""

    journal: Journal
    minds: list[Thoughts] = field(default_factory=list)

    def __call__(self, note: Note) -> None:
        self.journal(note)


def open_to(journal: Journal, situation: Situation) -> Thoughts | None:
    """Where a new mind is to keep its thoughts, if its journal wants them."""
    if not isinstance(journal, Insight):
        return None
    journal.minds.append(Thoughts(situation))
    return journal.minds[-1]
