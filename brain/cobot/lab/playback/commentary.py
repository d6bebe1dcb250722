"""Tells a match in words, from its ticks and the minds' notes."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from cobot.mind.events import Note
from cobot.support.errors import printable
from cobot.wire.messages import EventKind, Team, Tick

OUTCOMES = {
    "total_win": "wiped them out",
    "partial_win": "came out ahead",
    "partial_loss": "came off worse",
    "total_loss": "were wiped out",
}


class Commentary:
    """Give `tick` to a daemon as its observer and `note` as its journal."""

    def __init__(self, say: Callable[[str], None]) -> None:
        self._say = say
        self._round = -1
        self._began = 0.0
        self._names: dict[int, str] = {}
        self._outcasts: set[str] = set()  # voted out of their latest negotiation
        self._debated: set[tuple[Team, int]] = set()

    def tick(self, tick: Tick) -> None:
        if tick.players is not None:
            self._names = {player.slot: player.name for player in tick.players}
        if tick.game.round != self._round:
            self._round, self._began = tick.game.round, tick.time
            self._say(f"\nRound {self._round}")
        for event in tick.events:
            if event.kind == EventKind.BOMB_PLANTED:
                self._line(tick.time, "", "The bomb is planted.")
            elif event.kind == EventKind.ROUND_END:
                self._line(tick.time, "", f"Round over: {event.text.replace('_', ' ')}.")

    def note(self, note: Note) -> None:
        for number, text in enumerate(self._tell(note)):
            self._line(note.time, note.team.name, "  " + text if number else text)

    def _tell(self, note: Note) -> Iterator[str]:
        data = note.data
        match note.kind:
            case "negotiation":
                if len(data["bots"]) > 1:
                    self._debated.add((note.team, data["encounter"]))
                    yield from _negotiation(data, self._outcasts)
                    self._outcasts = self._outcasts - set(data["bots"]) | set(data.get("excluded", ()))
            case "outcome":
                if (key := (note.team, data["encounter"])) in self._debated:
                    self._debated.remove(key)
                    if data["group"]:
                        score = f"{data['kills']} killed, {data['losses']} lost"
                        yield f"{_listed(data['bots'])} {OUTCOMES[data['group']]} ({score})."
            case "false_action":
                seen = f"{_listed(data['witnesses'])} saw it" if data["witnesses"] else "nobody saw it"
                yield f"{data['bot']} took one role and played {data['played']} instead; {seen}."
            case "plan":
                yield f"Plan: {data['text']}"
            case "gift":
                yield f"{self._name(data['slot'])} hands {self._name(data['to'])} his {data['gun']}."
            case "throw":
                yield f"{self._name(data['slot'])} throws a {data['grenade']} at {data['place']}."

    def _name(self, slot: int) -> str:
        return self._names.get(slot, f"Player {slot}")

    def _line(self, time: float, team: str, text: str) -> None:
        minutes, seconds = divmod(int(time - self._began), 60)
        self._say(f"{minutes:3}:{seconds:02} {team:2} {printable(text)}")


def _negotiation(data: dict[str, Any], outcasts: set[str]) -> Iterator[str]:
    """A bot that stays voted out gets one short line, since its story has been told."""
    bots, excluded = data["bots"], data.get("excluded", [])
    ignored = [name for name in excluded if name in outcasts]
    enemies = "an enemy" if data["enemies"] == 1 else f"{data['enemies']} enemies"
    yield f"{_listed(bots)} meet {enemies} at {data['place']}."
    backers: dict[str, list[str]] = {}
    for name, roles in data.get("proposed", {}).items():
        if name not in ignored:
            backers.setdefault(_plan(bots, roles), []).append(name)
    for plan, names in backers.items() if len(backers) > 1 else ():
        yield f"{_listed(names)} {_agree(names, 'propose')}: {plan}."
    for name in data.get("lied", ()):
        if name not in ignored:
            how = "shades his list, to test the others" if name in data["probing"] else "lies to get his way"
            yield f"{name} {how}, {'and is caught' if name in data['caught'] else 'and nobody notices'}."
    for name in bots if "excluded" in data else ():
        if name in excluded:
            yield f"{name} is {'still ' * (name in ignored)}voted out."
        elif name in outcasts:
            yield f"{name} is listened to again."
    verdict = f"{'They try' if data['explored'] else 'Agreed'}: {_plan(bots, data['roles'])}."
    if data.get("lied") and not data["explored"] and data["roles"] != data["honest_choice"]:
        verdict += f" Honest lists would have given: {_plan(bots, data['honest_choice'])}."
    yield verdict


def _plan(bots: Sequence[str], roles: Sequence[str]) -> str:
    if len(set(roles)) == 1:
        return f"all {roles[0]}"
    stormers = [bot for bot, role in zip(bots, roles, strict=True) if role == "storm"]
    others = [bot for bot in bots if bot not in stormers]
    return f"{_listed(stormers)} {_agree(stormers, 'storm')}, {_listed(others)} {_agree(others, 'suppress')}"


def _agree(names: Sequence[str], verb: str) -> str:
    return verb if len(names) > 1 else verb + ("es" if verb.endswith("s") else "s")


def _listed(names: Sequence[str]) -> str:
    return " and ".join(filter(None, (", ".join(names[:-1]), names[-1])))
