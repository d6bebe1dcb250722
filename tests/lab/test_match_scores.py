"""From the game's log and the bridge's ticks to the figures of a series."""

import json
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cobot.lab.matches.contestants import Zbot
from cobot.lab.matches.match import MatchResult, MatchSpec
from cobot.lab.matches.report import report, win_interval
from cobot.lab.matches.scoreboard import Round, Score, Scoreboard
from cobot.lab.matches.stuck_time import StuckMeter
from cobot.mind.events import Note, WayBlocked
from cobot.wire.messages import Move, State, Team

LOG = """\
"a<b><1><BOT><>" joined team "TERRORIST"
"Minh<2><ID_BOT><>" joined team "CT"
"a<b><1><BOT><TERRORIST>" killed "Minh<2><ID_BOT><CT>" with "glock18"
Team "TERRORIST" triggered "Terrorists_Win" (CT "0") (T "1")
World triggered "Game_Commencing" (CT "0") (T "0")
World triggered "Restart_Round_(1_second)"
"Minh<2><ID_BOT><CT>" killed "a<b><1><BOT><TERRORIST>" with "usp"
"a<b><1><BOT><TERRORIST>" say "Team "TERRORIST" triggered "Target_Bombed" (CT "0") (T "1")"
Team "CT" triggered "Bomb_Defused" (CT "1") (T "0")
World triggered "Round_End"
"Minh<2><ID_BOT><CT>" committed suicide with "world"
World triggered "Round_Draw" (CT "1") (T "0")"""


@pytest.mark.parametrize("prefix", ["L 01/03/2027 - 02:53:08: ", "[02:53:08] 01/03/2027 - 02:53:08: "])
def test_only_play_after_the_last_restart_counts(prefix):
    board = Scoreboard()
    board.read(prefix + line for line in LOG.splitlines())
    assert board.rounds == [Round(Team.CT, "Bomb_Defused"), Round(Team.NONE, "Round_Draw")]
    assert list(board.players.values()) == [Score("a<b>", Team.T, 0, 1), Score("Minh", Team.CT, 1, 1)]


@pytest.mark.parametrize(("free_for_all", "kills"), [(False, 0), (True, 1)])
def test_killing_a_mate_counts_only_in_free_for_all(free_for_all, kills):
    board, (one, other) = Scoreboard(free_for_all=free_for_all), ('"a<1><BOT><CT>"', '"b<2><BOT><CT>"')
    log = [f'{one} joined team "CT"', f'{other} joined team "CT"', f'{one} killed {other} with "usp"']
    board.read(f"L 01/03/2027 - 02:53:08: {line}" for line in [*log, f"{one} committed suicide"])
    assert board.players[1] == Score("a", Team.CT, kills, 1, 1 - kills)


def test_stuck_time_is_of_our_travelling_bots():
    def view(team, *bodies):
        return SimpleNamespace(
            team=team, bodies=[SimpleNamespace(slot=n, state=a, stalled=b) for n, (a, b) in enumerate(bodies)]
        )

    ours = view(Team.T, (State.TRAVELLING, 2.9), (State.TRAVELLING, 3.0), (State.FIGHTING, 9.0))
    meter = StuckMeter(Team.T)
    for now in (10.0, 10.5, 12.0):
        meter.observe(SimpleNamespace(time=now, views=[ours, view(Team.CT, (State.TRAVELLING, 9.0))]))
    assert (meter.stuck, meter.travelling) == (2.0, 4.0)
    for _ in range(2):  # The time at a way that is given up counts too, and once.
        meter.note(Note(12.0, Team.T, WayBlocked(0, "middle", [0, 0, 0], [32, 0, 0], Move.WALK)))
    assert meter.stuck == 4.0


def test_streaky_matches_widen_the_interval():
    streaky = win_interval([15, 0] * 5, [15] * 10)
    assert streaky == pytest.approx((0.5 - 2.262 / 6, 0.5 + 2.262 / 6), abs=1e-3)
    assert win_interval([7, 8] * 5, [15] * 10) == pytest.approx((0.421, 0.579), abs=1e-3)


@given(st.lists(st.integers(0, 15), min_size=1, max_size=40))
def test_the_interval_holds_the_rate_and_is_never_a_point(won):
    low, high = win_interval(won, [15] * len(won))
    assert 0 <= low <= sum(won) / (15 * len(won)) <= high <= 1
    assert low < high


def test_the_report_adds_up_by_map_and_side():
    def result(name, side, frame_us):
        rounds = [Round(Team.T, "Target_Bombed")] * 3 + [Round(Team.CT, "CTs_Win")]
        players = [Score("t", Team.T, 5, 2), Score("ct", Team.CT, 2, 5)]
        spec = MatchSpec(Path("server"), name, Zbot(1), side=side)
        return MatchResult(spec, rounds, players, [], 1, 50, np.full(9, frame_us), np.ones(3), 200, 3, 1)

    figures = report([result("one", Team.T, 10), result("one", Team.CT, 20), result("two", Team.T, 60)])
    assert json.loads(json.dumps(figures, allow_nan=False)) == figures
    assert [figures[key] for key in ("rounds", "won", "kills", "opponent_kills")] == [12, 7, 12, 9]
    assert figures["outcomes"] == {"CTs_Win": 3, "Target_Bombed": 9}
    assert (figures["stuck_share"], figures["speedup"]) == (0.02, 50)
    assert figures["frame_us"] == {"mean": 30, "p99": 60}
    assert figures["sides"]["t"]["win_rate"] == 0.75
    assert figures["maps"]["one"]["sides"]["ct"]["won"] == 1
