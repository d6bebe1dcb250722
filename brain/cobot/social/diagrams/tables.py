"""Compiled influence diagrams, and the cases that revise them.

Source: the thesis's fractional updating (section 3.5) and utilities (tables 8.1 and 8.2). Expected utility
is linear in a cell's counts, so updating the compiled value gives what compiling again would.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.resources import files
from pathlib import Path
from typing import Self

import msgspec
import numpy as np
import zstandard

from cobot.social.diagrams.cells import CELLS, LEVELS, MAX_SQUAD, Floats, Ints, Outcome, Situation
from cobot.support.errors import CobotError
from cobot.support.files import read_at_most
from cobot.support.model_files import MAX_BYTES, Arrays, Format

FORMAT = 1
"""The version of the cells' numbering, which saved societies, stores and exports rely on."""
FILE_FORMAT = Format("role tables", 2)
"""Version 1 was a `pack` of `_Version1`, which is still read."""

SCORE = np.array([-1, -0.5, 0.5, 1])
"""By outcome. A utility is a score times a stake."""
MAIN_STAKE = 90.0
"""The weight that an honest bot gives the group's outcome, and a trickster its own."""
SIDE_STAKE = 10.0
"""The weight that each gives the other outcome."""

LEARNED_SAMPLE = 40.0
"""Cases that a trained cell's value counts for."""
BLANK_SAMPLE = float(len(Outcome))
"""An untrained cell has seen each outcome once."""

_STEPS = 1000
"""Stored values are whole thousandths, so that they are the same on any CPU."""
_SHAPES: dict[str, tuple[int, ...]] = {
    "worth": (CELLS,),
    "friendly_danger": (MAX_SQUAD, LEVELS, LEVELS, LEVELS),
    "enemy_danger": (MAX_SQUAD, LEVELS),
}
_SOURCE = "the role tables' file"
_MAX_PACKED_BYTES = 256 << 20


def pack(record: msgspec.Struct) -> bytes:
    return zstandard.compress(msgspec.msgpack.encode((FORMAT, record)))


def unpack(data: bytes, what: str) -> msgspec.Raw:
    """The record that `pack` was given, still encoded."""
    try:
        if zstandard.frame_content_size(data) > _MAX_PACKED_BYTES:
            raise CobotError(f"{what} is too large")
        plain = zstandard.decompress(data, _MAX_PACKED_BYTES)
        version, record = msgspec.msgpack.decode(plain, type=tuple[int, msgspec.Raw])
    except (zstandard.ZstdError, msgspec.DecodeError) as error:
        raise CobotError(f"{what} is damaged: {error}") from error
    if version != FORMAT:
        raise CobotError(f"{what} has format {version}, and this cobot reads format {FORMAT}")
    return record


class _Version1(msgspec.Struct, array_like=True):
    """The tables are flattened."""

    worth: list[int]
    friendly_danger: list[int]
    enemy_danger: list[int]
    sample: float


def _read_version_1(data: bytes) -> Arrays:
    try:
        old = msgspec.msgpack.decode(unpack(data, _SOURCE), type=_Version1)
        tables = {name: np.array(getattr(old, name), float).reshape(shape) for name, shape in _SHAPES.items()}
    except ValueError as error:
        raise CobotError(f"{_SOURCE} is damaged: {error}") from error
    return Arrays(_SOURCE, tables | {"sample": np.array(old.sample)})


@dataclass(frozen=True, eq=False)
class RoleTables:
    """The compiled diagrams, which every bot starts from."""

    worth: Floats
    """Each cell's expected score, from -1 to 1."""
    friendly_danger: Floats
    """P(danger | squad size, health, armour)."""
    enemy_danger: Floats
    """P(danger | enemies seen)."""
    sample: float
    """The equivalent sample size: how many cases each cell's `worth` counts for."""

    @staticmethod
    @cache
    def shipped() -> "RoleTables":
        return RoleTables.from_bytes((files("cobot.social") / "data" / "roles.tables").read_bytes())

    @classmethod
    def blank(cls) -> Self:
        """Tables that have learned nothing."""
        shipped = cls.shipped()
        return cls(np.zeros(CELLS), shipped.friendly_danger, shipped.enemy_danger, BLANK_SAMPLE)

    def danger(self, situation: Situation) -> Floats:
        """P(our danger, the enemy's | evidence)."""
        ours = self.friendly_danger[len(situation.weapons) - 1, situation.health, situation.armor]
        return np.outer(ours, self.enemy_danger[min(situation.enemies, MAX_SQUAD) - 1])

    def revised(self, cells: Ints, counts: Floats) -> Floats:
        """The cells' expected scores after fractional updating with `counts`, (..., outcomes)."""
        scores: Floats = (self.sample * self.worth[cells] + counts @ SCORE) / (self.sample + counts @ _EACH)
        return scores

    @cached_property
    def packed(self) -> bytes:
        """As a model file."""
        tables = {name: np.rint(getattr(self, name) * _STEPS).astype("<i2") for name in _SHAPES}
        return FILE_FORMAT.pack({**tables, "sample": self.sample})

    @classmethod
    def load(cls, path: Path) -> Self:
        try:
            return cls.from_bytes(read_at_most(path, MAX_BYTES))
        except CobotError as error:
            raise CobotError(f"cannot use {path} as tables from `cobot train roles`: {error}") from None

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        is_zip = data.startswith(b"PK")
        arrays = FILE_FORMAT.unpack(data, _SOURCE) if is_zip else _read_version_1(data)
        worth, friendly, enemy = (arrays.numbers(name, *shape) / _STEPS for name, shape in _SHAPES.items())
        if max(np.abs(table).max() for table in (worth, friendly, enemy)) > 1 or arrays.number("sample") <= 0:
            raise arrays.damaged("a value is out of range")
        return cls(worth, friendly, enemy, arrays.number("sample"))


_EACH = np.ones(len(Outcome))

Count = tuple[int, int, float]
"""A cell, an outcome, and how many cases had them."""


class CaseCounts:
    """How often each outcome followed in each cell."""

    def __init__(self, rows: Iterable[Count] = ()) -> None:
        self.counts = np.zeros((CELLS, len(Outcome)))
        self.unsaved: dict[tuple[int, int], float] = {}
        listed = np.fromiter(rows, [("cell", np.intp), ("outcome", np.intp), ("count", float)])
        np.add.at(self.counts, (listed["cell"], listed["outcome"]), listed["count"])

    def add(self, cell: int, outcome: int, weight: float = 1.0) -> None:
        self.counts[cell, outcome] += weight
        self.unsaved[cell, outcome] = self.unsaved.get((cell, outcome), 0.0) + weight

    def to_bytes(self) -> bytes:
        """A bit for each count that is not 0, and then those counts."""
        seen = self.counts != 0
        return b"".join((np.packbits(seen).tobytes(), self.counts[seen].astype("<f8").tobytes()))

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        """Raises ValueError if they are damaged."""
        cases = cls()
        bits = np.frombuffer(data, np.uint8, -(-cases.counts.size // 8))
        seen = np.unpackbits(bits, count=cases.counts.size).view(np.bool_).reshape(cases.counts.shape)
        cases.counts[seen] = np.frombuffer(data, "<f8", offset=len(bits)).reshape(np.count_nonzero(seen))
        if not (np.isfinite(cases.counts).all() and cases.counts.min() >= 0):
            raise ValueError("a count is out of range")
        return cases

    def rows(self) -> list[Count]:
        cells, outcomes = np.nonzero(self.counts)
        return list(
            zip(cells.tolist(), outcomes.tolist(), self.counts[cells, outcomes].tolist(), strict=True)
        )
