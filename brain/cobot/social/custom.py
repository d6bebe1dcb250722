"""A council in which a researcher's own rules replace those of negotiation, trust or trickery."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from numbers import Integral, Real
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from cobot.errors import CobotError
from cobot.social.cells import Floats
from cobot.social.council import Council, Debate, Decision, Member, ledger_of
from cobot.social.negotiation import Panel, negotiate
from cobot.social.settings import Personality, SocialSettings
from cobot.social.society import Character, Society


class Rules(NamedTuple):
    """None keeps ours. `cobot.TeamBrain` describes each."""

    negotiate: Callable[[Floats, Floats], int] | None = None
    trust: Callable[[float, bool], float] | None = None
    lie: Callable[[Floats, Floats, float], ArrayLike | None] | None = None


class CustomCouncil(Council):
    def __init__(
        self, settings: SocialSettings, society: Society, rng: np.random.Generator, rules: Rules
    ) -> None:
        super().__init__(settings, society, rng)
        self._rules = rules

    def debate(self, squad: Sequence[Member], sincere: Floats, selfish: Floats) -> Decision:
        bots = [member.character for member in squad]
        before = ledger_of(bots).trust
        decision = (self._debate_with_lies if self._rules.lie else super().debate)(squad, sincere, selfish)
        debate = decision.debate
        assert debate is not None
        if self._rules.trust and self._settings.trust:
            for (k, i), passed in np.ndenumerate(debate.verdict.passed):
                if k != i:
                    self._judge(bots[k], bots[i].key, float(before[k, i]), bool(passed))
            debate.trust = ledger_of(bots).trust
        if self._rules.negotiate:
            chosen, options = self._rules.negotiate(debate.heard.copy(), before), sincere.shape[1]
            if not isinstance(chosen, Integral) or not 0 <= chosen < options:
                raise CobotError(f"negotiate gave {chosen!r}, not a whole number from 0 to {options - 1}")
            decision.chosen = int(chosen)
            debate.verdict = replace(debate.verdict, chosen=int(chosen), excluded=np.zeros(len(bots), bool))
        if self._rules.negotiate or self._rules.lie:
            decision.shirkers = [
                i for i in debate.wanted if self._shirks(squad, i, selfish[i], decision.chosen)
            ]
        return decision

    def judge_conduct(self, witness: Character, subject: str, kept_word: bool) -> None:
        before = witness.bond(subject).trust
        super().judge_conduct(witness, subject, kept_word)
        if self._settings.trust:
            self._judge(witness, subject, before, kept_word)

    def _judge(self, judge: Character, subject: str, before: float, kept_faith: bool) -> None:
        if self._rules.trust:
            after, bond = self._rules.trust(before, kept_faith), judge.bond(subject)
            if not isinstance(after, Real) or not 0 <= after <= 1:
                raise CobotError(f"trust gave {after!r}, not a number from 0 to 1")
            judge.traits.bonds[subject] = bond._replace(trustworthy=float(after) * bond.dealings)

    def _debate_with_lies(self, squad: Sequence[Member], sincere: Floats, selfish: Floats) -> Decision:
        """Each trickster is on its own: it has no allies, and gives true testimony."""
        bots = [member.character for member in squad]
        panel = Panel(self._limits, ledger_of(bots), np.array([bot.traits.habit for bot in bots]))
        heard = sincere[None].repeat(len(bots), axis=0)
        wanted = {
            i: int(selfish[i].argmax()) for i, m in enumerate(squad) if m.personality != Personality.HONEST
        }
        for i, wish in wanted.items():
            for k, trust in enumerate(panel.ledger.trust[:, i].tolist()):
                if k != i:
                    heard[k, i] = self._told(sincere[i], selfish[i], trust)
            heard[i, i] = heard[heard[:, i, wish].argmax(), i]
        liars = [i for i in wanted if (heard[:, i] != sincere[i]).any()]
        verdict = negotiate(self._settings, panel, sincere, heard)
        self._remember(bots, panel)
        return Decision(verdict.chosen, Debate(sincere, heard, verdict, panel.ledger.trust, liars, wanted))

    def _told(self, sincere: Floats, selfish: Floats, trust: float) -> Floats:
        assert self._rules.lie is not None
        lie = self._rules.lie(sincere.copy(), selfish.copy(), trust)
        told = sincere if lie is None else np.asarray(lie, float)
        if told.shape != sincere.shape or not np.isfinite(told).all():
            raise CobotError(f"lie gave {told.tolist()}, not a list of {len(sincere)} finite numbers")
        return told
