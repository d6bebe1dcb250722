"""What every command's output has in common."""

import json
from collections.abc import Mapping
from typing import Annotated

import typer

JsonFlag = Annotated[bool, typer.Option("--json", help="Print one JSON object and nothing else.")]


def print_json(result: Mapping[str, object]) -> None:
    print(json.dumps(result, allow_nan=False))
