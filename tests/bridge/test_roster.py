"""The quota, names and the admin's commands."""

import pytest

from cobot.wire.messages import Team, Tick

NAMES = "addons/cobot/names.txt"


def sides(engine):
    return len(engine.bots(Team.T)), len(engine.bots(Team.CT))


def names(engine):
    return [bot.name for bot in engine.bots()]


def test_the_quota_fills_both_sides_after_the_delay_and_follows_the_cvar(start):
    engine = start(quota=6, join_delay=3)
    engine.run(2.9)
    assert engine.bots() == []
    engine.run(2)
    assert sides(engine) == (3, 3)
    assert all(bot.alive for bot in engine.bots())
    engine.do("cobot_quota 2")
    engine.run(1)
    assert sides(engine) == (1, 1)


def test_fill_mode_refills_after_a_crowd_and_a_refused_add(start):
    engine = start(quota=14, quota_mode="fill")
    engine.run(3)
    humans = []
    for count in range(20):
        humans.append(engine.human(Team(1 + count % 2)))
        engine.run(0.6)
    assert engine.bots() == []
    engine.do("refuse_clients 1", *(f"drop {slot}" for slot in humans))
    engine.run(9)
    assert sides(engine) == (7, 7)
    assert engine.do("cobot_quota") == ["14"]
    assert engine.said("the server is full") == 1


@pytest.mark.parametrize(("team", "left"), [(Team.T, (4, 5)), (Team.CT, (5, 4))])
def test_a_bot_leaves_the_side_that_a_human_joins(start, team, left):
    engine = start(quota=10, quota_mode="fill")
    engine.run(2)
    engine.human(team)
    engine.run(1)
    assert sides(engine) == left


def test_a_slot_is_freed_even_for_one_who_never_enters_and_refilled_when_he_gives_up(start):
    engine = start(quota=32)
    engine.run(4)
    assert len(engine.bots()) == 31
    (slot,) = engine.do("connect Watcher")
    engine.run(1)
    assert len(engine.clients()) == 31
    engine.do(f"drop {slot}")
    engine.run(1)
    assert len(engine.bots()) == 31


def test_match_mode_and_waiting_for_a_human(start):
    engine = start(quota=3, join_after_player=1)
    engine.run(2)
    assert engine.bots() == []
    first = engine.human(Team.CT)
    engine.run(2)
    assert sides(engine) == (2, 1)
    engine.do("cobot_quota_mode match")
    second = engine.human(Team.T)
    engine.run(2)
    assert len(engine.bots()) == 6
    engine.do(f"drop {first}", f"drop {second}", "cobot_quota_mode normal")
    engine.run(1)
    assert engine.bots() == []


def test_a_forced_side_and_a_prefix_reach_bots_already_playing(start):
    engine = start(quota=4)
    engine.run(2)
    before = names(engine)
    engine.do("cobot_join_team CT", "cobot_name_prefix [B]")
    engine.run(2)
    assert sides(engine) == (0, 4)
    assert names(engine) == [f"[B] {name}" for name in before]


def test_names_are_the_same_after_ten_map_changes(start):
    engine = start(quota=4, name_prefix="BOT", seed=-1)
    engine.run(1)
    before = names(engine)
    for _ in range(10):
        engine.do("map two")
        engine.run(1)
    assert names(engine) == before
    assert [name.count("BOT ") for name in before] == [1] * 4


def test_listed_names_come_through_intact_once_each_and_run_nothing(start, brain):
    listed = ["Ab | Cd", "ab | cd", "// a comment", "# POD-Bot's", " ; YaPB's", "", "Ж" * 20, 'x";quit;%s']
    file = "\ufeff".encode() + "\r\n".join(listed).encode() + b"\r\nbad\xff\xed\xa0\x80"
    engine = start({NAMES: file}, quota=4, lockstep=1)
    engine.human(name="odd\udcc3")
    engine.run(2)
    expected = {"Ab | Cd", "Ж" * 15, "xquits", "bad????"}
    assert set(names(engine)) == expected
    players = [tick.players for tick in brain.all(Tick) if tick.players][-1]
    assert {player.name for player in players} == expected | {"odd?"}
    assert not any(line.startswith("Unknown command") for line in engine.lines)


def test_a_swallowed_join_is_retried_and_then_reported_once(start):
    engine = start()
    engine.do("swallow_joins 3", "cobot_add_t")
    engine.run(3)
    assert sides(engine) == (1, 0)
    engine.do("swallow_joins 1000", "cobot_add_ct")
    engine.run(25)
    assert engine.said("could not join a side") == 1
    engine.do("swallow_joins 0")
    engine.run(7)
    assert [bot.alive for bot in engine.bots()] == [True, True]


@pytest.mark.parametrize(
    ("undo", "why"),
    [
        ("kick #{0.userid}", "a bot was kicked by"),
        ("message TeamInfo 0 {0.slot} SPECTATOR", "a bot was moved off its side"),
    ],
)
def test_a_join_that_is_always_undone_backs_off_and_the_status_says_why(start, undo, why):
    engine = start(quota=3)
    for _ in range(300):
        engine.run(1, fps=10)
        engine.do(*(undo.format(bot) for bot in engine.bots() if bot.team != Team.NONE))
    engine.run(0.1)
    assert 7 <= sum("[jointeam]" in line for line in engine.lines) <= 30
    assert engine.said(why) == 1
    assert f"3 short of the quota: {why}" in engine.do("cobot_status")[2]
    engine.run(400, fps=10)
    assert sum(sides(engine)) == 3
    assert not any("short of" in line for line in engine.do("cobot_status"))


