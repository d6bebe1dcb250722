"""Ranges of skill, `auto`, and which bot makes room for a human."""

import random
import re

import pytest

from cobot.admin.settings import settings
from cobot.wire.messages import Team

NAMED = {"beginner": 10, "easy": 30, "normal": 50, "hard": 70, "expert": 90}


def levels(engine):
    words = [line.split()[-2] for line in engine.do("cobot_list")]
    return [NAMED.get(word) or int(word.rstrip("%")) for word in words]


def test_a_range_gives_each_bot_its_own_skill_however_it_is_spelt(start):
    engine = start(quota=12, difficulty="30%-70%")
    engine.run(3)
    first = levels(engine)
    assert min(first) >= 30 and max(first) <= 70 and len(set(first)) > 6
    for spelling in ("30-70%", "70% - 30%", "Easy-hard", "1-70 %"):
        engine.do(f'cobot_difficulty "{spelling}"')
        assert (levels(engine) == first) == (spelling != "1-70 %")
        assert settings()["cobot_difficulty"].accepts(spelling)
    for wrong in ("30%-", "30-70", "30%-101%", "auto-hard", "10%-20%-30%"):
        engine.do(f'cobot_difficulty "{wrong}"', "cobot_status")
        assert engine.said(f'cannot be "{wrong}"') and not settings()["cobot_difficulty"].accepts(wrong)


@pytest.mark.parametrize("skill", [20, 80])
def test_auto_finds_the_level_at_which_a_player_wins_half(start, skill):
    engine, rng, wins = start(quota=2, difficulty="auto"), random.Random(skill), []
    engine.run(1)
    human, foe = engine.human(Team.T), engine.bots(Team.CT)[0].slot
    for _ in range(70):
        wins.append(rng.random() < 1 / (1 + 10 ** ((levels(engine)[0] - skill) / 50)))
        killer, victim = (human, foe) if wins[-1] else (foe, human)
        engine.do(f"message DeathMsg 0 {killer} {victim} 0 ak47", "frames 6 10")
    assert 0.4 <= sum(wins[20:]) / 50 <= 0.6
    assert abs(int(re.search(r"auto \(now (\d+)%", engine.do("cobot_status")[1])[1]) - skill) < 20


def test_auto_ignores_suicides_team_kills_and_the_bots_own_fights(start):
    engine = start(quota=2, difficulty="auto")
    engine.run(1)
    human, mate, foe = engine.human(Team.T), engine.bots(Team.T)[0].slot, engine.bots(Team.CT)[0].slot
    for killer, victim in ((0, human), (human, human), (human, mate), (foe, mate), (0, foe)):
        engine.do(f"message DeathMsg 0 {killer} {victim} 0 ak47", "frames 6 10")
        assert levels(engine) == [50, 50]


def test_a_dead_bot_makes_room_and_the_sides_are_evened_after_the_round(start):
    engine = start(quota=6, quota_mode="fill")
    engine.run(2)
    dead = engine.bots(Team.CT)[0]
    engine.do(f"slay {dead.slot}")
    engine.human(Team.T)
    engine.run(2)
    assert [bot.alive for bot in engine.bots()] == [True] * 5 and len(engine.bots(Team.CT)) == 2
    engine.do("message TextMsg 0 4 #CTs_Win")
    engine.run(3)
    assert (len(engine.bots(Team.T)), len(engine.bots(Team.CT))) == (2, 3)


@pytest.mark.parametrize("mark", ["StatusIcon {0} 1 c4", "ScoreAttrib 0 {0} 4"])
def test_the_carrier_and_the_vip_stay(start, mark):
    engine = start(quota=4, quota_mode="fill")
    engine.run(2)
    newest = engine.bots(Team.T)[-1]
    engine.do("message " + mark.format(newest.slot))
    engine.human(Team.T)
    engine.run(2)
    assert [bot.name for bot in engine.bots(Team.T)] == [newest.name]
