"""Packs a recording to ship with the package: `python -m cobot.lab.playback.bundle FILE NAME`.

It keeps the ticks, the talk and the atlas. It drops the settings and the role tables, so that a replay uses
the package's current ones. The orders go into an `.expected` file, which can be rewritten on its own.
"""

import sys
from pathlib import Path

import typer
from msgspec.structs import replace

from cobot.lab.playback.replay import write_expected
from cobot.service.bundled import FOLDER
from cobot.support.errors import CobotError, explained
from cobot.wire.recording import SUFFIX, Kind, Recorder, Recording


def bundle(source: Path, name: str) -> None:
    recording, target = Recording(source), FOLDER / f"{name}{SUFFIX}"
    if target.exists():
        raise CobotError(f"{target} exists: to renew it, delete it first")
    header = replace(recording.header, settings={}, society=b"")
    with Recorder(target, header, level=19, flush=sys.maxsize) as recorder:
        for kind, message in recording.raw():
            if kind in (Kind.TICK, Kind.TALK):
                recorder.write(kind, message)
    target.chmod(0o644)  # Unlike a server's recordings, it is for every user of the package.
    print(target, write_expected(target), sep="\n")


if __name__ == "__main__":
    with explained():
        typer.run(bundle)
