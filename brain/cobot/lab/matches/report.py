"""Sums matches up as the figures that `cobot match` prints."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtri, stdtrit  # scipy.stats would add 0.4 s to every match

from cobot.lab.matches.accuracy import Accuracy
from cobot.lab.matches.match import MatchResult
from cobot.service.monitoring.timings import summarise
from cobot.world.rules import SIDES

CONFIDENCE = 0.95


def win_interval(won: Sequence[int], played: Sequence[int]) -> tuple[float, float]:
    """Student's interval over matches, since the rounds of one match share an economy.

    Matches that happen to end alike would make it a point, so it is never narrower than Wilson's
    interval over rounds. One match says nothing of the spread between matches.
    """
    if len(won) < 2:
        return 0.0, 1.0
    rate = sum(won) / sum(played)
    spread = np.std(np.subtract(won, np.multiply(rate, played)), ddof=1) / np.mean(played)
    margin = stdtrit(len(won) - 1, (1 + CONFIDENCE) / 2) * spread / math.sqrt(len(won))
    low, high = _wilson_interval(rate, sum(played))
    return float(max(0.0, min(low, rate - margin))), float(min(1.0, max(high, rate + margin)))


def _wilson_interval(rate: float, rounds: int) -> tuple[float, float]:
    extra = ndtri((1 + CONFIDENCE) / 2) ** 2 / rounds
    middle, margin = rate + extra / 2, math.sqrt(extra * (rate * (1 - rate) + extra / 4))
    return (middle - margin) / (1 + extra), (middle + margin) / (1 + extra)


def mean_interval(values: NDArray[np.float64]) -> tuple[float, float]:
    """Student's t interval for the mean of two or more independent values."""
    margin = stdtrit(len(values) - 1, (1 + CONFIDENCE) / 2) * values.std(ddof=1) / math.sqrt(len(values))
    return float(values.mean() - margin), float(values.mean() + margin)


def report(results: Sequence[MatchResult]) -> dict[str, Any]:
    """The whole series, then the same score for each map and for each side."""
    frames = np.concatenate([result.frame_us for result in results])
    ticks = np.concatenate([result.tick_ms for result in results])
    game_seconds = sum(result.game_seconds for result in results)
    server_seconds = sum(result.server_cpu_seconds for result in results)
    brain_seconds = sum(result.brain_cpu_seconds for result in results)
    maps = dict.fromkeys(result.spec.map for result in results)
    return {
        "as": results[0].spec.us.label,
        "against": results[0].spec.them.label,
        **score(results),
        "frame_us": {"mean": float(frames.mean(dtype=float)), "p99": float(np.percentile(frames, 99))},
        "tick_ms": summarise(ticks),
        "speedup": game_seconds / (server_seconds + brain_seconds),
        "game_seconds": game_seconds,
        "cpu_seconds": {"server": server_seconds, "brain": brain_seconds},
        "sides": _by_side(results),
        "maps": {name: _on_map([each for each in results if each.spec.map == name]) for name in maps},
        "results": [_row(result) for result in results],
    }


def _row(result: MatchResult) -> dict[str, Any]:
    spec = result.spec
    figures = {name: value for name, value in score([result]).items() if name not in ("matches", "interval")}
    who = {f"{team.name.lower()}_contestant": spec.sides[team][0].label for team in SIDES}
    return {"map": spec.map, "side": spec.side.name.lower(), "seed": spec.seed, **who, **figures}


def _on_map(results: Sequence[MatchResult]) -> dict[str, Any]:
    return {**score(results), "sides": _by_side(results)}


def _by_side(results: Sequence[MatchResult]) -> dict[str, Any]:
    return {
        side.name.lower(): score([result for result in results if result.spec.side == side])
        for side in sorted({result.spec.side for result in results})
    }


def score(results: Sequence[MatchResult]) -> dict[str, Any]:
    won = [result.won for result in results]
    played = [len(result.rounds) for result in results]
    outcomes = Counter(each.outcome for result in results for each in result.rounds)
    travelling = sum(result.travelling_seconds for result in results)
    return {
        "matches": len(results),
        "rounds": sum(played),
        "won": sum(won),
        "win_rate": sum(won) / sum(played),
        "interval": list(win_interval(won, played)),
        "outcomes": dict(sorted(outcomes.items())),
        "kills": sum(result.kills(result.spec.side) for result in results),
        "opponent_kills": sum(result.kills(result.spec.other_side) for result in results),
        "deaths": sum(result.deaths(result.spec.side) for result in results),
        "aim": {
            "ours": Accuracy.total(each.accuracy.get(each.spec.side, Accuracy()) for each in results).shares,
            "theirs": Accuracy.total(
                each.accuracy.get(each.spec.other_side, Accuracy()) for each in results
            ).shares,
        },
        "stuck_share": sum(result.stuck_seconds for result in results) / travelling if travelling else 0.0,
    }
