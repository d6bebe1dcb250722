"""The recordings that come with the package: bots playing bots on a real server."""

from pathlib import Path

from cobot.wire.recording import SUFFIX

FOLDER = Path(__file__).with_name("recordings")
DEFAULT = FOLDER / f"bomb{SUFFIX}"


def bundled() -> list[Path]:
    return sorted(FOLDER.glob(f"*{SUFFIX}"))
