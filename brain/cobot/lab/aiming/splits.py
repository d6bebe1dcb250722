"""Picks the teachers in some recordings and demos, and splits their duels into training and test samples."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from cobot.lab.aiming.demos.frames import SUFFIX as DEMO_SUFFIX
from cobot.lab.aiming.demos.true_state import DemoReader
from cobot.lab.aiming.duel_samples import DuelSamples, Who, duel_samples
from cobot.lab.aiming.fitting import Samples
from cobot.lab.aiming.hand_fitting import ViewTrack, fit_hand
from cobot.lab.aiming.hit_rates import ShotCounts
from cobot.support.errors import CobotError
from cobot.wire.messages import Hand, PlayerKind
from cobot.wire.recording import Recording

TEACHERS = {"humans": PlayerKind.HUMAN, "other-bots": PlayerKind.OTHER_BOT, "cobots": PlayerKind.COBOT}
"""In the order in which they are preferred."""
TEST_SHARE = 0.25  # the paper's
LEAST_SAMPLES = 100  # ten seconds of fighting


@dataclass
class DemoTotals:
    count: int = 0
    seconds: float = 0.0
    kill_errors: list[float] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)  # for each unreadable demo, the line that says why


@dataclass(frozen=True)
class Split:
    teachers: str
    shot_counts: ShotCounts
    training: Samples
    test: Samples
    held_out: list[Path]  # none: the test is the last fights of the only match
    hand: Hand | None  # of the teachers who recorded the demos
    demos: DemoTotals


def split_samples(
    files: Sequence[Path],
    test_files: Sequence[Path],
    teachers: str | None,
    names: Sequence[str],
    rng: np.random.Generator,
    progress: Callable[[int, int], None],
) -> Split:
    """Without `test_files`, a quarter of the matches are drawn for the test."""
    tested = {file.resolve() for file in test_files}
    every = [*(file for file in files if file.resolve() not in tested), *test_files]
    read, tracks, demos = _read(every, progress)
    if not read:
        raise CobotError(_first_and_count(demos.left_out))
    note = f"; {_first_and_count(demos.left_out)}" if demos.left_out else ""

    def fights_of(kind: PlayerKind) -> dict[Path, list[DuelSamples]]:
        return {
            file: theirs
            for file, found in read.items()
            if (theirs := [it for who, it in found.items() if it.times and _is_teacher(who, kind, names)])
        }

    chosen = teachers or next((word for word, kind in TEACHERS.items() if fights_of(kind)), None)
    if chosen is None or not (matches := fights_of(TEACHERS[chosen])):
        whom = ", ".join(map(repr, names)) or teachers or "anyone"
        raise CobotError(
            f"there are no fights of {whom} here: add demos of real games, "
            f"or record with `cobot match --server DIR --record` or `cobot_truth 1`{note}"
        )
    held_out, is_test = _hold_out(matches, test_files, rng)
    if (~is_test).sum() < LEAST_SAMPLES or not is_test.any():
        raise CobotError(
            f"too little fighting: {(~is_test).sum()} ticks of it to learn from and {is_test.sum()} "
            f"to test on, where {LEAST_SAMPLES} and 1 are the least{note}"
        )
    everyone = [each for theirs in matches.values() for each in theirs]
    inputs, outputs = map(np.concatenate, zip(*(each.samples for each in everyone), strict=True))
    training, test = (Samples(inputs[part], outputs[part]) for part in (~is_test, is_test))
    hand = fit_hand(
        track
        for file, (who, theirs) in tracks.items()
        if file not in test_files and _is_teacher(who, TEACHERS[chosen], names)
        for track in theirs
    )
    return Split(
        chosen, ShotCounts.of(each.shot_counts for each in everyone), training, test, held_out, hand, demos
    )


def _read(
    files: Sequence[Path], progress: Callable[[int, int], None]
) -> tuple[dict[Path, dict[Who, DuelSamples]], dict[Path, tuple[Who, list[ViewTrack]]], DemoTotals]:
    """Each file's duels, and the view of each demo's recording player.

    An unreadable demo is left out, since a player's folder usually has a few, from HLTV or from a crash.
    """
    read, tracks, demos = {}, {}, DemoTotals()
    for done, file in enumerate(files):
        if done:  # so that the error about a lone file is the only line
            progress(done, len(files))
        if file.suffix.lower() != DEMO_SUFFIX:
            read[file] = duel_samples(Recording(file).messages(truth=True))
            continue
        demo = DemoReader(file)
        try:
            read[file] = duel_samples(demo.messages())
        except CobotError as error:
            demos.left_out.append(str(error))
            continue
        tracks[file] = Who.of(demo.recording_player), demo.view_tracks
        demos.count += 1
        demos.seconds += demo.seconds
        demos.kill_errors += demo.kill_errors
    return read, tracks, demos


def _is_teacher(who: Who, kind: PlayerKind, names: Sequence[str]) -> bool:
    return who.kind == kind and (not names or who.name in names)


def _first_and_count(errors: list[str]) -> str:
    return errors[0] + (f" ({len(errors)} demos in all cannot be read)" if len(errors) > 1 else "")


def _hold_out(
    matches: dict[Path, list[DuelSamples]], test_files: Sequence[Path], rng: np.random.Generator
) -> tuple[list[Path], np.ndarray]:
    """The matches that are held out, and for each sample whether it is for the test."""
    times = {file: np.concatenate([each.times for each in theirs]) for file, theirs in matches.items()}
    if test_files:
        held_out = [file for file in test_files if file in matches]
    elif len(matches) > 1:
        drawn = rng.permutation(len(matches))[: max(round(TEST_SHARE * len(matches)), 1)]
        held_out = [file for index, file in enumerate(matches) if index in drawn]
    else:
        (only,) = times.values()
        return [], only > np.quantile(only, 1 - TEST_SHARE)
    return held_out, np.concatenate([np.full(len(each), file in held_out) for file, each in times.items()])
