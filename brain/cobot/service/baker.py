"""The process that bakes one atlas: `python -m cobot.service.baker MAP ATLAS [ADMIN'S FILE...]`."""

import os
import sys
from pathlib import Path

from cobot.support.errors import CobotError
from cobot.world.atlas import Atlas
from cobot.world.bake.atlas_builder import bake


def bake_leniently(bsp: bytes, extras: list[Path]) -> Atlas:
    """A mistake in an admin's file is reported, and does not leave the map without bots."""
    try:
        return bake(bsp, extras)
    except CobotError as error:
        if not extras:
            raise
        print(error, file=sys.stderr)
        return bake(bsp)


def main() -> None:
    source, result, *extras = map(Path, sys.argv[1:])
    if sys.platform != "win32":
        os.nice(5)  # the servers that are playing come first
    try:
        result.write_bytes(bake_leniently(source.read_bytes(), extras).to_bytes())
    except (CobotError, OSError) as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
