"""Lower levels must really be slower and miss more, and not hit heads whatever the setting."""

from itertools import pairwise

from benchmarks.marksmanship import duel
from cobot.lab.matches.contestants import LEVELS

REACTIONS_MS = (520, 410, 330, 265, 215, 200)


def test_shooting_improves_with_each_level(server_dir):
    found = [duel(server_dir, "fy_pool_day", level, 100) for level in LEVELS]
    for lower, higher in pairwise(found):
        assert lower.hit_rate < higher.hit_rate
        assert lower.first_shot_ms > higher.first_shot_ms
    assert all(each.first_shot_ms >= least for each, least in zip(found, REACTIONS_MS, strict=True))
    beginner, _, normal, _, expert, inhuman = (each.headshot_share for each in found)
    assert beginner < 0.25 and normal < 0.35 and expert < inhuman
