"""The process that bakes one atlas: `python -m cobot.service.maps.baker MAP ATLAS [ADMIN'S FILE...]`.

Its standard input is a pipe that the brain holds open, so the end of that input means that the brain is gone.
"""

import os
import shutil
import sys
import threading
from pathlib import Path

from cobot.service.maps.atlas_cache import BAD_MAP_STATUS, SCRATCH_PREFIX
from cobot.support.errors import CobotError
from cobot.world.atlas import Atlas
from cobot.world.bake.atlas_builder import bake


def bake_leniently(bsp: bytes, map_files: list[Path]) -> Atlas:
    """A mistake in an admin's file is reported, and does not leave the map without bots."""
    try:
        return bake(bsp, map_files)
    except CobotError as error:
        if not map_files:
            raise
        print(error, file=sys.stderr)
        return bake(bsp)


def end_with_the_brain(scratch: Path) -> None:
    pipe = os.dup(0)
    # On Windows, loading a library hangs while another thread waits on standard input itself.
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)

    def wait() -> None:
        os.read(pipe, 1)
        if scratch.name.startswith(SCRATCH_PREFIX):
            shutil.rmtree(scratch, ignore_errors=True)
        os._exit(1)

    threading.Thread(target=wait, daemon=True).start()


def main() -> None:
    source, result, *map_files = map(Path, sys.argv[1:])
    end_with_the_brain(result.parent)
    if sys.platform != "win32":
        os.nice(5)  # the servers that are playing come first
    try:
        result.write_bytes(bake_leniently(source.read_bytes(), map_files).to_bytes())
    except CobotError as error:
        print(error, file=sys.stderr)
        sys.exit(BAD_MAP_STATUS)
    except OSError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
