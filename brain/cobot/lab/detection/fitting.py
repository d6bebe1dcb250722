"""Fits the network.

Source: the Fatality bot's training: Adam at 0.001, batches of 50, 120 epochs. Ours come in spells, each with
a fresh optimiser, so that a run resumed between two spells ends where an unbroken one does.
"""

import warnings

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier

from cobot.lab.detection.renegotiation import Views
from cobot.lab.detection.scores import lying
from cobot.social.detection.detector import HIDDEN, Detector

SPELLS = 12
EPOCHS = 10
"""In each spell."""
BATCH = 50
MOST_EXAMPLES = 12_000
DECAY = 1e-3


def sample(views: Views, seed: int) -> Views:
    """A pair's views from one encounter to the next are much alike, so some of them will do."""
    return np.random.default_rng(seed).permutation(views)[:MOST_EXAMPLES]


def fit_spell(views: Views, start: Detector | None, seed: int) -> Detector:
    network = MLPClassifier(
        HIDDEN,
        activation="tanh",
        alpha=DECAY,
        batch_size=min(BATCH, len(views)),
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
            network.fit(np.zeros((BATCH, views["inputs"].shape[1])), np.arange(BATCH) % 2 == 0)
            if start:
                network.coefs_ = [array.copy() for array in start.weights]
                network.intercepts_ = [array.copy() for array in start.biases]
            network.set_params(max_iter=EPOCHS).fit(views["inputs"], lying(views))
        except UserWarning:
            raise KeyboardInterrupt from None
    return Detector(tuple(network.coefs_), tuple(network.intercepts_))
