"""The process that bakes one atlas: `python -m cobot.service.maps.baker MAP ATLAS`.

It warms up, and bakes once a line comes on its standard input: a JSON list of the map's other files. That
input is a pipe which the brain holds open, so its end means that the brain is gone.
"""

import json
import os
import shutil
import sys
import threading
from pathlib import Path
from queue import SimpleQueue

from cobot.service.maps.bake_process import BAD_MAP_STATUS, SCRATCH_PREFIX
from cobot.support.errors import CobotError
from cobot.world.atlas import Atlas
from cobot.world.bake.atlas_builder import bake
from cobot.world.bake.warm_up import warm_up


def bake_leniently(bsp: bytes, map_files: list[Path]) -> Atlas:
    """A mistake in an admin's file is reported, and does not leave the map without bots."""
    try:
        return bake(bsp, map_files)
    except CobotError as error:
        if not map_files:
            raise
        print(error, file=sys.stderr)
        return bake(bsp)


def listen_to_the_brain(scratch: Path) -> SimpleQueue[bytes]:
    """Gives its lines, and ends this process when the brain ends."""
    pipe, lines = os.fdopen(os.dup(0), "rb", buffering=0), SimpleQueue[bytes]()
    # On Windows, loading a library hangs while another thread waits on standard input itself.
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)

    def listen() -> None:
        for line in pipe:
            lines.put(line)
        if scratch.name.startswith(SCRATCH_PREFIX):
            shutil.rmtree(scratch, ignore_errors=True)
        os._exit(1)

    threading.Thread(target=listen, daemon=True).start()
    return lines


def main() -> None:
    source, result = map(Path, sys.argv[1:])
    lines = listen_to_the_brain(result.parent)
    if sys.platform != "win32":
        os.nice(5)  # the servers that are playing come first
    warm_up()
    map_files = [Path(name) for name in json.loads(lines.get())]
    try:
        result.write_bytes(bake_leniently(source.read_bytes(), map_files).to_bytes())
    except CobotError as error:
        print(error, file=sys.stderr)
        sys.exit(BAD_MAP_STATUS)
    except OSError as error:
        sys.exit(str(error))
    sys.stderr.flush()
    os._exit(0)  # Unloading numba would keep the bots waiting for a third of a second more.


if __name__ == "__main__":
    main()
