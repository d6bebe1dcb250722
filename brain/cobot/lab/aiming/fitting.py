"""Fits a mixture, or the single network that it is compared with, by gradient descent with autograd.

Source: Bauckhage and Thurau give two objectives, the squared error of the blend and the likelihood of the
experts. We add them up: the first makes the blend accurate, and the second gives each expert a part of the
views and a scatter to draw them from. The optimiser is Adam, where theirs is SuperSAB.

What there is to learn has sharp edges, each in a few inputs: a gun fires again only after its delay. So the
weights have an L1 penalty. An L2 penalty would blur those edges.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from autograd import grad
from autograd.scipy.special import logsumexp

from cobot.mind.agent.aiming.features import ANGLES, DECISIONS, FLAGS, INPUTS, OUTPUTS, REST, STANCE
from cobot.mind.agent.aiming.mixture import Floats, Mixture, Prediction

EXPERTS, EXPERT_UNITS, GATE_UNITS = 3, 8, 35
LIKELIHOOD_WEIGHT = 0.002
EVENNESS_WEIGHT = 0.002  # draws the gate towards even shares: an expert that it shuts out stops learning
LEAST_LOG_SCATTER = -4.0  # about a third of a unit
LEAST_DEVIATION = 0.1
REST_UNIT = 0.07  # seconds; far under its deviation, since hundredths tell whether a gun is ready
JITTER = 0.03, 0.2  # deviations of the noise on the angles and on the stance, against overfitting
BATCH = 512
RATE = 0.03
L1_PENALTY = 5e-5, 5e-6  # on a weight of the first layer, and of the second
ENOUGH_SAMPLES = 1500  # with fewer samples than about the number of weights, the penalty grows steeply
BETAS = 0.9, 0.999  # Adam's decay rates


class Samples(NamedTuple):
    inputs: Floats
    outputs: Floats


class Scaling(NamedTuple):
    """Standardises the inputs, which speeds up descent. REST alone is measured in REST_UNIT."""

    mean: Floats
    deviation: Floats

    @classmethod
    def of(cls, samples: Samples) -> "Scaling":
        deviation = np.maximum(samples.inputs.std(axis=0), LEAST_DEVIATION)
        deviation[REST] = REST_UNIT
        return cls(samples.inputs.mean(axis=0), deviation)

    def applied(self, samples: Samples) -> Samples:
        return Samples((samples.inputs - self.mean) / self.deviation, samples.outputs)

    def built_into(self, mixture: Mixture) -> Mixture:
        """Folds the scaling into the first layers, so that the result takes unscaled inputs."""

        def folded(first: Floats) -> Floats:
            slopes = first[:, :-1] / self.deviation[:, None]
            return np.concatenate([slopes, first[:, -1:] - self.mean[None] @ slopes], axis=1)

        return mixture._replace(
            expert_first=folded(mixture.expert_first), gate_first=folded(mixture.gate_first)
        )


def random_mixture(rng: np.random.Generator) -> Mixture:
    return _random(rng, EXPERTS, EXPERT_UNITS, GATE_UNITS)


def random_single_network(rng: np.random.Generator, weights: int) -> Mixture:
    """The smallest with at least that many weights."""
    units = -((len(OUTPUTS) - weights) // (INPUTS + 1 + len(OUTPUTS)))
    return _random(rng, 1, units, 0)


def _random(rng: np.random.Generator, experts: int, units: int, gate_units: int) -> Mixture:
    def layers(networks: int, hidden: int, outputs: int) -> tuple[Floats, Floats]:
        first = rng.normal(0, (INPUTS + 1) ** -0.5, (networks, INPUTS + 1, hidden))
        first[:, REST] /= 3  # That input is large in its small unit, and would saturate the hidden layer.
        return first, rng.normal(0, (hidden + 1) ** -0.5, (networks, hidden + 1, outputs))

    return Mixture(
        *layers(experts, units, len(OUTPUTS)),
        *layers(1, gate_units, experts * len(DECISIONS)),
        np.full((experts, 1, len(OUTPUTS) - FLAGS), -1.0),
    )


def errors(mixture: Mixture, samples: Samples) -> Floats:
    """The mean squared error of each output."""
    each: Floats = np.square(mixture.predict(samples.inputs).blend - samples.outputs).mean(axis=0)
    return each


def with_even_scatter(single: Mixture, samples: Samples) -> Mixture:
    """A single network learns no scatter, so it gets the one that suits these samples best."""
    log_scatter = np.log(errors(single, samples)[None, None, FLAGS:] + 1e-12) / 2
    return single._replace(log_scatter=np.maximum(log_scatter, LEAST_LOG_SCATTER))


def view_log_loss(mixture: Mixture, samples: Samples) -> float:
    """The mean negative log-likelihood of the teacher's views: how unlike his the views drawn in play are."""
    return float(_view_log_loss(mixture.predict(samples.inputs), mixture.log_scatter, samples))


