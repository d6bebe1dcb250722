"""An encounter's roles, from the negotiation to what the team learns from them.

Play and the detector's training, which negotiates recorded encounters again, both go through here.
"""

from dataclasses import dataclass, field

import numpy as np

from cobot.mind.squads.encounters import Encounter
from cobot.social.deception.casting import Casting, Member
from cobot.social.diagrams.cells import STORM, SUPPRESS, distribution_of, distributions
from cobot.social.diagrams.learning import Case, learn
from cobot.social.negotiation.custom import NO_CUSTOM_RULES, CustomRules
from cobot.social.negotiation.negotiator import Negotiator
from cobot.social.negotiation.role_choice import Decision, RoleChooser
from cobot.social.settings import SocialSettings
from cobot.social.society import Character, Society
from cobot.wire.messages import Role

_ADVANCING = (Role.STORM, Role.TRADE, Role.FLANK)


@dataclass
class Agreement:
    """The roles of one encounter. Lists and indices follow the encounter's slots."""

    squad: list[Member]
    decision: Decision
    agreed: list[int]
    roles: list[int]
    """What each bot means to play. A shirker's differs from the one agreed."""
    shirkers: list[int]
    rearranged: bool = False
    """The roles were changed part-way, to fit round a human's."""
    from_play: bool = False
    """The bots brought their roles from a play, and `agreed` has the nearest of the thesis's two to each."""
    witnesses: dict[int, list[Character]] = field(default_factory=dict)
    """Once the encounter is over: the mates who saw each shirker drop its role."""

    @property
    def bots(self) -> list[Character]:
        return [member.character for member in self.squad]

    @property
    def binding(self) -> bool:
        """Whether the bots act on `roles`. Otherwise they go on with their play."""
        return self.rearranged or not self.from_play


class Agreements:
    """The agreements of one team's open encounters."""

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
        self._settings, self._society = settings, society
        self._casting = Casting(settings, society, rng)
        self.negotiator = Negotiator(settings, society, rng, custom, dossiers=dossiers)
        self.chooser = RoleChooser(settings, society, rng, self.negotiator)
        self.open: dict[Encounter, Agreement] = {}
        self._unlearned: list[tuple[list[Character], Case]] = []

    def begin(self, encounter: Encounter) -> Agreement:
        squad = self._squad(encounter)
        decision = self.chooser.decide(squad, encounter.situation)
        agreed = distributions(len(squad))[decision.chosen].tolist()
        roles = [role ^ (seat in decision.shirkers) for seat, role in enumerate(agreed)]
        agreement = self.open[encounter] = Agreement(squad, decision, agreed, roles, decision.shirkers)
        return agreement

    def carry_over(self, encounter: Encounter, roles: list[Role]) -> Agreement:
        """Begins an encounter with no negotiation, since the bots have these roles from their plays."""
        agreed = [STORM if role in _ADVANCING else SUPPRESS for role in roles]
        decision = Decision(distribution_of(agreed))
        self.open[encounter] = Agreement(self._squad(encounter), decision, agreed, agreed, [], from_play=True)
        return self.open[encounter]

    def make_room_for_human(self, encounter: Encounter, role: int) -> None:
        agreement = self.open[encounter]
        agreement.roles = self.chooser.roles_beside_human(encounter.situation, role)
        agreement.shirkers, agreement.rearranged = [], True

    def end(self, encounter: Encounter) -> Agreement:
        """Shirkers lose the trust of the mates who saw them, and the case is kept for `learn`.

        A bot that was too hurried to take any role did not shirk, and the outcome says nothing of the roles.
        """
        agreement = self.open.pop(encounter)
        bots = agreement.bots
        for shirker in (seat for seat in agreement.shirkers if seat in encounter.ordered):
            witnesses = [bots[seat] for seat, seen in sorted(encounter.sightlines) if seen == shirker]
            agreement.witnesses[shirker] = witnesses
            for witness in witnesses:
                self.negotiator.see_broken_word(witness, bots[shirker])
        as_negotiated = encounter.all_took_roles and not (agreement.rearranged or agreement.from_play)
        if self._settings.learn and as_negotiated:
            self._unlearned.append((bots, encounter.case(distribution_of(agreement.roles))))
        return agreement

    def learn(self) -> None:
        """Call it only between rounds. Both teams share one pool of cases, which would leak a live round."""
        for bots, case in self._unlearned:
            learn(self._society, bots, case)
        self._unlearned.clear()

    def _squad(self, encounter: Encounter) -> list[Member]:
        return [self._casting.member(name, encounter.team_names) for name in encounter.names]
