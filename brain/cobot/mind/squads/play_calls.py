"""Has a squad choose its play, who goes first and who gets a gun, and learns from how that went."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from cobot.mind.agenda import Agenda
from cobot.mind.events import BUY, Option, PlayCalled, PlayEnded, RoundDecided
from cobot.mind.mind_setup import MindSetup
from cobot.mind.plays import AnyPlay, Call
from cobot.mind.squads.broken_words import BrokenWords, Suspect
from cobot.mind.squads.encounters import between_rounds, team_names
from cobot.mind.squads.negotiation_record import negotiation_event, outcome_event
from cobot.mind.squads.play_facts import PLACE_RADIUS, personal_edge, private_facts, round_state
from cobot.mind.squads.play_outcomes import OpenPlay
from cobot.mind.squads.spoken_claims import true_claims, unverifiable
from cobot.mind.team_context import TeamContext
from cobot.social.deception.casting import Casting, Member
from cobot.social.diagrams.plays.facts import USUALLY_MANY, USUALLY_RUNNING, Facts, Moment, PlayCase
from cobot.social.diagrams.plays.guns import Candidate
from cobot.social.diagrams.plays.tables import MenuOption
from cobot.social.diagrams.tables import SCORE
from cobot.social.negotiation.negotiator import Negotiator
from cobot.social.negotiation.play_choice import NO_CLAIMS, PlayChooser
from cobot.social.negotiation.role_choice import Decision
from cobot.social.settings import Personality
from cobot.wire.messages import EventKind, Item, Role, State, Team
from cobot.world.rules import Reach, best_gun, reach

HABIT_RATE = 0.25  # the weight of the latest play in what is usual of the enemy, and in a bot's form
_PROTECTED = State.HAS_BOMB | State.VIP


class PlayCalls:
    def __init__(self, setup: MindSetup, context: TeamContext) -> None:
        self._context, self._settings, self._society = context, setup.settings.social, setup.society
        rng = setup.rng.spawn(1)[0]
        self._casting = Casting(self._settings, setup.society, rng)
        negotiator = Negotiator(self._settings, setup.society, rng, setup.rules)
        self._chooser = PlayChooser(self._settings, setup.society, rng, negotiator)
        self._announce_agenda, self._own_diagram = setup.announce_agenda, setup.own_diagram
        self._broken_words = BrokenWords(context, negotiator)
        self._open: list[OpenPlay] = []
        self._unlearned: list[tuple[list[str], PlayCase]] = []
        self._usual = {
            moment: np.array([USUALLY_MANY[moment] - 0.01, USUALLY_RUNNING - 0.01]) for moment in Moment
        }
        self._form: defaultdict[int, float] = defaultdict(float)  # by slot
        self._count = 0
        self.negotiated: dict[int, int | None] = {}  # by slot: the negotiation that gave it its role, if any
        self._negotiators: dict[int, list[str]] = {}  # by an open negotiation's number: the bots by rank

    def call(self, plays: Sequence[AnyPlay], slots: list[int], spot: int, wide: bool) -> Call[AnyPlay]:
        context, beliefs = self._context, self._context.beliefs
        if own := self._own_diagram:
            plays, self._chooser.tables = own.with_added(plays), own.tables(own.observed(beliefs))
        plays = [play for play in plays if play.least <= len(slots)] or plays[:1]
        plays = [play for play in plays if play.name in context.tactics.plays] or plays
        slots = sorted(slots, key=lambda slot: (self._snipes(slot), context.way(slot, spot)))
        calls = [call for play in plays for call in self._orders_for(play, slots)]
        menu = [
            MenuOption(
                each.play.name, slots.index(each.order[0]), tuple(each.roles[s].name.lower() for s in slots)
            )
            for each in calls
        ]
        moment = plays[0].moment
        at_start = moment in (Moment.OPENING, Moment.POSTS)
        expected = 0.0 if at_start else context.threat.near(context.pos(spot), PLACE_RADIUS)
        count, running = self._usual[moment].tolist()
        facts = Facts(
            moment,
            round_state(context),
            len(slots),
            float(expected),
            wide,
            count,
            running,
            context.team == Team.T,
        )
        far = wide and moment == Moment.ENTRY
        private = [private_facts(context, beliefs.bots[slot], spot, far, self._form[slot]) for slot in slots]
        names = [beliefs.players[slot].identity for slot in slots]
        squad = self._squad(slots)
        self._broken_words.called_again(slots)
        all_honest = all(member.personality == Personality.HONEST for member in squad)
        excuses = NO_CLAIMS if all_honest else unverifiable(context, slots, plays)
        health = [beliefs.bots[slot].health for slot in slots]
        options = [
            Option(option.play, option.first, [each.roles[slot] for slot in slots])
            for option, each in zip(menu, calls, strict=True)
        ]
        place = context.place(spot)
        self._announce_agenda(Agenda(moment.value, place, names, options, facts))
        decision = self._chooser.decide(squad, facts, menu, private, health, excuses)

        self._count += 1
        call = self._as_played(calls[decision.chosen], decision, slots, squad)
        context.roles |= call.roles if len(slots) > 1 else {slots[0]: Role.NONE}
        context.ranks |= {slot: rank for rank, slot in enumerate(call.order)}
        roles = [call.roles[slot] for slot in call.order]
        context.note(PlayCalled(self._count, moment, call.play.name, call.order, roles, place))
        negotiated = len(slots) > 1 and self._settings.menu == "plays"
        self.negotiated |= dict.fromkeys(slots, self._count if negotiated else None)
        if negotiated:
            self._negotiators[self._count] = [names[slots.index(slot)] for slot in call.order]
            claims = true_claims(context, slots, private, plays)
            context.note(
                negotiation_event(
                    self._count, beliefs.game.round, moment.value, place, squad, options, decision, claims
                )
            )
        by_rank = [private[slots.index(slot)] for slot in call.order]
        role_names = [role.name.lower() for role in roles]
        self._open.append(
            OpenPlay(
                self._count,
                call.play.name,
                facts,
                call.order,
                role_names,
                by_rank,
                beliefs.now,
                None if at_start else spot,
            )
        )
        return call

    def give_gun(self, gun: Item, slots: list[int]) -> int:
        """Has at most five bots agree which of them gets the team's AWP or a spare gun. Returns his slot."""
        context, beliefs = self._context, self._context.beliefs
        squad = self._squad(slots)
        candidates = [
            Candidate(
                gun == Item.AWP and gun in context.habits(slot).guns,
                personal_edge(context, slot, self._form[slot]),
            )
            for slot in slots
        ]
        name, place = "awp" if gun == Item.AWP else "rifle", context.place(beliefs.spot[slots[0]])
        options = [Option(name, seat, [Role.NONE] * len(slots)) for seat in range(len(slots))]
        self._announce_agenda(Agenda(BUY, place, [member.character.name for member in squad], options))
        decision = self._chooser.give_gun(squad, candidates)
        self._count += 1
        context.note(negotiation_event(self._count, beliefs.game.round, BUY, place, squad, options, decision))
        return slots[decision.chosen]

    def follow(self) -> None:
        """Call it once a tick, before any play is called on that tick."""
        context, beliefs = self._context, self._context.beliefs
        if beliefs.new_round:
            self._open.clear()
            self.negotiated.clear()
            self._negotiators.clear()
        self._broken_words.follow()
        for play in list(self._open):
            if case := play.follow(context):
                self._open.remove(play)
                self._conclude(play, case)
        for event in beliefs.events:
            if event.kind == EventKind.ROUND_END and event.value != Team.NONE:
                context.note(RoundDecided(event.value == beliefs.team))
        if self._unlearned and between_rounds(beliefs):  # Both teams share the cases: no live round may leak.
            for names, case in self._unlearned:
                self._chooser.learn(names, case)
            self._unlearned.clear()

    def _squad(self, slots: list[int]) -> list[Member]:
        beliefs = self._context.beliefs
        team = team_names(beliefs)
        return [self._casting.member(beliefs.players[slot].identity, team) for slot in slots]

    def _as_played(
        self, agreed: Call[AnyPlay], decision: Decision, slots: list[int], squad: list[Member]
    ) -> Call[AnyPlay]:
        """A shirker drops behind all but the flankers, and the others move up. Each falsehood is watched."""
        if decision.negotiation is None:
            return agreed
        hearers = {slot: member.character for slot, member in zip(slots, squad, strict=True)}
        for seat, claim in decision.negotiation.false_claims.items():
            self._broken_words.claimed(Suspect(self._count, slots[seat], hearers), claim)
        (first, *order), roles = agreed.order, [agreed.roles[slot] for slot in agreed.order]
        rear = len(order) - roles.count(Role.FLANK)
        if not decision.shirkers or not rear or self._context.beliefs.bots[order[0]].state & _PROTECTED:
            return agreed
        order.insert(rear, first)
        self._broken_words.hangs_back(Suspect(self._count, first, hearers), roles[rear])
        return Call(agreed.play, order, dict(zip(order, roles, strict=True)))

    def _snipes(self, slot: int) -> bool:
        return reach(best_gun(self._context.beliefs.bots[slot].weapons)) == Reach.LONG

    def _orders_for(self, play: AnyPlay, slots: list[int]) -> list[Call[AnyPlay]]:
        """One call for each bot who may go first. The others follow in turn, so each can have each rank."""
        bots, roles = self._context.beliefs.bots, play.roles_for(len(slots))
        free = [slot for slot in slots if not bots[slot].state & _PROTECTED]
        calls = []
        for first in range(max(len(free), 1) if play.ordered else 1):
            order = free[first:] + free[:first]
            for slot in slots:
                if slot not in free:  # He goes last of those who make straight for the objective.
                    order.insert(len(slots) - roles.count(Role.FLANK) - 1, slot)
            calls.append(Call(play, order, dict(zip(order, roles, strict=True))))
        return calls

    def _conclude(self, play: OpenPlay, case: PlayCase) -> None:
        self._context.note(PlayEnded(play.number, case))
        if names := self._negotiators.pop(play.number, None):
            self._context.note(outcome_event(play.number, names, case.own))
        if case.enemies_met:
            found = np.array([case.enemies_met, case.enemies_running / case.enemies_met])
            self._usual[case.facts.moment] += HABIT_RATE * (found - self._usual[case.facts.moment])
        for slot, own in zip(play.order, case.own, strict=True):
            self._form[slot] += HABIT_RATE * (float(SCORE[own]) - self._form[slot])
        if self._settings.learn and self._settings.menu == "plays":
            players = self._context.beliefs.players
            self._unlearned.append(([players[slot].identity for slot in play.order if slot in players], case))
