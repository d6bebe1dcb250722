"""Measures how people move the view, as the numbers that the bridge's hand takes.

A view track is cut into rests and strokes. A stroke's peak speed grows as a power of its size, as it does for
any aimed movement, and sizes and rests are roughly log-normal. The bridge's own numbers and those of an aim
style both come from `fit_hand`.
"""

from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy.signal import find_peaks

from cobot.mind.agent.aiming.mixture import Floats
from cobot.wire.messages import Hand

STEP = 0.03  # seconds between samples, whatever the track's own rate
REST_SPEED = 1.0  # degrees a second; a slower view is at rest
DIP = 5.0  # degrees a second by which the speed must dip between two strokes
LEAST_TURN = 3.0  # degrees; the speed of a smaller stroke is lost between two samples
REFERENCE_TURN = 20.0  # degrees; Hand.flick_speed is for a stroke of this size
LEAST_FLICK, LARGEST_ADJUSTMENT = 15.0, 5.0  # degrees
CORRECTION_SECONDS = 0.25  # a stroke that begins this soon after a flick corrects it
LEAST_EXAMPLES = 20  # of each kind of stroke, and of rests


class ViewTrack(NamedTuple):
    """One player's view without a break, in seconds and degrees."""

    time: Floats
    yaw: Floats
    pitch: Floats


class Strokes(NamedTuple):
    """Those of one track, in order. Sizes are the degrees from a stroke's start to its end."""

    start: Floats
    end: Floats
    size: Floats
    peak_speed: Floats
    pitch: Floats  # the size of its vertical part


def strokes_and_rests(track: ViewTrack) -> tuple[Strokes, Floats]:
    """The rests are in seconds. Whatever the track's start or end cuts off is left out."""
    times = np.arange(track.time[0], track.time[-1], STEP)
    angles = np.unwrap(track.yaw, period=360), track.pitch
    view = np.stack([np.interp(times, track.time, angle) for angle in angles], axis=1)
    speed = np.hypot(*np.diff(view, axis=0).T) / STEP
    moving = speed >= REST_SPEED
    edges = np.union1d(np.flatnonzero(np.diff(moving)) + 1, find_peaks(-speed, prominence=DIP)[0])
    # A dip inside a rest does not end it.
    edges = edges[moving[edges] | moving[edges - 1]]
    start, end = edges[:-1], edges[1:]
    peak = np.array([speed[first:last].max() for first, last in pairwise(edges)])
    turn, stroke = view[end] - view[start], moving[start]
    columns = times[start], times[end], np.hypot(*turn.T), peak, abs(turn[:, 1])
    return Strokes(*(column[stroke] for column in columns)), (end - start)[~stroke] * STEP


def fit_hand(tracks: Iterable[ViewTrack]) -> Hand | None:
    """None when the tracks hold too little movement to tell."""
    cut = [strokes_and_rests(track) for track in tracks]
    if not cut:
        return None
    each = [strokes for strokes, _ in cut]
    rests = np.concatenate([rests for _, rests in cut])
    misses = np.concatenate([_misses(strokes) for strokes in each])
    strokes = Strokes(*map(np.concatenate, zip(*each, strict=True)))
    turns = strokes.size > LEAST_TURN
    small = (strokes.size > 0) & (strokes.size < LARGEST_ADJUSTMENT)
    if min(len(rests), len(misses), turns.sum(), small.sum()) < LEAST_EXAMPLES:
        return None

    log_size, log_speed = np.log(strokes.size[turns] / REFERENCE_TURN), np.log(strokes.peak_speed[turns])
    (exponent, log_flick_speed), *_ = np.linalg.lstsq(np.vander(log_size, 2), log_speed)
    track_of = np.repeat(np.arange(len(each)), [len(one.size) for one in each])[turns]
    return Hand(
        flick_speed=float(np.exp(log_flick_speed)),
        flick_exponent=float(exponent),
        speed_scatter=_deviation_within(track_of, log_speed - exponent * log_size),
        miss=float(np.median(misses)),
        rest=float(np.median(rests)),
        rest_scatter=float(np.log(rests).std()),
        adjustment=float(np.median(strokes.size[small])),
        adjustment_scatter=float(np.log(strokes.size[small]).std()),
        pitch_share=float(strokes.pitch[small].sum() / strokes.size[small].sum()),
    )


def _misses(strokes: Strokes) -> Floats:
    """The size of each correction, as a share of the flick before it."""
    corrected = (strokes.size[:-1] > LEAST_FLICK) & (
        strokes.start[1:] - strokes.end[:-1] < CORRECTION_SECONDS
    )
    return strokes.size[1:][corrected] / strokes.size[:-1][corrected]


def _deviation_within(groups: np.ndarray, values: Floats) -> float:
    """The pooled standard deviation, which leaves out how much one player differs from another."""
    _, group, counts = np.unique(groups, return_inverse=True, return_counts=True)
    residuals = values - (np.bincount(group, values) / counts)[group]
    return float(np.sqrt((residuals**2).sum() / max(len(values) - len(counts), 1)))
