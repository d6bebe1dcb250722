"""Writes the manual's table of levels from the table that the bridge is compiled with."""

import re
import sys
from pathlib import Path

from cobot.admin.build import source_folder

MARK = "<!-- This table is written by `python -m cobot.admin.levels_table docs/fairness.md`. -->\n"
HEADING = (
    "| Level | Skill | Median reaction | First shots go wide for | Enemies whose head it aims at "
    "| Fights in which it strafes |\n|---|---|---|---|---|---|\n"
)


def levels_table() -> str:
    header, source = (
        (source_folder() / "combat" / "aim" / name).read_text("utf-8") for name in ("skill.h", "skill.cpp")
    )
    fields, table = re.findall(r"(?m)^ +float (\w+);", header), HEADING
    for point, numbers, name in re.findall(r"(?m)^ +\{(\w+), +\{(.*)\}\}, +// (\w+)$", source):
        skill = dict(zip(fields, map(float, numbers.replace("F", "").split(",")), strict=True))
        table += (
            f"| `{name}` | {f'{point}%' if point.isdigit() else 'beyond the scale'} "
            f"| {1000 * skill['reaction']:.0f} ms | {skill['settling']:g} s "
            f"| {skill['head_share']:.0%} | {skill['dodging']:.0%} |\n"
        )
    return table


def with_levels_table(page: str) -> str:
    return re.sub(rf"{re.escape(MARK)}\n?(\|.*\n)*", f"{MARK}\n{levels_table()}", page)


if __name__ == "__main__":
    file = Path(sys.argv[1])
    file.write_text(with_levels_table(file.read_text(encoding="utf-8")), encoding="utf-8", newline="\n")
