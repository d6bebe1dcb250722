"""Model files: named arrays of numbers or text, with a kind and a version.

A file is numpy's `.npz`, so `numpy.load` opens it too. Nothing in it is ever unpickled.
"""

import io
import zipfile
import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from tokenize import TokenError
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from cobot.support.errors import CobotError
from cobot.support.files import write_whole

SUFFIX = ".npz"
MAX_BYTES = 64 << 20
"""Of a file, and of its arrays once unpacked."""

_PLAIN = "biufU"  # numpy's letters for truth values, integers, floats and text
_BROKEN = (
    zipfile.BadZipFile,
    zlib.error,
    TokenError,
    SyntaxError,
    ValueError,
    EOFError,
    OSError,
    RuntimeError,
)


@dataclass(frozen=True)
class Arrays:
    """What a file held. Each getter refuses the file if the array is missing or is not as asked for."""

    source: str
    named: Mapping[str, NDArray[Any]]

    def numbers(self, name: str, *shape: int | None) -> NDArray[np.float64]:
        """Finite numbers in that shape, where None stands for any length."""
        array = self._shaped(name, shape)
        if array.dtype.kind == "U" or not np.isfinite(array).all():
            raise self.damaged(f"{name} holds something other than finite numbers")
        return array.astype(np.float64)

    def number(self, name: str) -> float:
        return float(self.numbers(name))

    def text(self, name: str) -> str:
        return str(self._shaped(name, ()))

    def damaged(self, cause: object) -> CobotError:
        return CobotError(f"{self.source} is damaged: {cause}")

    def _shaped(self, name: str, shape: tuple[int | None, ...]) -> NDArray[Any]:
        if name not in self.named:
            raise self.damaged(f"it lacks {name}")
        found = self.named[name].shape
        if len(found) != len(shape) or any(s not in (None, f) for s, f in zip(shape, found, strict=True)):
            raise self.damaged(f"{name} has shape {found}, not {shape}".replace("None", "any"))
        return self.named[name]


@dataclass(frozen=True)
class Format:
    """One sort of file, such as `Format("aim model", 1)`. The array names `kind` and `version` are taken."""

    kind: str
    version: int

    def pack(self, arrays: Mapping[str, ArrayLike]) -> bytes:
        """The same arrays always give the same bytes."""
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w") as archive:
            for name, array in {**arrays, "kind": self.kind, "version": self.version}.items():
                with archive.open(f"{name}.npy", "w") as member:
                    np.lib.format.write_array(member, np.asarray(array), allow_pickle=False)
        return packed.getvalue()

    def unpack(self, data: bytes, source: str) -> Arrays:
        """`source` names the data in errors."""
        if not data.startswith(b"PK"):
            raise CobotError(f"{source} is not a CO-Bot {self.kind}")
        arrays = Arrays(source, _unzip(data, source))
        if "kind" not in arrays.named:
            raise CobotError(f"{source} is not a CO-Bot {self.kind}")
        if (kind := arrays.text("kind")) != self.kind:
            raise CobotError(f"{source} is of the kind {kind[:40]!r}, not {self.kind!r}")
        if (version := arrays.number("version")) != self.version:
            raise CobotError(f"{source} has version {version:g}; this release reads version {self.version}")
        return arrays

    def save(self, path: Path, arrays: Mapping[str, ArrayLike]) -> None:
        """Replaces the file in one step, so that an interruption leaves the old one whole."""
        try:
            write_whole(path, self.pack(arrays))
        except OSError as error:
            raise CobotError(f"cannot write {path}: {error.strerror}") from error

    def load(self, path: Path) -> Arrays:
        try:
            with path.open("rb") as file:
                data = file.read(MAX_BYTES + 1)
        except OSError as error:
            raise CobotError(f"cannot read the {self.kind} {path}: {error.strerror}") from error
        return self.unpack(data, str(path))


def _unzip(data: bytes, source: str) -> dict[str, NDArray[Any]]:
    too_large = CobotError(f"{source} is too large: the limit is {MAX_BYTES >> 20} MB")
    if len(data) > MAX_BYTES:
        raise too_large
    named = {}
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
                raise too_large
            for name in archive.namelist():
                whole = io.BytesIO(archive.read(name))  # reading to the end checks the checksum
                array = np.lib.format.read_array(whole, allow_pickle=False)
                if array.dtype.kind not in _PLAIN:
                    raise ValueError(f"{name!r} holds neither numbers nor text")
                named[name.removesuffix(".npy")] = array
    except (MemoryError, OverflowError):
        raise too_large from None
    except _BROKEN as error:
        cause = " ".join(str(error).split())[:120] or "it is cut short"
        raise CobotError(f"{source} is damaged: {cause}") from error
    return named
