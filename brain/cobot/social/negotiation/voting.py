"""One negotiation: lists are judged, revised, voted on and combined.

Source: the thesis's section 8.4 (summing) and equations 9.2 to 9.10, which the paper rules follow. Where it
is silent, a bot trusts and votes for itself, trust from before the encounter is used, everyone counts if
everyone is excluded, and ties go to the lowest index.

The default rules depart from it:
- A list is judged by its shape, against the spread of the judge's own lists, and trust has no part in the
  test. So the unit of utility does not matter, and lost trust cannot cost more trust.
- A revised list is a true weighted mean, in which no entry strays far from the judge's own.
- Votes follow collected trust, in which the judge's own experience outweighs all witnesses.

Square arrays are indexed [judge, subject].
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from cobot.social.diagrams.cells import Bools, Floats
from cobot.social.settings import Procedure, Thresholds
from cobot.social.trust.records import Ledger

TOLERANCE = 0.95
"""Spreads by which a list may differ from the judge's, as a root mean square."""
ENTRY_TOLERANCE = 2.4
"""Spreads by which any one entry may differ."""
SWAY = 0.5
"""Spreads by which a mate can move an entry in a revised list."""
SPREAD_RATE = 0.1
"""How quickly a judge's usual spread follows its latest list."""
OWN_SAY = 2.0
"""Weight of the judge's own trust, when all witnesses together weigh at most 1."""
CONTRADICTION = 0.55
"""Difference in trust at which a witness has said the opposite of what the judge has found."""
_EXACT = 1e-9
"""Keeps rounding from deciding a comparison that exact arithmetic would tie."""


@dataclass(frozen=True)
class Verdict:
    passed: Bools
    votes: Bools
    excluded: Bools
    revised: Floats
    final: Floats
    chosen: int
    false_witness: Bools


@dataclass
class Judges:
    """The members of a squad as judges. A negotiation updates `ledger` and `usual_spread`."""

    limits: Floats
    """From `limits_of`."""
    ledger: Ledger
    usual_spread: Floats
    """The usual standard deviation of each one's own lists; 0 before its first."""


def limits_of(bots: Sequence[Thresholds]) -> Floats:
    """Columns of h, h1, h2, oh and penalty."""
    return np.array([[bot.h, bot.h1, bot.h2, bot.oh, bot.penalty] for bot in bots], float).T[..., None]


def best(scores: Floats) -> int:
    top = scores.max()
    return int((scores >= top - abs(top) * _EXACT).argmax())


@cache
def _selves(size: int) -> Bools:
    return np.eye(size, dtype=bool)


def vote(
    procedure: Procedure, judges: Judges, own: Floats, heard: Floats, testimony: Floats | None = None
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
    trust = judges.ledger.trust
    testimony = trust if testimony is None else testimony
    credence = trust * (trust >= h)
    paper = procedure.rules == "paper"
    if paper:
        passed = _passes_paper_test(judges, trust, own, heard) | selves
        # A judge consults its real opinion, whatever it tells the others.
        collected = credence @ testimony + (trust - testimony)
        votes = passed & (trust > h) | selves
    else:
        passed, heard = _judge_by_shape(judges, own, heard)
        passed |= selves
        collected = _collected_trust(trust, credence * judges.ledger.word, testimony)
        votes = passed & (collected > h) | selves

    excluded = votes.sum(axis=0) <= (size // 2 if procedure.gvh is None else procedure.gvh)
    counted = ~excluded | excluded.all()
    weights = collected * (passed if paper else votes)
    if procedure.voting == "early":
        weights *= counted
    total = (weights > 0 if paper else weights).sum(axis=1, keepdims=True)
    revised = (weights[:, None] @ heard)[:, 0] / np.maximum(total, _EXACT)
    final = counted @ revised / counted.sum()

    judges.ledger.record(passed, penalty, procedure.rule_set.forgets)
    false_witness = nobody
    if not paper:
        false_witness = _contradicted(trust, passed, testimony)
        judges.ledger.record_testimony(false_witness)
    return Verdict(passed, votes, excluded, revised, final, best(final), false_witness)


def _passes_paper_test(judges: Judges, trust: Floats, own: Floats, heard: Floats) -> Bools:
    """Equations 9.5 to 9.7."""
    _, h1, h2, oh, _ = judges.limits
    gap = np.abs(heard - own[:, None]) - _EXACT
    odd = (gap > (trust * h2)[..., None]).sum(axis=2)
    passed: Bools = (odd <= trust * h1 + _EXACT) & (gap.max(axis=2) <= oh)
    return passed


def _judge_by_shape(judges: Judges, own: Floats, heard: Floats) -> tuple[Bools, Floats]:
    """Which lists pass, and the lists as each judge will use them."""
    mean = np.full(own.shape[1], 1 / own.shape[1])
    spread = np.sqrt((own - (own @ mean)[:, None]) ** 2 @ mean)
    judges.usual_spread += (spread - judges.usual_spread) * np.where(
        judges.usual_spread > 0, SPREAD_RATE, 1.0
    )
    # A judge to whom the options look alike this time still knows how far honest opinions usually differ.
    scale = np.maximum(spread, judges.usual_spread)[:, None]
    gap = heard - own[:, None]
    gap -= (gap @ mean)[..., None]
    squares = gap * gap
    passed = (squares @ mean <= (TOLERANCE * scale) ** 2) & (
        squares.max(axis=2) <= (ENTRY_TOLERANCE * scale) ** 2
    )
    # One that has never seen a difference between options has no opinion: it takes every list as it comes.
    clueless = scale <= _EXACT
    sway = np.where(clueless, np.inf, SWAY * scale)[..., None]
    return passed | clueless, own[:, None] + np.minimum(np.maximum(gap, -sway), sway)


def _collected_trust(trust: Floats, credence: Floats, testimony: Floats) -> Floats:
    """Own trust blended with reputation. Nobody is a witness in its own case."""
    others = ~_selves(len(trust))
    credence = credence * others
    voices = credence @ others
    damping = np.maximum(voices, 1.0)
    collected: Floats = (OWN_SAY * trust + credence @ (testimony * others) / damping) / (
        OWN_SAY + voices / damping
    )
    return collected


def _contradicted(trust: Floats, passed: Bools, testimony: Floats) -> Bools:
    """Witnesses who praised a known liar as it lied, or ran down a trusted mate as it told the truth."""
    others = ~_selves(len(trust))
    excess = testimony[None] - trust[:, None]
    wrong = np.where(passed[:, None], -excess, excess) > CONTRADICTION
    contradicted: Bools = (wrong & others[None] & others[:, None]).any(axis=2) & others
    return contradicted
