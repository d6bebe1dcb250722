"""Finds other bots that keep a quota of their own, and so compete with ours for the server's slots."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path, PurePosixPath

from cobot.admin import lines
from cobot.admin.doctor.problem import Problem
from cobot.admin.installation import Installation
from cobot.admin.lines import Statement

PODBOT_CONFIG = "addons/podbot/podbot.cfg"


def problems(server: Installation, configs: Sequence[Statement]) -> Iterator[Problem]:
    """`configs` is what the server's own config files run."""
    for library in server.libraries():
        path = PurePosixPath(library.line.path)
        if path.name.lower().startswith("yapb"):
            config = server.path(f"{path.parent.parent}/conf/yapb.cfg")
            own = server.statements(str(config))
            yield from _quotas("YaPB", ["yb_quota"], own, configs)
            if not lines.last([*own, *configs], "yb_quota"):  # Its default is 9.
                yield _competing("YaPB", library, "yb_quota", config)
        elif path.name.lower().startswith("podbot"):
            own = server.statements(PODBOT_CONFIG)
            yield from _quotas("POD-Bot", ["pb_minbots", "pb_maxbots"], own, configs)
    if _is_positive(lines.last(configs, "bot_enable")):
        yield from _quotas("ZBot", ["bot_quota"], configs)


def _quotas(bot: str, cvars: Sequence[str], *sources: Sequence[Statement]) -> Iterator[Problem]:
    """Each source is checked apart, since a bot reads its own file again on every map."""
    for cvar in cvars:
        for statements in sources:
            if (setting := lines.last(statements, cvar)) and _is_positive(setting):
                yield _competing(bot, setting, cvar, setting.file)


def _competing(bot: str, cause: Statement, cvar: str, config: Path) -> Problem:
    what = f"{bot} has a quota of its own, and will compete with our bots for slots"
    return Problem(cause.file, cause.line.number, what, f"set {cvar} 0 in {config}, or remove {bot}")


def _is_positive(setting: Statement | None) -> bool:
    with suppress(ValueError):  # The engine takes what is not a number for 0.
        return setting is not None and float(setting.line.value) > 0
    return False
