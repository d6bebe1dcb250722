"""Opens any of an admin's files for a map."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from cobot.support.errors import CobotError
from cobot.support.files import errors_naming, read_at_most
from cobot.world.importers.hints import HintFile, Hints
from cobot.world.importers.learned import read_learned
from cobot.world.importers.nav_mesh import NAV_MAGIC, read_nav
from cobot.world.importers.notes import read_notes
from cobot.world.importers.waypoints import GRAPH_MAGICS, PWF_MAGIC, read_graph, read_pwf

MAX_BYTES = 16 << 20
# A later one overrides.
SUFFIXES = {"learned": ".learned", "graph": ".graph", "pwf": ".pwf", "nav": ".nav", "notes": ".toml"}


def read_hint_file(path: Path) -> HintFile:
    with errors_naming(path):
        data = read_at_most(path, MAX_BYTES)
        for magic, reader in ((GRAPH_MAGICS, read_graph), (PWF_MAGIC, read_pwf), (NAV_MAGIC, read_nav)):
            if data.startswith(magic):
                return reader(data)
        if path.suffix.lower() == SUFFIXES["notes"]:
            return read_notes(data)
        if path.suffix.lower() == SUFFIXES["learned"]:
            return read_learned(data)
        raise CobotError("it does not begin as a .graph, .pwf or .nav file does")


def map_files_among(paths: Iterable[Path]) -> list[Path]:
    """In the order of SUFFIXES. Files of other kinds, such as an editor's backups, are left out."""
    found = list(paths)
    return [path for suffix in SUFFIXES.values() for path in found if path.suffix.lower() == suffix]


def gather_hints(paths: Sequence[Path]) -> Hints:
    hints = Hints()
    for path in map_files_among(paths):
        hints.add(read_hint_file(path).hints)
    return hints
