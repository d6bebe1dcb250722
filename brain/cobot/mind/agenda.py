"""What a squad is about to negotiate. A researcher's rules are told it; CO-Bot's own have no need of it."""

from typing import NamedTuple

from cobot.mind.events import Option
from cobot.social.diagrams.cells import LEVEL_NAMES, MAX_SQUAD, Situation
from cobot.social.diagrams.plays.facts import STATES, Facts


class Agenda(NamedTuple):
    moment: str
    place: str
    squad: list[str]
    """The bots' names, by seat."""
    menu: list[Option]
    facts: Facts | Situation | None = None
    """What the squad's diagram is given. None over a gun."""

    @property
    def situation(self) -> dict[str, str]:
        """What the whole squad knows, in words, by the names of its diagram's nodes."""
        known = {"moment": self.moment, "place": self.place}
        match facts := self.facts:
            case Facts():
                known |= {node: STATES[node][state] for node, state in facts.states().items()}
            case Situation():
                known |= {f"weapon_{n}": gun.name.lower() for n, gun in enumerate(facts.weapons, 1)}
                known |= {
                    "distance": "far" if facts.far else "near",
                    "enemy_weapon": facts.enemy_weapon.name.lower(),
                    "enemy_number": str(min(facts.enemies, MAX_SQUAD)),
                    "friendly_health": LEVEL_NAMES[facts.health],
                    "friendly_armor": LEVEL_NAMES[facts.armor],
                }
        return known
