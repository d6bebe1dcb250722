"""Reads through a binary file, and says so when it ends too soon."""

import struct
from typing import Any

from cobot.support.errors import CobotError


class Cursor:
    def __init__(self, data: bytes) -> None:
        self._data, self._at = data, 0

    @property
    def left(self) -> int:
        return len(self._data) - self._at

    def take(self, size: int) -> bytes:
        if not 0 <= size <= self.left:
            raise CobotError(f"truncated: it needs {size} bytes at byte {self._at}, and has {self.left}")
        self._at += size
        return self._data[self._at - size : self._at]

    def read(self, layout: str) -> tuple[Any, ...]:
        return struct.unpack(layout, self.take(struct.calcsize(layout)))

    def count(self, layout: str, what: str, most: int) -> int:
        count: int = self.read(layout)[0]
        if not 0 <= count <= most:
            raise CobotError(f"it claims {count} {what}; the limit is {most}")
        return count


def text(field: bytes) -> str:
    return field.partition(b"\0")[0].decode("latin-1")
