"""How long ticks took."""

from bisect import bisect_left

import numpy as np
from numpy.typing import ArrayLike, NDArray

KEPT_TICKS = 1 << 17
BUCKET_SECONDS = (0.00025, 0.0005, 0.001, 0.002, 0.005, 0.01, 0.025, 0.05, 0.1, 1.0)


class Timings:
    """The newest ticks' milliseconds and a histogram of all ticks, in a fixed amount of memory."""

    def __init__(self) -> None:
        self._ms = np.full(KEPT_TICKS, 0, np.float32)
        self.count, self.seconds = 0, 0.0
        self.buckets = [0] * (len(BUCKET_SECONDS) + 1)

    def add(self, seconds: float) -> None:
        self._ms[self.count % KEPT_TICKS] = seconds * 1000
        self.count += 1
        self.seconds += seconds
        self.buckets[bisect_left(BUCKET_SECONDS, seconds)] += 1

    def values(self) -> NDArray[np.float32]:
        return self._ms[: self.count].copy()


def summarise(ms: ArrayLike) -> dict[str, float]:
    values = np.asarray(ms, float) if np.size(ms) else np.zeros(1)
    figures = {"mean": values.mean(), "p50": np.percentile(values, 50), "p99": np.percentile(values, 99)}
    return {name: round(float(figure), 3) for name, figure in figures.items()}
