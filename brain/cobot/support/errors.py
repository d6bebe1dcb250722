"""The errors that users are meant to read."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager


class CobotError(Exception):
    """Bad input or a missing part. The message is one line that names the cause."""


def printable(text: str) -> str:
    """Replaces control characters, so that text from a player or a file cannot control the terminal."""
    return "".join(letter if letter.isprintable() else "?" for letter in text)


def one_line(error: CobotError | OSError) -> str:
    if isinstance(error, OSError) and error.filename and error.strerror:
        return f"{error.filename}: {error.strerror}"
    return str(error)


@contextmanager
def explained() -> Iterator[None]:
    """Makes a CobotError or OSError end the program with a one-line message, and no traceback."""
    try:
        yield
    except (CobotError, OSError) as error:
        sys.exit(f"cobot: {one_line(error)}")


def missing_extra(need: str, extra: str) -> CobotError:
    """Says how to install an optional dependency: from the checkout, since CO-Bot is not on PyPI."""
    return CobotError(f'{need}: in the checkout, run pip install ".[{extra}]"')
