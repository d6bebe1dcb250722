"""The arithmetic of a negotiation: lists are judged, revised, voted on and combined.

Source: the thesis's section 8.4 (summing) and equations 9.2 to 9.10, which the paper rules follow. Where it
is silent, a bot trusts and votes for itself, trust from before the encounter is used, everyone counts if
everyone is excluded, and ties go to the lowest index.

The default rules depart from it:
- A list is judged by its shape, against the spread of the judge's own lists, and trust has no part in the
  test. So the unit of utility does not matter, and lost trust cannot cost more trust.
- A revised list is a true weighted mean, in which no entry strays far from the judge's own.
- Votes follow collected trust, in which the judge's own experience outweighs all witnesses.

A menu may come with an `HonestRange`, because its lists hold facts that only the sender knows. Then:
- Under either set of rules, a list is compared with the nearest one in that range, and not with the judge's.
- Under the default rules, a list that is voted in counts in full, since it tells the judge something new.
  Any other is replaced by the usual list for its seat. To weigh lists by trust, or to drop one, would send
  the least trusted bot in first, whatever his state.

A *spread* is the standard deviation of a judge's own list. Square arrays are indexed [judge, subject].
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np

from cobot.social.diagrams.cells import Bools, Floats
from cobot.social.diagrams.honest_range import HonestRange
from cobot.social.settings import Thresholds, VotingRules
from cobot.social.trust.records import TrustMatrix

TOLERANCE = 0.95
"""Spreads by which a list may differ from the judge's, as a root mean square."""
ENTRY_TOLERANCE = 2.4
"""Spreads by which any one entry may differ."""
RANGE_TOLERANCE = 1.0
"""Spreads by which an entry may lie outside the honest range."""
MOST_INFLUENCE = 0.5
"""Spreads by which a mate can move an entry in a revised list."""
SPREAD_RATE = 0.1
"""How quickly a judge's usual spread follows its latest list."""
OWN_WEIGHT = 2.0
"""Weight of the judge's own trust, when all witnesses together weigh at most 1."""
CONTRADICTION = 0.55
"""Difference in trust at which a witness has said the opposite of what the judge has found."""
_EXACT = 1e-9
"""Keeps rounding from deciding a comparison that exact arithmetic would tie."""


@dataclass(frozen=True)
class Verdict:
    passed: Bools
    """Whether the subject's list passed the judge's test."""
    votes: Bools
    """Whether the judge voted to keep the subject in."""
    excluded: Bools
    """By bot: it had too few votes for its list to count."""
    revised: Floats
    """Each bot's list after hearing the others."""
    final: Floats
    """The mean of the revised lists that count."""
    chosen: int
    false_witness: Bools
    """Whether the judge found the subject's testimony about others false."""


@dataclass
class Judges:
    """The members of a squad as judges. A negotiation updates `trust_matrix` and `usual_spread`."""

    limits: Floats
    """From `limits_of`."""
    trust_matrix: TrustMatrix
    usual_spread: Floats
    """The usual standard deviation of each one's own lists; 0 before its first."""
    from_each_seat: Floats | None = None
    """[judge, seat, option]: what it would have sent from there. By default, a list like that passes too."""


class Hearing(NamedTuple):
    """How a squad stands once the lists have been tested, and before it votes."""

    own: Floats
    heard: Floats
    honest_range: HonestRange | None
    trust: Floats
    passed: Bools
    votes: Bools
    """What CO-Bot's own rule would give."""


CustomVotes = Callable[[Hearing], Bools]


def limits_of(bots: Sequence[Thresholds]) -> Floats:
    """Columns of h, h1, h2, oh and penalty."""
    return np.array([[bot.h, bot.h1, bot.h2, bot.oh, bot.penalty] for bot in bots], float).T[..., None]


def best(scores: Floats) -> int:
    """The index of the highest score. A tie goes to the first."""
    top = scores.max()
    return int((scores >= top - abs(top) * _EXACT).argmax())


@cache
def _selves(size: int) -> Bools:
    return np.eye(size, dtype=bool)


