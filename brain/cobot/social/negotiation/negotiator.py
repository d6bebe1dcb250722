"""Runs one squad's negotiation over a menu of options: tricksters lie, all vote, and trust is updated.

Source: the thesis's sections 8.4 and 9.3. A list has one utility for each option, and nothing here knows
what the options are.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from cobot.social.deception.baiting import MenuKnowledge
from cobot.social.deception.casting import Member
from cobot.social.deception.claims import Claim
from cobot.social.deception.tricksters import Tricksters
from cobot.social.detection.clues import clues_in
from cobot.social.detection.dossiers import limit_trust, note_false_action, note_negotiation
from cobot.social.diagrams.cells import Floats
from cobot.social.diagrams.honest_range import Expectation, HonestRange
from cobot.social.negotiation.custom import NO_CUSTOM_RULES, CustomRules, Dealing
from cobot.social.negotiation.voting import Judges, Verdict, limits_of
from cobot.social.settings import SocialSettings
from cobot.social.society import BOT, Character, Society
from cobot.social.trust.memory import recall_trust, remember_trust


@dataclass
class NegotiationResult:
    """What was said, and what came of it. Bots are numbered by their seats in the squad."""

    sincere: Floats
    """[bot, option]."""
    selfish: Floats
    """The same, by each bot's own good first."""
    heard: Floats
    """[receiver, sender, option]."""
    verdict: Verdict
    trust: Floats
    """Afterwards, [judge, subject]."""
    liars: list[int]
    wanted: dict[int, int]
    """The option that each trickster hoped for."""
    suspicion: Floats | None = None
    """The detector's beliefs afterwards, [judge, subject]."""
    false_claims: dict[int, Claim] = field(default_factory=dict)
    honest_range: HonestRange | None = None
    """What the lists were judged against, with every claim taken as true."""


class Negotiator:
    def __init__(
        self,
        settings: SocialSettings,
        society: Society,
        rng: np.random.Generator,
        custom: CustomRules = NO_CUSTOM_RULES,
        *,
        dossiers: bool = False,
    ) -> None:
        """With `dossiers`, the bots keep them even without a detector."""
        self._settings, self._society, self._custom = settings, society, custom
        self.keeps_dossiers = dossiers or settings.detector is not None
        self._limits = limits_of([settings.thresholds])
        self.tricksters = Tricksters(settings, rng, custom.lies)

    def negotiate(
        self,
        squad: Sequence[Member],
        sincere: Floats,
        selfish: Floats,
        known: MenuKnowledge | None = None,
        from_each_seat: Floats | None = None,
    ) -> NegotiationResult:
        """The lists are [bot, option]: by the group's good first, and by the bot's own good first.

        Without `known`, as with the thesis's menu, a judge expects every list to be like its own, or
        like the one in `from_each_seat`, which is as in `Judges`.
        """
        bots = [member.character for member in squad]
        trust_matrix = recall_trust(bots)
        spreads = np.array([bot.traits.usual_spread for bot in bots])
        judges = Judges(self._limits, trust_matrix, spreads, from_each_seat)
        said = self.tricksters.speak(squad, sincere, selfish, trust_matrix.trust, known)
        honest_range = known.honest_range if known else None
        for excuse in said.excuses:
            honest_range = honest_range and honest_range.shifted(excuse.seat, excuse.shift)
        names = [bot.name for bot in bots]
        verdict = self._custom.agree(
            self._settings, names, judges, sincere, said.heard, said.testimony, honest_range
        )
        self.tricksters.observe_votes(squad, said, verdict.votes, baiting=known is not None)
        remember_trust(self._society, bots, trust_matrix)
        for bot, spread in zip(bots, judges.usual_spread.tolist(), strict=True):
            bot.traits.usual_spread = spread
        return NegotiationResult(
            sincere,
            selfish,
            said.heard,
            verdict,
            trust_matrix.trust,
            said.liars,
            said.wanted,
            false_claims={excuse.seat: excuse.claim for excuse in said.excuses},
            honest_range=honest_range,
        )

    def look_for_liars(self, bots: list[Character], result: NegotiationResult, expected: Expectation) -> None:
        """Adds a negotiation to the bots' dossiers, and has any detector limit their trust."""
        dossiers = note_negotiation(bots, clues_in(result.heard, result.verdict.passed, *expected))
        if detector := self._settings.detector:
            result.suspicion = limit_trust(detector, bots, dossiers, self._settings.thresholds.h)
            result.trust = recall_trust(bots).trust

    def see_broken_word(self, witness: Character, subject: Character) -> None:
        """The witness has seen a bot drop the role that it accepted, or seen that its claim was false."""
        note_false_action(witness, subject.key)
        self.judge_conduct(witness, subject.key, kept_word=False)

    def judge_conduct(self, witness: Character, subject: str, kept_word: bool) -> None:
        """Updates a witness's trust, once it saw whether the player with the key `subject` did as agreed."""
        settings = self._settings
        if not settings.trust:
            return
        before = witness.trust_record(subject)
        record = before.after(kept_word, settings.thresholds.penalty, settings.rule_set.forgets)
        if self._custom.trust:
            name = subject.removeprefix(BOT)
            trust = self._custom.trust(Dealing(before.trust, kept_word, witness.name, name, False))
            record = record._replace(trustworthy=trust * record.dealings)
        witness.traits.trust_records[subject] = record
        self._society.unsaved.add(witness.name)
