"""A scene with a human called Sam on the team, who makes calls and reads his chat."""

from cobot.wire.messages import Event, EventKind, Mate, NoticeKind, Team
from mind.scene import Scene, bot

SAM = 6
START = (300.0, 1000.0, 0.0)


class Game(Scene):
    def __init__(self, team=Team.T, bots=None, at=START, languages=" en", **settings):
        bots = bots or [bot(slot, at[0] + 40 * slot, at[1] + 50) for slot in (1, 2, 3, 4)]
        settings.setdefault("social", {"tricksters": 0, "explore": 0})
        super().__init__(team, bots, mates=[Mate(SAM, at)], **settings)
        self.sam, self.player = self.mates[0], self.players[len(bots)]
        self.player.languages = languages
        self.notices, self.phrases, self.areas = [], [], []
        think = self.brain.think

        def listening(tick):
            tick.areas, self.areas = self.areas, []
            answer = think(tick)
            self.notices += answer.notices
            self.phrases = [phrase.text for phrase in answer.phrases or ()] or self.phrases
            return answer

        self.brain.think = listening

    def settled(self):
        """The greeting and the plan have been said."""
        self.run(6)
        return self

    def chat(self, since=0):
        return [notice.text for notice in self.notices[since:] if notice.kind == NoticeKind.CHAT]

    def trust_report(self):
        return [notice.text for notice in self.notices if notice.kind == NoticeKind.TRUST][-1]

    def hears(self, *events, seconds=1.5, **percepts):
        """The radio calls and the chat that follow these events."""
        notices, orders = len(self.notices), len(self.orders)
        self.tick(*events, **percepts)
        self.run(seconds)
        return [order.radio for order in self.orders[orders:] if order.radio], self.chat(notices)

    def radio(self, call, yaw=0, **how):
        return self.hears(Event(EventKind.RADIO, self.time, SAM, value=yaw, text=call), **how)

    def say(self, phrase, **how):
        assert phrase in self.phrases
        return self.hears(Event(EventKind.CHAT, self.time, SAM, text=phrase), **how)

    def trust(self):
        return self.society.character("Bot 1").trust_record(self.society.human_key("STEAM_0:1:1")).trust

    def doing(self, activity):
        return [slot for slot in self.bots if self.intention(slot) == activity]

    def note(self, event):
        """Puts an event in the team's journal, as if its mind had."""
        (mind,) = [mind for mind in self.brain.minds if mind.context.team == self.team]
        mind.context.note(event)
