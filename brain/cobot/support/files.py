"""Reads files within a limit, writes them in one step, and names them in errors."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from cobot.support.errors import CobotError
from cobot.support.private_files import private_opener


def expanded(path: str | Path) -> Path:
    """Expands a leading `~`, for paths that do not pass through a shell, such as those in a file."""
    try:
        return Path(path).expanduser()
    except RuntimeError:
        raise CobotError(f"{path}: there is no such user's folder") from None
    except TypeError:
        raise CobotError(f"{path!r} is not a path") from None


@contextmanager
def errors_naming(path: Path) -> Iterator[None]:
    """Puts the path before the message of any CobotError that the block raises."""
    try:
        yield
    except CobotError as error:
        raise CobotError(f"{path}: {error}") from None


def read_at_most(path: Path, limit: int) -> bytes:
    with path.open("rb") as file:
        data = file.read(limit + 1)
    if len(data) > limit:
        raise CobotError(f"larger than the limit of {limit >> 20} MB")
    return data


@contextmanager
def replacing(path: Path, *, private: bool = False) -> Iterator[BinaryIO]:
    """A draft that takes the file's place once it is complete, so that a failure leaves the old one whole."""
    draft = path.parent / f".{path.name}.{os.getpid()}"
    try:
        with open(draft, "wb", opener=private_opener if private else None) as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        if error.filename in (None, str(draft)):
            error.filename = str(path)
        raise
    finally:
        with suppress(OSError):
            draft.unlink()


def write_whole(path: Path, content: bytes, *, private: bool = False) -> None:
    """Replaces the file in one step. If `path` is a symbolic link, the file that it leads to is replaced."""
    with replacing(path.resolve() if path.is_symlink() else path, private=private) as file:
        file.write(content)
