"""Which of the bots' levels shoots most like a teacher."""

HIT_RATES = {"beginner": 0.05, "easy": 0.10, "normal": 0.18, "hard": 0.38, "expert": 0.6}
"""Five a side on de_dust, each level against itself. `python benchmarks/aim.py` measures them again."""


def nearest_level(hit_rate: float) -> str:
    return min(HIT_RATES, key=lambda level: abs(HIT_RATES[level] - hit_rate))