def _view_log_loss(prediction: Prediction, log_scatter: Floats, samples: Samples) -> Floats:
    deviations = (prediction.outputs[..., FLAGS:] - samples.outputs[:, FLAGS:]) / np.exp(log_scatter)
    log_densities = -(deviations**2 / 2 + log_scatter + np.log(2 * np.pi) / 2).sum(axis=2)
    loss: Floats = -logsumexp(np.log(prediction.shares[..., -1] + 1e-300) + log_densities, axis=0).mean()
    return loss


def _loss(parts: list[Floats], batch: Samples) -> Floats:
    """A single network has no gate and no scatter to learn."""
    mixture = Mixture(*parts)
    prediction = mixture.predict(batch.inputs)
    loss: Floats = ((prediction.blend - batch.outputs) ** 2).sum(axis=1).mean() / 2
    if len(prediction.shares) > 1:
        loss += LIKELIHOOD_WEIGHT * _view_log_loss(prediction, mixture.log_scatter, batch)
        loss -= EVENNESS_WEIGHT * np.log(prediction.shares + 1e-300).mean() * len(DECISIONS)
    return loss


_gradient = grad(_loss)


@dataclass(frozen=True)
class Fit:
    """One fit in progress.

    Adam's update is written out here because autograd's own can neither shrink its steps nor go on from a
    checkpoint, and starting it afresh in each epoch learns the scatters worse.
    """

    like: Mixture  # gives the shapes
    state: Floats  # (3, weights): the weights, and Adam's running means of the gradient and of its square

    @classmethod
    def of(cls, mixture: Mixture) -> "Fit":
        return cls(mixture, np.stack([np.concatenate(mixture, axis=None), *np.zeros((2, mixture.weights))]))

    @property
    def mixture(self) -> Mixture:
        """Its parts are views of the state."""
        pieces = np.split(self.state[0], np.cumsum([part.size for part in self.like])[:-1])
        return Mixture(*(piece.reshape(part.shape) for piece, part in zip(pieces, self.like, strict=True)))

    def after_epoch(self, samples: Samples, epoch: int, epochs: int, rng: np.random.Generator) -> "Fit":
        """One more pass over the scaled samples. The steps shrink to nothing by the last epoch."""
        later = Fit(self.like, self.state.copy())
        mixture, (weights, mean, square) = later.mixture, later.state
        count = len(samples.inputs)
        batches = np.array_split(rng.permutation(count), -(-count // BATCH))
        rate, inputs = RATE * (1 + np.cos(np.pi * epoch / epochs)) / 2, _jittered(samples.inputs, rng)
        penalties = _l1_penalties(mixture) * max(ENOUGH_SAMPLES / count, 1) ** 2
        for step, batch in enumerate(batches, 1 + epoch * len(batches)):
            slopes = _gradient(list(mixture), Samples(inputs[batch], samples.outputs[batch]))
            gradient = np.concatenate(slopes, axis=None) + penalties * np.sign(weights)
            mean += (1 - BETAS[0]) * (gradient - mean)
            square += (1 - BETAS[1]) * (gradient**2 - square)
            weights -= (
                rate * mean / (1 - BETAS[0] ** step) / (np.sqrt(square / (1 - BETAS[1] ** step)) + 1e-8)
            )
            np.maximum(mixture.log_scatter, LEAST_LOG_SCATTER, out=mixture.log_scatter)
        return later


def _l1_penalties(like: Mixture) -> Floats:
    """For each weight. Biases and scatters have none."""
    penalties = [np.zeros_like(part) for part in like]
    for layer, penalty in zip(penalties, L1_PENALTY * 2, strict=False):
        layer[:, :-1] = penalty
    return np.concatenate(penalties, axis=None)


def _jittered(inputs: Floats, rng: np.random.Generator) -> Floats:
    moved = inputs.copy()
    for columns, deviation in zip((ANGLES, STANCE), JITTER, strict=True):
        moved[:, columns] += rng.normal(0, deviation, (len(moved), len(columns)))
    return moved
