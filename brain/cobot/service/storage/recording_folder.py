"""The folder that sessions are recorded into. Trouble with it ends the recording, never the game."""

import contextlib
import secrets
import time
from dataclasses import dataclass, field
from pathlib import Path

import msgspec

from cobot.mind.events import Note, PlayEnded, TalkEvent
from cobot.mind.talk.recorded_talk import encode_note
from cobot.mind.talk.standing import key_of
from cobot.service.monitoring.logs import log
from cobot.social.society import Society
from cobot.wire.codec import encode
from cobot.wire.messages import PlayerKind, Tick
from cobot.wire.recording import SUFFIX, Header, Kind, RecordedTrust, Recorder
from cobot.world.rules import SIDES


@dataclass
class _OpenRecording:
    recorder: Recorder
    society: Society
    met: set[str] = field(default_factory=set)  # the keys of the humans who have joined a team


class RecordingFolder:
    """Stops recording when it is full, and never deletes a file to make room."""

    def __init__(self, folder: Path, most_bytes: float) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self._folder, self._most_bytes = folder, most_bytes
        self._bytes_left = most_bytes
        self._open: dict[bytes, _OpenRecording] = {}

    def start(self, peer: bytes, header: Header, society: Society) -> None:
        name = f"{time.strftime('%Y%m%d-%H%M%S')}-{header.seed}-{secrets.token_hex(3)}{SUFFIX}"
        try:
            self._bytes_left = self._most_bytes - sum(
                path.stat().st_size for path in self._folder.glob(f"*{SUFFIX}")
            )
            if self._bytes_left < len(header.atlas):
                raise OSError(f"{self._folder} is full (limits.recordings_mb)")
            recorder = Recorder(self._folder / name, header)
        except OSError as error:
            log.warning("not recording", map=header.hello.map, reason=str(error))
            return
        self._open[peer] = _OpenRecording(recorder, society)
        self._bytes_left -= recorder.size
        log.info("recording", map=header.hello.map, file=name)

    def write_tick(self, peer: bytes, tick: Tick) -> None:
        """When a human first joins a team, the bots' trust in him goes in too: a replay needs it."""
        if not (recording := self._open.get(peer)):
            return
        society = recording.society
        for player in tick.players or ():
            if player.kind != PlayerKind.HUMAN or player.team not in SIDES:
                continue
            if (key := key_of(player, society)) not in recording.met:
                recording.met.add(key)
                record = RecordedTrust(
                    key_of(player, Society(society.tables)), dict(society.trust_records_on(key))
                )
                self.write(peer, Kind.TRUST, msgspec.msgpack.encode(record))
        self.write(peer, Kind.TICK, encode(tick))

    def write_note(self, peer: bytes, note: Note) -> None:
        if isinstance(note.event, TalkEvent):
            self.write(peer, Kind.TALK, encode_note(note))
        elif isinstance(note.event, PlayEnded):
            self.write(peer, Kind.CASE, encode_note(note))

    def write(self, peer: bytes, kind: Kind, message: bytes) -> None:
        if not (recording := self._open.get(peer)):
            return
        recorder = recording.recorder
        try:
            before = recorder.size
            recorder.write(kind, message)
            self._bytes_left -= recorder.size - before
            if self._bytes_left < 0:
                raise OSError(f"{self._folder} is full (limits.recordings_mb)")
        except OSError as error:
            log.warning("recording stopped", reason=str(error))
            self.stop(peer)

    def stop(self, peer: bytes) -> None:
        if recording := self._open.pop(peer, None):
            with contextlib.suppress(OSError):  # The file can still be read up to where it ends.
                recording.recorder.close()
