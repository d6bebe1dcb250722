"""Writes the settings reference at the end of a page, from the models that define the settings."""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Literal, get_args, get_origin

from pydantic import BaseModel
from pydantic.fields import FieldInfo

from cobot.service.settings import Settings

MARK = "<!-- The rest is written by `python -m cobot.service.reference docs/brain.md`. -->\n"
_BOUNDS = {"gt": ">", "ge": "≥", "lt": "<", "le": "≤"}


def _allowed(field: FieldInfo) -> str:
    if get_origin(field.annotation) is Literal:
        return ", ".join(f"`{choice}`" for choice in get_args(field.annotation))
    limits = ((sign, getattr(rule, name, None)) for rule in field.metadata for name, sign in _BOUNDS.items())
    return ", ".join(f"{sign} {limit}" for sign, limit in limits if limit is not None)


def _tables(model: BaseModel, path: tuple[str, ...] = ()) -> Iterator[str]:
    inner = {name: value for name, value in model if isinstance(value, BaseModel)}
    if rows := model.model_dump(mode="json", exclude=set(inner)):
        yield f"\n### `[{'.'.join(path)}]`\n" if path else ""
        yield "| Setting | Default | Allowed | Meaning |\n|---|---|---|---|"
    for name, value in rows.items():
        field = type(model).model_fields[name]
        default = "unset" if value is None else f"`{json.dumps(value)}`"
        yield f"| `{name}` | {default} | {_allowed(field)} | {field.description or ''} |"
    for name, value in inner.items():
        yield from _tables(value, (*path, name))


def with_reference(page: str) -> str:
    return page.partition(MARK)[0] + MARK + "\n".join(_tables(Settings())) + "\n"


if __name__ == "__main__":
    file = Path(sys.argv[1])
    file.write_text(with_reference(file.read_text(encoding="utf-8")), encoding="utf-8", newline="\n")
