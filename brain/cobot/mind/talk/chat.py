"""One team's chat and radio: who speaks when, how much, and in what words for each player.

A line that has waited too long is dropped. Lines reach only the team's own humans.
"""

import zlib
from collections import Counter
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

from cobot.mind.perception.beliefs import Beliefs
from cobot.mind.talk.language import Languages, Line
from cobot.social.society import Society
from cobot.wire.messages import MAX_PLAYERS, Notice, NoticeKind, Phase, Player

LINE_GAP = 1.6  # seconds between lines that nobody asked for
ANSWER_DELAY = 0.4  # seconds, since an answer at once would not read as one
ANSWER_GAP = 0.8
LONGEST_ROUND = 150.0  # seconds after which the allowance is renewed, as in a deathmatch
MOST_WAITING = 8  # exchanges
MAX_NOTICE_BYTES = 2048


class Need(IntEnum):
    """Something is said only while the round's lines and radio calls, with it, number no more than this."""

    CHATTER = 2
    NEWS = 4
    DRAMA = 7
    ALWAYS = 1000


class Said(NamedTuple):
    speaker: int  # a bot's slot
    line: Line


@dataclass(slots=True)
class _Exchange:
    lines: list[Said]
    due: float
    stale_at: float
    asked: bool  # It answers a player.


def notice(kind: NoticeKind, reader: Player, text: str, speaker: int = 0) -> Notice:
    fitting = text.encode()[:MAX_NOTICE_BYTES].decode(errors="ignore")
    return Notice(kind, reader.slot, reader.userid, fitting, speaker)


class Chat:
    def __init__(self, beliefs: Beliefs, languages: Languages, society: Society) -> None:
        self._beliefs, self._languages, self._society = beliefs, languages, society
        self.readers: list[Player] = []
        self.muted: set[int] = set()  # the userids of those who want only answers
        self.radio_calls: dict[int, str] = {}  # by slot, until they are ordered
        self._waiting: list[_Exchange] = []
        self._notices: list[Notice] = []
        self._spent, self._renewed, self._quiet_until = 0, 0.0, 0.0
        self._turns = Counter[str]()  # by key: how often it has been said
        self._last: dict[int, str] = {}  # by a reader's slot: the last line or radio call

    def renew(self) -> None:
        """Call it at the start of each tick."""
        beliefs = self._beliefs
        if beliefs.new_round:
            self._waiting = [exchange for exchange in self._waiting if exchange.asked]
        if beliefs.new_round or beliefs.now - self._renewed > LONGEST_ROUND:
            self._spent, self._renewed = 0, beliefs.now

    def say(self, need: Need, *lines: Said, fresh_for: float = 4.0) -> bool:
        """Queues an exchange, whole or not at all. Its first line must be said within `fresh_for` seconds."""
        if self._spent + len(lines) > need or len(self._waiting) >= MOST_WAITING:
            return False
        self._spent += len(lines)
        now = self._beliefs.now
        self._waiting.append(_Exchange(list(lines), now, now + fresh_for, asked=False))
        return True

    def answer(self, *lines: Said) -> None:
        now = self._beliefs.now
        if len(self._waiting) < 2 * MOST_WAITING:
            self._waiting.append(_Exchange(list(lines), now + ANSWER_DELAY, now + 3.0, asked=True))

    def withdraw(self, *beginnings: str) -> None:
        """Drops the waiting lines whose keys begin so."""
        self._waiting = [it for it in self._waiting if not it.lines[0].line.key.startswith(beginnings)]

    def radio(self, need: Need, slot: int, call: str) -> bool:
        """Only a call of `Need.ALWAYS`, which answers a player, costs nothing."""
        if need != Need.ALWAYS:
            unwanted = all(it.userid in self.muted or self._last.get(it.slot) == call for it in self.readers)
            if unwanted or self._spent >= need:
                return False
            self._spent += 1
        self.radio_calls[slot] = call
        self._last = dict.fromkeys((reader.slot for reader in self.readers), call)
        return True

    def show(self, kind: NoticeKind, reader: Player, *lines: Line) -> None:
        """Text in nobody's name."""
        code = self._languages.choose(reader.languages)
        self._notices.append(notice(kind, reader, "\n".join(self._languages.word(it, code) for it in lines)))

    def take_notices(self) -> list[Notice]:
        """What is due on this tick."""
        now = self._beliefs.now
        for exchange in list(self._waiting):
            speaker = exchange.lines[0].speaker
            if now > exchange.stale_at or not self._can_speak(speaker):
                self._waiting.remove(exchange)
            elif now >= exchange.due and (exchange.asked or now >= self._quiet_until):
                self._speak(exchange.lines.pop(0), exchange.asked)
                exchange.due = self._quiet_until = now + (ANSWER_GAP if exchange.asked else LINE_GAP)
                exchange.stale_at = exchange.due + 2 * LINE_GAP
                if not exchange.lines:
                    self._waiting.remove(exchange)
                break
        due, self._notices = self._notices[:MAX_PLAYERS], self._notices[MAX_PLAYERS:]
        return due

    def _can_speak(self, slot: int) -> bool:
        """The dead keep quiet until the round is over."""
        beliefs = self._beliefs
        return slot in beliefs.bots or (beliefs.game.phase == Phase.OVER and slot in beliefs.players)

    def _speak(self, said: Said, asked: bool) -> None:
        name = self._beliefs.players[said.speaker].identity
        voice = "bold" if self._society.character(name).traits.aggressive else "calm"
        turn = zlib.crc32(name.encode()) + self._turns[said.line.key]
        self._turns[said.line.key] += 1
        for reader in self.readers:
            code, last = self._languages.choose(reader.languages), self._last.get(reader.slot)
            text = self._languages.word(said.line, code, voice, turn)
            if text == last:
                text = self._languages.word(said.line, code, voice, turn + 1)
            if asked or (text != last and reader.userid not in self.muted):
                self._last[reader.slot] = text
                self._notices.append(notice(NoticeKind.CHAT, reader, text, said.speaker))
