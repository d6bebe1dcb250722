"""Decides who storms and who suppresses: the thesis's menu, whose options are the 2^N distributions.

Source: its cooperative decision process (section 7.2), its personal one (8.4) and false actions (11.2).
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from cobot.social.deception.casting import Member, captain_of
from cobot.social.diagrams import cells
from cobot.social.diagrams.cells import MAX_SQUAD, Floats, Reach, Situation
from cobot.social.diagrams.utilities import Utilities
from cobot.social.negotiation.negotiator import NegotiationResult, Negotiator
from cobot.social.negotiation.voting import best
from cobot.social.settings import SocialSettings
from cobot.social.society import Society


@dataclass
class Decision:
    chosen: int
    """The option's number. In the thesis's menu, that is the distribution of roles."""
    negotiation: NegotiationResult | None = None
    explored: bool = False
    shirkers: list[int] = field(default_factory=list)
    """Members who will play another role than the one they accepted."""


class RoleChooser:
    def __init__(
        self, settings: SocialSettings, society: Society, rng: np.random.Generator, negotiator: Negotiator
    ) -> None:
        self._settings, self._rng, self._negotiator = settings, rng, negotiator
        self.utilities = Utilities(society, settings.rule_set.shares_cases)

    def decide(self, squad: Sequence[Member], situation: Situation) -> Decision:
        settings, options = self._settings, 1 << len(squad)
        if settings.roles == "random":
            return Decision(int(self._rng.integers(options)))
        if settings.roles == "captain":
            sincere, _ = self.utilities.lists([member.character for member in squad], situation)
            return Decision(best(sincere[captain_of(squad)]))
        if settings.roles != "learned":  # Of the fixed rules, it is "all suppress" that wins most.
            return Decision(0 if settings.roles == "storm" else options - 1)
        if settings.model == "cooperative":
            decision = Decision(self._cooperate(situation))
        else:
            decision = self._negotiate(squad, situation)
        if settings.rule_set.explores and self._rng.random() < settings.explore:
            return Decision(int(self._rng.integers(options)), decision.negotiation, explored=True)
        return decision

    def role_for_human(self, situation: Situation, roles: list[int]) -> int:
        """The best role for a human beside bots who have these roles."""
        return best(self._with_human(situation)[cells.distribution_of(roles[: MAX_SQUAD - 1])])

    def roles_beside_human(self, situation: Situation, role: int) -> list[int]:
        """The best roles for the bots when a human has taken this one."""
        chosen = best(self._with_human(situation)[:, role])
        roles: list[int] = cells.distributions(min(len(situation.weapons), MAX_SQUAD - 1))[chosen].tolist()
        # A full squad's last bot has no place in the diagram, and does as the human does.
        return [*roles, role][: len(situation.weapons)]

    def _cooperate(self, situation: Situation) -> int:
        suppressors = best(self.utilities.of_strategies(situation))
        fits = cells.distributions(len(situation.weapons)).sum(axis=1) == suppressors
        return best(np.where(fits, self.utilities.of_distributions(situation), -np.inf))

    def _negotiate(self, squad: Sequence[Member], situation: Situation) -> Decision:
        bots = [member.character for member in squad]
        sincere, selfish = self.utilities.lists(bots, situation)
        if len(squad) == 1:
            return Decision(best(sincere[0]))
        expected = self.utilities.expectation(bots, situation)
        negotiation = self._negotiator.negotiate(squad, sincere, selfish, from_each_seat=expected.sincere)
        if self._negotiator.keeps_dossiers:
            self._negotiator.look_for_liars(bots, negotiation, expected)
        chosen, shirkers = negotiation.verdict.chosen, []
        for seat in negotiation.wanted:
            switched = chosen ^ 1 << len(squad) - 1 - seat  # the same, but with this bot in the other role
            tempted = selfish[seat, switched] > selfish[seat, chosen]
            if tempted and self._negotiator.tricksters.shirks(squad[seat]):
                shirkers.append(seat)
        return Decision(chosen, negotiation, shirkers=shirkers)

    def _with_human(self, situation: Situation) -> Floats:
        """Utility by the bots' distribution and the role of a human, who is assumed to have a rifle."""
        weapons = (*situation.weapons[: MAX_SQUAD - 1], Reach.MEDIUM)
        utilities = self.utilities.of_distributions(situation._replace(weapons=weapons))
        return utilities.reshape(-1, len(cells.ROLES))
