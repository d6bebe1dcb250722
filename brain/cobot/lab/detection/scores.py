"""How well a detector, and the rules alone, tell tricksters from honest bots."""

from typing import Any

import numpy as np

from cobot.lab.detection.samples import KINDS, Samples
from cobot.social.deception.lie_strategies import UNSEEN
from cobot.social.detection.detector import ACCUSING, Detector
from cobot.social.diagrams.cells import Bools
from cobot.social.settings import Personality

JUDGED_AFTER = 20
"""Encounters together."""


def lying(samples: Samples) -> Bools:
    return ~np.isin(samples["kind"], [KINDS.index(Personality.HONEST)])


def unseen(samples: Samples) -> Bools:
    return np.isin(samples["kind"], [KINDS.index(kind) for kind in UNSEEN])


def accused(detector: Detector, samples: Samples) -> Bools:
    return detector.belief(samples["inputs"]) > ACCUSING


def share(flags: Bools) -> float | None:
    return float(flags.mean()) if len(flags) else None


def _balanced_accuracy(flagged: Bools, tricksters: Bools, honest: Bools) -> float | None:
    caught, cleared = share(flagged[tricksters]), share(~flagged[honest])
    return None if caught is None or cleared is None else (caught + cleared) / 2


def _figures(detector: Detector, samples: Samples) -> dict[str, Any]:
    flagged, liars, new = accused(detector, samples), lying(samples), unseen(samples)
    honest = np.unique(samples["subject"][~liars])
    kinds = {kind.value: samples["kind"] == number for number, kind in enumerate(KINDS)}
    return {
        "balanced_accuracy": _balanced_accuracy(flagged, liars, ~liars),
        "false_accusations": share(np.isin(honest, samples["subject"][flagged])),
        "seen_kinds": _balanced_accuracy(flagged, liars & ~new, ~liars),
        "unseen_kinds": _balanced_accuracy(flagged, new, ~liars),
        "rules_alone": _balanced_accuracy(samples["distrusted"], liars, ~liars),
        "pairs": len(samples),
        "honest_bots": len(honest),
        "kinds": {
            kind: {
                "pairs": int(among.sum()),
                "offended": share(samples["offended"][among]),
                "accused": share(flagged[among]),
                "distrusted": share(samples["distrusted"][among]),
            }
            for kind, among in kinds.items()
        },
    }


def scores(detector: Detector, samples: Samples) -> dict[str, Any]:
    """Each honest judge gives one verdict on each mate. A bot is accused if any of them accuses it.

    A figure is None where there is nobody to measure it on.
    """
    due = samples[samples["met"] == JUDGED_AFTER]
    by_rules = {"default": due[~due["paper"]], "paper": due[due["paper"]]}
    by_menu = {"plays": due[due["plays"]], "thesis": due[~due["plays"]]}
    return _figures(detector, due) | {
        title: {name: _figures(detector, some) for name, some in parts.items()}
        for title, parts in {"rules": by_rules, "menus": by_menu}.items()
    }
