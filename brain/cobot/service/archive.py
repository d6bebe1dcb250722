"""The folder that sessions are recorded into. Trouble with it ends the recording, never the game."""

import contextlib
import secrets
import time
from pathlib import Path

from cobot.service.logs import log
from cobot.wire.recording import SUFFIX, Header, Kind, Recorder


class Archive:
    """Stops recording when it is full, and never deletes a file to make room."""

    def __init__(self, folder: Path, most_bytes: float) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self._folder, self._most_bytes = folder, most_bytes
        self._room = most_bytes
        self._open: dict[bytes, Recorder] = {}

    def start(self, peer: bytes, header: Header) -> None:
        name = f"{time.strftime('%Y%m%d-%H%M%S')}-{header.seed}-{secrets.token_hex(3)}{SUFFIX}"
        try:
            self._room = self._most_bytes - sum(
                path.stat().st_size for path in self._folder.glob(f"*{SUFFIX}")
            )
            if self._room < len(header.atlas):
                raise OSError(f"{self._folder} is full (limits.recordings_mb)")
            self._open[peer] = Recorder(self._folder / name, header)
        except OSError as error:
            log.warning("not recording", map=header.hello.map, reason=str(error))
            return
        self._room -= self._open[peer].size
        log.info("recording", map=header.hello.map, file=name)

    def write(self, peer: bytes, kind: Kind, message: bytes) -> None:
        if not (recorder := self._open.get(peer)):
            return
        try:
            before = recorder.size
            recorder.write(kind, message)
            self._room -= recorder.size - before
            if self._room < 0:
                raise OSError(f"{self._folder} is full (limits.recordings_mb)")
        except OSError as error:
            log.warning("recording stopped", reason=str(error))
            self.stop(peer)

    def stop(self, peer: bytes) -> None:
        if recorder := self._open.pop(peer, None):
            with contextlib.suppress(OSError):  # the file still opens up to the cut
                recorder.close()
