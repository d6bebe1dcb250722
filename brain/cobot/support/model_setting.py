"""A setting that names a model file.

The user gives a path, and the file is read at once. When the settings are written out, the model itself is
written in the path's place. So a recording, or a match on another machine, does not need the file.
"""

import base64
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Protocol

from numpy.typing import ArrayLike
from pydantic import PlainSerializer, PlainValidator, ValidationInfo

from cobot.support.errors import CobotError
from cobot.support.files import expanded
from cobot.support.model_files import Arrays, Format

_INLINE = "base64:"


class Model(Protocol):
    @property
    def arrays(self) -> Mapping[str, ArrayLike]: ...


def reader(form: Format, build: Callable[[Arrays], Model]) -> PlainValidator:
    """A relative path counts from the validation context's `folder`, if there is one."""

    def read(given: object, info: ValidationInfo) -> object:
        if hasattr(given, "arrays"):
            return given
        if not isinstance(given, str | Path):
            raise ValueError(f"should be the path of the {form.kind}")
        try:
            if (text := str(given)).startswith(_INLINE):
                return build(form.unpack(base64.b64decode(text.removeprefix(_INLINE)), f"the {form.kind}"))
            return build(form.load(Path((info.context or {}).get("folder", ""), expanded(given))))
        except CobotError as error:
            raise ValueError(str(error)) from error

    return PlainValidator(read)


def writer(form: Format) -> PlainSerializer:
    return PlainSerializer(lambda model: _INLINE + base64.b64encode(form.pack(model.arrays)).decode(), str)
