"""Lets players hear the squad's negotiations: wishes and excuses, who is caught, voted out and forgiven.

An honest bot and a liar put their wishes in the same words, so a player has to judge for himself. He may then
call a bot out.
"""

from cobot.mind.events import BUY, ClaimExposed, DebateRecord, FalseAction, Negotiation
from cobot.mind.talk.chat import Need, Said
from cobot.mind.talk.language import Blanks, Line, Name
from cobot.mind.talk.lie_record import LieRecord
from cobot.mind.talk.standing import shown
from cobot.mind.talk.talk_context import TalkContext
from cobot.social.deception.claims import Claim
from cobot.social.diagrams.plays.facts import Moment
from cobot.social.settings import Personality
from cobot.wire.messages import Player, Role

ROUNDS_IN_DISGRACE = 2  # at the least, before a bot is said to be forgiven
WISH_EVERY = 3  # rounds, for an honest bot's
MOST_NAMED = 2  # liars in a map's summary
_CLAIM_LINES = {Claim.LOW.value: "claim_low", Claim.NO_FLASH.value: "claim_no_flash"}


class Lies:
    """Bots are known by their names without prefix, as in the journal."""

    def __init__(self, talk: TalkContext, record: LieRecord) -> None:
        self._record = record
        self._talk, self._beliefs, self._chat = talk, talk.beliefs, talk.chat
        self.tricksters: set[str] = set()
        self._voted_out: dict[str, int] = {}  # the last round in which each was distrusted
        self._last_speaker = ""  # of a wish or a claim
        self._wished_in = -WISH_EVERY  # the round of the last
        self._accused: set[tuple[int, str]] = set()  # this round's: by whom, and who

    def begin_round(self) -> None:
        self._accused.clear()

    def negotiated(self, event: Negotiation) -> None:
        kinds = dict(zip(event.bots, event.personalities, strict=True))
        self.tricksters |= {name for name, kind in kinds.items() if kind != Personality.HONEST}
        if not (debate := event.debate) or len(self._talk.living(event.bots)) < len(event.bots):
            return
        if debate.lied:
            self._voice_lie(event, debate, (debate.false_claims or event.caught_lying or debate.lied)[0])
        else:
            self._voice_honest_wish(event, debate)
        self._forgive(event, debate)

    def note_false_excuse(self, name: str) -> None:
        """He has told a player that he is low."""
        if not self.pretends_to_be_low(name):
            self._record.lied(name, self._beliefs.game.round, claimed_low=True)

    def note_claim(self, name: str) -> None:
        """He is the one whom a bare "liar" means."""
        self._last_speaker = name

    def pretends_to_be_low(self, name: str) -> bool:
        lie = self._record.latest.get(name)
        return (
            lie is not None and lie.claimed_low and not lie.exposed and lie.round == self._beliefs.game.round
        )

    def claim_exposed(self, event: ClaimExposed) -> None:
        if (liar := self._talk.living([event.bot])) and (witnesses := self._talk.living(event.witnesses)):
            blanks: Blanks = {"bot": shown(event.bot), "health": self._beliefs.bots[liar[0]].health}
            line = Line("exposed_low" if event.claim == Claim.LOW else "exposed_flash", blanks)
            self._chat.say(
                Need.ALWAYS, Said(witnesses[0], line), Said(liar[0], Line("sheepish")), fresh_for=8.0
            )

    def false_action(self, event: FalseAction) -> None:
        if witnesses := self._talk.living(event.witnesses):
            self._chat.say(Need.DRAMA, Said(witnesses[0], Line("hung_back", {"bot": shown(event.bot)})))

    def accuse(self, human: Player, name: str) -> None:
        """He is right if the bot has lied in this round or the last. No name means the last speaker."""
        talk, name = self._talk, name or self._last_speaker
        bot, lie = talk.bot_named(name), self._record.latest.get(name)
        speakers = talk.nearest_first(human.slot)
        others = [slot for slot in speakers if not bot or slot != bot.slot]
        blanks = {"bot": shown(name), "player": shown(human.name)}
        recent = lie if lie and self._beliefs.game.round - lie.round <= 1 else None
        if not speakers:
            return
        if not bot:
            self._chat.answer(Said(speakers[0], Line("accuse_whom")))
        elif (recent and recent.exposed) or (human.userid, name) in self._accused:
            self._chat.answer(Said((others or speakers)[0], Line("accuse_again", blanks)))
        else:
            self._accused.add((human.userid, name))
            own, mates = ("confess", "accuse_right") if recent else ("deny", "accuse_wrong")
            lines = [Said(bot.slot, Line(own, blanks))] * (bot.slot in speakers)
            self._chat.answer(*lines, *[Said(slot, Line(mates, blanks)) for slot in others[:1]])
            if recent:
                self._record.found_out(name)
                if name in self._voted_out:
                    self._voted_out[name] = self._beliefs.game.round
                talk.standing.blame(bot, grave=True)
                talk.standing.credit(human)
            else:
                talk.standing.blame(human, grave=False)

    def summary(self) -> list[Line]:
        names = [bot.identity for bot in self._talk.standing.bots]
        lines = [
            Line("summary_liar", {"bot": shown(name), "count": count, "caught": self._record.exposed[name]})
            for name, count in self._record.told.most_common(MOST_NAMED)
        ]
        if honest := sorted(
            (name for name in names if not self._record.told[name]), key=lambda n: -self._record.went_first[n]
        ):
            lines.append(Line("summary_honest", {"bots": ", ".join(map(shown, honest[:4]))}))
        for name, count in self._record.went_first.most_common(1):
            lines.append(Line("summary_first", {"bot": shown(name), "count": count}))
        return lines

    def _voice_lie(self, event: Negotiation, debate: DebateRecord, liar: str) -> None:
        """A false claim is always heard, since its exposure would make no sense alone."""
        lines, blanks = [self._wish(event, debate, liar)], {"bot": shown(liar)}
        judges = self._talk.living(debate.caught.get(liar, ()))
        if judges:
            lines.append(Said(judges[0], Line("caught_gun" if event.moment == BUY else "caught", blanks)))
        voted_out = bool(judges) and liar in debate.excluded and liar not in self._voted_out
        if voted_out:
            lines.append(Said(judges[-1], Line("voted_out", blanks)))
        if self._chat.say(Need.ALWAYS if liar in debate.false_claims else Need.DRAMA, *lines):
            self.note_claim(liar)
            if voted_out:
                self._voted_out[liar] = event.round

    def _voice_honest_wish(self, event: Negotiation, debate: DebateRecord) -> None:
        low = [name for name, claim in debate.claims.items() if claim == Claim.LOW]
        outvoted = [
            name for name, wish in zip(event.bots, debate.proposed, strict=True) if wish != event.chosen
        ]
        calm = event.moment in (Moment.OPENING, Moment.POSTS, BUY)
        speakers = low or (outvoted if calm else [])
        if speakers and event.round - self._wished_in >= WISH_EVERY:
            name = speakers[event.round % len(speakers)]
            if self._chat.say(Need.NEWS, self._wish(event, debate, name)):
                self._wished_in = event.round
                self.note_claim(name)

    def _wish(self, event: Negotiation, debate: DebateRecord, name: str) -> Said:
        seat = event.bots.index(name)
        wish, due = event.options[debate.proposed[seat]], event.options[debate.honest_choice]
        first = wish.first if wish.first not in (None, seat) else (seat + 1) % len(event.bots)
        assert first is not None
        blanks: Blanks = {"bot": shown(event.bots[first]), "play": Name(wish.play), "gun": Name(wish.play)}
        if name in debate.claims:
            key = _CLAIM_LINES.get(debate.claims[name], "wish_other_first")
        elif event.moment == BUY:
            key = "wish_gun" if wish.first == seat else "wish_no_gun"
        elif wish.play != due.play and due.first != seat:
            key = "wish_play"
        else:
            in_front = wish.first == seat or (wish.first is None and wish.roles[seat] == Role.STORM)
            key = "wish_first" if in_front else "wish_other_first"
        return Said(self._talk.living([name])[0], Line(key, blanks))

    def _forgive(self, event: Negotiation, debate: DebateRecord) -> None:
        for name, since in list(self._voted_out.items()):
            if name in debate.excluded or name in debate.caught:
                self._voted_out[name] = event.round
            if name not in event.bots or self._voted_out[name] == event.round:
                continue
            mates = self._talk.living(other for other in event.bots if other != name)
            line = Said(mates[event.round % len(mates)], Line("forgiven", {"bot": shown(name)}))
            if event.round - since >= ROUNDS_IN_DISGRACE and self._chat.say(Need.DRAMA, line, fresh_for=8.0):
                del self._voted_out[name]
