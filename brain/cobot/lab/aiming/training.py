"""Trains an aim style beside a single network of as many weights, with a checkpoint after each epoch."""

import hashlib
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from msgspec.structs import asdict

from cobot.lab.aiming import fitting
from cobot.lab.aiming.calibration import Bout, calibrate
from cobot.lab.aiming.fitting import Fit, Samples
from cobot.lab.aiming.plot import draw_gate
from cobot.lab.aiming.splits import Split
from cobot.mind.agent.aiming.features import OUTPUTS
from cobot.mind.agent.aiming.mixture import Mixture
from cobot.mind.agent.aiming.style import FORMAT, AimStyle
from cobot.support.errors import CobotError
from cobot.support.model_files import Format

CHECKPOINT = Format("aim checkpoint", 2)


def train_aim(
    split: Split,
    out: Path,
    epochs: int,
    seed: int,
    progress: Callable[[str, int, int], None],
    bout: Bout | None = None,
) -> dict[str, Any]:
    """Writes the model and its plot, and returns the figures. With a `bout`, the style is calibrated."""
    ends = "checkpoint.npz", "bouts.npz", "gate.png"
    checkpoint, bouts, plot = (out.with_name(f"{out.stem}-{end}") for end in ends)
    mixture, single, resumed = _fit(split.training, checkpoint, epochs, seed, partial(progress, "Learning"))
    style = AimStyle(mixture, split.shot_counts.nearest_level, hand=split.hand)
    style, shares = calibrate(style, bout, bouts, partial(progress, "Sparring")) if bout else (style, [])
    FORMAT.save(out, style.arrays)
    draw_gate(mixture, split.test, plot)
    checkpoint.unlink(missing_ok=True)
    single = fitting.with_even_scatter(single, split.training)
    ours, theirs = (fitting.errors(each, split.test) for each in (mixture, single))
    return {
        "model": str(out),
        "plot": str(plot),
        "error": float(ours.mean()),
        "single_network_error": float(theirs.mean()),
        "errors": dict(zip(OUTPUTS, ours.tolist(), strict=True)),
        "single_network_errors": dict(zip(OUTPUTS, theirs.tolist(), strict=True)),
        "view_surprise": fitting.view_log_loss(mixture, split.test),
        "single_network_view_surprise": fitting.view_log_loss(single, split.test),
        "weights": mixture.weights,
        "single_network_weights": single.weights,
        "teachers": split.teachers,
        "hit_rate": split.shot_counts.hit_rate,
        "level": style.level,
        "nearest_level": split.shot_counts.nearest_level,
        "level_hit_rates": split.shot_counts.by_level,
        "spread": style.spread,
        "bouts": shares,
        "training_cases": len(split.training.outputs),
        "test_cases": len(split.test.outputs),
        "held_out": [str(file) for file in split.held_out],
        "resumed_at_epoch": resumed,
        "hand": asdict(split.hand) if split.hand else None,
        "demos": split.demos.count,
        "demo_seconds": split.demos.seconds,
        "demo_kills": len(split.demos.kill_errors),
        "demo_kill_yaw_error": float(np.median(split.demos.kill_errors)) if split.demos.kill_errors else None,
        "demos_left_out": split.demos.left_out,
    }


def _fit(
    samples: Samples, checkpoint: Path, epochs: int, seed: int, progress: Callable[[int, int], None]
) -> tuple[Mixture, Mixture, int]:
    """Both networks get the same batches and step sizes. Also gives the epoch that it began at."""
    rng = np.random.default_rng(seed)
    mixture = fitting.random_mixture(rng)
    fits = {"mixture": Fit.of(mixture), "single": Fit.of(fitting.random_single_network(rng, mixture.weights))}
    plan = f"{epochs} {seed} {mixture.weights}"
    task = hashlib.sha256(b"".join(map(np.ndarray.tobytes, samples)) + plan.encode()).hexdigest()
    first = 0
    if checkpoint.exists():
        try:
            saved = CHECKPOINT.load(checkpoint)
            if saved.text("task") == task:
                first = max(int(saved.number("epoch")), 0)
                fits = {
                    name: Fit(fit.like, saved.numbers(name, *fit.state.shape)) for name, fit in fits.items()
                }
        except CobotError as error:
            raise CobotError(f"{error}; delete it to start again") from error

    scaling = fitting.Scaling.of(samples)
    scaled = scaling.applied(samples)
    for epoch in range(first, epochs):
        progress(epoch, epochs)
        for name, fit in fits.items():
            fits[name] = fit.after_epoch(scaled, epoch, epochs, np.random.default_rng([seed, epoch]))
        states = {name: fit.state for name, fit in fits.items()}
        CHECKPOINT.save(checkpoint, {**states, "task": task, "epoch": epoch + 1})
    return scaling.built_into(fits["mixture"].mixture), scaling.built_into(fits["single"].mixture), first
