"""What a `Daemon` is given: how to make its brains, where to keep things, and who looks on."""

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

from cobot.mind.brain import Brain
from cobot.mind.events import Journal
from cobot.mind.settings import TeamSettings
from cobot.mind.team import TeamMind
from cobot.service.storage.store import Store
from cobot.social.society import Society
from cobot.wire.messages import Hello, Orders, Team, Tick
from cobot.world.atlas import Atlas


class BrainLike(Protocol):
    """Answers one server's ticks on one map: `Brain`, or something that stands in for it."""

    @property
    def minds(self) -> Sequence[TeamMind]:
        """What a spectator may read between ticks."""

    def think(self, tick: Tick) -> Orders: ...


MakeBrain = Callable[[Atlas, Mapping[Team, TeamSettings], Society, int, Journal], BrainLike]


class Spectator(Protocol):
    """Follows one session, as the radar does. The mind gets its `journal` in place of the daemon's."""

    @property
    def journal(self) -> Journal: ...

    def follow(self, tick: Tick, orders: Orders, minds: Sequence[TeamMind]) -> None: ...

    def end(self) -> None: ...


MakeSpectator = Callable[[Hello, Atlas, Society, Journal], Spectator]


@dataclass(frozen=True)
class BrainSetup:
    """How each session's brain is made."""

    teams: Mapping[Team, TeamSettings] = field(default_factory=dict)
    """A side that is left out gets the default settings."""
    seed: int | None = None
    """Overrides each server's own seed."""
    make_brain: MakeBrain = Brain
    user_classes: Mapping[Team, str] = field(default_factory=dict)
    """The names of the user's classes that `make_brain` employs. They are only written into recordings."""
    contestants: Mapping[Team, str] = field(default_factory=dict)
    """Who plays each side of a match. This too is only for recordings."""
    society: Society | None = None
    """The characters to start with when there is no store. By default, new ones with the shipped tables."""
    atlas: bytes | None = None
    """A stored atlas to use for every session, in place of the cache."""


@dataclass(frozen=True)
class Storage:
    store: Store | None = None
    """Without one, what the bots learn is thrown away."""
    recordings: Path | None = None
    """The folder that gets a recording of each session."""
    learned_maps: Path | None = None
    """The folder for what is learned of maps in play. Without one, it is forgotten on closing."""


@dataclass(frozen=True)
class Hooks:
    """The owner's ways of following the play. None of them changes it."""

    journal: Journal = lambda note: None
    observer: Callable[[Tick], None] = lambda tick: None
    """Sees each tick before the brain does."""
    make_spectator: MakeSpectator | None = None
    """Gives each session a spectator, who sees a tick after its orders have been sent."""
    timer: Callable[[], float] = time.perf_counter
    """The clock that ticks are timed with, in seconds."""
