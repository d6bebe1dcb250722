"""A sandbox match, played through the real daemon. It takes and gives what a real match does."""

import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing

import numpy as np

from cobot.errors import CobotError
from cobot.lab.match import MatchResult, MatchSpec
from cobot.lab.minds import maker_of
from cobot.lab.sandbox.game import Sandbox
from cobot.lab.sandbox.percepts import sense
from cobot.lab.scoreboard import Score
from cobot.lab.standin import StandIn
from cobot.mind.journal import Journal, Note
from cobot.service.bundled import bundled
from cobot.service.daemon import Daemon
from cobot.service.store import Store
from cobot.wire.messages import MAX_PLAYERS, Hello, Team, Tick
from cobot.wire.recording import Recording
from cobot.world.atlas import Atlas

NAMES = {
    Team.T: ("Ash", "Bolt", "Cinder", "Dune", "Ember", "Flint", "Grit", "Haze"),
    Team.CT: ("Quill", "Rook", "Sage", "Tarn", "Umber", "Vale", "Wren", "Yew"),
}
MAX_TEAM = MAX_PLAYERS // 2


def _names(team: Team, given: Sequence[str]) -> list[str]:
    return [*given, *NAMES[team], *(f"{name} II" for name in NAMES[team])]


def bundled_atlases() -> dict[str, bytes]:
    headers = (Recording(path).header for path in bundled())
    return {header.hello.map: header.atlas for header in headers}


def play_sandbox(
    spec: MatchSpec,
    atlas: bytes | None = None,
    *,
    journal: Journal | None = None,
    observer: Callable[[Tick], None] = lambda tick: None,
) -> MatchResult:
    """Both sides must be CO-Bot's. The spec's server, cvars and levels play no part.

    `atlas` is a stored atlas of the map, and may be left out for a map that a bundled recording is on.
    `journal` and `observer` follow the match as it is played.
    """
    if len(spec.cobots) < 2:
        raise CobotError("only cobot plays in the sandbox: other opponents need --server")
    if not all(0 < size <= MAX_TEAM for _, size in spec.sides.values()):
        raise CobotError(f"a sandbox team has 1 to {MAX_TEAM} players")
    if not (atlas := atlas or bundled_atlases().get(spec.map)):
        raise CobotError(f"the sandbox has no atlas of {spec.map!r}, only of {', '.join(bundled_atlases())}")
    lineup = [
        (team, name)
        for team, (_, size) in sorted(spec.sides.items())
        for name in _names(team, spec.cobots[team].names)[:size]
    ]
    game = Sandbox(Atlas.from_bytes(atlas), lineup, spec.seed)
    notes: list[Note] = []

    def keep(note: Note) -> None:
        if spec.journal:
            notes.append(note)
        if journal:
            journal(note)

    began = time.process_time()
    with ExitStack() as stack:
        daemon = Daemon(
            teams={team: cobot.settings for team, cobot in spec.cobots.items()},
            store=stack.enter_context(closing(Store(spec.store))) if spec.store else None,
            atlas=atlas,
            record=spec.record,
            journal=keep,
            observer=observer,
            make_brain=maker_of(spec.cobots),
            fail_fast=True,
        )
        stack.enter_context(daemon)
        server = stack.enter_context(StandIn(daemon, Hello(map=spec.map, seed=spec.seed)))
        while len(game.rounds) < spec.rounds:
            game.step()
            game.obey(server.ask(sense(game)))
    return MatchResult(
        spec,
        game.rounds,
        [Score(pawn.name, pawn.team, pawn.kills, pawn.deaths) for pawn in game.pawns],
        notes,
        stuck_seconds=0.0,
        travelling_seconds=0.0,
        frame_us=np.zeros(1, np.float32),
        tick_ms=daemon.timings.values(),
        game_seconds=game.time,
        server_cpu_seconds=0.0,
        brain_cpu_seconds=time.process_time() - began,
    )
