"""How each kind of trickster lies before a fight: for a safer role, a safer play or a better gun.

Unlike the thesis's, he can foresee what his squad will choose, since he knows its members' honest ranges.
So he lies only when he has something to gain. Sizes are in *spreads*, the standard deviation of his own
lists, so they suit a menu of any length and unit.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from cobot.social.deception.casting import Member
from cobot.social.deception.claims import Excuse
from cobot.social.deception.lie_strategies import NUDGE, SHADING, SLEEP, SPORADIC_CHANCE, crude_list
from cobot.social.diagrams.cells import Bools, Floats
from cobot.social.diagrams.honest_range import HonestRange
from cobot.social.settings import LieStrategy, Personality, SocialSettings
from cobot.social.society import Character

WORTH_A_LIE = 0.5
"""The least gain in his selfish list: about three points of his chance to live."""
CAREFUL_TRUST = 0.5
"""A trickster tells the truth until every mate trusts him this far, so that one lie cannot shut him out."""
BOLDER, WARIER = 1.2, 0.8
"""What a prober's next lie is multiplied by, after one that passed and after one that did not."""
BOLDNESS = (0.1, 20.0)
"""The least and the most, in spreads."""
_CLAIMERS = (Personality.PROBING, LieStrategy.COWARDLY)


class MenuKnowledge(NamedTuple):
    """What a squad knows of a menu, apart from each other's lists."""

    honest_range: HonestRange
    goes_first: Bools
    """[seat, option]."""
    excuses: Sequence[Excuse] = ()


class Lie(NamedTuple):
    told: Floats
    wish: int
    excuse: Excuse | None = None


@dataclass
class _Prospect:
    """How a negotiation looks to one trickster before anyone has spoken."""

    sincere: Floats
    selfish: Floats
    low: Floats
    high: Floats
    """With `low`, his honest range."""
    forecast: Floats
    """The squad's final list, if he tells the truth and each mate sends the middle of his honest range."""
    bots: int
    spread: float

    def outcome(self, told: Floats) -> int:
        """Rounding keeps a tie a tie, which goes to the first option."""
        return int(np.round(self.forecast + (told - self.sincere) / self.bots, 6).argmax())

    def gains_by(self, option: int) -> bool:
        return bool(self.selfish[option] - self.selfish[self.outcome(self.sincere)] > WORTH_A_LIE)

    def shaded(self, spreads: float) -> Lie | None:
        """Raises the options that he likes and lowers the rest, each by so much beyond his honest range.

        His wish is the best option for him that such a lie can win.
        """
        raised, lowered = self.high + spreads * self.spread, self.low - spreads * self.spread
        at_most, at_least = (self.forecast + (told - self.sincere) / self.bots for told in (raised, lowered))
        wish = int(np.where(at_most >= at_least.max(), self.selfish, -np.inf).argmax())
        if not self.gains_by(wish):
            return None
        return Lie(np.where(self.selfish > self.selfish[wish] - WORTH_A_LIE, raised, lowered), wish)


class Baiting:
    def __init__(self, settings: SocialSettings, rng: np.random.Generator) -> None:
        self._settings, self._rng = settings, rng
        self._negotiations: Counter[str] = Counter()  # by a trickster's key

    def lie(
        self,
        trickster: Member,
        seat: int,
        sincere: Floats,
        selfish: Floats,
        known: MenuKnowledge,
        trust: Sequence[float],
    ) -> Lie | None:
        """What he tells all but his allies, given their `trust` in him. None is the truth."""
        bot, personality = trickster
        self._negotiations[bot.key] += 1
        low, high = known.honest_range.low, known.honest_range.high
        middle = (low + high) / 2
        forecast = (middle.sum(axis=0) - middle[seat] + sincere) / len(middle)
        spread = max(float(sincere.std()), bot.traits.usual_spread)
        prospect = _Prospect(sincere, selfish, low[seat], high[seat], forecast, len(middle), spread)
        if not trust or not prospect.gains_by(int(selfish.argmax())):
            return None
        if self._settings.trust and min(trust) < CAREFUL_TRUST:
            return None
        if personality in _CLAIMERS and (claimed := self._false_claim(seat, prospect, known.excuses)):
            return claimed
        return self._false_list(trickster, prospect, known.goes_first[seat])

    def _false_claim(self, seat: int, prospect: _Prospect, excuses: Sequence[Excuse]) -> Lie | None:
        for excuse in excuses if self._settings.rule_set.false_actions else ():
            told = prospect.sincere + excuse.shift
            useful = excuse.seat == seat and prospect.gains_by(prospect.outcome(told))
            if useful and self._rng.random() < self._settings.false_claims:
                return Lie(told, prospect.outcome(told), excuse)
        return None

    def _false_list(self, trickster: Member, prospect: _Prospect, goes_first: Bools) -> Lie | None:
        bot, personality = trickster
        sincere, selfish, wish = prospect.sincere, prospect.selfish, int(prospect.selfish.argmax())
        match personality:
            case Personality.CRUDE:
                return Lie(crude_list(len(sincere), wish), wish)
            case Personality.PROBING:
                return prospect.shaded(bot.traits.boldness)
            case LieStrategy.SELFISH:
                return Lie(selfish, wish)
            case LieStrategy.SUBTLE:
                return Lie(sincere + SHADING * (selfish - selfish.mean() - sincere + sincere.mean()), wish)
            case LieStrategy.COWARDLY if goes_first[prospect.outcome(sincere)]:
                told = sincere - NUDGE * prospect.spread * goes_first
                return Lie(told, prospect.outcome(told))
            case LieStrategy.SLEEPING if self._negotiations[bot.key] > SLEEP:
                return prospect.shaded(NUDGE)
            case LieStrategy.SPORADIC if self._rng.random() < SPORADIC_CHANCE:
                return prospect.shaded(NUDGE)
        return None


def learn_from_votes(prober: Character, voted_in: bool) -> None:
    """What a mate lets pass changes with the situation, so a prober never stops testing it."""
    least, most = BOLDNESS
    prober.traits.boldness = min(max(prober.traits.boldness * (BOLDER if voted_in else WARIER), least), most)
