"""A mixture of experts: small networks that each predict, and a gate that weighs their predictions.

Source: Bauckhage and Thurau, after Jacobs, Jordan, Nowlan and Hinton. With one expert, it is a plain network.
Our gate chooses apart for the weapon, the trigger and the view, which change with different things.

Training differentiates `predict` with autograd, so nothing here may assign into an array.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cobot.mind.agent.aiming.features import DECISION_OF, DECISIONS, FLAGS, OUTPUTS

Floats = NDArray[np.float64]

_IS_FLAG = (np.arange(len(OUTPUTS)) < FLAGS).astype(float)
_OUTPUTS_OF_DECISION = np.eye(len(DECISIONS))[:, DECISION_OF]


class Prediction(NamedTuple):
    shares: Floats  # (experts, samples, decisions): the gate's softmax
    outputs: Floats  # (experts, samples, outputs)

    @property
    def blend(self) -> Floats:
        blended: Floats = (self.shares @ _OUTPUTS_OF_DECISION * self.outputs).sum(axis=0)
        return blended


class Mixture(NamedTuple):
    """Each network has one tanh layer. The last row of each matrix of weights holds the biases."""

    expert_first: Floats  # (experts, inputs + 1, hidden units)
    expert_second: Floats  # (experts, hidden units + 1, outputs)
    gate_first: Floats  # (1, inputs + 1, hidden units)
    gate_second: Floats  # (1, hidden units + 1, experts * decisions)
    log_scatter: Floats  # (experts, 1, angles): the log deviation of the teacher's view from each expert's

    @property
    def weights(self) -> int:
        return sum(part.size for part in self)

    def predict(self, inputs: Floats) -> Prediction:
        scores = _run(self.gate_first, self.gate_second, inputs)
        scores = scores.reshape(len(inputs), -1, len(DECISIONS)).swapaxes(0, 1)
        raised = np.exp(scores - scores.max(axis=0))
        outputs = _run(self.expert_first, self.expert_second, inputs)
        logistic = 0.5 + 0.5 * np.tanh(outputs / 2)
        return Prediction(raised / raised.sum(axis=0), logistic * _IS_FLAG + outputs * (1 - _IS_FLAG))


def _run(first: Floats, second: Floats, inputs: Floats) -> Floats:
    outputs: Floats = np.tanh(inputs @ first[:, :-1] + first[:, -1:]) @ second[:, :-1] + second[:, -1:]
    return outputs
