"""Fitting a hand to view tracks whose strokes and rests are known."""

import numpy as np
import pytest

from cobot.lab.aiming.hand_fitting import ViewTrack, fit_hand


def track(seed, rate):
    """Each flick is followed by a rest, a slanting correction of a tenth of its size, and a rest."""
    rng, times, views = np.random.default_rng(seed), [0.0], [np.zeros(2)]
    for size in rng.uniform(30, 48, 60):
        side = rng.choice([-1, 1])
        for turn in np.array([size, 0]), np.array([0.8, 0.6]) * size / 10:
            degrees = np.hypot(*turn)
            times += [end := times[-1] + degrees / (100 * (degrees / 20) ** 0.8), end + 0.165]
            views += [views[-1] + turn * side] * 2
    at = np.arange(0, times[-1], 1 / rate)
    yaw, pitch = (np.interp(at, times, angle) for angle in np.array(views).T)
    return ViewTrack(at, yaw % 360, pitch)


@pytest.mark.parametrize("rate", [100, 1000])
def test_the_fit_finds_the_numbers_that_made_the_tracks(rate):
    hand = fit_hand(track(seed, rate) for seed in range(2))
    assert (hand.flick_speed, hand.flick_exponent) == pytest.approx((100, 0.8), rel=0.02)
    assert (hand.miss, hand.adjustment, hand.pitch_share) == pytest.approx((0.1, 3.9, 0.6), rel=0.05)
    assert hand.rest == pytest.approx(0.15, abs=0.031)
    assert hand.speed_scatter < 0.02


def test_too_little_movement_gives_no_hand():
    idle = ViewTrack(np.arange(500) / 100, np.zeros(500), np.zeros(500))
    brief = ViewTrack(*(column[:300] for column in track(0, 100)))
    assert [fit_hand(tracks) for tracks in ([], [idle], [idle, brief])] == [None] * 3
