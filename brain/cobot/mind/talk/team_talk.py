"""One team's talk with its humans. A team has it only while a human is on it."""

from collections.abc import Callable
from math import cos, radians, sin

import numpy as np

from cobot.mind.events import ClaimExposed, FalseAction, HumanConduct, JournalEvent, Negotiation, PlayCalled
from cobot.mind.mind_setup import MindSetup
from cobot.mind.strategy.missions.attack import Attack
from cobot.mind.strategy.missions.plan import Plan, Tasks
from cobot.mind.talk.announcements import Announcements
from cobot.mind.talk.audience import phrases_for
from cobot.mind.talk.calls import Calls
from cobot.mind.talk.chat import Need, Said
from cobot.mind.talk.conduct import Conduct
from cobot.mind.talk.errands import Errands, Follow, HandOver
from cobot.mind.talk.escort import BombEscort
from cobot.mind.talk.language import Line
from cobot.mind.talk.lie_record import LieRecord
from cobot.mind.talk.lies import Lies
from cobot.mind.talk.role_offers import RoleOffers
from cobot.mind.talk.standing import shown
from cobot.mind.talk.talk_context import TalkContext
from cobot.mind.team_context import TeamContext
from cobot.social.diagrams.cells import STORM
from cobot.social.diagrams.plays.facts import Moment
from cobot.wire.messages import (
    Event,
    EventKind,
    Item,
    Notice,
    NoticeKind,
    Order,
    Player,
    PlayerKind,
    Sound,
    SoundKind,
    Vec,
)
from cobot.world.rules import EYE_HEIGHT

SPOTTED_CONE = cos(radians(25))
SPOTTED_ERROR = 150.0
_MENU = ("menu_roger", "menu_storm", "menu_cover", "menu_negative", "menu_stop")


