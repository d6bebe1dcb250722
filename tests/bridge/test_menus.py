"""A player's number keys stay his own: when our menus open, and who acts on a key."""

import pytest

from cobot.wire.messages import EventKind, Notice, NoticeKind, Team

HUMAN = 1
KEY_REACHES_GAME = [f"command {HUMAN} [menuselect] [2]"]
RADIO_MENU = f"message ShowMenu {HUMAN} 575 -1 0 #RadioA"


def seat_human(engine):
    assert engine.human(Team.CT) == HUMAN
    engine.do("cobot_add_ct", "cobot_add_t")
    engine.run(1)
    return engine


@pytest.fixture
def engine(start, brain):
    return seat_human(start(lockstep=1, password="sesame"))


@pytest.fixture(params=["", "amx_last"], ids=["other plugin first", "other plugin last"])
def shared(start, brain, request):
    """Under Metamod, beside a plugin with a menu. The player is an admin, and wants the role menu."""
    engine = seat_human(start(metamod=True, lockstep=1, password="sesame"))
    engine.do(request.param, f"setinfo {HUMAN} _cobotpw sesame", f"setinfo {HUMAN} _cobotmenu 1")
    return engine


def offer(engine, brain, text="Storm?\n1. Yes\n2. No"):
    """The brain offers a role. Returns the menus that the player was sent."""
    brain.order(notices=[Notice(NoticeKind.MENU, HUMAN, 1, text)])
    return [line for line in engine.run(0.5) if line.startswith("ShowMenu")]


def press_2(engine):
    return engine.do(f"as {HUMAN} menuselect 2")


def test_no_menu_opens_for_a_player_who_did_not_ask_for_one(engine, brain):
    assert offer(engine, brain) == []
    assert press_2(engine) == KEY_REACHES_GAME
    engine.run(0.3)
    assert brain.events(Team.CT) == []


@pytest.mark.parametrize(
    "opt_in", [f"as {HUMAN} say /RoleMenu", f"as {HUMAN} cobot_rolemenu", f"setinfo {HUMAN} _cobotmenu 1"]
)
def test_a_player_who_opts_in_answers_by_key_to_his_own_team_until_he_opts_out(engine, brain, opt_in):
    engine.do(opt_in)
    assert offer(engine, brain) == [f"ShowMenu {HUMAN} {0b1000000011} 6 0 Storm?|1. Yes|2. No|"]
    assert press_2(engine) == []
    engine.do(f"as {HUMAN} say_team /rolemenu")
    assert offer(engine, brain) == []
    assert [(it.kind, it.actor, it.value) for it in brain.events(Team.CT)] == [(EventKind.ANSWER, HUMAN, 2)]
    assert EventKind.ANSWER not in [it.kind for it in brain.events(Team.T) + brain.events()]


@pytest.mark.parametrize(
    ("opened", "closed"),
    [
        (RADIO_MENU, f"as {HUMAN} menuselect 10"),
        (RADIO_MENU, f"message ShowMenu {HUMAN} 0 0 0"),
        (f"message VGUIMenu {HUMAN} 28 0", "frames 300 10"),
        (f"as {HUMAN} cobot_menu", f"as {HUMAN} menuselect 10"),
    ],
)
def test_the_role_menu_never_replaces_another(engine, brain, opened, closed):
    engine.do(f"setinfo {HUMAN} _cobotpw sesame", f"setinfo {HUMAN} _cobotmenu 1", opened)
    engine.run(10, fps=10)
    assert offer(engine, brain) == []
    engine.do(closed)
    assert len(offer(engine, brain)) == 1


@pytest.mark.parametrize(
    "meanwhile", ["frames 700 100", RADIO_MENU, f"message VGUIMenu {HUMAN} 2 0", f"as {HUMAN} say /menu"]
)
def test_a_key_goes_to_the_game_once_our_menu_may_have_gone(engine, brain, meanwhile):
    engine.do(f"setinfo {HUMAN} _cobotmenu 1")
    assert offer(engine, brain, "2. " + "long " * 400)
    engine.do(meanwhile)
    assert press_2(engine) == KEY_REACHES_GAME


def who_acts_on_a_key(engine, brain):
    """Key 2 answers the role menu, and in the admin's menu it raises the quota."""
    other = "the other plugin took the key" in press_2(engine)
    engine.run(0.3)
    answered = any(event.kind == EventKind.ANSWER for event in brain.events(Team.CT))
    acted = {"other": other, "role": answered, "admin": engine.do("cobot_quota") == ["3"]}
    return [name for name in acted if acted[name]]


def test_the_role_menu_leaves_another_plugins_menu_alone(shared, brain):
    shared.do(f"as {HUMAN} amx_menu")
    assert offer(shared, brain) == []
    assert who_acts_on_a_key(shared, brain) == ["other"]


@pytest.mark.parametrize("ours", ["role", "admin"])
@pytest.mark.parametrize("theirs", ["amx_vote", f"as {HUMAN} amx_menu"])
@pytest.mark.parametrize("ours_is_last", [True, False])
def test_only_the_menu_on_the_screen_acts_on_a_key(shared, brain, ours, theirs, ours_is_last):
    if ours_is_last:
        shared.do(theirs, "frames 350 10")
    if ours == "role":
        assert offer(shared, brain)
    else:
        shared.do(f"as {HUMAN} cobot_menu", "frames 50 100")
    if not ours_is_last:
        shared.do(theirs)
    assert who_acts_on_a_key(shared, brain) == [ours if ours_is_last else "other"]


def test_the_games_own_menu_is_closed_before_ours_opens(shared):
    shared.do(RADIO_MENU, f"as {HUMAN} cobot_menu")
    closed, opened, *_ = shared.run(0.5)
    assert closed == f"command {HUMAN} [menuselect] [10]"
    assert opened.startswith(f"ShowMenu {HUMAN}")
