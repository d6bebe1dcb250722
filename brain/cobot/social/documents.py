"""Reads the JSON files that users write or pass around."""

from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from cobot.errors import CobotError

MAX_BYTES = 64 << 20
M = TypeVar("M", bound=BaseModel)


def read_json(model: type[M], file: Path) -> M:
    """Fails with the path of the first field that is wrong, such as `bots[1].oh`."""
    if file.stat().st_size > MAX_BYTES:
        raise CobotError(f"{file} is larger than {MAX_BYTES >> 20} MB")
    try:
        return model.model_validate_json(file.read_text("utf-8-sig"), strict=True)
    except UnicodeDecodeError as error:
        raise CobotError(f"{file} is not UTF-8 text") from error
    except ValidationError as error:
        first = error.errors()[0]
        # A union's tags are in brackets, and are no part of the file.
        parts = [part for part in first["loc"] if not str(part).startswith("(")]
        path = "".join(f"[{part}]" if isinstance(part, int) else f".{repr(part)[1:-1]}" for part in parts)
        message = first["msg"].removeprefix("Value error, ")
        raise CobotError(": ".join(filter(None, [str(file), path.lstrip("."), message]))) from error
