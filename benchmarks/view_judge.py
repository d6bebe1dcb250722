"""How well a classifier tells the bots' view from people's, in windows of 3 seconds. 50% is chance.

python benchmarks/view_judge.py TRACKS.npz RECORDINGS

The tracks are those that benchmarks/hand.py takes, and the recordings come from `cobot match --record`. Each
window is judged by a forest that saw no other window of that person, or of that bot in that match.
"""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import typer
from scipy.signal import periodogram
from scipy.stats import ks_2samp
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.metrics import balanced_accuracy_score
from sklearn.model_selection import StratifiedGroupKFold, cross_val_predict

from cobot.lab.aiming.hand_fitting import ViewTrack, strokes_and_rests
from cobot.wire.messages import EventKind, Phase, Tick, Truth
from cobot.wire.recording import Recording, recordings_in

SECONDS, STEP = 3.0, 0.05
NETWORK_ANGLE = 360 / 65536
LEAST_YAW = 2.0  # degrees; a window with less is of someone away from the keyboard
MOST_WINDOWS = 1500
BANDS = ((0, 1), (1, 2.5), (2.5, 5), (5, 11))  # hertz

Window = tuple[str, dict[str, float]]  # whose it is, and its features


def _correlation(one: np.ndarray, other: np.ndarray) -> float:
    return float(one @ other / (np.linalg.norm(one) * np.linalg.norm(other) + 1e-9))


def _median(values: np.ndarray) -> float:
    return float(np.median(values)) if len(values) else 0.0


def features(view: ViewTrack) -> dict[str, float]:
    yaw, pitch = np.diff(view.yaw), np.diff(view.pitch)
    step = np.hypot(yaw, pitch)
    strokes, rests = strokes_and_rests(view)
    hertz, power = periodogram(yaw, 1 / STEP)
    both_move = (step[1:] > 0.05) & (step[:-1] > 0.05)
    bends = abs(np.angle((yaw + 1j * pitch)[1:] * (yaw - 1j * pitch)[:-1], deg=True))[both_move]
    top = int(step.argmax())
    return {
        **{f"power at {a}-{b} Hz": power[(a <= hertz) & (hertz < b)].sum() / power.sum() for a, b in BANDS},
        **{
            f"yaw's correlation after {n * STEP:.2f} s": _correlation(yaw[n:], yaw[:-n])
            for n in (1, 2, 4, 10)
        },
        "pitch's correlation after a step": _correlation(pitch[1:], pitch[:-1]),
        "correlation of yaw and pitch": abs(_correlation(yaw, pitch)),
        "correlation of their speeds": _correlation(abs(yaw), abs(pitch)),
        "share of steps in yaw alone": np.mean((abs(yaw) > 0.02) & (abs(pitch) < 0.003)),
        "share of steps in pitch alone": np.mean((abs(pitch) > 0.02) & (abs(yaw) < 0.003)),
        "median bend": _median(bends),
        "strokes": len(strokes.size),
        "median stroke": _median(strokes.size),
        "median stroke's seconds": _median(strokes.end - strokes.start),
        "rests": len(rests),
        "longest rest": rests.max(initial=0),
        "share of the path in the 5 fastest steps": np.sort(step)[-5:].sum() / step.sum(),
        "share of the fastest stroke after its peak": step[top + 1 : top + 5].sum()
        / step[max(top - 4, 0) : top + 5].sum(),
        "net yaw over its path": abs(yaw.sum()) / abs(yaw).sum(),
        "degrees in the last second": step[-20:].sum(),
        "degrees in the first second": step[:20].sum(),
        "pitch in the last 0.5 s": pitch[-10:].sum(),
        "median pitch": _median(view.pitch),
    }


