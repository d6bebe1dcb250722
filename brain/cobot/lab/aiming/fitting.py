"""Fits a mixture, or the single network that it is compared with, by gradient descent.

Source: Bauckhage and Thurau give two objectives, the squared error of the blend and the likelihood of the
experts. We add them up: the first makes the blend accurate, and the second gives each expert a part of the
views and a scatter to draw them from. The step sizes are Adam's, where theirs are SuperSAB's.

What there is to learn has sharp edges, each in a few inputs: a gun fires again only after its delay. So a
weight is charged for by its size. To charge for its square would blur the edges that a gate is there to draw.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import logsumexp
from scipy.stats import norm

from cobot.mind.agent.aiming.coding import (
    ANGLES,
    DECISION_OF,
    DECISIONS,
    FLAGS,
    INPUTS,
    OUTPUTS,
    REST,
    STANCE,
)
from cobot.mind.agent.aiming.mixture import Floats, Mixture, Networks, softmax

EXPERTS, EXPERT_UNITS, GATE_UNITS = 3, 8, 35
LIKELIHOOD_WEIGHT = 0.002
EVENNESS_WEIGHT = 0.002  # draws the gate towards even shares: an expert that it shuts out stops learning
LEAST_LOG_SCATTER = -4.0  # about a third of a unit
LEAST_DEVIATION = 0.1
REST_UNIT = 0.07  # seconds; far under its deviation, since hundredths tell whether a gun is ready
JITTER = 0.03, 0.2  # deviations, of the angles and of the stance, so that no one fight is learned by heart
BATCH = 512
RATE = 0.03
CHARGE = 5e-5, 5e-6  # for the size of a weight in the first layer and in the second
MEMORY = 0.9, 0.999  # Adam's, of the gradient and of its square


class Cases(NamedTuple):
    questions: Floats
    answers: Floats


class Scaling(NamedTuple):
    """Brings each input to a mean of 0 and, but for REST, a deviation of 1, at which descent is quickest."""

    mean: Floats
    deviation: Floats

    @classmethod
    def of(cls, cases: Cases) -> "Scaling":
        deviation = np.maximum(cases.questions.std(axis=0), LEAST_DEVIATION)
        deviation[REST] = REST_UNIT
        return cls(cases.questions.mean(axis=0), deviation)

    def applied(self, cases: Cases) -> Cases:
        return Cases((cases.questions - self.mean) / self.deviation, cases.answers)

    def built_into(self, mixture: Mixture) -> Mixture:
        """One that answers plain questions as this one does scaled ones."""

        def folded(networks: Networks) -> Networks:
            slopes = networks.first[:, :-1] / self.deviation[:, None]
            biases = networks.first[:, -1:] - self.mean[None] @ slopes
            return Networks(np.concatenate([slopes, biases], axis=1), networks.second)

        return Mixture(folded(mixture.experts), folded(mixture.gate), mixture.log_scatter)


def fresh_mixture(rng: np.random.Generator) -> Mixture:
    return _fresh(rng, EXPERTS, EXPERT_UNITS, GATE_UNITS)


def fresh_single(rng: np.random.Generator, weights: int) -> Mixture:
    """The smallest with at least that many weights."""
    units = -((len(OUTPUTS) - weights) // (INPUTS + 1 + len(OUTPUTS)))
    return _fresh(rng, 1, units, 0)


def _fresh(rng: np.random.Generator, experts: int, units: int, gate_units: int) -> Mixture:
    def networks(count: int, hidden: int, outputs: int) -> Networks:
        first = rng.normal(0, (INPUTS + 1) ** -0.5, (count, INPUTS + 1, hidden))
        first[:, REST] /= 3  # or its small unit would saturate them from the start
        return Networks(first, rng.normal(0, (hidden + 1) ** -0.5, (count, hidden + 1, outputs)))

    return Mixture(
        networks(experts, units, len(OUTPUTS)),
        networks(1, gate_units, experts * len(DECISIONS)),
        np.full((experts, 1, len(OUTPUTS) - FLAGS), -1.0),
    )


def errors(mixture: Mixture, cases: Cases) -> Floats:
    """The mean squared error of each output."""
    each: Floats = np.square(mixture.consult(cases.questions).blend - cases.answers).mean(axis=0)
    return each


def with_even_scatter(single: Mixture, cases: Cases) -> Mixture:
    """A single network learns none, so it gets the one that suits these cases best."""
    log_scatter = np.log(errors(single, cases)[None, None, FLAGS:] + 1e-12) / 2
    return Mixture(single.experts, single.gate, np.maximum(log_scatter, LEAST_LOG_SCATTER))


def view_surprise(mixture: Mixture, cases: Cases) -> float:
    """The mean negative log-likelihood of the teacher's views: how unlike his the views drawn in play are."""
    shares, answers, *_ = mixture.consult(cases.questions)
    each = norm.logpdf(cases.answers[:, FLAGS:], answers[..., FLAGS:], np.exp(mixture.log_scatter))
    return -float(logsumexp(each.sum(axis=2), axis=0, b=shares[..., -1]).mean())


