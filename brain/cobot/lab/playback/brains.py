"""Chooses the team brains with which a recording is replayed.

A recording names the brain classes that played, but we import only those that the user names.
"""

from collections.abc import Mapping
from typing import NamedTuple

from cobot.lab.matches.contestants import Cobot
from cobot.lab.matches.user_brains import brain_factory, class_name
from cobot.service.daemon_setup import MakeBrain
from cobot.support.errors import CobotError
from cobot.wire.messages import Team
from cobot.wire.recording import Header
from cobot.world.rules import SIDES, opponent

OfferedBrains = Mapping[Team, str | None]
"""The user's `FILE.py:Class` for each side. Each is tried for both sides, since a series swaps them."""


class ChosenBrains(NamedTuple):
    make_brain: MakeBrain
    missing: list[str]  # classes that played but that the user did not name; CO-Bot's own mind replaces them


def choose_brains(header: Header, offered: OfferedBrains) -> ChosenBrains:
    for brain in offered.values():
        if not isinstance(brain, str | None):
            raise CobotError(f'name a brain as "FILE.py:Class" or "module:Class", not {brain!r}')
    chosen = {side: _brain_of(side, header, offered) for side in SIDES}
    played = header.brains or {}
    missing = [played[side.name] for side in SIDES if side.name in played and not chosen[side]]
    return ChosenBrains(brain_factory({side: Cobot(brain=brain) for side, brain in chosen.items()}), missing)


def _brain_of(side: Team, header: Header, offered: OfferedBrains) -> str | None:
    if header.brains is None:
        return offered.get(side)
    candidates = filter(None, (offered.get(side), offered.get(opponent(side))))
    return next((it for it in candidates if class_name(it) == header.brains.get(side.name)), None)
