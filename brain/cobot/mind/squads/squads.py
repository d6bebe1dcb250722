"""Runs a team's encounters: roles on contact, judgement and learning afterwards."""

from dataclasses import dataclass, field
from statistics import fmean

from cobot.mind.events import EncounterEnded, FalseAction, HumanConduct, Note, PlayEvent, RoleClaimed
from cobot.mind.mind_setup import MindSetup
from cobot.mind.perception.beliefs import Beliefs
from cobot.mind.squads.encounters import Encounter, Encounters, bot_names
from cobot.mind.squads.negotiation_record import negotiation_event
from cobot.mind.squads.role_orders import WIRE_ROLES, RoleOrders
from cobot.mind.talk.humans import ORDERS, Humans, Request, key_of, shown, trust_report
from cobot.social.diagrams.cells import MAX_SQUAD, ROLES, STORM, distribution_of, distributions
from cobot.social.negotiation.negotiator import Case, Council, Member
from cobot.social.society import Character
from cobot.social.trust.communities import closest, form_squads
from cobot.wire.messages import EventKind, Phase, Player

HEEDED_TRUST = 0.45  # mean trust that a player needs for the bots to rearrange themselves round its claim


@dataclass
class _Engagement:
    """The social side of an encounter. Lists and indices follow the encounter's slots."""

    squad: list[Member]
    roles: list[int]  # as really played
    shirkers: list[int]
    witnesses: set[tuple[int, int]] = field(default_factory=set)  # who has had whom in sight
    rearranged: bool = False