def windows(track: ViewTrack, ends: np.ndarray | None, who: str) -> Iterator[Window]:
    """Those that end at `ends`; by default, the whole track's."""
    for end in np.arange(track.time[-1], track.time[0], -SECONDS) if ends is None else ends:
        if track.time[0] <= end - SECONDS and end <= track.time[-1] + 0.1:
            times = end + np.arange(-SECONDS, STEP / 2, STEP)
            angles = np.unwrap(track.yaw, period=360), track.pitch
            yaw, pitch = (
                np.interp(times, track.time, (it / NETWORK_ANGLE).round() * NETWORK_ANGLE) for it in angles
            )
            if np.ptp(yaw) >= LEAST_YAW:
                yield who, features(ViewTrack(times, yaw, pitch))


def people(file: Path) -> tuple[list[Window], list[Window]]:
    """Windows before kills, and of all play. A track of the game `cs2` ends in a kill."""
    data = np.load(file)
    samples, before_kills, anywhere = data["samples"], list[Window](), list[Window]()
    rows = np.split(samples[:, 1:4].astype(float), np.flatnonzero(np.diff(samples[:, 0])) + 1)
    for track, game, player in zip(rows, data["game"], data["player"], strict=True):
        found, ends = (before_kills, track[-1:, 0]) if game == "cs2" else (anywhere, None)
        found += windows(ViewTrack(*track.T), ends, f"player {player}")
    return before_kills, anywhere


def bots(folder: Path) -> tuple[list[Window], list[Window]]:
    before_kills, anywhere = list[Window](), list[Window]()
    for file in recordings_in(folder):
        commands, kills, phase = defaultdict(list), defaultdict(list), Phase.FREEZE
        for message in Recording(file).messages(truth=True):
            if isinstance(message, Tick):
                phase = message.game.phase
                for event in message.events:
                    if event.kind == EventKind.KILL and event.actor != event.target:
                        kills[event.actor].append(event.time)
            elif isinstance(message, Truth) and phase == Phase.LIVE:
                for it in message.commands:
                    commands[it.slot].append((it.time, it.yaw, it.pitch, it.forced))
        for slot, listed in commands.items():
            rows = np.array(listed)
            breaks = np.flatnonzero(np.logical_or(np.diff(rows[:, 0]) > 0.12, rows[1:, 3])) + 1
            for track in (ViewTrack(*part.T) for part in np.split(rows[:, :3], breaks)):
                before_kills += windows(track, np.array(kills[slot]), f"{file.name} {slot}")
                anywhere += windows(track, None, f"{file.name} {slot}")
    return before_kills, anywhere


def judge(title: str, ones: list[Window], others: list[Window], shown: int) -> None:
    others = [others[index] for index in np.random.default_rng(0).permutation(len(others))[:MOST_WINDOWS]]
    groups, rows = zip(*ones, *others, strict=True)
    table, first = np.array([list(row.values()) for row in rows]), np.arange(len(rows)) < len(ones)
    forest = ExtraTreesClassifier(100, min_samples_leaf=5, class_weight="balanced", random_state=0)
    guesses = cross_val_predict(forest, table, first, groups=groups, cv=StratifiedGroupKFold(4))
    print(
        f"{title}: {balanced_accuracy_score(first, guesses):.0%} of {len(ones)} and {len(others)} told apart"
    )
    gaps = ks_2samp(table[first], table[~first], method="asymp").statistic
    for column in np.argsort(-gaps)[:shown]:
        ours, theirs = (np.percentile(table[part, column], [25, 50, 75]).round(2) for part in (first, ~first))
        print(f"    {list(rows[0])[column]}: distance {gaps[column]:.2f}, quartiles {ours} against {theirs}")


def main(tracks: Path, recordings: Path, shown: int = 6) -> None:
    for title, humans, ours in zip(
        ("Before kills", "All play"), people(tracks), bots(recordings), strict=True
    ):
        half = set(sorted({who for who, _ in humans})[::2])
        halves = ([it for it in humans if (it[0] in half) == side] for side in (True, False))
        judge(f"{title}, people against people", next(halves), next(halves), 0)
        judge(f"{title}, people against bots", humans, ours, shown)


if __name__ == "__main__":
    typer.run(main)
