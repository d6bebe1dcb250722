"""What it takes to make one team's mind."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from cobot.mind.agenda import Agenda
from cobot.mind.events import Journal
from cobot.mind.own_diagram import OwnDiagram
from cobot.mind.settings import TeamSettings
from cobot.social.negotiation.custom import NO_CUSTOM_RULES, CustomRules
from cobot.social.society import Society
from cobot.wire.messages import NamedArea, Team
from cobot.world.atlas import Atlas


@dataclass(frozen=True)
class MindSetup:
    team: Team
    atlas: Atlas
    settings: TeamSettings
    society: Society
    rng: np.random.Generator
    journal: Journal
    rules: CustomRules = NO_CUSTOM_RULES
    announce_agenda: Callable[[Agenda], None] = lambda agenda: None
    """Called before each negotiation, for the sake of `rules`."""
    areas: list[NamedArea] = field(default_factory=list)
    """The server's own names of places, for chat. The brain fills it when they arrive."""
    own_diagram: OwnDiagram | None = None