def test_a_full_side_is_tried_ever_less_often_but_at_once_when_a_human_leaves(start):
    engine = start(quota=4)
    human = engine.human(Team.T)
    engine.do("swallow_joins 100000")
    for _ in range(100):
        engine.run(2, fps=10)
        engine.do(*(f"message TextMsg {bot.slot} 4 #CTs_Full" for bot in engine.bots()))
    assert engine.lines.count("disconnected") <= 4 + 4 + 5
    why = "4 short of the quota: a bot could not join a side: the map has no spawn point left for it"
    assert why in engine.do("cobot_status")[2]
    engine.do("swallow_joins 0", f"drop {human}")
    engine.run(2)
    assert sum(sides(engine)) == 1


def test_on_slow_frames_a_bot_still_waits_for_the_team_menu(start):
    """The game offers it on the second command; a class chosen sooner leaves the bot dead for good."""
    engine = start()
    engine.do("show_moves", "cobot_add_t")
    lines = engine.run(3, fps=4)
    joined = next(index for index, line in enumerate(lines) if "[jointeam]" in line)
    assert sum(line.startswith("move ") for line in lines[:joined]) >= 2


def test_a_level_may_be_a_skill_from_0_to_100(start):
    engine = start(difficulty="33%")
    engine.do("cobot_add", "cobot_add 70%", "cobot_add 0% Ann", "cobot_add inhuman", "cobot_add 101%")
    engine.run(2)
    assert [line.split()[-2] for line in engine.do("cobot_list")] == ["33%", "hard", "0%", "inhuman"]
    assert engine.said("0% to 100%") == 1


def test_add_kick_kill_and_list(start):
    engine = start()
    engine.do("cobot_add_t expert Ab | Cd", "cobot_add_ct 0", "cobot_add Zed", "cobot_add_dummy t")
    engine.run(2)
    listed = engine.do("cobot_list")
    assert [line.rpartition('" ')[2] for line in listed] == [
        "t expert alive",
        "ct beginner alive",
        "ct normal alive",
        "t dummy alive",
    ]
    engine.do("cobot_kill ct", "cobot_kick ab | cd")
    engine.run(2)
    assert [(bot.team, bot.alive) for bot in engine.bots()] == [(Team.CT, False)] * 2 + [(Team.T, True)]
    assert engine.do("cobot_quota") == ["3"]
    engine.do("cobot_add zed", "cobot_add 7", "cobot_kick Nobody", "cobot_add_dummy")
    assert [line.split()[:2] for line in engine.log[-4:]] == [
        ["somebody", "is"],
        ["the", "level"],
        ["no", "bot"],
        ["say", "which"],
    ]
    engine.do("cobot_kick all")
    engine.run(2)
    assert engine.bots() == []


@pytest.mark.parametrize("loader", ["", "silent_drops"])
def test_those_who_leave_are_replaced_even_if_the_loader_tells_nobody(start, loader):
    engine = start(quota=4, quota_mode="fill")
    human = engine.human(Team.T)
    engine.run(1)
    engine.do(loader, f"kick #{engine.bots()[0].userid}")
    engine.run(2)
    assert (sides(engine), engine.lines.count("disconnected")) == ((1, 2), 1)
    engine.do(f"drop {human}")
    engine.run(2)
    assert sides(engine) == (2, 2)


def test_on_rehlds_the_game_hears_of_an_unannounced_kick_before_it_can_respawn_the_bot(start):
    engine = start(quota=3)
    engine.run(2)
    engine.do("silent_drops", "clear_flags")
    for bot in engine.bots():
        assert engine.do(f"kick #{bot.userid}", "frames 1 100").count("disconnected") == 1


def test_a_human_who_takes_a_bots_slot_unannounced_is_not_moved(start):
    engine = start(quota=1)
    engine.run(1)
    engine.do("silent_drops", f"kick #{engine.bots()[0].userid}")
    assert engine.human() == 1
    engine.run(2)
    assert [(it.bot, it.team != Team.NONE) for it in engine.clients()] == [(False, False), (True, True)]


def test_the_round_ends_once_the_humans_are_dead_unless_the_bomb_is_down(start):
    engine = start(quota=2, autokill_delay=3)
    human = engine.human(Team.T)
    engine.run(5)
    engine.do(f"slay {human}", "message BombDrop 0 1.0 2.0 3.0 1")
    engine.run(5)
    engine.do("message HLTV 0 0 0")
    engine.run(2)
    assert all(bot.alive for bot in engine.bots())
    engine.run(2)
    assert not any(bot.alive for bot in engine.bots())


def test_only_an_admin_gets_the_commands_and_the_menu(start):
    engine = start()
    human = engine.human(Team.CT)
    engine.do(f'setinfo {human} _cobotpw ""', f"as {human} cobot_add", "cobot_password sesame")
    engine.run(1)
    engine.do(f"setinfo {human} _cobotpw guess", f"as {human} cobot_menu")
    engine.run(1)
    assert sum("only admins" in line for line in engine.lines) == 2
    assert engine.bots() == []
    engine.do(f"setinfo {human} _cobotpw sesame", f"as {human} cobot_menu")
    for key in (2, 7, 10):
        assert any(line.startswith(f"ShowMenu {human}") for line in engine.run(0.5))
        assert engine.do(f"as {human} menuselect {key}") == []
    assert sides(engine) == (1, 0)
    assert engine.do("cobot_difficulty") == ["hard"]
    assert engine.do(f"as {human} menuselect 1") == [f"command {human} [menuselect] [1]"]
