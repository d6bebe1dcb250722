"""Files that hold secrets or players' data, which only their owner may read."""

import os
import sys
from pathlib import Path

PRIVATE = 0o600


def private_opener(name: str, flags: int) -> int:
    """An `opener` for `open`. The new file is private from the start, so nobody can open it in between."""
    return os.open(name, flags, PRIVATE)


def hand_over(path: Path, like: Path | None = None) -> None:
    """Gives what root made inside another user's folder to that user, who could not read it otherwise.

    This is what lets a brain that runs as a service read the result of `sudo cobot keygen`. The new owner is
    the first who is not root among those of `like` (by default the path itself) and the folders above it.
    """
    if sys.platform == "win32" or os.geteuid() != 0:
        return
    model = (like or path).resolve()
    for place in (model, *model.parents):
        if place.exists() and (found := place.stat()).st_uid != 0:
            os.chown(path, found.st_uid, found.st_gid, follow_symlinks=False)
            return


def make_folder(folder: Path) -> None:
    """Makes the folder and any missing ones above it, and hands each over."""
    if not folder.is_dir():
        make_folder(folder.parent)
        folder.mkdir(exist_ok=True)
        hand_over(folder)
