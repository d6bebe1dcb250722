"""Sends a match's store to a cluster's worker, and brings the store and the recordings back."""

import tempfile
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from cobot.lab.matches.match import MatchResult, MatchSpec
from cobot.lab.parallel.workers import Progress
from cobot.service.storage.store import Store
from cobot.support.files import write_whole

Play = Callable[[MatchSpec, Progress], MatchResult]


@dataclass(frozen=True)
class WorkerFiles:
    """What a match wrote on the worker."""

    store: bytes | None
    recordings: dict[str, bytes]  # by file name


def prepare_for_worker(spec: MatchSpec) -> tuple[MatchSpec, bytes | None]:
    """Returns the spec with absolute paths, and the content of its store."""
    if spec.record:
        spec.record.mkdir(parents=True, exist_ok=True)
    absolute = replace(spec, server=spec.server.absolute(), hlsdk=spec.hlsdk and spec.hlsdk.absolute())
    return absolute, _snapshot(spec.store) if spec.store else None


def play_on_worker(
    play: Play, spec: MatchSpec, store: bytes | None, progress: Progress
) -> tuple[MatchResult, WorkerFiles]:
    """Writes only to a temporary folder, so a match that is cut short can be played again."""
    with tempfile.TemporaryDirectory(prefix="cobot-") as scratch:
        store_file, folder = Path(scratch, "store.sqlite"), Path(scratch, "recordings")
        store_file.write_bytes(store or b"")
        result = play(replace(spec, store=spec.store and store_file, record=spec.record and folder), progress)
        recordings = {path.name: path.read_bytes() for path in folder.glob("*")}
        return result, WorkerFiles(_snapshot(store_file) if spec.store else None, recordings)


def keep_returned_files(spec: MatchSpec, sent: bytes | None, returned: WorkerFiles) -> None:
    if spec.record:
        for name, recording in returned.recordings.items():
            write_whole(spec.record / Path(name).name, recording, private=True)
    if spec.store and sent and returned.store:
        with closing(Store(spec.store)) as home, _opened(sent) as before, _opened(returned.store) as after:
            home.replace(before, after)


@contextmanager
def _opened(snapshot: bytes) -> Iterator[Store]:
    with tempfile.TemporaryDirectory(prefix="cobot-") as scratch:
        Path(scratch, "copy").write_bytes(snapshot)
        with closing(Store(Path(scratch, "copy"))) as store:
            yield store


def _snapshot(path: Path) -> bytes:
    """Makes the store if it is missing, and refuses what is no store."""
    with tempfile.TemporaryDirectory(prefix="cobot-") as scratch, closing(Store(path)) as store:
        store.backup(Path(scratch, "copy"))
        return Path(scratch, "copy").read_bytes()
