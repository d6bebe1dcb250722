"""One match on a real server: a spec goes in and a result comes out, and both can be pickled."""

import sys
import time
import traceback
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager, nullcontext
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from cobot.admin.build import Built
from cobot.lab.host.server import TIMEOUT_SECONDS, Server, Waiter, wait_idly
from cobot.lab.matches import game
from cobot.lab.matches.accuracy import Accuracy, read_accuracy
from cobot.lab.matches.contestants import Cobot, Contestant, Nobody, Yapb
from cobot.lab.matches.scoreboard import Round, Score, Scoreboard
from cobot.lab.matches.stuck_time import StuckMeter
from cobot.lab.matches.user_brains import brain_factory, class_name
from cobot.mind.events import Note
from cobot.service.daemon import Daemon
from cobot.service.daemon_setup import BrainSetup, Hooks, Storage
from cobot.service.maps.atlas_cache import AtlasCache
from cobot.service.settings import Limits
from cobot.service.storage.store import Store
from cobot.support.errors import CobotError
from cobot.wire.messages import Team, Tick
from cobot.wire.transport import ANY_LOOPBACK_PORT
from cobot.world.rules import opponent

LONGEST_ROUND_SECONDS = 900.0
"""A round that takes longer has hung: this exceeds the longest round clock and bomb timer together."""
EVEN_MONEY = 7000
"""Dollars: enough for any rifle or an AWP, with armour and grenades."""
GOODBYE_SECONDS = 5.0


@dataclass(frozen=True)
class MatchSpec:
    server: Path
    map: str
    them: Contestant
    us: Contestant = field(default_factory=Cobot)
    side: Team = Team.T
    """The side that `us` plays, for the whole match."""
    size: int = 5
    their_size: int | None = None
    """The size of their team, if it differs from `size`."""
    rounds: int = 15
    seed: int = 0
    cvars: Mapping[str, str] = field(default_factory=dict)
    """Set after game.RULES, so they override those."""
    even_money: bool = False
    """The game restarts after each round, so that every round begins with EVEN_MONEY and no guns."""
    record: Path | None = None
    store: Path | None = None
    """Without one, the brain starts from the shipped tables and forgets what it learns."""
    journal: bool = False
    """Whether the result keeps the brain's notes."""
    standalone: bool = False
    hlsdk: Path | None = None
    pause: int | None = None
    """The seconds that the brain may take over a tick, if it needs more than is usual."""

    @property
    def other_side(self) -> Team:
        return opponent(self.side)

    @property
    def sides(self) -> dict[Team, tuple[Contestant, int]]:
        """Who plays each side, with how many players."""
        their_size = self.their_size or (1 if isinstance(self.them, Nobody) else self.size)
        return {self.side: (self.us, self.size), self.other_side: (self.them, their_size)}

    @property
    def cobots(self) -> dict[Team, Cobot]:
        return {team: who for team, (who, _) in self.sides.items() if isinstance(who, Cobot)}

    @property
    def needs_brain(self) -> bool:
        return bool(self.cobots or self.record)

    @property
    def needs_bridge(self) -> bool:
        """Other bots play each other without our bridge, so that it adds nothing to their measured cost."""
        return self.needs_brain or Nobody() in (self.us, self.them)


@dataclass(frozen=True)
class MatchResult:
    spec: MatchSpec
    rounds: list[Round]
    players: list[Score]
    journal: list[Note]
    stuck_seconds: float
    travelling_seconds: float
    """This and `stuck_seconds` are of our side, when it is CO-Bot's."""
    frame_us: NDArray[np.float32]
    tick_ms: NDArray[np.float32]
    game_seconds: float
    server_cpu_seconds: float
    brain_cpu_seconds: float
    accuracy: Mapping[Team, Accuracy] = field(default_factory=dict)
    """Empty where the bridge was not loaded to count it."""

    @property
    def won(self) -> int:
        return sum(each.winner == self.spec.side for each in self.rounds)

    def kills(self, team: Team) -> int:
        return sum(player.kills for player in self.players if player.team == team)

    def deaths(self, team: Team) -> int:
        return sum(player.deaths for player in self.players if player.team == team)


def prepare(spec: MatchSpec) -> Built:
    """Refuses a match that cannot be played, then builds and bakes what it needs unless that is cached."""
    if sys.platform != "linux":
        raise CobotError("playing on a real server needs Linux")
    contestants = (spec.us, spec.them)
    bsp = game.check_playable(spec.server, spec.map, contestants)
    game.cvar_commands(spec.cvars)
    if spec.standalone and any(isinstance(who, Yapb) for who in contestants):
        raise CobotError("YaPB needs Metamod, so it cannot play a stand-alone bridge")
    if spec.record:
        spec.record.mkdir(parents=True, exist_ok=True)
    brain_factory(spec.cobots)
    built = game.build_for(spec.server, spec.hlsdk)
    if spec.needs_brain:
        AtlasCache().prepare(bsp)
    return built


