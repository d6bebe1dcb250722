"""The default rules as docs/rules.md writes them, one bot at a time, against the code's arrays."""

import numpy as np
import pytest

from cobot.social.diagrams.honest_range import HonestRange
from cobot.social.negotiation.voting import Judges, limits_of, vote
from cobot.social.settings import Thresholds, VotingRules
from cobot.social.trust.records import TrustMatrix

H, PENALTY = 0.3, 3


def judge(k, own, sent, records, said, usual, honest):
    """Steps 1 to 5 and 7. Returns his votes, his revised list, and his records afterwards."""
    bots = range(len(own))
    trust, credibility = records[k, :, 0] / records[k, :, 1], records[k, :, 2]
    spread = max(own[k].std(), usual[k] + 0.1 * (own[k].std() - usual[k]))
    gaps = [gap - gap.mean() for gap in sent[k] - own[k]]
    passed, collected = [], []
    for i in bots:
        if honest:
            passes = all(honest.low[i] - spread <= sent[k, i]) and all(sent[k, i] <= honest.high[i] + spread)
        else:
            passes = np.sqrt(np.mean(gaps[i] ** 2)) <= 0.95 * spread and max(abs(gaps[i])) <= 2.4 * spread
        passed.append(passes or i == k)
        weight = {j: trust[j] * credibility[j] for j in bots if j not in (k, i) and trust[j] >= H}
        total = sum(weight.values())
        reputation = sum(weight[j] * said[j, i] for j in weight) / (total or 1)
        collected.append((2 * trust[i] + min(total, 1) * reputation) / (2 + min(total, 1)))
    votes = [i == k or (passed[i] and collected[i] > H) for i in bots]
    if honest:
        revised = np.mean([sent[k, i] if votes[i] else honest.usual[i] for i in bots], axis=0)
    else:
        clipped = np.clip(gaps, -0.5 * spread, 0.5 * spread)
        revised = own[k] + np.average(clipped, axis=0, weights=np.multiply(collected, votes))
    after = []
    for j, (kept, dealings, _) in enumerate(records[k]):
        errors = [(said[j, i] - trust[i]) * (-1 if passed[i] else 1) for i in bots if i not in (k, j)]
        contradicted = j != k and max(errors, default=0) > 0.55
        believed = 0.6 * credibility[j] if contradicted else credibility[j] + 0.03 * (1 - credibility[j])
        after.append((0.93 * kept + passed[j], 0.93 * dealings + (1 if passed[j] else PENALTY), believed))
    return votes, revised, after


@pytest.mark.parametrize("over_plays", [True, False])
def test_the_code_follows_the_manual(over_plays):
    rng, exclusions = np.random.default_rng(0), set()
    for n in rng.integers(2, 6, 100):
        own = rng.normal(0, 3, 8) + rng.normal(0, 0.5, (n, 8))
        sent = own + rng.normal(0, 1, (n, n, 8)) * rng.choice([0, 1, 4], (1, n, 1))
        honest = HonestRange(own + 0.1, own - 1, own + 1, own) if over_plays else None
        records = rng.uniform(0, 1, (n, n, 3)) * (4, 0, 1) + (0, 4, 0)
        records[range(n), range(n)] = 1
        said, usual = rng.uniform(0, 1, (n, n)), rng.uniform(1, 4, n)
        votes, revised, after = map(
            np.array, zip(*(judge(k, own, sent, records, said, usual, honest) for k in range(n)), strict=True)
        )
        out = votes.sum(axis=0) <= n / 2
        judges = Judges(limits_of([Thresholds()]), TrustMatrix(records), usual)
        verdict = vote(VotingRules(), judges, own, sent, said, honest)
        assert verdict.votes.tolist() == votes.tolist()
        assert verdict.final == pytest.approx(revised[~out | out.all()].mean(axis=0))
        assert judges.trust_matrix.records == pytest.approx(after)
        exclusions.add(int(out.sum()))
    assert {0, 1, 2} <= exclusions
