"""Aiming, shooting, throwing and looking about, on native/shooting_range.cpp: no engine and no game."""

import subprocess
from itertools import pairwise

import numpy as np
import pytest

from cobot.lab.aiming.hand_fitting import ViewTrack, fit_hand
from cobot.lab.audit import ATTACK, HUMAN_TURNING, INHUMAN_TURNING
from cobot.wire.messages import Item

BEGINNER, NORMAL, EXPERT, INHUMAN = 10, 50, 90, 101
STEP = 0.02
COLUMNS = "time,pitch,yaw,buttons,forward,sideways,fov,weapon"


@pytest.fixture
def play(build):
    """Gives each column as an array of runs by commands."""

    def played(runs=1, **options):
        words = [f"{name}={float(value)}" for name, value in (options | {"runs": runs}).items()]
        lines = subprocess.run([build / "shooting_range", *words], capture_output=True, text=True, check=True)
        table = np.array(lines.stdout.split(), float).reshape(runs, -1, COLUMNS.count(",") + 1)
        return np.rec.fromarrays(table.transpose(2, 0, 1), names=COLUMNS)

    return played


def firing(commands):
    return commands.buttons.astype(int) & ATTACK > 0


def first(happens):
    """The time in each run."""
    assert happens.any(axis=1).all()
    return happens.argmax(axis=1) * STEP


def units_off(commands, x, y):
    return np.radians(commands.yaw - np.degrees(np.arctan2(y, x))) * np.hypot(x, y)


@pytest.mark.parametrize("level", [0, BEGINNER, NORMAL, EXPERT, 100, INHUMAN])
def test_no_level_fires_within_200_ms_or_turns_beyond_its_limits(play, level):
    commands = play(20, level=level, appears=1, x=300, y=-300, speed=200, reverses=2.5, seconds=5, offset=10)
    assert first(firing(commands)).min() >= 1.2
    wide_turns = play(20, level=level, alert=0, sound=-300)
    most_speed, most_acceleration = INHUMAN_TURNING if level == INHUMAN else HUMAN_TURNING
    for each in (commands, wide_turns):
        rates = np.diff([each.pitch, np.unwrap(each.yaw, period=360)]) / STEP
        assert np.linalg.norm(rates, axis=0).max() <= most_speed
        assert np.linalg.norm(np.diff(rates), axis=0).max() / STEP <= most_acceleration


@pytest.mark.parametrize("change", ["reverses", "vanishes"])
@pytest.mark.parametrize("level", [NORMAL, 100, INHUMAN])
def test_only_inhuman_answers_a_change_in_under_200_ms(play, level, change):
    usual, changed = (play(10, level=level, appears=1, speed=120, **extra) for extra in ({}, {change: 2}))
    delays = first((usual.yaw != changed.yaw) | (usual.buttons != changed.buttons)) - 2
    assert delays.max() < 0.1 if level == INHUMAN else delays.min() > 0.2 - STEP / 2


def test_a_change_of_direction_throws_the_aim_off(play):
    commands = play(20, appears=1, speed=200, y=-400, reverses=2.2)
    off = units_off(commands, 600, -400 + 200 * np.minimum(commands.time, 4.4 - commands.time))
    assert abs(np.median(off[:, round(2.1 / STEP)])) < 16
    assert np.median(off[:, round(2.4 / STEP)]) > 50


def test_reactions_vary_and_are_slower_at_the_edge_of_the_view_and_at_lower_levels(play):
    def reactions(**options):
        commands = play(40, appears=1, seconds=5, **options)
        return first(np.hypot(commands.forward, commands.sideways) + firing(commands) > 0) - 1

    ahead = reactions()
    assert len(set(ahead)) > 1
    assert reactions(y=600).mean() > ahead.mean() + 0.02
    means = [reactions(level=level, x=100).mean() for level in (BEGINNER, 30, NORMAL, 70, EXPERT)]
    assert all(slower > quicker for slower, quicker in pairwise(means))


def test_an_offset_moves_a_level_by_at_most_ten_points_and_inhuman_not_at_all(play):
    def same(one, other):
        return (play(appears=1, **one) == play(appears=1, **other)).all()

    assert same({"level": 50, "offset": 40}, {"level": 60})
    assert not same({"level": 50, "offset": 3}, {"level": 50})
    assert same({"level": INHUMAN, "offset": -10}, {"level": INHUMAN})


def test_a_flick_misses_by_more_the_wider_it_is_and_is_then_corrected(play):
    def misses(y):
        commands = play(40, level=70, appears=1, y=y, seconds=4, gun=Item.GLOCK18)
        off = commands.yaw - np.degrees(np.arctan2(y, 600))
        return off[:, round(1.6 / STEP)].std(), np.median(abs(off[:, -1]))

    (narrow, _), (wide, at_last) = misses(100), misses(600)
    assert wide > 1.5 * narrow
    assert at_last < 1


