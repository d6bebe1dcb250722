"""What the doctor reports."""

from dataclasses import dataclass
from pathlib import Path

from cobot.support.errors import printable


@dataclass(frozen=True)
class Problem:
    file: Path
    line: int | None
    what: str
    cure: str

    def __str__(self) -> str:
        place = f"{self.file}:{self.line}" if self.line else str(self.file)
        return printable(f"{place}: {self.what}. Cure: {self.cure}.")