class Squads:
    def __init__(self, setup: MindSetup) -> None:
        self._team = setup.team
        self._atlas = setup.atlas
        self._settings = setup.settings.social
        self._society = setup.society
        self._journal = setup.journal
        # A generator of its own, so that negotiating does not shift the rest of the mind's random draws.
        self._council = Council(self._settings, setup.society, setup.rng.spawn(1)[0], setup.rules)
        self._encounters = Encounters(self._pick_squad)
        self._engagements: dict[Encounter, _Engagement] = {}
        self._humans = Humans()
        self._players: dict[int, Player] = {}
        self._now = 0.0
        # The other team draws on the same pool, and must not learn from it how this round is going.
        self._lessons: list[tuple[list[Character], Case]] = []

    def update(self, beliefs: Beliefs) -> RoleOrders:
        orders = RoleOrders()
        self._players, self._now = beliefs.players, beliefs.now
        if self._humans.requests:
            self._humans.watch(beliefs)
        if self._engagements:
            for encounter in self._encounters.follow(beliefs):
                self._conclude(encounter)
        if self._lessons and (beliefs.new_round or beliefs.game.phase != Phase.LIVE):
            for bots, case in self._lessons:
                self._council.learn(bots, case)
            self._lessons.clear()
        if beliefs.events:
            self._listen(beliefs, orders)
        if beliefs.contacts:
            for encounter in self._encounters.begin(beliefs):
                self._negotiate(encounter, beliefs, orders)
        for encounter, engagement in self._engagements.items():
            for slot, role in zip(encounter.slots, engagement.roles, strict=True):
                if slot in beliefs.bots:
                    orders.roles[slot], orders.focus[slot] = WIRE_ROLES[role], encounter.focus
            if engagement.shirkers:
                engagement.witnesses |= encounter.onlookers(beliefs, self._atlas)
        self._humans.say_plan(beliefs, orders.say)
        return orders

    def communities(self, beliefs: Beliefs, size: int) -> list[list[int]]:
        """The living bots' slots in squads of at most `size`, each of mates who trust each other."""
        slots = sorted(beliefs.bots)
        bots = [self._society.character(beliefs.players[slot].identity) for slot in slots]
        return [[slots[i] for i in squad] for squad in form_squads(bots, size)]

    def aggressive(self, player: Player) -> bool:
        return self._society.character(player.identity).traits.aggressive

    def announce(self, text: str) -> None:
        """Has the plan said in team chat, if a human is there to read it."""
        if self._settings.talk:
            self._humans.announce(text)

    def _pick_squad(self, spotter: int, near: list[int]) -> list[int]:
        slots = [spotter, *near]
        if len(slots) <= MAX_SQUAD:
            return slots
        bots = [self._society.character(self._players[slot].identity) for slot in slots]
        return [slots[i] for i in closest([0], range(1, len(slots)), bots, MAX_SQUAD)]

    def _negotiate(self, encounter: Encounter, beliefs: Beliefs, orders: RoleOrders) -> None:
        team = bot_names(beliefs)
        squad = [self._council.member(self._players[slot].identity, team) for slot in encounter.slots]
        decision = self._council.decide(squad, encounter.situation)
        agreed = distributions(len(squad))[decision.chosen].tolist()
        played = [role ^ (i in decision.shirkers) for i, role in enumerate(agreed)]
        self._engagements[encounter] = _Engagement(squad, played, decision.shirkers)
        place = self._atlas.places[self._atlas.spot_place[encounter.spot]]
        self._note(negotiation_event(encounter, place, squad, decision))
        if self._settings.talk and beliefs.mates:
            self._ask_players(encounter, agreed, place, beliefs, orders)

    def _ask_players(
        self, encounter: Encounter, agreed: list[int], place: str, beliefs: Beliefs, orders: RoleOrders
    ) -> None:
        players = self._humans.worth_asking(encounter, beliefs)
        if not players or not self._humans.may_speak(beliefs):
            return
        role = self._council.role_for_guest(encounter.situation, agreed)
        orders.notices += [
            self._humans.ask(player, encounter, role, place, beliefs.now) for player in players
        ]
        stormers = agreed.count(STORM)
        plan = f"{stormers} of us storm" if 0 < stormers < len(agreed) else f"we {ROLES[agreed[0]]}"
        names = ", ".join(shown(player.name) for player in players[:2])
        line = f"{names}: {ORDERS[role]}! Enemy at {place}, {plan}."
        self._humans.speak(encounter.slots[0], line, beliefs, orders.say)

    def _listen(self, beliefs: Beliefs, orders: RoleOrders) -> None:
        askers = set()
        for event in beliefs.events:
            if event.kind == EventKind.TRUST_QUERY:
                askers.add(event.actor)
            elif event.kind in (EventKind.ANSWER, EventKind.RADIO) and (
                claim := self._humans.hear(event, beliefs)
            ):
                self._make_room_for(claim)
        for slot in sorted(askers):
            asker = beliefs.players.get(slot)
            if not slot or (asker and asker.team == self._team):
                orders.notices.append(trust_report(asker, beliefs, self._society))

    def _make_room_for(self, claim: Request) -> None:
        engagement = self._engagements[claim.encounter]
        key = key_of(claim.player, self._society)
        heeded = fmean(member.character.bond(key).trust for member in engagement.squad) >= HEEDED_TRUST
        if heeded:
            engagement.roles = self._council.roles_beside_guest(claim.encounter.situation, claim.role)
            engagement.shirkers, engagement.rearranged = [], True
        self._note(RoleClaimed(claim.encounter.number, claim.player.slot, WIRE_ROLES[claim.role], heeded))

    def _conclude(self, encounter: Encounter) -> None:
        engagement = self._engagements.pop(encounter)
        bots = [member.character for member in engagement.squad]
        for shirker in engagement.shirkers:
            witnesses = [bots[i] for i, seen in sorted(engagement.witnesses) if seen == shirker]
            for witness in witnesses:
                self._council.judge_conduct(witness, bots[shirker].key, kept_word=False)
            played, names = WIRE_ROLES[engagement.roles[shirker]], [witness.name for witness in witnesses]
            self._note(FalseAction(encounter.number, bots[shirker].name, played, names))
        for request in self._humans.settle(encounter):
            if (kept := request.kept_word()) is not None:
                for bot in bots:
                    self._council.judge_conduct(bot, key_of(request.player, self._society), kept)
                self._note(
                    HumanConduct(encounter.number, request.player.slot, WIRE_ROLES[request.role], kept)
                )
        case = encounter.case(distribution_of(engagement.roles))
        if not engagement.rearranged:
            self._lessons.append((bots, case))
        self._note(
            EncounterEnded(
                encounter.number,
                bots=[bot.name for bot in bots],
                played=[WIRE_ROLES[role] for role in engagement.roles],
                group=case.group,
                own=list(case.own),
                kills=encounter.kills,
                losses=len(encounter.fallen),
                seconds=self._now - encounter.began,
            )
        )

    def _note(self, event: PlayEvent) -> None:
        self._journal(Note(self._now, self._team, event))
