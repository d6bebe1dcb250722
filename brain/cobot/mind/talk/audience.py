"""What the bridge keeps for all of a server's humans: the phrases to listen for, and the answer to /trust."""

from collections.abc import Iterable

from cobot.mind.talk.chat import notice
from cobot.mind.talk.language import ENGLISH, Languages, Line, languages_with
from cobot.mind.talk.standing import mean_trust, shown
from cobot.social.society import Society
from cobot.wire.messages import (
    MAX_PHRASES,
    MAX_PLAYERS,
    EventKind,
    NoticeKind,
    Orders,
    Phrase,
    Player,
    PlayerKind,
    Team,
    Tick,
)
from cobot.world.atlas import Atlas, Goal
from cobot.world.rules import SIDES

REPORT_SECONDS = 1.0  # between looks at whether anybody's trust has changed
LINE_BYTES = 80  # after which a report goes on in a new line
PHRASE_BYTES = 128


def phrases_for(languages: Languages, atlas: Atlas, bots: Iterable[Player]) -> dict[str, tuple[str, str]]:
    sites = [goal.name for goal in atlas.objectives if goal.kind == Goal.BOMB_SITE]
    return languages.phrases(sites, [bot.identity for bot in bots])


class Audience:
    def __init__(self, atlas: Atlas, society: Society, own_languages: dict[str, str]) -> None:
        self._atlas, self._society, self._own_languages = atlas, society, tuple(own_languages.items())
        self._players: list[Player] = []
        self._humans: list[Player] = []
        self._listed: set[str] | None = None  # the bots whom the bridge's phrases name
        self._sent: dict[int, str] = {}  # each human's report, by userid
        self._next_report = 0.0

    def serve(self, tick: Tick, answer: Orders) -> None:
        if tick.players is not None:
            self._read_scoreboard(tick.players, answer)
        for event in tick.events:
            if event.kind == EventKind.TRUST_QUERY and not event.actor:
                answer.notices.append(notice(NoticeKind.CONSOLE, Player(), self._report(Team.NONE, ENGLISH)))
        if self._humans and tick.time >= self._next_report:
            self._next_report = tick.time + REPORT_SECONDS
            self._send_reports(answer)

    def _read_scoreboard(self, players: list[Player], answer: Orders) -> None:
        self._players, self._next_report = players, 0.0
        self._humans = [player for player in players if player.kind == PlayerKind.HUMAN]
        self._sent = {it.userid: self._sent.get(it.userid, "") for it in self._humans}
        bots = [player for player in players if player.kind == PlayerKind.COBOT]
        if self._humans and self._listed != (names := {bot.identity for bot in bots}):
            self._listed = names
            phrases = phrases_for(languages_with(self._own_languages), self._atlas, bots)
            answer.phrases = [Phrase(it) for it in phrases if len(it.encode()) <= PHRASE_BYTES][:MAX_PHRASES]

    def _send_reports(self, answer: Orders) -> None:
        languages, reports = languages_with(self._own_languages), dict[tuple[Team, str], str]()
        for human in self._humans:
            reader = human.team, languages.choose(human.languages)
            reports[reader] = report = reports.get(reader) or self._report(*reader)
            if self._sent[human.userid] != report and len(answer.notices) < MAX_PLAYERS:
                self._sent[human.userid] = report
                answer.notices.append(notice(NoticeKind.TRUST, human, report))

    def _report(self, team: Team, code: str) -> str:
        """A player is shown his own side, and a spectator both."""
        languages, lines = languages_with(self._own_languages), []
        for side in SIDES if team == Team.NONE else [team]:
            members = [
                it
                for it in self._players
                if it.team == side and it.kind in (PlayerKind.HUMAN, PlayerKind.COBOT)
            ]
            bots = [player for player in members if player.kind == PlayerKind.COBOT]
            rated = [
                (trust, it) for it in members if (trust := mean_trust(it, bots, self._society)) is not None
            ]
            for place, (trust, player) in enumerate(sorted(rated, key=lambda pair: -pair[0])):
                entry = f"{shown(player.name)} {trust:.0%}"
                if not place:
                    lines.append(f"{languages.word(Line('trust', {'team': side.name}), code)} {entry}")
                elif len(lines[-1].encode()) > LINE_BYTES:
                    lines.append(entry)
                else:
                    lines[-1] += f", {entry}"
        return "\n".join(lines) or languages.word(Line("trust_nobody"), code)
