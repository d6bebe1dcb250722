"""How well one level shoots, measured in duels between two of its bots with rifles and armour."""

import statistics
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from cobot.lab.audit import ATTACK, in_order
from cobot.lab.matches.contestants import Cobot
from cobot.lab.matches.match import MatchSpec, play_match
from cobot.wire.messages import Body, EventKind, Glance, Orders, Tick, Truth
from cobot.wire.recording import Recording

DUEL_RULES = {  # ReGameDLL's
    "mp_freezetime": "0",
    "mp_round_restart_delay": "0.5",
    "mp_free_armor": "2",
    "mp_t_default_weapons_primary": "ak47",
    "mp_ct_default_weapons_primary": "ak47",
}


class Marksmanship(NamedTuple):
    duels: int
    first_shot_ms: float  # the median, from an enemy coming into view
    hit_rate: float  # of all shots
    headshot_share: float  # of hits; with this rifle each one kills


def duel(server: Path, map_name: str, level: str, duels: int, seed: int = 0) -> Marksmanship:
    with tempfile.TemporaryDirectory() as folder:
        bot = Cobot(level)
        play_match(
            MatchSpec(
                server,
                map_name,
                bot,
                bot,
                size=1,
                rounds=duels,
                seed=seed,
                cvars=DUEL_RULES,
                record=Path(folder),
            )
        )
        return measure(
            message
            for path in sorted(Path(folder).glob("*.cobot"))
            for message in Recording(path).messages(truth=True)
        )


def measure(messages: Iterable[Truth | Tick | Orders]) -> Marksmanship:
    """Counts a hit for each tick in which a bot was hurt, which is about a rifle's time between shots."""
    delays: list[float] = []
    waiting: dict[int, float] = {}  # by bot: since when it has had an enemy in view and not fired
    bodies: dict[int, Body] = {}
    shots = hits = kills = headshots = 0
    for message in messages:
        if isinstance(message, Truth):
            for each in in_order(message):
                if isinstance(each, Glance):
                    waiting[each.slot] = each.time
                elif each.target and each.buttons & ATTACK and each.slot in waiting:
                    delays.append(each.time - waiting.pop(each.slot))
        elif isinstance(message, Tick):
            deaths = [event for event in message.events if event.kind == EventKind.KILL and event.actor]
            kills += len(deaths)
            headshots += sum(event.text == "headshot" for event in deaths)
            hits += len(deaths) + sum(
                event.kind == EventKind.HURT for view in message.views for event in view.events
            )
            for body in (body for view in message.views for body in view.bodies):
                before = bodies.get(body.slot)
                if before and before.weapon == body.weapon:
                    shots += max(before.clip - body.clip, 0)
                bodies[body.slot] = body
    first_shot = statistics.median(delays) * 1000 if delays else 0.0
    return Marksmanship(kills, first_shot, hits / max(shots, 1), headshots / max(hits, 1))
