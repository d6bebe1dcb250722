"""Plays a recording to the brain in place of the server. Its orders have no effect on the next ticks."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import msgpack
import msgspec
import zstandard

from cobot.lab.playback.brains import OfferedBrains, choose_brains
from cobot.lab.playback.fake_bridge import FakeBridge
from cobot.lab.playback.told_as_recorded import told_as_recorded
from cobot.mind.brain import Brain
from cobot.mind.events import Journal
from cobot.service.daemon import Daemon
from cobot.service.daemon_setup import BrainSetup, Hooks, MakeBrain, MakeSpectator
from cobot.service.monitoring.timings import summarise
from cobot.service.settings import Limits
from cobot.service.storage.recorded_settings import recorded_teams
from cobot.social.society import Society
from cobot.social.trust.records import TrustRecord
from cobot.support.errors import CobotError
from cobot.support.files import errors_naming, replacing
from cobot.wire.messages import MAX_MESSAGE_BYTES, Orders, Tick
from cobot.wire.recording import Header, Kind, RecordedTrust, Recording, release

EXPECTED_SUFFIX = ".expected"
EXPECTED_FORMAT = 1  # a zstandard stream of one msgpack value: [format, [each tick's rounded orders]]
EXPECTED_LEVEL = 12
# Processors differ in a float's last digits, so the same order can round to neighbouring whole numbers.
TOLERANCE = 1.0  # units or degrees


@dataclass
class ReplayResult:
    ticks: int = 0
    compared: bool = False
    missing_brains: list[str] = field(default_factory=list)
    mismatches: int = 0
    first_mismatch: float | None = None  # game time
    tick_ms: dict[str, float] = field(default_factory=dict)

    def mismatch(self, time: float) -> None:
        self.mismatches += 1
        if self.first_mismatch is None:
            self.first_mismatch = time


def recorded_society(header: Header, trust: Iterable[RecordedTrust] = ()) -> Society:
    society = Society.from_bytes(header.society) if header.society else Society.shipped()
    try:
        for human in trust:
            for name, numbers in human.by_bot.items():
                society.character(name).traits.trust_records[human.key] = msgspec.convert(
                    numbers, TrustRecord
                )
    except msgspec.ValidationError as error:
        raise CobotError(f"a player's trust record is damaged: {error}") from None
    return society


def daemon_for(
    recording: Recording,
    hooks: Hooks | None = None,
    *,
    make_brain: MakeBrain = Brain,
    limits: Limits | None = None,
    fail_fast: bool = True,
) -> Daemon:
    """A daemon in the state that the recorded one started in."""
    header, trust = recording.header, recording.trust_records()
    with errors_naming(recording.path):
        brains = BrainSetup(
            recorded_teams(header),
            header.seed,
            make_brain,
            society=recorded_society(header, trust),
            atlas=header.atlas,
        )
        return Daemon(limits=limits, brains=brains, hooks=hooks, fail_fast=fail_fast)


def exchanges(recording: Recording, daemon: Daemon) -> Iterator[tuple[Tick, Orders, Orders | None]]:
    """Each tick, the orders that it gets now, and those recorded (None where the recording has none)."""
    with FakeBridge(daemon, recording.header.hello) as server:
        pending: tuple[Tick, Orders] | None = None
        for message in recording.messages():
            if pending:
                yield *pending, message if isinstance(message, Orders) else None
            pending = (message, server.ask(message)) if isinstance(message, Tick) else None
        if pending:
            yield *pending, None


def replay(
    path: Path,
    *,
    journal: Journal = lambda note: None,
    observer: Callable[[Tick], None] = lambda tick: None,
    make_spectator: MakeSpectator | None = None,
    brains: OfferedBrains | None = None,
) -> ReplayResult:
    """Replays a recording, and compares the orders with the `.expected` file beside it.

    Without that file they are compared with the recorded orders, if the same release and brains gave those.
    The journal and the spectator get the recording's own talk, if it holds any.
    """
    recording = Recording(path)
    beside = path.with_suffix(EXPECTED_SUFFIX)
    expected = _read_expected(beside) if beside.exists() else None
    make_brain, missing = choose_brains(recording.header, brains or {})
    if recording.header.talk:
        make_brain = told_as_recorded(recording, make_brain)
    repeatable = recording.header.release == release() and not missing
    result, now = ReplayResult(compared=expected is not None or repeatable, missing_brains=missing), 0.0
    with daemon_for(recording, Hooks(journal, observer, make_spectator), make_brain=make_brain) as daemon:
        for tick, orders, recorded in exchanges(recording, daemon):
            if expected is not None:
                wanted: Any = next(expected, [])
            else:
                wanted = rounded(recorded) if recorded and result.compared and recorded != orders else None
            result.ticks, now = result.ticks + 1, tick.time
            if wanted is not None and not _alike(rounded(orders), wanted):
                result.mismatch(now)
        for _ in expected or ():  # The recording is shorter than expected.
            result.mismatch(now)
        result.tick_ms = summarise(daemon.timings.values())
    return result


def write_expected(path: Path, brains: OfferedBrains | None = None) -> Path:
    """Makes the orders that the brain gives now the expected ones."""
    recording = Recording(path)
    ticks = sum(kind == Kind.TICK for kind, _ in recording.raw())
    target, packer = path.with_suffix(EXPECTED_SUFFIX), msgpack.Packer()
    with (
        replacing(target) as draft,
        daemon_for(recording, make_brain=choose_brains(recording.header, brains or {}).make_brain) as daemon,
        zstandard.open(draft, "wb", zstandard.ZstdCompressor(EXPECTED_LEVEL), closefd=False) as stream,
    ):
        stream.write(packer.pack_array_header(2) + packer.pack(EXPECTED_FORMAT))
        stream.write(packer.pack_array_header(ticks))
        for _, orders, _ in exchanges(recording, daemon):
            stream.write(packer.pack(rounded(orders)))
    return target


def rounded(orders: Orders) -> Any:
    """The orders and notices as nested lists, with every float made whole."""

    def whole(value: Any) -> Any:
        if isinstance(value, list | tuple):
            return [whole(item) for item in value]
        return float(round(value)) if isinstance(value, float) else value

    return whole(msgspec.to_builtins([orders.orders, orders.notices]))


def _alike(ours: Any, theirs: Any) -> bool:
    if isinstance(ours, list) and isinstance(theirs, list):
        # An earlier release's orders lack the fields that were added since, which count as zero.
        added = ours[len(theirs) :]
        return len(ours) >= len(theirs) and not any(added) and all(map(_alike, ours, theirs))
    if isinstance(ours, float) and isinstance(theirs, float):
        return abs(ours - theirs) <= TOLERANCE
    return bool(ours == theirs)


def _read_expected(path: Path) -> Iterator[Any]:
    with suppress(zstandard.ZstdError, msgpack.UnpackException, ValueError), zstandard.open(path) as stream:
        values = msgpack.Unpacker(stream, read_size=1 << 16, max_buffer_size=16 * MAX_MESSAGE_BYTES)
        if values.read_array_header() == 2 and values.unpack() == EXPECTED_FORMAT:
            for _ in range(values.read_array_header()):
                yield values.unpack()
            return
    raise CobotError(f"{path} is damaged or of another format: write it again with --update")
