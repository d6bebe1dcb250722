"""Which of a user's team brains thought in a recording. It only names them: no code is loaded on its word."""

from collections.abc import Mapping
from typing import NamedTuple

from cobot.lab.matches.contestants import Cobot
from cobot.lab.matches.user_brains import brain_factory, class_name
from cobot.service.daemon_setup import MakeBrain
from cobot.support.errors import CobotError
from cobot.wire.messages import Team
from cobot.wire.recording import Header
from cobot.world.rules import SIDES, opponent

Offered = Mapping[Team, str | None]
"""`FILE.py:Class` for a side. In a folder of matches, a brain may have played the other side too."""


class Cast(NamedTuple):
    make_brain: MakeBrain
    missing: list[str]  # classes that played and were not offered; CO-Bot stands in for them


def cast_of(header: Header, offered: Offered) -> Cast:
    for brain in offered.values():
        if not isinstance(brain, str | None):
            raise CobotError(f'name a brain as "FILE.py:Class" or "module:Class", not {brain!r}')
    chosen = {side: _brain_of(side, header, offered) for side in SIDES}
    played = header.brains or {}
    missing = [played[side.name] for side in SIDES if side.name in played and not chosen[side]]
    return Cast(brain_factory({side: Cobot(brain=brain) for side, brain in chosen.items()}), missing)


def _brain_of(side: Team, header: Header, offered: Offered) -> str | None:
    if header.brains is None:
        return offered.get(side)
    candidates = filter(None, (offered.get(side), offered.get(opponent(side))))
    return next((it for it in candidates if class_name(it) == header.brains.get(side.name)), None)