def vote(
    procedure: VotingRules,
    judges: Judges,
    own: Floats,
    heard: Floats,
    testimony: Floats | None = None,
    honest_range: HonestRange | None = None,
    custom_votes: CustomVotes | None = None,
) -> Verdict:
    """Agrees on one option.

    `own[k]` is k's sincere list, `heard[k, i]` the list that i sent to k, and `testimony[j, i]` what j
    says of its trust in i, which is the truth unless given.
    """
    size = len(own)
    selves = _selves(size)
    nobody = np.zeros((size, size), bool)
    if not procedure.trust:
        revised = heard.sum(axis=1)
        final = revised.mean(axis=0)
        return Verdict(~nobody, ~nobody, nobody[0], revised, final, best(final), nobody)

    h, penalty = judges.limits[0], judges.limits[4]
    trust = judges.trust_matrix.trust
    testimony = trust if testimony is None else testimony
    weight_as_witness = trust * (trust >= h)
    paper, as_sent = procedure.rules == "paper", heard
    gap = heard - (honest_range.nearest(heard) if honest_range else own[:, None])
    if paper:
        passed = _passes_paper_test(judges, trust, gap) | selves
        # A judge consults its real opinion, whatever it tells the others.
        collected = weight_as_witness @ testimony + (trust - testimony)
        votes = passed & (trust > h) | selves
    else:
        scale = _scale(judges, own)
        if honest_range:
            passed = np.abs(gap).max(axis=2) <= RANGE_TOLERANCE * scale + _EXACT
        else:
            passed, heard = _judge_by_shape(own, gap, scale)
            if judges.from_each_seat is not None:
                passed |= _judge_by_shape(own, as_sent - judges.from_each_seat, scale)[0]
        passed |= selves
        collected = _collected_trust(trust, weight_as_witness * judges.trust_matrix.credibility, testimony)
        votes = passed & (collected > h) | selves
    if custom_votes:
        votes = custom_votes(Hearing(own, as_sent, honest_range, trust, passed, votes)) | selves

    excluded = votes.sum(axis=0) <= (size // 2 if procedure.gvh is None else procedure.gvh)
    counted = ~excluded | excluded.all()
    weights = collected * passed if paper else np.maximum(collected, _EXACT) * votes
    if procedure.voting == "early":
        weights *= counted
    if honest_range and not paper:
        revised = np.where(weights[..., None] > 0, heard, honest_range.usual).mean(axis=1)
    else:
        total = (weights > 0 if paper else weights).sum(axis=1, keepdims=True)
        revised = (weights[:, None] @ heard)[:, 0] / np.maximum(total, _EXACT)
    final = counted @ revised / counted.sum()

    judges.trust_matrix.record(passed, penalty, procedure.rule_set.forgets)
    false_witness = nobody
    if not paper:
        false_witness = _contradicted(trust, passed, testimony)
        judges.trust_matrix.record_testimony(false_witness)
    return Verdict(passed, votes, excluded, revised, final, best(final), false_witness)


def _passes_paper_test(judges: Judges, trust: Floats, gap: Floats) -> Bools:
    """Equations 9.5 to 9.7."""
    _, h1, h2, oh, _ = judges.limits
    gap = np.abs(gap) - _EXACT
    odd = (gap > (trust * h2)[..., None]).sum(axis=2)
    passed: Bools = (odd <= trust * h1 + _EXACT) & (gap.max(axis=2) <= oh)
    return passed


def _scale(judges: Judges, own: Floats) -> Floats:
    """A column of the spreads that the judges measure by. It also updates their usual spreads."""
    mean = np.full(own.shape[1], 1 / own.shape[1])
    spread = np.sqrt((own - (own @ mean)[:, None]) ** 2 @ mean)
    judges.usual_spread += (spread - judges.usual_spread) * np.where(
        judges.usual_spread > 0, SPREAD_RATE, 1.0
    )
    # If the options happen to look alike this time, the usual spread keeps the test from being too strict.
    scale: Floats = np.maximum(spread, judges.usual_spread)[:, None]
    return scale


def _judge_by_shape(own: Floats, gap: Floats, scale: Floats) -> tuple[Bools, Floats]:
    """Which lists pass, and the lists as each judge will use them."""
    mean = np.full(own.shape[1], 1 / own.shape[1])
    gap = gap - (gap @ mean)[..., None]
    squares = gap * gap
    passed = (squares @ mean <= (TOLERANCE * scale) ** 2) & (
        squares.max(axis=2) <= (ENTRY_TOLERANCE * scale) ** 2
    )
    # One that has never seen a difference between options has no opinion: it takes every list as it comes.
    no_opinion = scale <= _EXACT
    influence = np.where(no_opinion, np.inf, MOST_INFLUENCE * scale)[..., None]
    return passed | no_opinion, own[:, None] + np.minimum(np.maximum(gap, -influence), influence)


def _collected_trust(trust: Floats, weight_as_witness: Floats, testimony: Floats) -> Floats:
    """Own trust blended with reputation. Nobody is a witness in its own case."""
    others = ~_selves(len(trust))
    weight_as_witness = weight_as_witness * others
    total_weight = weight_as_witness @ others
    damping = np.maximum(total_weight, 1.0)
    collected: Floats = (OWN_WEIGHT * trust + weight_as_witness @ (testimony * others) / damping) / (
        OWN_WEIGHT + total_weight / damping
    )
    return collected


def _contradicted(trust: Floats, passed: Bools, testimony: Floats) -> Bools:
    """Witnesses who praised a known liar as it lied, or ran down a trusted mate as it told the truth."""
    others = ~_selves(len(trust))
    excess = testimony[None] - trust[:, None]
    wrong = np.where(passed[:, None], -excess, excess) > CONTRADICTION
    contradicted: Bools = (wrong & others[None] & others[:, None]).any(axis=2) & others
    return contradicted
