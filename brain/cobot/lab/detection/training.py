"""Trains and tests a detector on recordings. Each finished step is saved, so that a run can resume."""

import hashlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.lib import recfunctions
from numpy.typing import ArrayLike

from cobot.lab.detection import examples, fitting
from cobot.lab.detection.figure import draw
from cobot.lab.detection.samples import SAMPLE, Samples, concatenate_samples
from cobot.lab.detection.scores import JUDGED_AFTER, lying, scores
from cobot.social.detection.detector import FORMAT, Detector
from cobot.support.errors import CobotError
from cobot.support.model_files import SUFFIX, Arrays, Format
from cobot.wire.recording import release

TEST_SHARE = 0.3
_STEP = Format("step of a detector's training", FORMAT.version)

Progress = Callable[[str, int, int], None]
"""Is told what is being done, the steps finished, and their number."""
_Make = Callable[[Path, int, np.random.Generator], dict[str, Samples]]


@dataclass(frozen=True)
class Split:
    training: Sequence[Path]
    test: Sequence[Path]


def _digest(file: Path) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def split(files: Sequence[Path], test: Sequence[Path], seed: int) -> Split:
    """By whole matches; at random unless `test` is given. A copy of a recording counts once."""
    held_out = {_digest(file): file for file in test}
    found = {_digest(file): file for file in files}
    rest = [file for digest, file in sorted(found.items()) if digest not in held_out]
    if len(rest) < (1 if test else 2):
        raise CobotError(
            "the detector needs at least two different recordings: one to learn from, one to test"
        )
    if test:
        return Split(rest, list(held_out.values()))
    shuffled = [rest[index] for index in np.random.default_rng(seed).permutation(len(rest))]
    count = max(1, round(TEST_SHARE * len(rest)))
    return Split(shuffled[count:], shuffled[:count])


class _StepCache:
    """Finished steps, in a folder beside the model. Each is named after all that it depends on."""

    def __init__(self, model: Path, seed: int) -> None:
        self._folder, self._seed = model.with_name(f"{model.name}.unfinished"), seed
        self._folder.mkdir(exist_ok=True)
        self.resumed = 0

    def cached(self, name: str, work: Callable[[], Mapping[str, ArrayLike]]) -> Arrays:
        key = hashlib.sha256(f"{release()} {self._seed} {name}".encode()).hexdigest()
        file = self._folder / f"step-{key[:24]}{SUFFIX}"
        try:
            kept = _STEP.load(file)
        except CobotError:
            _STEP.save(file, work())
            return _STEP.load(file)
        self.resumed += 1
        return kept

    def samples(self, file: Path, matches: int, make: _Make) -> Arrays:
        digest = _digest(file)

        def work() -> dict[str, ArrayLike]:
            made = make(file, matches, np.random.default_rng([self._seed, int(digest, 16)]))
            return {name: recfunctions.structured_to_unstructured(samples) for name, samples in made.items()}

        return self.cached(f"{make.__name__} {matches} {digest}", work)

    def checkpoint(self, samples: Samples, start: Detector | None, number: int) -> Detector:
        name = f"checkpoint {number} {hashlib.sha256(samples['inputs'].tobytes()).hexdigest()}"
        seed = int(np.random.default_rng([self._seed, number]).integers(1 << 32))
        return Detector.from_arrays(
            self.cached(name, lambda: fitting.fit_to_checkpoint(samples, start, seed).arrays)
        )

    def clear(self) -> None:
        for file in self._folder.glob(f"step-*{SUFFIX}"):
            file.unlink()
        if not any(self._folder.iterdir()):
            self._folder.rmdir()


def _gather(steps: Sequence[Arrays], name: str) -> Samples:
    return concatenate_samples(
        [recfunctions.unstructured_to_structured(s.numbers(name, None, None), SAMPLE) for s in steps]
    )


def train_detector(
    matches: Split, out: Path, seed: int = 0, progress: Progress = lambda doing, done, total: None
) -> dict[str, Any]:
    """Writes the model to `out` and a plot beside it, and returns the figures."""
    steps = _StepCache(out, seed)
    parts = (matches.training, examples.training_examples), (matches.test, examples.test_examples)
    work = [(file, len(files), make) for files, make in parts for file in files]
    total = len(work) + fitting.CHECKPOINTS
    read: list[Arrays] = []
    for step in work:
        progress("Reading matches", len(read), total)
        read.append(steps.samples(*step))
    trained_on, tested = read[: len(matches.training)], read[len(matches.training) :]
    training, test = fitting.subsample(_gather(trained_on, "training"), seed), _gather(tested, "recast")
    if not all(
        len(np.unique(lying(samples))) == 2 for samples in (training, test[test["met"] == JUDGED_AFTER])
    ):
        steps.clear()
        raise CobotError(
            "these recordings hold too few encounters that CO-Bots met together: "
            "record more or longer matches, with at least three a side"
        )

    detector = None
    for checkpoint in range(fitting.CHECKPOINTS):
        progress("Fitting the network", len(work) + checkpoint, total)
        detector = steps.checkpoint(training, detector, checkpoint)
    assert detector
    FORMAT.save(out, detector.arrays)
    plot = out.with_name(f"{out.name.removesuffix(SUFFIX)}.png")
    draw(detector, test, plot)
    steps.clear()
    return {
        "model": str(out),
        "plot": str(plot),
        "training_matches": len(trained_on),
        "test_matches": len(tested),
        "resumed_steps": steps.resumed,
        **scores(detector, test),
        "as_played": scores(detector, _gather(tested, "as_played")),
    }
