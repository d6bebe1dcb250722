"""Reads and edits the server's text files without disturbing a byte of what else is in them."""

import os
import re
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from cobot.support.errors import CobotError
from cobot.support.files import replacing

ENCODING = "latin-1"  # the engine reads bytes, and this maps each to itself
BOM = "\xef\xbb\xbf"
_WORD = re.compile(r'"([^"]*)"?|(//.*)|((?:(?!//)[^\s"])+)', re.ASCII)


@dataclass(frozen=True)
class Line:
    number: int
    text: str  # with its line ending

    @property
    def words(self) -> list[str]:
        """As the engine splits them: quotes hold a word together, and `//` starts a comment."""
        found = _WORD.findall(self.text.removeprefix(BOM).rstrip("\r\n"))
        return [quoted or bare for quoted, comment, bare in found if not comment]

    @property
    def key(self) -> str:
        return "".join(self.words[:1]).lower()

    @property
    def value(self) -> str:
        return "".join(self.words[1:2])

    @property
    def path(self) -> str:
        return os.fsdecode(self.value.encode(ENCODING)).replace("\\", "/")


class Statement(NamedTuple):
    """A line, or the part of one between semicolons, with the file that holds it."""

    file: Path
    line: Line


def last(statements: Sequence[Statement], name: str) -> Statement | None:
    """The statement that gives a setting its final value."""
    return next((each for each in reversed(statements) if each.line.key == name and each.line.value), None)


def read(file: Path) -> list[Line]:
    """A missing file has no lines."""
    data = file.read_bytes() if file.exists() else b""
    if b"\0" in data.rstrip(b"\0"):
        raise CobotError(f"{file} is UTF-16 or not text, which the server cannot read: save it as ANSI")
    return split(data.decode(ENCODING))


def split(text: str) -> list[Line]:
    return [Line(number, line) for number, line in enumerate(re.findall(r".*\n|.+", text), 1)]


def join(lines: list[Line]) -> str:
    return "".join(line.text for line in lines)


def with_line(lines: list[Line], new: str, instead_of: Line | None = None) -> str:
    """The text with one line replaced or added, ending as the file's other lines do."""
    text = join(lines)
    ending = "\r\n" if "\r\n" in text else "\n"
    if instead_of:
        mark = BOM + ending if instead_of.text.startswith(BOM) else ""
        return "".join(mark + new + ending if line == instead_of else line.text for line in lines)
    return text + (ending if text and not text.endswith("\n") else "") + new + ending


def replace_file(file: Path, content: bytes) -> None:
    """Renames a draft over it, so a crash leaves it whole and a running server keeps its mapped library."""
    with replacing(file) as draft:
        draft.write(content)
        if file.exists():
            shutil.copymode(file, draft.name)
        give_owner(Path(draft.name), file if file.exists() else file.parent)


def give_owner(path: Path, like: Path) -> None:
    """What root installs must stay editable by the server's own user."""
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        shutil.chown(path, like.stat().st_uid, like.stat().st_gid)
