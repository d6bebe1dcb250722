"""Finds the mistakes in a server's set-up, each with its file, its line and its cure."""

import difflib
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from cobot.admin import lines
from cobot.admin.doctor import configs, loading, other_bots
from cobot.admin.doctor.problem import Problem
from cobot.admin.install import CONFIG
from cobot.admin.installation import Installation
from cobot.admin.lines import Line
from cobot.admin.settings import Setting, commands, settings
from cobot.service.monitoring import health
from cobot.support.errors import CobotError
from cobot.wire.transport import is_local

_STOPS_BRIDGE = re.compile(r"(pause|unload|force_unload) \S*co-?bot", re.IGNORECASE)


@dataclass(frozen=True)
class Value:
    """A cvar's value, and where it was set."""

    text: str
    file: Path
    line: int | None

    def problem(self, what: str, cure: str) -> Problem:
        return Problem(self.file, self.line, what, cure)


def diagnose(folder: Path, ask_brain: bool = True) -> list[Problem]:
    server = Installation.at(folder)
    found = list(loading.problems(server))
    config, known = server.path(CONFIG), settings()
    if misnamed := loading.misnamed(server, config):
        found.append(misnamed)
    values = {name: Value(setting.default, config, None) for name, setting in known.items()}
    statements = configs.run_after_loading(server)
    for file, line in configs.run_before_loading(server):
        if line.key.startswith("cobot_") and (file, line) not in statements:
            what = f"{line.key} has no effect here: this file runs before the bridge is loaded, if at all"
            found.append(Problem(file, line.number, what, "move the line to server.cfg"))
    for file, line in statements:
        if problem := _statement_problem(file, line, known, ours=file == config):
            found.append(problem)
        elif len(line.words) > 1:
            values[line.key] = Value(line.value, file, line.number)
    found += _conflicts(values)
    if float(values["cobot_quota"].text):
        found += other_bots.problems(server, statements)
    found += _brain(server, values["cobot_brain"], values["cobot_key_file"], ask_brain)
    return found


def _statement_problem(file: Path, line: Line, known: dict[str, Setting], ours: bool) -> Problem | None:
    here, name = Value(line.value, file, line.number), line.key
    if name == "meta" and _STOPS_BRIDGE.match(" ".join(line.words[1:])):
        return here.problem(f"meta {line.value} stops the bridge", "delete this line")
    if name not in known:
        if name in commands():
            return here.problem(f"{name} is a command", "move it to server.cfg") if ours else None
        if not ours and not name.startswith("cobot_"):
            return None
        meant = difflib.get_close_matches(re.sub("^(yb|bot|pb)_", "cobot_", name), known, 1)
        cure = f"write {meant[0]}" if meant else "delete the line, or move it to server.cfg"
        return here.problem(f"the bridge has no setting {name!r}", cure)
    if not ours and line.text.startswith(lines.BOM):
        return here.problem("a byte-order mark can hide this line", "start the file with an empty line")
    if name == "cobot_brain" and line.value.endswith(":"):
        return here.problem("// starts a comment, which cuts the address short", "put the address in quotes")
    if len(line.words) < 2 or not known[name].accepts(line.value):
        return here.problem(f"{name} cannot be {line.value!r}", f"give it one value: {known[name].values}")
    return None


def _conflicts(values: dict[str, Value]) -> Iterator[Problem]:
    if float(values["cobot_lockstep"].text):
        yield values["cobot_lockstep"].problem("lock-step makes players wait for the brain", "set it to 0")
    side = values["cobot_join_team"].text.lower()
    if side not in ("any", "0"):
        for rule in ("mp_limitteams", "mp_autoteambalance"):
            value = values.get(rule, values["cobot_join_team"])
            if value.text != "0":
                yield value.problem(f"{rule} stops bots from all being on one side", f"set {rule} 0")


def _brain(server: Installation, address: Value, key_file: Value, ask: bool) -> Iterator[Problem]:
    keys = server.path(key_file.text)
    try:
        local = is_local(address.text)
    except CobotError as error:
        yield address.problem(str(error), 'write cobot_brain "tcp://HOST:PORT"')
        return
    if re.search(r"//(\*|0\.0\.0\.0):", address.text):
        yield address.problem("this is an address to listen on", "name the brain's machine")
    elif not local and not keys.is_file():
        cure = f"run cobot keygen where the brain is, and put its file at {keys}"
        yield loading.misnamed(server, keys) or address.problem("a brain on another machine needs keys", cure)
    elif ask:
        try:
            health.check(address.text, key_file=keys if keys.is_file() else None)
        except CobotError as error:
            yield address.problem(str(error), "start cobot serve at that address, with matching keys")
