"""Who plays a side: the WHO of `cobot match`, and the console commands that bring its bots in."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from cobot.admin.settings import PERCENTAGE
from cobot.mind.mind_setup import MindSetup
from cobot.mind.settings import TeamSettings
from cobot.mind.team import TeamMind
from cobot.support.documents import as_choice, read_toml, validation_messages, without_repeats
from cobot.support.errors import CobotError
from cobot.support.files import expanded
from cobot.wire.messages import Team

LEVELS = ("beginner", "easy", "normal", "hard", "expert", "inhuman")


@dataclass(frozen=True)
class Cobot:
    level: str = "expert"
    settings: TeamSettings = field(default_factory=TeamSettings)
    brain: str | None = None
    """The user's class that thinks for this side, as `FILE.py:Class` or `module:Class`."""
    names: tuple[str, ...] = ()
    """Names for the first bots to join, so that a store knows them again in the next match."""
    make_mind: Callable[[MindSetup], TeamMind] | None = None
    """For a match in this process: makes the side's mind, of which `brain` is then only the name."""
    label: str = field(default="cobot", compare=False)
    """What results and recordings call it."""

    def join(self, team: Team, count: int, present: int) -> list[str]:
        """The commands that seat `count` bots, when so many of this kind are `present` already."""
        add = f"cobot_add_{team.name.lower()} {self.level}"
        return ([f'{add} "{name}"' for name in self.names] + [add] * count)[:count]


@dataclass(frozen=True)
class Yapb:
    level: int

    @property
    def label(self) -> str:
        return f"yapb:{self.level}"

    def join(self, team: Team, count: int, present: int) -> list[str]:
        """By quota: `yb add` races with it, and can swap a bot for one of the default level."""
        return [
            f"yb_difficulty_min {self.level}",
            f"yb_difficulty_max {self.level}",
            f"yb_join_team {team.name.lower()}",
            f"yb_quota {present + count}",
        ]


@dataclass(frozen=True)
class Zbot:
    level: int

    @property
    def label(self) -> str:
        return f"zbot:{self.level}"

    def join(self, team: Team, count: int, present: int) -> list[str]:
        return [f"bot_difficulty {self.level}"] + [f"bot_add_{team.name.lower()}"] * count


@dataclass(frozen=True)
class Nobody:
    """A dummy that cannot be seen or hurt, so that only the objective can win a round."""

    label = "none"

    def join(self, team: Team, count: int, present: int) -> list[str]:
        return [f"cobot_add_dummy {team.name.lower()}"] * count


Contestant = Cobot | Yapb | Zbot | Nobody

_PLAIN: list[Contestant] = [Nobody(), *map(Yapb, range(5)), *map(Zbot, range(4))]
_WITHOUT_OPTIONS: dict[str, Contestant] = {who.label: who for who in _PLAIN}
_SHORT_FOR = {"solo": "teamwork=false"}
_SETTING_FOR = {"roles": "social.roles", "detector": "social.detector"}
_LISTS = ("social.cast", "tactics.plays", "tactics.style.grenades")


def parse_who(who: str) -> Contestant:
    """Reads `yapb:4`, `zbot:0`, `none`, `cobot` or `cobot:solo,level=hard,tactics.name=2`."""
    if (plain := ":".join(map(as_choice, who.split(":")))) in _WITHOUT_OPTIONS:
        return _WITHOUT_OPTIONS[plain]
    name, _, options = who.partition(":")
    if as_choice(name) != "cobot":
        raise CobotError(f"{who!r} is no contestant: choose yapb:0-4, zbot:0-3, none or cobot[:OPTIONS]")
    chosen = without_repeats(_split(option) for option in options.split(",") if option.strip())
    level, brain = chosen.pop("level", None), chosen.pop("brain", None)
    profile = _read_profile(expanded(chosen.pop("profile"))) if "profile" in chosen else TeamSettings()
    settings = profile.model_dump(exclude_unset=True)
    for key, value in chosen.items():
        _assign(settings, key, value)
    try:
        team = TeamSettings.model_validate(settings)
    except ValidationError as error:
        raise CobotError(f"in {who!r}, {next(validation_messages(TeamSettings, error, 'option'))}") from None
    level = as_choice(level) or (team.aim.level if team.aim else Cobot.level)
    if level not in LEVELS and not re.fullmatch(PERCENTAGE, level):
        raise CobotError(f"{level!r} is no level: choose {', '.join(LEVELS)}, or a skill from 0% to 100%")
    return Cobot(level.replace(" ", ""), team, brain, label=who.strip())


def _split(option: str) -> tuple[str, str]:
    key, _, value = _SHORT_FOR.get(as_choice(option), option).partition("=")
    if not value.strip():
        raise CobotError(f"cobot's option {option!r} should be solo or NAME=VALUE")
    parts = key.split(".")
    names = [as_choice(part) for part in parts]
    if names[:2] == ["tactics", "styles"]:
        names[2:3] = parts[2:3]  # A bot's name keeps its letter case.
    key = ".".join(names)
    return _SETTING_FOR.get(key, key), value.strip()


def _assign(settings: dict[str, Any], dotted_name: str, value: str) -> None:
    *tables, name = dotted_name.split(".")
    for table in tables:
        settings = settings.setdefault(table, {})
        if not isinstance(settings, dict):
            raise CobotError(f"cobot has no option {dotted_name!r}")
    settings[name] = value.split("+") if dotted_name in _LISTS else value


def _read_profile(path: Path) -> TeamSettings:
    try:
        return read_toml(TeamSettings, path)
    except OSError as error:
        raise CobotError(f"cannot read the profile {path}: {error.strerror}") from None
