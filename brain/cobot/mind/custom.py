"""A researcher's team brain: it overrides what it cares about, and the rest stays CO-Bot's."""

from dataclasses import replace
from enum import Enum
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from cobot.mind.custom_rules import RULES, RuleCaller
from cobot.mind.events import Negotiation
from cobot.mind.intention import Intention
from cobot.mind.mind_setup import MindSetup
from cobot.mind.own_diagram import OwnDiagram
from cobot.mind.perception.beliefs import Beliefs
from cobot.mind.squads.role_orders import WIRE_ROLES
from cobot.mind.strategy.destinations import Destinations, destination_names
from cobot.mind.team import TeamMind
from cobot.mind.team_context import TeamContext
from cobot.social.diagrams.cells import Floats
from cobot.support.errors import CobotError
from cobot.wire.messages import Body, Pace, Role, Vec
from cobot.world.atlas import Atlas

Kind = TypeVar("Kind", bound=Enum)


class Command(NamedTuple):
    """What one bot is to do. Whatever is None is left to CO-Bot."""

    destination: str | Vec | None = None
    """One of `TeamBrain.destinations`, or a position."""
    role: Role | None = None
    """Its part in any encounter, `STORM` or `SUPPRESS`, whatever its squad agrees."""
    pace: Pace | None = None


class TeamBrain:
    """Subclass it and override any of the methods. One is made, with no arguments, for each side and match.

    The attributes are set once it has been made. The rules `lie`, `vote`, `trust` and `negotiate` are called
    only if they are overridden; otherwise CO-Bot's own applies. After the parameters shown, a rule may have
    any of `judge`, `subject`, `squad`, `menu` and `situation`, which are filled by name.
    """

    beliefs: Beliefs
    """All that the team knows, revised before each tick's commands."""
    atlas: Atlas
    destinations: list[str]
    """`stay`, `bomb`, `enemy` and the map's places."""
    rng: np.random.Generator
    """Seeded by the match."""
    play_diagram: OwnDiagram | None = None
    """Yours to set, in `__init__`: a `cobot.diagram("plays")` to use in place of the shipped one."""

    def begin_round(self) -> None:
        """Called before a round's first command."""

    def command(self, bot: Body) -> Command | None:
        """Called each tick for each living bot. None leaves it to the team's usual plan."""
        return None

    def lie(
        self, sincere: Floats, selfish: Floats, trust: float, *args: Any, **kwargs: Any
    ) -> ArrayLike | None:
        """The list that a trickster sends to a mate who has this `trust` in it. None is the truth.

        Its `judge` is that mate, and its `subject` the trickster. It may also ask for `honest_range`.
        """
        raise NotImplementedError

    def vote(self, passed: bool, trust: float, *args: Any, **kwargs: Any) -> bool | None:
        """Whether a judge votes to count a mate's list, which has `passed` CO-Bot's test or not.

        None is CO-Bot's own vote. It may also ask for `told`, `own` and `honest_range`.
        """
        raise NotImplementedError

    def trust(self, before: float, kept_faith: bool, *args: Any, **kwargs: Any) -> float:
        """A judge's trust in a mate, from 0 to 1, after testing its list or seeing what it did."""
        raise NotImplementedError

    def negotiate(self, heard: Floats, trust: Floats, *args: Any, **kwargs: Any) -> int:
        """The number of the option that a squad plays. It has no `judge` or `subject`.

        `heard[k, i]` is the list of utilities that bot i sent to bot k, and `trust[k, i]` k's trust in i.
        """
        raise NotImplementedError

    def outcome(self, negotiation: Negotiation, died: list[str], killers: list[str]) -> None:
        """Called once the play that a squad agreed on is over. One over a gun is over at once."""


def _overrides(kind: type[TeamBrain], method: str) -> bool:
    return getattr(kind, method) is not getattr(TeamBrain, method)


def rule_caller(brain: TeamBrain) -> RuleCaller:
    return RuleCaller({name: getattr(brain, name) for name in RULES if _overrides(type(brain), name)})


def custom_mind(kind: type[TeamBrain], setup: MindSetup) -> TeamMind:
    brain, settings, atlas = kind(), setup.settings, setup.atlas
    caller = rule_caller(brain)
    if not isinstance(diagram := brain.play_diagram, OwnDiagram | None):
        raise CobotError(f"play_diagram is {diagram!r}, not a cobot.diagram('plays') or None")
    if diagram or _overrides(kind, "command"):  # The bots would be taught roles or plays that are not theirs.
        social = settings.social.model_copy(update={"learn": False})
        settings = settings.model_copy(update={"social": social})
    if caller.needs_thesis_menu:
        settings = settings.with_default_menu("thesis")
    setup = replace(
        setup, rules=caller.rules, announce_agenda=caller.begin, journal=caller.following(setup.journal)
    )
    mind = TeamMind(replace(setup, settings=settings, own_diagram=diagram))
    brain.beliefs, brain.atlas, brain.rng = mind.context.beliefs, atlas, setup.rng.spawn(1)[0]
    brain.destinations = destination_names(atlas)
    mind.overrule = _Commander(brain, mind.context).overrule
    mind.skips_quiet_ticks = not _overrides(kind, "command")  # Rules alone leave the bots' timing as it is.
    return mind


def _member(kind: type[Kind], given: object) -> Kind | None:
    """A plain number will do, but not a member of another enumeration that has the same one."""
    if given is None or isinstance(given, kind):
        return given
    if isinstance(given, Enum) or given not in tuple(kind):
        name = kind.__name__
        raise CobotError(f"a Command's {name.lower()} is a cobot.{name} or None, not {given!r}")
    return kind(given)


class _Commander:
    """Turns a team brain's commands into tasks and roles."""

    def __init__(self, brain: TeamBrain, context: TeamContext) -> None:
        self._brain, self._beliefs = brain, context.beliefs
        self._destinations, self._commanded = Destinations(context), context.commanded
        self._round: int | None = None

    def overrule(self, bot: Body, task: Intention) -> tuple[Intention, Role | None]:
        if self._round != self._beliefs.game.round:
            self._round = self._beliefs.game.round
            self._brain.begin_round()
        self._commanded.discard(bot.slot)
        if (command := self._brain.command(bot)) is None:
            return task, None
        if not isinstance(command, Command):
            raise CobotError(f"command gave {command!r}, not a cobot.Command or None")
        role, pace = _member(Role, command.role), _member(Pace, command.pace)
        if role and role not in WIRE_ROLES:
            raise CobotError(f"a Command's role is STORM or SUPPRESS: only a play gives {role.name}")
        if command.destination is None and pace is None:
            return task, role
        self._commanded.add(bot.slot)
        if command.destination is not None:
            task = self._destinations.intention(bot, command.destination)
        return replace(task, pace=task.pace if pace is None else pace), role
