"""Plays a deathmatch on a real server, and measures kills, standing still and spawn camping.

python benchmarks/modes.py DIR de_dust2 team --against yapb:3 --minutes 30
"""

import argparse
import json
import time
from functools import partial
from math import dist
from pathlib import Path

from cobot.lab.matches import game
from cobot.lab.matches.accuracy import read_accuracy
from cobot.lab.matches.contestants import parse_who
from cobot.lab.matches.match import MatchSpec, match_daemon, play_a_second, prepare, running_server
from cobot.mind.events import BotFault, Note
from cobot.service.daemon_setup import Hooks
from cobot.wire.messages import EventKind, Phase, Team, Tick, Vec

RESPAWNING = {"mp_forcerespawn": "1", "mp_round_infinite": "1", "mp_give_player_c4": "0", "mp_roundtime": "2"}
RIFLES = {"mp_buytime": "0", "mp_free_armor": "2"} | {
    f"mp_{side}_default_weapons_primary": "ak47" for side in ("t", "ct")
}
MODES = {"team": RESPAWNING | RIFLES, "free-for-all": RESPAWNING | RIFLES | {"mp_freeforall": "1"}}
STILL_SPEED = 20.0  # units a second
STILL_RANGE = 32.0  # A bot that stays within this of a place has not left it.
FRESH_SECONDS = 3.0  # after a respawn


class Meter:
    """Watches our bots' ticks."""

    def __init__(self) -> None:
        self.samples = self.still = self.fresh_kills = self.own_kills = 0
        self.longest_still = 0.0
        self.faults: list[str] = []
        self._last = Tick()
        self._places: dict[int, tuple[Vec, Vec, float]] = {}  # by slot: where it is, and has been since when
        self._ours: set[int] = set()
        self._spawned: dict[int, float] = {}

    def observe(self, tick: Tick) -> None:
        elapsed, places = tick.time - self._last.time, {}
        bodies = [body for view in tick.views for body in view.bodies if tick.game.phase == Phase.LIVE]
        for body in bodies:
            before, anchor, since = self._places.get(body.slot, (body.pos, body.pos, tick.time))
            if dist(body.pos, anchor) > STILL_RANGE:
                anchor, since = body.pos, tick.time
            places[body.slot] = body.pos, anchor, since
            self.samples += 1
            self.still += dist(body.pos, before) < STILL_SPEED * elapsed
            self.longest_still = max(self.longest_still, tick.time - since)
        self._ours |= places.keys()
        for event in tick.events:
            if event.kind == EventKind.KILL and event.actor in self._ours:
                self.own_kills += event.target in self._ours
                self.fresh_kills += event.time < self._spawned.get(event.target, 0.0) + FRESH_SECONDS
        back = tick.alive & ~self._last.alive
        self._spawned |= {slot: tick.time for slot in range(1, 33) if back >> slot - 1 & 1}
        self._last, self._places = tick, places

    def note(self, note: Note) -> None:
        if isinstance(note.event, BotFault):
            self.faults.append(repr(note.event))


def play(spec: MatchSpec, minutes: float) -> dict[str, object]:
    meter = Meter()
    brain = partial(match_daemon, spec, hooks=Hooks(meter.note, meter.observe))
    with running_server(spec, prepare(spec), brain) as (server, _):
        board = game.start_game(server, spec.sides, spec.cvars)
        began = time.process_time()
        for _ in range(round(minutes * 60)):
            board.read(play_a_second(server))
        ours = [player for player in board.players.values() if player.team == spec.side]
        return {
            "kills": sum(player.kills for player in ours),
            "deaths": sum(player.deaths for player in ours),
            "kills_among_ours": meter.own_kills,
            "rounds": [each.outcome for each in board.rounds],
            "still_share": round(meter.still / meter.samples, 3),
            "longest_still_s": round(meter.longest_still, 1),
            "kills_of_the_just_spawned": meter.fresh_kills,
            "hit_rate": read_accuracy(server, board)[spec.side].shares["hit_rate"],
            "brain_cpu_share": round((time.process_time() - began) / 60 / minutes, 3),
            "faults": meter.faults + [line for line in server.lines if "internal fault" in line],
        }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("server", type=Path)
    parser.add_argument("map")
    parser.add_argument("mode", choices=MODES)
    parser.add_argument("--against", default="yapb:3")
    parser.add_argument("--side", choices=["t", "ct"], default="ct")
    parser.add_argument("--size", type=int, default=5)
    parser.add_argument("--minutes", type=float, default=30)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--cvar", action="append", default=[], metavar="NAME=VALUE")
    args = parser.parse_args()
    spec = MatchSpec(
        args.server,
        args.map,
        parse_who(args.against),
        side=Team[args.side.upper()],
        size=args.size,
        seed=args.seed,
        cvars=MODES[args.mode] | dict(cvar.split("=", 1) for cvar in args.cvar),
    )
    print(json.dumps(play(spec, args.minutes)))


if __name__ == "__main__":
    main()
