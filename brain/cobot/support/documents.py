"""Reads the TOML and JSON files that users write or pass around, and says what is wrong with one."""

import difflib
import json
import re
import tomllib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated, Any, TypeVar, get_args, get_origin

from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError

from cobot.support.errors import CobotError
from cobot.support.files import errors_naming, read_at_most

MAX_JSON_BYTES = 64 << 20
MAX_TOML_BYTES = 1 << 20
M = TypeVar("M", bound=BaseModel)
T = TypeVar("T")


def as_choice(given: T) -> T | str:
    """A choice means the same in any letter case, and with spaces around it. Ours are all lower case."""
    return given.strip().lower() if isinstance(given, str) else given


Choice = Annotated[T, BeforeValidator(as_choice)]
"""Wraps the type of a setting that has a fixed set of names, as in `Choice[Literal["late", "early"]]`."""


def without_repeats(pairs: Iterable[tuple[str, T]]) -> dict[str, T]:
    """Refuses a name that is given twice, where `dict` would silently take its last value."""
    found: dict[str, T] = {}
    for name, value in pairs:
        if name in found:
            raise CobotError(f"{name!r} is given twice")
        found[name] = value
    return found


class Frozen(BaseModel):
    """A document, or a part of one. A misspelt name is an error.

    Defaults get their field's type, or numba would compile a loop once for 600 and again for 600.0.
    """

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, validate_default=True)


def read_json(model: type[M], file: Path) -> M:
    with errors_naming(file):
        text = _text(read_at_most(file, MAX_JSON_BYTES))
        try:
            document = model.model_validate_json(text, strict=True)
        except ValidationError as error:
            raise CobotError(next(validation_messages(model, error, "field"))) from None
        json.loads(text, object_pairs_hook=without_repeats, parse_int=str)  # pydantic allows repeated keys.
        return document


def read_toml(model: type[M], file: Path) -> M:
    """A relative path to a model file is taken from the TOML file's folder."""
    with errors_naming(file):
        table = parse_toml(read_at_most(file, MAX_TOML_BYTES))
        try:
            return model.model_validate(table, context={"folder": file.parent})
        except ValidationError as error:
            raise CobotError("; ".join(validation_messages(model, error, "setting"))) from None


def parse_toml(data: bytes) -> dict[str, Any]:
    try:
        return tomllib.loads(_text(data))
    except (ValueError, RecursionError) as error:
        advice = "; a path with \\ needs single quotes" if re.search("(?i)escape|hex", str(error)) else ""
        raise CobotError(f"{error}{advice}") from None


def validation_messages(model: type[BaseModel], error: ValidationError, noun: str) -> Iterator[str]:
    """Each thing that is wrong, with its path, such as `bots[1].oh`."""
    # A misspelt name also makes the right one missing, and it is the misspelling that helps.
    for problem in sorted(error.errors(), key=lambda problem: problem["type"] == "missing"):
        # A union's tags are in brackets, and are no part of the file.
        parts = [part for part in problem["loc"] if not str(part).startswith("(")]
        path = "".join(f"[{part}]" if isinstance(part, int) else f".{repr(part)[1:-1]}" for part in parts)[1:]
        reason = problem["msg"].removeprefix("Value error, ")
        if problem["type"] == "extra_forbidden":
            reason = f"no such {noun}{_did_you_mean(model, path)}"
        yield f"{path}: {reason}" if path else reason


def _did_you_mean(model: type[BaseModel], path: str) -> str:
    """Suggests the setting that was meant, when a name is misspelt or under the wrong heading."""
    names = list(_names(model))
    leaves = [name.rpartition(".")[2] for name in names]
    given = path.rpartition(".")[2].lower()
    # Likeness says little of a short name, such as `onw` for `own`.
    reordered = [leaf for leaf in leaves if sorted(leaf) == sorted(given)]
    near = difflib.get_close_matches(given, leaves, 1, 0.75) or reordered
    if not near:
        return ""
    alike = [name for name, leaf in zip(names, leaves, strict=True) if leaf == near[0]]
    return f" (did you mean {difflib.get_close_matches(path, alike, 1, 0)[0]}?)"


def _names(model: type[BaseModel]) -> Iterator[str]:
    for name, field in model.model_fields.items():
        yield name
        if isinstance(field.default, BaseModel):
            yield from (f"{name}.{inner}" for inner in _names(type(field.default)))
        elif get_origin(field.annotation) is list and isinstance(
            item := get_args(field.annotation)[0], type(BaseModel)
        ):
            yield from (f"{name}[].{inner}" for inner in _names(item))


def _text(data: bytes) -> str:
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise CobotError("not UTF-8 text: save it again with that encoding") from None