def play_match(
    spec: MatchSpec,
    built: Built | None = None,
    progress: Callable[[int], None] = lambda rounds: None,
    observer: Callable[[Tick], None] = lambda tick: None,
) -> MatchResult:
    """Plays in this process. `progress` gets the rounds played each game second, `observer` each tick."""
    notes: list[Note] = []
    meter = StuckMeter(spec.side)

    def observe(tick: Tick) -> None:
        meter.observe(tick)
        observer(tick)

    def journal(note: Note) -> None:
        meter.note(note)
        if spec.journal:
            notes.append(note)

    brain = partial(match_daemon, spec, hooks=Hooks(journal, observe)) if spec.needs_brain else None
    with running_server(spec, built or prepare(spec), brain, spec.pause) as (server, daemon):
        game_began, server_began, brain_began = server.seconds, server.cpu_seconds(), time.process_time()
        budget = {"mp_startmoney": str(EVEN_MONEY)} if spec.even_money else {}
        board = game.start_game(server, spec.sides, {**budget, **spec.cvars})
        first_frame = len(server.frame_costs())
        _play_rounds(server, board, spec, progress)
        frames = server.frame_costs()["cpu_ns"][first_frame:]
        accuracy = read_accuracy(server, board) if spec.needs_bridge else {}
        if daemon:
            _receive_last_tick(server, daemon)
        return MatchResult(
            spec,
            board.rounds,
            list(board.players.values()),
            notes,
            meter.stuck,
            meter.travelling,
            frame_us=(frames / 1000).astype(np.float32),
            tick_ms=daemon.timings.values() if daemon else np.zeros(0, np.float32),
            game_seconds=server.seconds - game_began,
            server_cpu_seconds=server.cpu_seconds() - server_began,
            brain_cpu_seconds=time.process_time() - brain_began if daemon else 0.0,
            accuracy=accuracy,
        )


@contextmanager
def match_daemon(
    spec: MatchSpec, address: str = ANY_LOOPBACK_PORT, *, hooks: Hooks, atlas: bytes | None = None
) -> Iterator[Daemon]:
    """The daemon that thinks for the spec's CO-Bots. With a stored `atlas`, it needs no map."""
    brains = BrainSetup(
        teams={team: cobot.settings for team, cobot in spec.cobots.items()},
        seed=spec.seed,
        make_brain=brain_factory(spec.cobots),
        user_classes={team: class_name(who.brain) for team, who in spec.cobots.items() if who.brain},
        contestants={team: who.label for team, (who, _) in spec.sides.items()},
        atlas=atlas,
    )
    with (
        closing(Store(spec.store)) if spec.store else nullcontext() as store,
        Daemon(
            address,
            limits=Limits(idle_seconds=spec.pause) if spec.pause else None,
            brains=brains,
            storage=Storage(store, spec.record),
            hooks=hooks,
            fail_fast=True,
        ) as daemon,
    ):
        yield daemon


@contextmanager
def running_server(
    spec: MatchSpec,
    built: Built,
    brain: Callable[[str], AbstractContextManager[Daemon]] | None,
    pause: int | None = None,
) -> Iterator[tuple[Server, Daemon | None]]:
    """A warmed-up copy of the spec's server, in lock-step with the daemon that `brain` opens at an address.

    `pause` is the seconds that the brain may take over a tick, if it needs more than is usual.
    """
    contestants = (spec.us, spec.them)
    with ExitStack() as stack:
        copy = stack.enter_context(game.server_copy(spec.server, [spec.map]))
        address = game.brain_address(copy)
        daemon = stack.enter_context(brain(address)) if brain else None
        link = {
            "cobot_brain": address,
            "cobot_seed": str(spec.seed),
            "cobot_lockstep": str(int(bool(daemon))),
            "cobot_truth": str(int(bool(spec.record))),
        } | ({"cobot_lockstep_timeout": str(pause)} if pause else {})
        bridge = built.library if spec.needs_bridge else None
        program = game.install_plugins(copy, contestants, bridge, standalone=spec.standalone, cvars=link)
        waiter, timeout = polling_waiter(daemon) if daemon else wait_idly, pause or TIMEOUT_SECONDS
        server = Server(program, spec.map, clock=built.clock, seed=spec.seed, waiter=waiter, timeout=timeout)
        game.wait_for_map(stack.enter_context(server), spec.map, contestants)
        yield server, daemon


def polling_waiter(daemon: Daemon) -> Waiter:
    """Lets the daemon answer ticks while we wait for the server."""
    watched: set[int] = set()

    def wait(descriptor: int, seconds: float) -> bool:
        if descriptor not in watched:
            watched.add(descriptor)
            daemon.wake_on(descriptor)
        try:
            answered = daemon.poll(seconds)
        except CobotError:
            raise
        except Exception as error:
            place = traceback.extract_tb(error.__traceback__)[-1]
            raise CobotError(f"the brain crashed: {error!r} at {place.filename}:{place.lineno}") from error
        return not answered and wait_idly(descriptor, 0)

    return wait


def play_a_second(server: Server) -> list[str]:
    """Plays one game second in lock-step, and returns the console's new lines."""
    lines = server.advance(1)
    if any("[CO-Bot] lock-step:" in line for line in lines):
        raise server.failure("lost its brain")
    return lines


def _play_rounds(server: Server, board: Scoreboard, spec: MatchSpec, progress: Callable[[int], None]) -> None:
    deadline = server.seconds + LONGEST_ROUND_SECONDS
    while (played := len(board.rounds)) < spec.rounds:
        board.read(play_a_second(server))
        if any(board.head_count(team) != count for team, (_, count) in spec.sides.items()):
            raise server.failure("did not keep the teams as they were")
        if len(board.rounds) > played:
            if spec.even_money and len(board.rounds) < spec.rounds:
                board.keep_through_restarts = True
                server.send("sv_restart 1")
            deadline = server.seconds + LONGEST_ROUND_SECONDS
        elif server.seconds > deadline:
            raise server.failure(f"ended no round in {LONGEST_ROUND_SECONDS:g} game seconds")
        progress(len(board.rounds))


def _receive_last_tick(server: Server, daemon: Daemon) -> None:
    """The last tick may still be on its way, so we end the map and poll until the bridge's Goodbye."""
    server.send("shutdownserver")
    server.advance(0.05)
    deadline = time.monotonic() + GOODBYE_SECONDS
    while daemon.servers and time.monotonic() < deadline:
        daemon.poll(0.05)
