"""Recordings: one zstandard stream of msgpack values, written and read in constant memory.

The values are MAGIC, the format's version, the header, and then `[kind, bytes]` for each message as
it travelled. True state is a kind of its own that is never decoded unless a reader asks for it.
"""

import importlib.metadata
from collections.abc import Iterator
from enum import IntEnum
from pathlib import Path
from typing import Any, Self

import msgpack
import msgspec
import zstandard

from cobot.support.errors import CobotError
from cobot.support.files import expanded
from cobot.support.private_files import private_opener
from cobot.wire.codec import BadMessage, Message, decode_from_brain, decode_from_bridge
from cobot.wire.messages import VERSION, Bits, Hello, Orders, Tick, Truth

MAGIC = "cobot recording"
FORMAT = 2  # Format 1 differs only in having no entries of the kinds from TRUST on.
SUFFIX = ".cobot"
MAX_HEADER_BYTES = 256 << 20
FLUSH_MESSAGES = 60  # a crash loses at most this many: two or three seconds of play


def recordings_in(*paths: Path, suffixes: tuple[str, ...] = (SUFFIX,)) -> list[Path]:
    """Each recording once, from files and folders."""
    files: dict[Path, Path] = {}
    for path in paths:
        inside = (it for it in path.rglob("[!.]*") if it.suffix.lower() in suffixes)  # not macOS's ._ files
        found = sorted(inside) if path.is_dir() else [path]
        if not found or not path.exists():
            raise CobotError(f"there is no {' or '.join(suffixes)} recording at {path}")
        files |= {file.resolve(): file for file in found}
    return list(files.values())


def release() -> str:
    return importlib.metadata.version("cobot-cs")


class Kind(IntEnum):
    TICK = 0
    ORDERS = 1
    TRUTH = 2
    TRUST = 3  # a RecordedTrust, which is no message
    TALK = 4  # nor is this: a note of the journal, on the tick before it
    CASE = 5  # the same for a finished play's facts and outcome, which only training reads


_KINDS = {int(kind): kind for kind in Kind}  # many times quicker than calling Kind


class RecordedTrust(msgspec.Struct, frozen=True):
    """How far the bots trusted one human when he joined a team in this recording."""

    key: str  # made from his id without the store's salt, so it leads to nothing outside the recording
    by_bot: dict[str, tuple[float, ...]] = msgspec.field(name="bonds")  # each bot's TrustRecord on him


class Header(msgspec.Struct, frozen=True):
    """All that a brain needs to give the same orders again."""

    hello: Hello
    seed: Bits
    settings: dict[str, str]  # for "T" and "CT", the team's settings in JSON
    society: bytes  # empty stands for the shipped tables
    atlas: bytes
    release: str = msgspec.field(default_factory=release)
    protocol: int = VERSION
    brains: dict[str, str] | None = None  # by side, the class of a user's team brain; None if it is not known
    talk: bool = False  # whether the negotiations and encounters were recorded
    contestants: dict[str, str] = {}  # by side, who played it in a match, such as "yapb:4"


class Recorder:
    """Writes a new file; never one that exists. Only its owner may read it, as it holds players' ids."""

    def __init__(self, path: Path, header: Header, *, level: int = 3, flush: int = FLUSH_MESSAGES) -> None:
        self._file = open(path, "xb", opener=private_opener)  # noqa: SIM115 (`close` closes it)
        self._stream = zstandard.ZstdCompressor(level, write_checksum=True).stream_writer(self._file)
        self._flush, self._unflushed = flush, 0
        for value in (MAGIC, FORMAT, msgspec.msgpack.encode(header)):
            self._stream.write(msgpack.packb(value))
        self._stream.flush()

    @property
    def size(self) -> int:
        """Bytes on disk so far."""
        return self._stream.tell()

    def write(self, kind: Kind, message: bytes) -> None:
        self._stream.write(msgpack.packb((int(kind), message)))
        self._unflushed += 1
        if self._unflushed >= self._flush:
            self._stream.flush()
            self._unflushed = 0

    def close(self) -> None:
        with self._file:
            self._stream.flush(zstandard.FLUSH_FRAME)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class Recording:
    """A recording on disk. One that was cut short ends at its last whole message."""

    def __init__(self, path: str | Path) -> None:
        self.path = path = expanded(path)
        values = self._values()
        try:
            magic, version, header = next(values, None), next(values, None), next(values, None)
        except CobotError:
            magic = version = header = None
        if magic != MAGIC or not isinstance(header, bytes):
            raise CobotError(f"{path} is not a CO-Bot recording, or ends before its first tick")
        if version not in range(1, FORMAT + 1):
            raise CobotError(f"{path} has recording format {version!r}; this release reads up to {FORMAT}")
        try:
            self.header = msgspec.msgpack.decode(header, type=Header)
        except (msgspec.DecodeError, UnicodeDecodeError) as error:
            raise self.damaged(error) from None
        if self.header.protocol != VERSION:
            raise CobotError(
                f"{path} holds protocol version {self.header.protocol}; this release speaks {VERSION}"
            )

    def raw(self) -> Iterator[tuple[Kind, bytes]]:
        """Each entry, undecoded."""
        values = self._values()
        for _ in range(3):
            next(values)
        for value in values:
            match value:
                case [int(), bytes()] if value[0] in _KINDS:
                    yield _KINDS[value[0]], value[1]
                case _:
                    raise self.damaged("an entry is not a message")

    def messages(self, *, truth: bool = False) -> Iterator[Truth | Tick | Orders]:
        """In order: a tick's true state if asked for and recorded, the tick, and the orders it got."""
        for kind, data in self.raw():
            if kind > Kind.TRUTH or (kind == Kind.TRUTH and not truth):
                continue
            if isinstance(message := self.decode(kind, data), Truth | Tick | Orders):
                yield message

    def decode(self, kind: Kind, data: bytes) -> Message:
        """One of `raw`'s ticks, orders or true states."""
        try:
            return decode_from_brain(data) if kind == Kind.ORDERS else decode_from_bridge(data)
        except BadMessage as error:
            raise self.damaged(error) from None

    def ticks(self) -> Iterator[Tick]:
        return (message for message in self.messages() if isinstance(message, Tick))

    def trust_records(self) -> list[RecordedTrust]:
        try:
            entries = (data for kind, data in self.raw() if kind == Kind.TRUST)
            return [msgspec.msgpack.decode(data, type=RecordedTrust) for data in entries]
        except (msgspec.DecodeError, UnicodeDecodeError) as error:
            raise self.damaged(error) from None

    def damaged(self, cause: object) -> CobotError:
        return CobotError(f"{self.path} is damaged: {cause}")

    def _values(self) -> Iterator[Any]:
        with self.path.open("rb") as file:
            stream = zstandard.ZstdDecompressor().stream_reader(file)
            try:
                yield from msgpack.Unpacker(
                    stream,
                    read_size=1 << 16,
                    max_buffer_size=MAX_HEADER_BYTES,
                    max_array_len=2,
                    max_map_len=0,
                )
            except (zstandard.ZstdError, msgpack.UnpackException, ValueError) as error:
                raise self.damaged(error) from None