class TeamTalk:
    """On each tick the mind calls `listen`, then `tasks` if it reviews its plan, and `speak` last."""

    def __init__(
        self, setup: MindSetup, team: TeamContext, plan: Plan, offers: RoleOffers, lies: LieRecord
    ) -> None:
        talk = self._talk = TalkContext(setup, team, plan)
        self._beliefs, self._chat, self._offers = team.beliefs, talk.chat, offers
        self._errands, self._lies = Errands(team), Lies(talk, lies)
        self._calls = Calls(talk, self._errands, self._lies)
        self._escort = BombEscort(talk, self._errands, self._calls.consent)
        self._announcements, self._conduct = Announcements(talk), Conduct(talk)
        self.journal: list[JournalEvent] = []  # this tick's
        self._heard: list[tuple[Player, Event, Vec | None]] = []  # this tick's, with any enemy he points out
        self._tasks: Tasks = {}
        self._knives_out: set[int] = set()

    def read_scoreboard(self) -> None:
        ours = [player for player in self._beliefs.players.values() if player.team == self._beliefs.team]
        self._chat.readers = [player for player in ours if player.kind == PlayerKind.HUMAN]
        self._talk.standing.bots = [player for player in ours if player.kind == PlayerKind.COBOT]

    def listen(self) -> None:
        beliefs = self._beliefs
        self._chat.renew()
        if beliefs.new_round:
            self._errands.by_slot.clear()
            self._calls.opening = None
            for part in (self._lies, self._escort, self._announcements, self._conduct):
                part.begin_round()
        latest = {it.actor: it for it in beliefs.events if it.kind in (EventKind.RADIO, EventKind.CHAT)}
        self._heard = [
            (human, event, self._take_spotting(event))
            for event in latest.values()
            if (human := self._talk.human(event.actor))
            and not (event.kind == EventKind.RADIO and self._offers.is_answer(event))
        ]
        beliefs.news |= bool(self._heard)

    def tasks(self, plan: Plan) -> Tasks:
        """The plan's, once the players' calls have had their say."""
        self._talk.plan = plan
        while self._heard:
            self._carry_out(*self._heard.pop(0))
        planned = self._calls.consent.planned = self._talk.plan.assign()
        self._escort.update()
        self._tasks = self._errands.laid_over(planned)
        return self._tasks

    def speak(self, orders: list[Order], repeat: Callable[[int], Order]) -> list[Notice]:
        """Adds radio calls and thrown guns to `orders`. `repeat` gives a bot's standing order again."""
        self._conduct.update(self._talk.plan)
        for event in self.journal:
            self._react(event)
        self.journal.clear()
        self._word_offers()
        self._announcements.update(self._talk.plan, self._tasks)
        if any(event.kind == EventKind.MAP_END for event in self._beliefs.events):
            self._sum_up()
        self._amend(orders, repeat)
        return self._chat.take_notices()

    def _take_spotting(self, event: Event) -> Vec | None:
        """The call "Enemy spotted" counts as a sound from the likeliest place that the player is facing."""
        beliefs, team = self._beliefs, self._talk.team
        if (event.kind, event.text) != (EventKind.RADIO, "enemyspot") or event.actor not in beliefs.mates:
            return None
        offsets = team.atlas.spot_pos[:, :2] - beliefs.mates[event.actor].pos[:2]
        ahead = offsets @ (cos(radians(event.value)), sin(radians(event.value)))
        faced = team.atlas.sees[beliefs.spot[event.actor]] & (ahead > SPOTTED_CONE * np.hypot(*offsets.T))
        if not faced.any():
            return None
        spot = int(np.where(faced, (team.threat.mass + 1e-6) * ahead, -1.0).argmax())
        beliefs.sounds = [*beliefs.sounds, Sound(SoundKind.HANDLING, team.pos(spot), SPOTTED_ERROR)]
        return team.pos(spot, EYE_HEIGHT)

    def _carry_out(self, human: Player, event: Event, enemy: Vec | None) -> None:
        talk, call, subject = self._talk, event.text, ""
        if event.kind == EventKind.CHAT:
            # The bridge also listens for the names of the other side's bots, which mean nothing here.
            meanings = phrases_for(talk.languages, talk.team.atlas, talk.standing.bots)
            call, subject = meanings.get(call, ("liar", call))
        if call == "liar":
            self._lies.accuse(human, subject)
        elif call == "enemyspot" and human.slot in self._beliefs.mates:
            self._calls.help(human, enemy)
        else:
            site = next((goal for goal in self._talk.plan.objectives if goal.name == subject), None)
            self._calls.hear(human, call, site)
            if site and isinstance(self._talk.plan, Attack) and self._talk.plan.target is site:
                self._announcements.overruled(site)
        self._escort.dismissed |= call in ("rush_site", "holdpos", "fallback", "negative", "stormfront")

    def _react(self, event: JournalEvent) -> None:
        match event:
            case PlayCalled():
                self._announcements.play_called(event)
            case Negotiation():
                self._lies.negotiated(event)
                if event.moment == Moment.OPENING:
                    self._calls.opening = event
            case ClaimExposed():
                self._lies.claim_exposed(event)
            case FalseAction():
                self._lies.false_action(event)
            case HumanConduct():
                self._conduct.promise_judged(event)

    def _word_offers(self) -> None:
        offers, talk = self._offers, self._talk
        while offers.offered:
            offer = offers.offered.pop()
            place = talk.places.at(talk.team.navigator.spot_at(offer.encounter.focus))
            key = "offer_storm" if offer.role == STORM else "offer_cover"
            line = Line(key, {"player": shown(offer.player.name), "place": place})
            muted = offer.player.userid in self._chat.muted
            if not muted and self._chat.say(Need.DRAMA, Said(offer.encounter.slots[0], line), fresh_for=2.0):
                self._chat.show(NoticeKind.MENU, offer.player, Line(f"menu_{key}"), *map(Line, _MENU))
            else:
                offers.requests.pop(offer.player.slot, None)
        while offers.answered:
            offer, promised = offers.answered.pop()
            key = (
                "heard_negative"
                if not promised
                else "agreed_storm"
                if offer.role == STORM
                else "agreed_cover"
            )
            for slot in talk.nearest_first(offer.player.slot)[:1]:
                self._chat.answer(Said(slot, Line(key, {"player": shown(offer.player.name)})))

    def _sum_up(self) -> None:
        for human in self._chat.readers:
            own = Line(
                "summary_you", {"player": shown(human.name), "trust": f"{self._talk.standing.of(human):.0%}"}
            )
            self._chat.show(NoticeKind.CHAT, human, *self._lies.summary(), own)

    def _amend(self, orders: list[Order], repeat: Callable[[int], Order]) -> None:
        errands, radio = self._errands.by_slot, self._chat.radio_calls
        knives = {slot for slot, it in errands.items() if isinstance(it, Follow) and slot in it.lagging}
        throws = {slot: it for slot, it in errands.items() if isinstance(it, HandOver) and it.due}
        changed = {*radio, *throws, *knives ^ self._knives_out} - {order.slot for order in orders}
        orders += [repeat(slot) for slot in sorted(changed) if slot in self._beliefs.bots]
        for order in orders:
            order.radio = radio.get(order.slot, "")
            if order.slot in knives:
                order.weapon = Item.KNIFE
            if throw := throws.get(order.slot):
                order.drop, order.buy, throw.due = throw.item, throw.then_buy, False
        self._knives_out = knives
        radio.clear()