def test_a_novices_first_shots_go_wide_and_an_experts_do_not(play):
    def first_miss(level):
        commands = play(20, level=level, appears=1, y=100, seconds=5)
        return np.median(abs(units_off(commands, 600, 100)[range(20), firing(commands).argmax(axis=1)]))

    assert first_miss(EXPERT) < 16 < first_miss(BEGINNER)


def test_it_sprays_when_close_and_fires_bursts_from_afar(play):
    def longest_burst(x):
        pulls = "".join(map(str, firing(play(appears=1, x=x, seconds=4))[0].astype(int)))
        return max(map(len, pulls.split("0"))) * STEP

    assert longest_burst(200) > 1.5
    assert 0 < longest_burst(2500) < 0.5


def test_it_holds_its_fire_with_a_mate_in_the_way(play):
    assert not firing(play(appears=1, mate=300)).any()
    assert firing(play(appears=1, mate=-300)).any()


def test_a_sniper_zooms_before_he_fires_and_unzooms_afterwards(play):
    commands = play(gun=Item.AWP, appears=1, vanishes=2, seconds=6)
    assert set(commands.fov[firing(commands)]) == {40}
    assert commands.fov[0, -1] == 0


@pytest.mark.parametrize(("gun", "closes_in"), [(Item.MP5NAVY, True), (Item.M3, True), (Item.AK47, False)])
def test_a_short_gun_closes_in(play, gun, closes_in):
    assert (play(gun=gun, appears=1, x=700).forward.max() > 100) == closes_in


@pytest.mark.parametrize(("x", "weapon"), [(500, Item.M3), (1500, Item.USP)])
def test_a_shotgun_gives_way_to_the_pistol_at_long_range(play, x, weapon):
    assert play(gun=Item.M3, pistol=Item.USP, appears=1, x=x).weapon[0, -1] == weapon


@pytest.mark.parametrize(
    ("gun", "thickness", "fires"), [(Item.AK47, 16, True), (Item.AK47, 200, False), (Item.MP5NAVY, 16, False)]
)
def test_it_fires_at_an_ordered_point_only_through_cover_that_its_gun_pierces(play, gun, thickness, fires):
    commands = play(gun=gun, fire_at=1, wall=300, thickness=thickness, y=200)
    assert firing(commands).any() == fires
    assert (abs(units_off(commands, 600, 200)[firing(commands)]) < 40).all()


@pytest.mark.parametrize("x", [500, 900])
def test_a_grenade_is_let_go_on_a_flight_that_ends_near_its_point(play, x):
    commands = play(grenade=Item.HEGRENADE, x=x, y=x / 2, seconds=4)[0]
    held = np.flatnonzero(firing(commands))
    assert len(held) * STEP >= 0.5 and set(commands.weapon[held]) == {Item.HEGRENADE}
    throw = commands[held[-1] + 1]
    assert throw.yaw == pytest.approx(np.degrees(np.arctan(0.5)), abs=2)
    # The game's rules for the flight; after the first bounce it can only go further.
    launch = -10 + throw.pitch * (8 if throw.pitch < 0 else 10) / 9
    speed, angle = min(750, 6 * (90 - launch)), np.radians(-launch)
    rising = speed * np.sin(angle)
    landing = min((rising + np.sqrt(rising**2 + 2 * 440 * 53)) / 440, 1.6)
    assert landing * speed * np.cos(angle) - 50 < np.hypot(x, x / 2) < 1.6 * speed * np.cos(angle) + 50


def test_a_grenade_that_would_come_back_off_a_wall_is_kept(play):
    assert not firing(play(grenade=Item.HEGRENADE, wall=100, seconds=4)).any()


@pytest.mark.parametrize("called", [False, True])
def test_it_turns_away_from_an_unseen_flashbang_only_if_it_was_called(play, called):
    assert (abs(play(10, flash=1, called=called, mate=-200, seconds=1.5).yaw[:, -1]) > 100).tolist() == [
        called
    ] * 10


@pytest.mark.parametrize("alert", [False, True])
def test_it_glances_at_a_sound_unless_it_expects_an_enemy_elsewhere(play, alert):
    yaw = play(20, sound=400, alert=alert, seconds=1.2).yaw
    assert abs(yaw[:, : round(0.2 / STEP)]).max() < 10
    assert (np.median(yaw.max(axis=1)) > 45) != alert


@pytest.mark.parametrize("level", [BEGINNER, EXPERT, INHUMAN])
def test_a_guard_is_never_still_for_long_yet_keeps_his_angle(play, level):
    yaw = play(level=level, seconds=120).yaw[0]
    assert np.diff(np.flatnonzero(np.diff(yaw))).max() * STEP < 10
    assert np.median(abs(yaw)) < 2


def test_the_hand_gives_back_about_the_numbers_that_were_fitted_to_people(play):
    runs = play(10, alert=0, seconds=60)
    hand = fit_hand(ViewTrack(run.time, np.unwrap(run.yaw, period=360), run.pitch) for run in runs)
    assert hand.flick_speed == pytest.approx(191, rel=0.35)
    assert hand.flick_exponent == pytest.approx(0.94, abs=0.15)
    assert hand.speed_scatter == pytest.approx(0.36, abs=0.15)
