"""A sandbox match, played through the real daemon. Its spec and result are those of a real match."""

import time
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path

import numpy as np

from cobot.lab.matches.contestants import Cobot, Nobody
from cobot.lab.matches.match import EVEN_MONEY, MatchResult, MatchSpec, match_daemon
from cobot.lab.matches.scoreboard import Score
from cobot.lab.matches.user_brains import brain_factory
from cobot.lab.playback.fake_bridge import FakeBridge
from cobot.lab.sandbox.game import Sandbox
from cobot.lab.sandbox.percepts import sense
from cobot.mind.events import Journal, Note
from cobot.service.bundled import DEFAULT, bundled
from cobot.service.daemon_setup import Hooks, MakeSpectator
from cobot.service.maps.atlas_cache import AtlasCache
from cobot.support.documents import as_choice
from cobot.support.errors import CobotError
from cobot.support.files import errors_naming, read_at_most
from cobot.wire.messages import MAX_PLAYERS, Hello, Team, Tick
from cobot.wire.recording import Recording
from cobot.world.atlas import MAX_STORED_BYTES, Atlas, Mission

NAMES = {
    Team.T: ("Ash", "Bolt", "Cinder", "Dune", "Ember", "Flint", "Grit", "Haze"),
    Team.CT: ("Quill", "Rook", "Sage", "Tarn", "Umber", "Vale", "Wren", "Yew"),
}
MAX_TEAM = MAX_PLAYERS // 2


def _names(team: Team, given: Sequence[str]) -> list[str]:
    return [*given, *NAMES[team], *(f"{name} II" for name in NAMES[team])]


@cache
def bundled_atlases() -> dict[str, bytes]:
    """By map. If two recordings share a map, the default recording's atlas is used."""
    headers = (Recording(path).header for path in sorted(bundled(), key=lambda path: path == DEFAULT))
    return {header.hello.map: header.atlas for header in headers}


def _stored_atlas(name: str) -> bytes:
    """Of a bundled map, or of the .bsp or .atlas file that `name` is the path of."""
    path = Path(name)
    if path.suffix.lower() == ".bsp":
        return AtlasCache().prepare(path).to_bytes()
    if path.suffix.lower() == ".atlas":
        with errors_naming(path):
            return read_at_most(path, MAX_STORED_BYTES)
    if as_choice(name) not in bundled_atlases():
        raise CobotError(f"the sandbox has no atlas of {name!r}: choose de_dust, or a .bsp or .atlas file")
    return bundled_atlases()[as_choice(name)]


def check_sandbox(spec: MatchSpec, stored: bytes | None = None) -> tuple[Atlas, bytes]:
    """Refuses a match that the sandbox cannot play. Returns its atlas, and that in its stored form."""
    if not all(isinstance(who, Cobot | Nobody) for who in (spec.us, spec.them)):
        raise CobotError("only cobot and none play in the sandbox: other opponents need --server")
    if not all(0 < size <= MAX_TEAM for _, size in spec.sides.values()):
        raise CobotError(f"a sandbox team has 1 to {MAX_TEAM} players")
    brain_factory(spec.cobots)
    stored = stored or _stored_atlas(spec.map)
    with errors_naming(Path(spec.map)):
        atlas = Atlas.from_bytes(stored)
        if atlas.mission != Mission.BOMB:
            raise CobotError("the sandbox plays only bomb maps; others need --server")
    return atlas, stored


def sandbox_for(spec: MatchSpec, atlas: Atlas) -> Sandbox:
    lineup = [
        (team, name)
        for team, (who, size) in sorted(spec.sides.items())
        for name in _names(team, who.names if isinstance(who, Cobot) else ())[:size]
    ]
    dummies = spec.sides.keys() - spec.cobots.keys()
    return Sandbox(atlas, lineup, spec.seed, dummies, EVEN_MONEY if spec.even_money else None)


def play_sandbox(
    spec: MatchSpec,
    atlas: bytes | None = None,
    *,
    journal: Journal | None = None,
    observer: Callable[[Tick], None] = lambda tick: None,
    make_spectator: MakeSpectator | None = None,
) -> MatchResult:
    """The spec's server, cvars and levels play no part.

    `atlas` is a stored atlas, in place of the one that the spec's map names.
    `journal`, `observer` and the spectator follow the match as it is played.
    """
    opened, atlas = check_sandbox(spec, atlas)
    game = sandbox_for(spec, opened)
    notes: list[Note] = []

    def keep(note: Note) -> None:
        if spec.journal:
            notes.append(note)
        if journal:
            journal(note)

    began = time.process_time()
    with (
        match_daemon(spec, atlas=atlas, hooks=Hooks(keep, observer, make_spectator)) as daemon,
        FakeBridge(daemon, Hello(map=Path(spec.map).stem, seed=spec.seed)) as server,
    ):
        while len(game.rounds) < spec.rounds:
            game.step()
            game.obey(server.ask(sense(game)))
    return MatchResult(
        spec,
        game.rounds,
        [Score(player.name, player.team, player.kills, player.deaths) for player in game.players],
        notes,
        stuck_seconds=0.0,
        travelling_seconds=0.0,
        frame_us=np.zeros(1, np.float32),
        tick_ms=daemon.timings.values(),
        game_seconds=game.time,
        server_cpu_seconds=0.0,
        brain_cpu_seconds=time.process_time() - began,
    )
