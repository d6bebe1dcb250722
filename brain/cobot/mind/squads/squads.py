"""Runs a team's encounters tick by tick: hands out the roles, involves humans, and keeps the journal."""

from collections.abc import Iterable
from statistics import fmean

from cobot.mind.agenda import Agenda
from cobot.mind.events import CONTACT, FalseAction, HumanConduct, Note, PlayEvent, RoleClaimed
from cobot.mind.mind_setup import MindSetup
from cobot.mind.perception.beliefs import Beliefs
from cobot.mind.squads.agreements import Agreement, Agreements
from cobot.mind.squads.encounters import Encounter, Encounters, between_rounds
from cobot.mind.squads.negotiation_record import negotiation_event, outcome_event, thesis_menu
from cobot.mind.squads.play_calls import PlayCalls
from cobot.mind.squads.role_orders import WIRE_ROLES, RoleOrders
from cobot.mind.talk.role_offers import Request, RoleOffers
from cobot.mind.talk.standing import key_of
from cobot.mind.team_context import TeamContext
from cobot.social.diagrams.cells import MAX_SQUAD, ROLES
from cobot.social.trust.communities import closest, form_squads
from cobot.wire.messages import EventKind, Order, Player, Role

HEEDED_TRUST = 0.45  # The squad's mean trust in a human must reach this for his claim to change its roles.


class Squads:
    def __init__(self, setup: MindSetup, context: TeamContext) -> None:
        self._context = context
        self._team = setup.team
        self._atlas = setup.atlas
        self._settings = setup.settings.social
        self._society = setup.society
        self._journal = setup.journal
        self._announce_agenda = setup.announce_agenda
        # A generator of its own, so that negotiating does not shift the rest of the mind's random draws.
        self._agreements = Agreements(self._settings, setup.society, setup.rng.spawn(1)[0], setup.rules)
        self.plays = PlayCalls(setup, context)
        self.call = self.plays.call
        self._encounters = Encounters(self._pick_squad)
        self.offers = RoleOffers()
        # These baselines give every bot one role in each encounter, whatever the menu.
        self._negotiates_on_contact = self._settings.menu == "thesis" or self._settings.roles in ROLES
        self._players: dict[int, Player] = {}
        self._now = 0.0

    def update(self, beliefs: Beliefs) -> RoleOrders:
        orders = RoleOrders()
        self._players, self._now = beliefs.players, beliefs.now
        if self.offers.requests:
            self.offers.watch(beliefs)
        for encounter in self._encounters.follow(beliefs):
            self._end_encounter(encounter)
        if between_rounds(beliefs):
            self._agreements.learn()
        for event in beliefs.events:
            if event.kind in (EventKind.ANSWER, EventKind.RADIO) and (
                claim := self.offers.hear(event, beliefs)
            ):
                self._answer_claim(claim)
        if beliefs.contacts:
            for encounter in self._encounters.begin(beliefs):
                agreement = self._begin_encounter(encounter)
                if self._settings.talk and beliefs.mates:
                    self._offer_role(encounter, agreement.agreed, beliefs)
        for encounter, agreement in self._agreements.open.items():
            for slot, role in zip(encounter.slots, agreement.roles, strict=True):
                if slot in beliefs.bots:
                    orders.focus[slot] = encounter.focus
                    if agreement.binding:
                        orders.roles[slot] = WIRE_ROLES[role]
            if agreement.shirkers:
                encounter.note_sightlines(beliefs, self._atlas)
        return orders

    def note_orders(self, orders: Iterable[Order]) -> None:
        """Call it after each `update`, with the orders that the team gives on that tick."""
        for encounter in self._encounters.note_orders(orders):
            agreement, slots = self._agreements.open[encounter], encounter.slots
            if agreement.from_play:
                agreed, numbers = self._play_roles(slots), [self.plays.negotiated.get(slot) for slot in slots]
            else:
                agreed = [WIRE_ROLES[role] for role in agreement.agreed]
                numbers = [encounter.number if len(slots) > 1 else None] * len(slots)
            self._note(encounter.began_event(self._atlas, agreed, numbers))

    def communities(self, beliefs: Beliefs, size: int) -> list[list[int]]:
        """The living bots' slots in squads of at most `size`, each of mates who trust each other."""
        slots = sorted(beliefs.bots)
        bots = [self._society.character(beliefs.players[slot].identity) for slot in slots]
        return [[slots[i] for i in squad] for squad in form_squads(bots, size)]

    def aggressive(self, player: Player) -> bool:
        return self._society.character(player.identity).traits.aggressive

    def _pick_squad(self, spotter: int, near: list[int]) -> list[int]:
        slots = [spotter, *near]
        if len(slots) <= MAX_SQUAD:
            return slots
        bots = [self._society.character(self._players[slot].identity) for slot in slots]
        return [slots[i] for i in closest([0], range(1, len(slots)), bots, MAX_SQUAD)]

    def _play_roles(self, slots: list[int]) -> list[Role]:
        return [self._context.roles.get(slot, Role.NONE) for slot in slots]

    def _begin_encounter(self, encounter: Encounter) -> Agreement:
        if not self._negotiates_on_contact:
            return self._agreements.carry_over(encounter, self._play_roles(encounter.slots))
        place, menu = encounter.place(self._atlas), thesis_menu(len(encounter.slots))
        self._announce_agenda(Agenda(CONTACT, place, encounter.names, menu, encounter.situation))
        agreement = self._agreements.begin(encounter)
        squad, decision = agreement.squad, agreement.decision
        if len(squad) > 1:
            self._note(
                negotiation_event(encounter.number, encounter.round, CONTACT, place, squad, menu, decision)
            )
        return agreement

    def _offer_role(self, encounter: Encounter, agreed: list[int], beliefs: Beliefs) -> None:
        for player in self.offers.worth_asking(encounter, beliefs):
            role = self._agreements.chooser.role_for_human(encounter.situation, agreed)
            self.offers.ask(player, encounter, role, beliefs.now)

    def _answer_claim(self, claim: Request) -> None:
        bots = self._agreements.open[claim.encounter].bots
        key = key_of(claim.player, self._society)
        heeded = fmean(bot.trust_record(key).trust for bot in bots) >= HEEDED_TRUST
        if heeded:
            self._agreements.make_room_for_human(claim.encounter, claim.role)
        self._note(RoleClaimed(claim.encounter.number, claim.player.slot, WIRE_ROLES[claim.role], heeded))

    def _end_encounter(self, encounter: Encounter) -> None:
        agreement = self._agreements.end(encounter)
        bots = agreement.bots
        for shirker, witnesses in agreement.witnesses.items():
            played, names = WIRE_ROLES[agreement.roles[shirker]], [witness.name for witness in witnesses]
            self._note(FalseAction(encounter.number, bots[shirker].name, played, names))
        for request in self.offers.settle(encounter):
            if (kept := request.kept_word()) is not None:
                key = key_of(request.player, self._society)
                for bot in bots:
                    self._agreements.negotiator.judge_conduct(bot, key, kept)
                self._note(
                    HumanConduct(encounter.number, request.player.slot, WIRE_ROLES[request.role], kept)
                )
        roles = encounter.ordered_roles
        if agreement.binding:
            pairs = zip(agreement.roles, roles, strict=True)
            roles = [WIRE_ROLES[role] if ordered else Role.NONE for role, ordered in pairs]
        ended = encounter.ended_event(roles)
        self._note(ended)
        if not agreement.from_play and len(bots) > 1:
            self._note(outcome_event(encounter.number, encounter.names, ended.own))

    def _note(self, event: PlayEvent) -> None:
        self._journal(Note(self._now, self._team, event))
