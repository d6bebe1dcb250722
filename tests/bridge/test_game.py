"""What the game tells players reaches the brain, and what the brain tells people reaches them."""

import pytest

from cobot.wire.messages import (
    EventKind,
    Item,
    Order,
    Phase,
    PlayerKind,
    Score,
    State,
    Team,
    ThingKind,
    Tick,
)


@pytest.fixture
def engine(start, brain):
    """A terrorist bot in slot 1 and a counter-terrorist one in slot 2."""
    engine = start(lockstep=1)
    engine.do("cobot_add_t", "cobot_add_ct")
    engine.run(1)
    brain.heard.clear()
    return engine


def after(engine, brain, *messages):
    engine.do(*(f"message {message}" for message in messages))
    engine.run(0.3)
    return brain.all(Tick)[-1]


def test_a_round_from_freeze_to_result(engine, brain):
    engine.do("mp_freezetime 2")
    game = after(engine, brain, "HLTV 0 0 0").game
    assert (game.round, game.phase, game.can_buy) == (1, Phase.FREEZE, True)
    engine.run(2)
    game = after(engine, brain, "RoundTime 1 300", *["BombDrop 0 1.0 2.0 3.0 1"] * 2).game
    assert (game.phase, game.bomb_planted) == (Phase.LIVE, True)
    assert (game.time_left, game.bomb_time_left) == pytest.approx((299.5, 44.8), abs=0.2)
    tick = after(engine, brain, "DeathMsg 0 1 2 1 grenade 7 1.0 1.0 1.0 0 0", "TextMsg 0 4 #Target_Bombed")
    assert tick.game.phase == Phase.OVER
    assert [(it.kind, it.actor, it.target, it.value, it.text) for it in brain.events()] == [
        (EventKind.ROUND_START, 0, 0, 0, ""),
        (EventKind.ROUND_LIVE, 0, 0, 0, ""),
        (EventKind.BOMB_PLANTED, 0, 0, 0, ""),
        (EventKind.KILL, 1, 2, Item.HEGRENADE, "headshot"),
        (EventKind.ROUND_END, 0, 0, Team.T, "Target_Bombed"),
    ]


def test_the_score_is_the_scoreboard_s(engine, brain):
    assert after(engine, brain).game.score is None
    assert after(engine, brain, "TeamScore 0 CT 3", "TeamScore 0 TERRORIST 7").game.score == Score(t=7, ct=3)
    assert after(engine, brain, "TeamScore 0 CT -1").game.score == Score(t=7, ct=0)


def test_a_bot_knows_its_own_display(engine, brain):
    shown = ["Money 1 4250 1", "CurWeapon 1 1 28 17", "AmmoX 1 2 60", "ArmorType 1 1", "StatusIcon 1 2 c4"]
    (body,) = after(engine, brain, *shown).views[0].bodies
    assert (body.money, body.weapon, body.clip, body.reserve) == (4250, Item.AK47, 17, 60)
    assert body.state & ~State.RELOADING == State.HELMET | State.HAS_BOMB | State.IN_SITE


def test_a_helmet_is_lost_with_the_last_of_the_armour(engine, brain):
    def helmet_after(*messages):
        return bool(after(engine, brain, *messages).views[0].bodies[0].state & State.HELMET)

    assert helmet_after("ArmorType 1 1", "Battery 1 40")
    assert not helmet_after("Battery 1 0")


def test_each_radar_is_shown_to_its_own_side_alone(engine, brain):
    shown = ["BombDrop 0 0.0 9000.0 0.0 1", "HostagePos 2 1 1 0.0 9000.0 0.0", "HostagePos 2 1 2 0.0 0.0 0.0"]
    views = after(engine, brain, *shown, "HostageK 2 2").views
    assert [[thing.kind for thing in view.things] for view in views] == [
        [ThingKind.PLANTED_BOMB],
        [ThingKind.HOSTAGE],
    ]


def test_malformed_user_messages_do_no_harm(engine, brain):
    names = "TeamInfo DeathMsg CurWeapon AmmoX ScreenFade Damage SendAudio HostageK ScoreAttrib Money BarTime"
    fields = ["", "-1 " * 12, "255 " * 12, "2147483647 " * 9]
    tick = after(
        engine, brain, *(f"{it} {to} {rest}" for it in names.split() for to in "01" for rest in fields)
    )
    assert tick.alive == 0b11
    assert len(engine.log) == 2


def test_the_scoreboard_tells_who_moves_each_player(engine, brain):
    engine.human(Team.CT, "Ann")
    engine.run(0.3)
    (players,) = [tick.players for tick in brain.all(Tick) if tick.players]
    assert [player.kind for player in players] == [PlayerKind.COBOT] * 2 + [PlayerKind.HUMAN]
    assert (players[2].name, players[2].identity, players[2].team) == ("Ann", "STEAM_0:1:42", Team.CT)


def test_a_humans_radio_reaches_only_his_team(engine, brain):
    human = engine.human(Team.CT)
    after(
        engine, brain, f"SendAudio {human} {human} %!MRAD_GO 100", f"TextMsg {human} 5 +2"
    )  # The game's own
    for to in (2, human):
        after(engine, brain, f"SendAudio {to} {human} %!MRAD_AFFIRM 100", f"TextMsg {to} 5 +{human}")
    assert [(it.kind, it.actor, it.text) for it in brain.events(Team.CT)] == [
        (EventKind.RADIO, human, "roger")
    ]
    assert brain.events(Team.T) == brain.events() == []


def test_a_bot_makes_radio_calls_and_runs_no_other_command(engine, brain):
    brain.order(Order(1, 1, radio="takepoint"), Order(2, 2, radio="kill"))
    assert engine.run(0.5) == ["command 1 [takepoint]"]
