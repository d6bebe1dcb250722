"""Finds the class that thinks for each side of a match: CO-Bot's own, or the user's."""

import importlib
import importlib.util
import sys
import traceback
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, redirect_stdout
from dataclasses import dataclass
from functools import cache, partial
from operator import attrgetter
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np
from msgspec.structs import replace

from cobot.lab.matches.contestants import Cobot
from cobot.lab.matches.hook_spelling import check_spelling
from cobot.lab.parallel.workers import Terminated
from cobot.mind.agenda import Agenda
from cobot.mind.brain import Brain
from cobot.mind.custom import TeamBrain, custom_mind, rule_caller
from cobot.mind.events import CONTACT, Journal
from cobot.mind.settings import TeamSettings
from cobot.mind.squads.negotiation_record import thesis_menu
from cobot.mind.team import TeamMind
from cobot.service.daemon_setup import BrainLike, MakeBrain
from cobot.social.negotiation.custom import CustomRules
from cobot.social.society import Society
from cobot.support.errors import CobotError
from cobot.support.files import expanded
from cobot.wire.messages import Orders, Team, Tick
from cobot.world.atlas import Atlas


@dataclass(frozen=True)
class _BrainPerSide:
    """A class for each side, which is shown only that side's view and commands only its bots."""

    thinkers: Mapping[Team, BrainLike]
    sides: dict[int, Team]  # by slot

    @property
    def minds(self) -> list[TeamMind]:
        """Those of CO-Bot's own brains. A user's class with a `think` of its own has none to show."""
        return [mind for each in self.thinkers.values() if isinstance(each, Brain) for mind in each.minds]

    def think(self, tick: Tick) -> Orders:
        answer = Orders(tick.epoch, tick.seq, [], [])
        self.sides.update((player.slot, player.team) for player in tick.players or ())
        for team, mind in self.thinkers.items():
            with _explaining_user_errors("the brain crashed"):
                part = mind.think(replace(tick, views=[view for view in tick.views if view.team == team]))
            if not isinstance(part, Orders):
                raise CobotError(f"the brain's think gave {part!r}, not Orders")
            answer.orders += [order for order in part.orders if self.sides.get(order.slot) == team]
            answer.notices += part.notices
        return answer


def brain_factory(cobots: Mapping[Team, Cobot]) -> MakeBrain:
    if not any(who.brain for who in cobots.values()):
        return Brain
    makers = {team: _maker(team, who) for team, who in sorted(cobots.items())}

    def make_brain_per_side(
        atlas: Atlas, settings: Mapping[Team, TeamSettings], society: Society, seed: int, journal: Journal
    ) -> BrainLike:
        with _explaining_user_errors("the brain crashed"):
            minds = {team: make(atlas, settings, society, seed, journal) for team, make in makers.items()}
        return _BrainPerSide(minds, {})

    return make_brain_per_side


@contextmanager
def scenario_rules(brain: str, squad: list[str]) -> Iterator[CustomRules]:
    """A team brain's rules, for a squad that negotiates over the thesis's menu with no game."""
    if not issubclass(kind := _load(brain), TeamBrain):
        raise CobotError(f"{brain} has no rules of negotiation, since it is no cobot.TeamBrain")
    check_spelling(kind)
    with _explaining_user_errors("the brain crashed"), redirect_stdout(sys.stderr):
        made = kind()
        made.rng, caller = np.random.default_rng(0), rule_caller(made)
        caller.begin(Agenda(CONTACT, "", squad, thesis_menu(len(squad))))
        yield caller.rules


def class_name(brain: str) -> str:
    return brain.rpartition(":")[2]


def _maker(team: Team, who: Cobot) -> MakeBrain:
    if who.make_mind:
        return partial(Brain, custom={team: who.make_mind})
    if not who.brain:
        return Brain
    found = _load(who.brain)
    if not issubclass(found, TeamBrain):
        return found
    if not who.settings.teamwork:
        raise CobotError(f"{who.brain} thinks for a whole team, so it cannot play solo")
    check_spelling(found)
    return partial(Brain, custom={team: partial(custom_mind, found)})


def _load(name: str) -> type[Any]:
    source, _, attribute = name.rpartition(":")
    if not source or not attribute:
        raise CobotError(f"cannot load the brain {name!r}: write FILE.py:Class or module:Class")
    # What the module prints goes to standard error, since our standard output may be JSON.
    with (
        _explaining_user_errors(f"cannot load the brain {name!r}"),
        redirect_stdout(sys.stderr),
    ):
        file = expanded(source) if source.endswith(".py") else None
        _add_import_folder(file.parent if file else Path())
        module = _import_file(file.resolve()) if file else importlib.import_module(source)
        found = attrgetter(attribute)(module)
    if not (isinstance(found, type) and (issubclass(found, TeamBrain) or hasattr(found, "think"))):
        raise CobotError(f"the brain {name!r} is neither a cobot.TeamBrain nor a class with a think method")
    return found


def _add_import_folder(folder: Path) -> None:
    """It goes last in the search path, so that a stray file in it cannot hide a library."""
    if str(folder.resolve()) not in sys.path:
        sys.path.append(str(folder.resolve()))


@cache
def _import_file(file: Path) -> ModuleType:
    spec = importlib.util.spec_from_file_location(f"cobot_brain_{file.stem}", file)
    assert spec is not None and spec.loader is not None
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


@contextmanager
def _explaining_user_errors(what: str) -> Iterator[None]:
    """Makes an exception one line, with the place in the user's code that it came from."""
    try:
        yield
    except (CobotError, Terminated):
        raise
    except (Exception, SystemExit) as error:
        theirs = (str(Path(__file__).parents[2]), str(Path(traceback.__file__).parent), "<")
        frames = [
            it for it in traceback.extract_tb(error.__traceback__) if not it.filename.startswith(theirs)
        ]
        frames = [it for it in frames if "site-packages" not in it.filename] or frames
        place = f" at {frames[-1].filename}:{frames[-1].lineno}" if frames else ""
        cause = ": ".join(filter(None, [type(error).__name__, " ".join(str(error).split())]))
        raise CobotError(f"{what}: {cause}{place}") from error
