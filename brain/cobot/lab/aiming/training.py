"""Trains an aim style beside a single network of as many weights, and can be stopped and go on."""

import hashlib
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from cobot.lab.aiming import fitting
from cobot.lab.aiming.calibration import Bout, calibrate
from cobot.lab.aiming.fitting import Cases, Descent
from cobot.lab.aiming.plot import draw_gate
from cobot.lab.aiming.syllabus import Syllabus
from cobot.mind.agent.aiming.coding import OUTPUTS
from cobot.mind.agent.aiming.mixture import Mixture
from cobot.mind.agent.aiming.style import FORMAT, AimStyle
from cobot.support.errors import CobotError
from cobot.support.model_files import Format

CHECKPOINT = Format("aim checkpoint", 2)


def train_aim(
    syllabus: Syllabus,
    out: Path,
    epochs: int,
    seed: int,
    progress: Callable[[str, int, int], None],
    bout: Bout | None = None,
) -> dict[str, Any]:
    """Writes the model and its plot, and returns the figures. With a `bout`, the style is calibrated."""
    ends = "checkpoint.npz", "bouts.npz", "gate.png"
    checkpoint, bouts, plot = (out.with_name(f"{out.stem}-{end}") for end in ends)
    mixture, single, resumed = _fit(
        syllabus.training, checkpoint, epochs, seed, partial(progress, "Learning")
    )
    style = AimStyle(mixture, syllabus.tally.nearest_level)
    style, shares = calibrate(style, bout, bouts, partial(progress, "Sparring")) if bout else (style, [])
    FORMAT.save(out, style.arrays)
    draw_gate(mixture, syllabus.test, plot)
    checkpoint.unlink(missing_ok=True)
    single = fitting.with_even_scatter(single, syllabus.training)
    ours, theirs = (fitting.errors(each, syllabus.test) for each in (mixture, single))
    return {
        "model": str(out),
        "plot": str(plot),
        "error": float(ours.mean()),
        "single_network_error": float(theirs.mean()),
        "errors": dict(zip(OUTPUTS, ours.tolist(), strict=True)),
        "single_network_errors": dict(zip(OUTPUTS, theirs.tolist(), strict=True)),
        "view_surprise": fitting.view_surprise(mixture, syllabus.test),
        "single_network_view_surprise": fitting.view_surprise(single, syllabus.test),
        "weights": mixture.weights,
        "single_network_weights": single.weights,
        "teachers": syllabus.teachers,
        "hit_rate": syllabus.tally.hit_rate,
        "level": syllabus.tally.nearest_level,
        "level_hit_rates": syllabus.tally.by_level,
        "spread": style.spread,
        "bouts": shares,
        "training_cases": len(syllabus.training.answers),
        "test_cases": len(syllabus.test.answers),
        "held_out": [str(file) for file in syllabus.held_out],
        "resumed_at_epoch": resumed,
    }


def _fit(
    cases: Cases, checkpoint: Path, epochs: int, seed: int, progress: Callable[[int, int], None]
) -> tuple[Mixture, Mixture, int]:
    """Both networks get the same batches and step sizes. Also gives the epoch that it began at."""
    rng = np.random.default_rng(seed)
    fresh = fitting.fresh_mixture(rng)
    fits = {"mixture": Descent.of(fresh), "single": Descent.of(fitting.fresh_single(rng, fresh.weights))}
    plan = f"{epochs} {seed} {fresh.weights}"
    task = hashlib.sha256(b"".join(map(np.ndarray.tobytes, cases)) + plan.encode()).hexdigest()
    first = 0
    if checkpoint.exists():
        try:
            saved = CHECKPOINT.load(checkpoint)
            if saved.text("task") == task:
                first = max(int(saved.number("epoch")), 0)
                fits = {
                    name: Descent(fit.like, saved.numbers(name, *fit.state.shape))
                    for name, fit in fits.items()
                }
        except CobotError as error:
            raise CobotError(f"{error}; delete it to start again") from error

    scaling = fitting.Scaling.of(cases)
    scaled = scaling.applied(cases)
    for epoch in range(first, epochs):
        progress(epoch, epochs)
        for name, fit in fits.items():
            fits[name] = fit.after(scaled, epoch, epochs, np.random.default_rng([seed, epoch]))
        states = {name: fit.state for name, fit in fits.items()}
        CHECKPOINT.save(checkpoint, {**states, "task": task, "epoch": epoch + 1})
    return scaling.built_into(fits["mixture"].mixture), scaling.built_into(fits["single"].mixture), first
