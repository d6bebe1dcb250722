"""Two bots go with a human who has the bomb, without being asked, for as long as he keeps moving."""

from math import dist

from cobot.mind.talk.chat import Need, Said
from cobot.mind.talk.consent import Consent
from cobot.mind.talk.errands import Errands, Follow
from cobot.mind.talk.language import Line
from cobot.mind.talk.standing import shown
from cobot.mind.talk.talk_context import TalkContext
from cobot.wire.messages import Phase, State, Vec

ESCORTS = 2
MOVED = 100.0
PATIENCE = 12.0  # seconds for which he may stand still
RENEWAL = 3.0  # seconds for which an escort lasts unless it is renewed


class BombEscort:
    def __init__(self, talk: TalkContext, errands: Errands, consent: Consent) -> None:
        self._talk, self._beliefs, self._errands, self._consent = talk, talk.beliefs, errands, consent
        self._follow: Follow | None = None
        self._moved: tuple[float, Vec] | None = None  # when he last did, and to where
        self._said: set[str] = set()
        self.dismissed = False  # He has given calls of his own in this round.

    def begin_round(self) -> None:
        self._follow, self._moved, self._said, self.dismissed = None, None, set(), False

    def update(self) -> None:
        talk, beliefs = self._talk, self._beliefs
        carrier = next((mate for mate in beliefs.mates.values() if mate.state & State.HAS_BOMB), None)
        human = carrier and talk.human(carrier.slot)
        if not carrier or not human or self.dismissed or beliefs.game.phase != Phase.LIVE:
            return
        if not self._moved or dist(self._moved[1], carrier.pos) > MOVED:
            self._moved = beliefs.now, carrier.pos
        escorts = [slot for slot, errand in self._errands.by_slot.items() if errand is self._follow]
        if beliefs.now - self._moved[0] > PATIENCE:
            self._say("escort_ends", escorts, human.name)
        elif escorts and self._follow and self._follow.caller == human.slot:
            self._follow.until = beliefs.now + RENEWAL
        else:
            free = [slot for slot in self._consent.ask(human).willing if slot not in self._errands.by_slot]
            self._follow = Follow(talk.team, human.slot, RENEWAL)
            self._errands.give(self._follow, free[:ESCORTS])
            self._say("escort", free, human.name)

    def _say(self, key: str, speakers: list[int], player: str) -> None:
        if speakers and key not in self._said:
            self._said.add(key)
            self._talk.chat.say(Need.NEWS, Said(speakers[0], Line(key, {"player": shown(player)})))
