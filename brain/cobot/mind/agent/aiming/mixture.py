"""A mixture of experts: small networks that each answer, and a gate that says whom to believe.

Source: Bauckhage and Thurau, after Jacobs, Jordan, Nowlan and Hinton. With one expert, it is a plain network.
Our gate chooses apart for the weapon, the trigger and the view, which change with different things.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cobot.mind.agent.aiming.coding import DECISION_OF, DECISIONS, FLAGS

Floats = NDArray[np.float64]


class Networks(NamedTuple):
    """Perceptrons of one shape, with one tanh layer. The last row of each matrix holds the biases."""

    first: Floats  # (networks, inputs + 1, hidden)
    second: Floats  # (networks, hidden + 1, outputs)

    def run(self, inputs: Floats) -> tuple[Floats, Floats]:
        """The hidden layers and the outputs, each (networks, cases, units)."""
        hidden = np.tanh(inputs @ self.first[:, :-1] + self.first[:, -1:])
        return hidden, hidden @ self.second[:, :-1] + self.second[:, -1:]


class Opinions(NamedTuple):
    shares: Floats  # (experts, cases, decisions): the gate's softmax
    answers: Floats  # (experts, cases, outputs)
    gate_hidden: Floats
    expert_hidden: Floats

    @property
    def blend(self) -> Floats:
        blended: Floats = (self.shares[..., DECISION_OF] * self.answers).sum(axis=0)
        return blended


def softmax(scores: Floats) -> Floats:
    """Along the first axis."""
    raised = np.exp(scores - scores.max(axis=0))
    shares: Floats = raised / raised.sum(axis=0)
    return shares


@dataclass(frozen=True, eq=False)
class Mixture:
    experts: Networks
    gate: Networks  # one network, with an output for each expert and decision
    log_scatter: Floats  # (experts, 1, angles): of the teacher's view about each expert's answer

    @property
    def parts(self) -> tuple[Floats, ...]:
        return *self.experts, *self.gate, self.log_scatter

    @classmethod
    def of(cls, *parts: Floats) -> "Mixture":
        return cls(Networks(*parts[:2]), Networks(*parts[2:4]), parts[4])

    @property
    def weights(self) -> int:
        return sum(part.size for part in self.parts)

    def consult(self, inputs: Floats) -> Opinions:
        gate_hidden, scores = self.gate.run(inputs)
        expert_hidden, answers = self.experts.run(inputs)
        answers[..., :FLAGS] = 0.5 + 0.5 * np.tanh(answers[..., :FLAGS] / 2)  # the logistic function
        shares = softmax(scores.reshape(len(inputs), -1, len(DECISIONS)).swapaxes(0, 1).copy())
        return Opinions(shares, answers, gate_hidden, expert_hidden)
