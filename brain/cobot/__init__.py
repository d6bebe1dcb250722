"""CO-Bot: Counter-Strike 1.6 bots that play as a team.

The names here are the public ones, and docs/research.md describes them. Each is imported on first use.
"""

TYPE_CHECKING = False  # Importing typing would take longer than all the rest.
if TYPE_CHECKING:
    from cobot.lab.diagrams.shipped import diagram
    from cobot.lab.environment.env import parallel_env
    from cobot.lab.environment.negotiation_env import negotiation_env
    from cobot.lab.export import read_tables
    from cobot.mind.custom import Command, TeamBrain
    from cobot.mind.events import Negotiation, Option
    from cobot.mind.perception.beliefs import Beliefs
    from cobot.support.errors import CobotError
    from cobot.wire.messages import Body, Item, Pace, Role, State, Team
    from cobot.wire.recording import Recording
    from cobot.world.atlas import Atlas

__all__ = [
    "Atlas",
    "Beliefs",
    "Body",
    "CobotError",
    "Command",
    "Item",
    "Negotiation",
    "Option",
    "Pace",
    "Recording",
    "Role",
    "State",
    "Team",
    "TeamBrain",
    "diagram",
    "negotiation_env",
    "parallel_env",
    "read_tables",
]

_HOMES = {
    "support.errors": ("CobotError",),
    "lab.diagrams.shipped": ("diagram",),
    "lab.environment.env": ("parallel_env",),
    "lab.environment.negotiation_env": ("negotiation_env",),
    "lab.export": ("read_tables",),
    "mind.perception.beliefs": ("Beliefs",),
    "mind.custom": ("Command", "TeamBrain"),
    "mind.events": ("Negotiation", "Option"),
    "wire.messages": ("Body", "Item", "Pace", "Role", "State", "Team"),
    "wire.recording": ("Recording",),
    "world.atlas": ("Atlas",),
}


if not TYPE_CHECKING:  # or a type checker would accept any name

    def __getattr__(name: str) -> object:
        from importlib import import_module

        for home, names in _HOMES.items():
            if name in names:
                return globals().setdefault(name, getattr(import_module(f"cobot.{home}"), name))
        raise AttributeError(f"module 'cobot' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