def objective(mixture: Mixture, cases: Cases) -> tuple[float, Mixture]:
    """Its mean over the cases, and its gradient. A single network is judged by its error alone."""
    opinions = mixture.consult(cases.questions)
    shares, answers, blend = opinions.shares, opinions.answers, opinions.blend
    weight = LIKELIHOOD_WEIGHT if len(shares) > 1 else 0.0
    log_scatter, view_shares = mixture.log_scatter, shares[..., -1:]

    miss, strays = blend - cases.answers, (answers - cases.answers)[..., FLAGS:] / np.exp(log_scatter)
    log_shares = np.log(shares + 1e-300)
    joint = log_shares[..., -1:] - (strays**2 / 2 + log_scatter).sum(axis=2, keepdims=True)
    credit = softmax(joint)  # the chance that each expert gave the teacher's view
    likelihood = joint.max(axis=0) - np.log(credit.max(axis=0))
    value = (miss**2).sum() / 2 - weight * likelihood.sum() - EVENNESS_WEIGHT * log_shares.sum() / len(shares)

    by_answer = shares[..., DECISION_OF] * miss
    by_score = (by_answer * (answers - blend)) @ np.eye(len(DECISIONS))[DECISION_OF]
    by_score += EVENNESS_WEIGHT * (shares - 1 / len(shares))
    by_score[..., -1:] += weight * (view_shares - credit)
    by_answer[..., FLAGS:] += weight * credit * strays / np.exp(log_scatter)
    by_answer[..., :FLAGS] *= answers[..., :FLAGS] * (1 - answers[..., :FLAGS])
    by_scatter = weight * (credit * (1 - strays**2)).sum(axis=1, keepdims=True)
    count = len(miss)
    by_score = by_score.swapaxes(0, 1).reshape(1, count, -1)
    return float(value) / count, Mixture(
        _backward(mixture.experts, cases.questions, opinions.expert_hidden, by_answer / count),
        _backward(mixture.gate, cases.questions, opinions.gate_hidden, by_score / count),
        by_scatter / count,
    )


def _backward(networks: Networks, inputs: Floats, hidden: Floats, by_output: Floats) -> Networks:
    def layer(below: Floats, by_sum: Floats) -> Floats:
        return np.concatenate([below.swapaxes(-1, -2) @ by_sum, by_sum.sum(axis=1, keepdims=True)], axis=1)

    by_hidden = by_output @ networks.second[:, :-1].swapaxes(1, 2) * (1 - hidden**2)
    return Networks(layer(inputs, by_hidden), layer(hidden, by_output))


def _flat(mixture: Mixture) -> Floats:
    return np.concatenate([part.ravel() for part in mixture.parts])


def _charges(like: Mixture) -> Floats:
    """For each weight. Biases and scatters are free."""
    charges = Mixture.of(*map(np.zeros_like, like.parts))
    for networks in charges.experts, charges.gate:
        networks.first[:, :-1], networks.second[:, :-1] = CHARGE
    return _flat(charges)


def _jittered(questions: Floats, rng: np.random.Generator) -> Floats:
    moved = questions.copy()
    for inputs, deviation in zip((ANGLES, STANCE), JITTER, strict=True):
        moved[:, inputs] += rng.normal(0, deviation, (len(moved), len(inputs)))
    return moved


@dataclass(frozen=True)
class Descent:
    """One fit in progress."""

    like: Mixture  # gives the shapes
    state: Floats  # (3, weights): the weights, and Adam's two running means

    @classmethod
    def of(cls, mixture: Mixture) -> "Descent":
        return cls(mixture, np.stack([_flat(mixture), *np.zeros((2, mixture.weights))]))

    @property
    def mixture(self) -> Mixture:
        """Its parts are views of the state."""
        ends = np.cumsum([part.size for part in self.like.parts])
        pieces = zip(np.split(self.state[0], ends[:-1]), self.like.parts, strict=True)
        return Mixture.of(*(piece.reshape(part.shape) for piece, part in pieces))

    def after(self, cases: Cases, epoch: int, epochs: int, rng: np.random.Generator) -> "Descent":
        """One more pass over the scaled cases. The steps shrink to nothing by the last epoch."""
        later = Descent(self.like, self.state.copy())
        mixture, (weights, mean, square) = later.mixture, later.state
        batches = np.array_split(rng.permutation(len(cases.answers)), -(-len(cases.answers) // BATCH))
        rate = RATE * (1 + np.cos(np.pi * epoch / epochs)) / 2
        questions, charges = _jittered(cases.questions, rng), _charges(mixture)
        for step, batch in enumerate(batches, 1 + epoch * len(batches)):
            _, slope = objective(mixture, Cases(questions[batch], cases.answers[batch]))
            gradient = _flat(slope) + charges * np.sign(weights)
            mean += (1 - MEMORY[0]) * (gradient - mean)
            square += (1 - MEMORY[1]) * (gradient**2 - square)
            weights -= (
                rate * mean / (1 - MEMORY[0] ** step) / (np.sqrt(square / (1 - MEMORY[1] ** step)) + 1e-8)
            )
            np.maximum(mixture.log_scatter, LEAST_LOG_SCATTER, out=mixture.log_scatter)
        return later
