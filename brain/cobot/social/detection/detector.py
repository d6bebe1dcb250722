"""The network that turns a dossier into the belief that its subject is a trickster.

Source: the Fatality bot's classifier, two layers of ten tanh units. Its two-way softmax is written as one
logistic output, which is the same function.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from itertools import pairwise
from pathlib import Path
from typing import Self

import numpy as np

from cobot.social.detection.clues import INPUTS
from cobot.social.diagrams.cells import Floats
from cobot.support.model_files import Arrays, Format

FORMAT = Format("liar detector", 1)
HIDDEN = (10, 10)
SHAPES = tuple(pairwise((INPUTS, *HIDDEN, 1)))
ACCUSING = 0.5
"""Belief above which a mate stands accused."""
_LARGEST_WEIGHT = 1e6


@dataclass(frozen=True, eq=False)
class Detector:
    weights: tuple[Floats, ...]
    biases: tuple[Floats, ...]

    def belief(self, inputs: Floats) -> Floats:
        """From 0 to 1, for each row of `clues.inputs_of`."""
        for weights, bias in zip(self.weights[:-1], self.biases[:-1], strict=True):
            inputs = np.tanh(inputs @ weights + bias)
        odds = (inputs @ self.weights[-1] + self.biases[-1])[..., 0]
        belief: Floats = (1 + np.tanh(odds / 2)) / 2
        return belief

    @property
    def arrays(self) -> Mapping[str, Floats]:
        weights = {f"weights{layer}": array for layer, array in enumerate(self.weights)}
        return weights | {f"biases{layer}": array for layer, array in enumerate(self.biases)}

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> Self:
        weights = tuple(arrays.numbers(f"weights{layer}", *shape) for layer, shape in enumerate(SHAPES))
        biases = tuple(arrays.numbers(f"biases{layer}", shape[1]) for layer, shape in enumerate(SHAPES))
        if any(np.abs(array).max() > _LARGEST_WEIGHT for array in weights + biases):
            raise arrays.damaged("its weights are too large")
        return cls(weights, biases)

    @staticmethod
    @cache
    def shipped() -> "Detector":
        data = (files("cobot.social") / "data" / "detector.npz").read_bytes()
        return Detector.from_arrays(FORMAT.unpack(data, "the shipped detector"))

    @classmethod
    def load(cls, path: Path) -> Self:
        return cls.from_arrays(FORMAT.load(path))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Detector) and FORMAT.pack(self.arrays) == FORMAT.pack(other.arrays)

    def __hash__(self) -> int:
        return hash(FORMAT.pack(self.arrays))
