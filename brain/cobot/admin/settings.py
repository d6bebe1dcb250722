"""The bridge's cvars and commands, read from the lists that it is compiled from."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from cobot.admin.build import source_folder

SKILL = r"0*(100|[0-9]{1,2})"
PERCENTAGE = SKILL + " ?%"


@dataclass(frozen=True)
class Setting:
    name: str
    default: str
    help: str
    choices: tuple[str, ...] = ()
    limits: tuple[float, float] | None = None
    is_level: bool = False

    @property
    def values(self) -> str:
        choices = ", ".join(self.choices) + ", 0% to 100%, a range such as 40%-70%, or auto" * self.is_level
        return "{} to {}".format(*self.limits) if self.limits else choices or "text"

    def accepts(self, value: str) -> bool:
        choice = "|".join((*self.choices, *map(str, range(len(self.choices)))))
        if self.is_level:
            level = f"({choice}|{PERCENTAGE})"
            return bool(re.fullmatch(f"auto|({level} *- *)?{level}|{SKILL} *- *{PERCENTAGE}", value.lower()))
        if self.choices:
            return bool(re.fullmatch(choice, value.lower()))
        try:
            return not self.limits or self.limits[0] <= float(value) <= self.limits[1]
        except ValueError:
            return False


def settings() -> dict[str, Setting]:
    found = {}
    for kind, name, (default, *allowed, text) in _entries("engine/settings.inc"):
        choices = tuple(allowed[0].split()) if kind in ("CHOICE", "LEVEL") else ()
        limits = (allowed[0], allowed[1]) if kind == "NUMBER" else None
        found[name] = Setting(name, str(default), text, choices, limits, kind == "LEVEL")
    return found


def commands() -> dict[str, tuple[str, str]]:
    """Each console command's arguments and help."""
    return {name: (arguments, text) for _, name, (arguments, text) in _entries("roster/commands.inc")}


def shipped_config() -> str:
    """Every line is a comment, so a later release's better default is not held back by an old file."""
    head = "// CO-Bot's settings, read when the server starts. server.cfg and the console override them.\n"
    head += "// Each is shown at its default: remove the // before it to change it.\n"
    return head + "".join(
        f'\n// {each.help} ({each.values})\n// {each.name} "{each.default}"\n' for each in settings().values()
    )


def reference() -> str:
    """The text of docs/settings.md."""
    rows = [
        "# Console settings and commands",
        "",
        "Generated from the bridge's sources by `cobot bridge reference > docs/settings.md`.",
        "[Running a server](admin.md) says where to put them.",
        "",
        "| Setting | Default | Values | Meaning |",
        "|---|---|---|---|",
    ]
    for each in settings().values():
        rows.append(_row(f"`{each.name}`", each.default and f"`{each.default}`", each.values, each.help))
    rows += ["", "| Command | Does |", "|---|---|"]
    for name, (arguments, text) in commands().items():
        rows.append(_row(f"`{f'{name} {arguments}'.strip()}`", text))
    return "\n".join(rows) + "\n"


def _row(*cells: str) -> str:
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"


def _entries(file: str) -> Iterator[tuple[str, str, list[Any]]]:
    text = (source_folder() / file).read_text("utf-8")
    for kind, name, rest in re.findall(r"^([A-Z]+)\((\w+), (.*)\)$", text, re.MULTILINE):
        yield kind, f"cobot_{name}", json.loads(f"[{rest}]")
