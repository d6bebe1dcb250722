"""Which of the bots' levels shoots most like a teacher. Hit rates are compared at the same ranges."""

from bisect import bisect
from collections.abc import Iterable

import numpy as np

BANDS = (700.0, 1400.0)  # units; the edges between near, middling and far shots
HIT_RATES = {
    "beginner": (0.09, 0.10, 0.08),
    "easy": (0.12, 0.13, 0.10),
    "normal": (0.16, 0.17, 0.17),
    "hard": (0.26, 0.24, 0.25),
    "expert": (0.38, 0.44, 0.32),
}
"""In each band, five a side on de_dust against itself. `python benchmarks/aim.py` measures them again."""


class ShotCounts:
    """Shots and hits, in each band."""

    def __init__(self) -> None:
        self.shots, self.hits = np.zeros((2, len(BANDS) + 1))

    @classmethod
    def of(cls, parts: Iterable["ShotCounts"]) -> "ShotCounts":
        whole = cls()
        for part in parts:
            whole.shots += part.shots
            whole.hits += part.hits
        return whole

    def count(self, distance: float, shots: int, hits: int) -> None:
        band = bisect(BANDS, distance)
        self.shots[band] += shots
        self.hits[band] += hits

    @property
    def hit_rate(self) -> float:
        return float(self.hits.sum() / max(self.shots.sum(), 1))

    @property
    def by_level(self) -> dict[str, float]:
        """The hit rate that each level would have had with these shots."""
        shares = self.shots / max(self.shots.sum(), 1)
        return {level: float(shares @ rates) for level, rates in HIT_RATES.items()}

    @property
    def nearest_level(self) -> str:
        return min(HIT_RATES, key=lambda level: abs(self.by_level[level] - self.hit_rate))
