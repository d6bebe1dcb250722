"""Fits the network.

Source: the Fatality bot's training: Adam at 0.001, batches of 50, 120 epochs. We save a checkpoint every
few epochs and restart the optimiser there, so that a resumed run ends where an unbroken one does.
"""

import warnings

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier

from cobot.lab.detection.samples import Samples
from cobot.lab.detection.scores import lying
from cobot.social.detection.detector import HIDDEN, Detector

CHECKPOINTS = 12
EPOCHS = 10
"""Between checkpoints."""
BATCH = 50
MOST_EXAMPLES = 12_000
DECAY = 1e-3


def subsample(samples: Samples, seed: int) -> Samples:
    """A pair's samples from one encounter to the next are much alike, so some of them will do."""
    return np.random.default_rng(seed).permutation(samples)[:MOST_EXAMPLES]


def fit_to_checkpoint(samples: Samples, start: Detector | None, seed: int) -> Detector:
    network = MLPClassifier(
        HIDDEN,
        activation="tanh",
        alpha=DECAY,
        batch_size=min(BATCH, len(samples)),
        max_iter=1,
        n_iter_no_change=EPOCHS,
        warm_start=True,
        random_state=seed,
    )
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        # scikit-learn swallows Ctrl-C, and only warns of it.
        warnings.filterwarnings("error", "Training interrupted")
        try:
            network.fit(np.zeros((BATCH, samples["inputs"].shape[1])), np.arange(BATCH) % 2 == 0)
            if start:
                network.coefs_ = [array.copy() for array in start.weights]
                network.intercepts_ = [array.copy() for array in start.biases]
            network.set_params(max_iter=EPOCHS).fit(samples["inputs"], lying(samples))
        except UserWarning:
            raise KeyboardInterrupt from None
    return Detector(tuple(network.coefs_), tuple(network.intercepts_))
