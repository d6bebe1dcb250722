"""What the tests of the radar and the metrics share."""

import contextlib
import itertools
import json
import urllib.request
from functools import cache

from msgspec.structs import replace

from cobot.lab.playback.fake_bridge import FakeBridge
from cobot.mind.events import Note
from cobot.mind.settings import TeamSettings
from cobot.service.bundled import DEFAULT
from cobot.wire.messages import Team
from cobot.wire.recording import Recording
from daemons import daemon_with

DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def get(url, **headers):
    with DIRECT.open(urllib.request.Request(url, headers=headers), timeout=30) as response:
        return response.read()


def frames_of(radar):
    """The first game's frames: all of a recording's, or the newest of a live one."""
    game = json.loads(get(radar.url + "games"))[0]
    parts = 1 if game["live"] else -(-game["frames"] // game["part_frames"])
    urls = (f"{radar.url}games/{game['id']}/frames/{part}" for part in range(parts))
    frames = [frame for url in urls for frame in json.loads(get(url))]
    for earlier, frame in itertools.pairwise(frames):
        frame["talks"] = earlier["talks"] if frame["talks"] is None else frame["talks"]
    return frames


@cache
def opening():
    """The bundled recording's first round, and the start of the second."""
    ticks = Recording(DEFAULT).ticks()
    joining = list(itertools.takewhile(lambda tick: tick.game.round == 0, ticks))
    first = replace(next(ticks), players=[tick.players for tick in joining if tick.players][-1])
    return [
        first,
        *itertools.takewhile(lambda tick: tick.game.round == 1, ticks),
        *itertools.islice(ticks, 20),
    ]


@contextlib.contextmanager
def server(**options):
    """Gives a daemon, and a function that has it answer a tick."""
    recording = Recording(DEFAULT)
    recorded = {"seed": recording.header.seed, "atlas": recording.header.atlas, "fail_fast": True}
    with (
        daemon_with(**recorded | options) as daemon,
        FakeBridge(daemon, recording.header.hello) as bridge,
    ):
        yield daemon, bridge.ask


@contextlib.contextmanager
def scripted_server(radar):
    """Gives a function that has a tick answered, and one that tells the radar of a team's event.

    The bots play alone, so that those events are the only talk.
    """
    feeds, now = [], 0.0

    def make_spectator(*game):
        feeds.append(radar.new_feed(*game))
        return feeds[0]

    def ask_and_keep_time(tick):
        nonlocal now
        now = tick.time
        ask(tick)

    alone = dict.fromkeys((Team.T, Team.CT), TeamSettings(teamwork=False))
    with server(make_spectator=make_spectator, teams=alone) as (_, ask):
        yield ask_and_keep_time, lambda team, event: feeds[0].journal(Note(now, team, event))
