"""Picks the teachers in some recordings, and sets part of what they did aside for the test."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from cobot.lab.aiming.fitting import Cases
from cobot.lab.aiming.lessons import Lessons, lessons_in
from cobot.lab.aiming.levels import Tally
from cobot.support.errors import CobotError
from cobot.wire.messages import PlayerKind

TEACHERS = {"humans": PlayerKind.HUMAN, "other-bots": PlayerKind.OTHER_BOT, "cobots": PlayerKind.COBOT}
"""In the order in which they are preferred."""
TEST_SHARE = 0.25  # the paper's
LEAST_CASES = 100  # ten seconds of fighting


@dataclass(frozen=True)
class Syllabus:
    teachers: str
    tally: Tally
    training: Cases
    test: Cases
    held_out: list[Path]  # none: the test is the last fights of the only match


def gather(
    files: Sequence[Path],
    test_files: Sequence[Path],
    teachers: str | None,
    names: Sequence[str],
    rng: np.random.Generator,
    progress: Callable[[int, int], None],
) -> Syllabus:
    """Without `test_files`, a quarter of the matches are drawn for the test."""
    tested = {file.resolve() for file in test_files}
    every = [*(file for file in files if file.resolve() not in tested), *test_files]
    read = {}
    for done, file in enumerate(every):
        progress(done, len(every))
        read[file] = {
            who: lessons
            for who, lessons in lessons_in(file).items()
            if lessons.answers and (not names or who[1] in names)
        }
    present = {kind for found in read.values() for kind, _ in found}
    chosen = teachers or next((word for word, kind in TEACHERS.items() if kind in present), None)
    if chosen is None or TEACHERS[chosen] not in present:
        whom = ", ".join(map(repr, names)) or teachers or "anyone"
        raise CobotError(
            f"there are no fights of {whom} here: "
            "record with `cobot match --server DIR --record` or `cobot_truth 1`"
        )
    matches = {
        file: theirs
        for file, found in read.items()
        if (theirs := [lessons for (kind, _), lessons in found.items() if kind == TEACHERS[chosen]])
    }
    everyone = [lessons for theirs in matches.values() for lessons in theirs]
    held_out = [file for file in test_files if file in matches]
    if test_files or len(matches) > 1:
        if not test_files:
            drawn = rng.permutation(len(matches))[: max(round(TEST_SHARE * len(matches)), 1)]
            held_out = [file for index, file in enumerate(matches) if index in drawn]
        aside = np.concatenate(
            [np.full(_count(theirs), file in held_out) for file, theirs in matches.items()]
        )
    else:
        times = np.concatenate([lessons.times for lessons in everyone])
        aside = times > np.quantile(times, 1 - TEST_SHARE)
    if (~aside).sum() < LEAST_CASES or not aside.any():
        raise CobotError(
            f"too little fighting: {(~aside).sum()} ticks of it to learn from and {aside.sum()} to test on, "
            f"where {LEAST_CASES} and 1 are the least"
        )
    questions = np.concatenate([lessons.questions for lessons in everyone])
    answers = np.concatenate([lessons.answers for lessons in everyone])
    training, test = (Cases(questions[part], answers[part]) for part in (~aside, aside))
    return Syllabus(chosen, Tally.of(each.tally for each in everyone), training, test, held_out)


def _count(theirs: list[Lessons]) -> int:
    return sum(len(lessons.answers) for lessons in theirs)
