"""Which config files a starting server runs, before and after it loads the bridge."""

import re
from dataclasses import replace

from cobot.admin import lines
from cobot.admin.install import CONFIG
from cobot.admin.installation import AUTOEXEC, Installation
from cobot.admin.lines import Statement

AMXX_CONFIG = "addons/amxmodx/configs/amxx.cfg"

# In its own file the bridge needs no quotes: a value runs to the end of the line, or to ` //`.
_UNQUOTED = re.compile(r'^(\s*\S+\s+)([^"\s].*?)(?=\s+//|\s*$)', re.ASCII)


def run_before_loading(server: Installation) -> list[Statement]:
    """HLDS runs autoexec.cfg before it loads any library, and a dedicated Xash3D server never runs it."""
    return server.statements(AUTOEXEC)


def run_after_loading(server: Installation) -> list[Statement]:
    """Every statement that runs once the bridge's cvars exist, in order."""
    config = server.path(CONFIG)
    found = [
        Statement(config, replace(line, text=_UNQUOTED.sub(r'\1"\2"', line.text)))
        for line in lines.read(config)
        if line.words
    ]

    def named_by(cvar: str, default: str) -> str:
        setting = lines.last([*run_before_loading(server), *found], cvar)
        return setting.line.path if setting else default

    if server.metamod:
        found += server.statements(server.metamod_exec_cfg)
    found += server.statements("game_init.cfg")  # ReGameDLL's, like game.cfg
    found += server.statements(named_by("servercfgfile", "server.cfg"))
    found += server.statements("game.cfg")
    if any("amxmodx" in each.line.path.lower() for each in server.libraries()):
        found += server.statements(AMXX_CONFIG)
    found += server.statements(named_by("mapchangecfgfile", ""))
    return list(dict.fromkeys(reversed(found)))[::-1]  # A file that runs twice counts the second time.
