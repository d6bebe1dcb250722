"""Finds the class that thinks for each side of a match: CO-Bot's own, or the user's."""

import pkgutil
from collections.abc import Mapping
from dataclasses import dataclass

from msgspec.structs import replace

from cobot.errors import CobotError
from cobot.lab.contestants import Cobot
from cobot.mind.brain import Brain
from cobot.mind.journal import Journal
from cobot.mind.settings import TeamSettings
from cobot.service.daemon import MakeBrain, Thinker
from cobot.social.society import Society
from cobot.wire.messages import Orders, Team, Tick
from cobot.world.atlas import Atlas


@dataclass(frozen=True)
class _Rivals:
    """Two classes on one server, each shown only its own side's view."""

    minds: Mapping[Team, Thinker]

    def think(self, tick: Tick) -> Orders:
        answer = Orders(tick.epoch, tick.seq, [], [])
        for team, mind in self.minds.items():
            part = mind.think(replace(tick, views=[view for view in tick.views if view.team == team]))
            answer.orders += part.orders
            answer.notices += part.notices
        return answer


def maker_of(cobots: Mapping[Team, Cobot]) -> MakeBrain:
    makers = {team: _find(cobot.brain) for team, cobot in sorted(cobots.items())}
    if len(set(makers.values())) < 2:
        return next(iter(makers.values()), Brain)

    def make_rivals(
        atlas: Atlas, settings: Mapping[Team, TeamSettings], society: Society, seed: int, journal: Journal
    ) -> Thinker:
        return _Rivals({team: make(atlas, settings, society, seed, journal) for team, make in makers.items()})

    return make_rivals


def _find(name: str | None) -> MakeBrain:
    if name is None:
        return Brain
    try:
        found: MakeBrain = pkgutil.resolve_name(name)
    except (ImportError, AttributeError, ValueError) as error:
        raise CobotError(f"cannot load the brain {name!r}: {error}") from None
    return found
