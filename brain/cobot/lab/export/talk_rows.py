"""The `negotiations`, `encounters` and `roles` tables, from the notes of a recording's talk."""

from collections.abc import Iterator
from statistics import fmean

from cobot.lab.export.rounds_and_kills import contestant
from cobot.lab.export.rows import EncounterRow, NegotiationRow, RoleRow, Row
from cobot.mind.events import (
    BUY,
    ClaimExposed,
    EncounterBegan,
    EncounterEnded,
    Negotiation,
    NegotiationEnded,
    Note,
)
from cobot.wire.messages import Role, Team
from cobot.wire.recording import Header

MOST_WAITING = 500
"""Negotiations, and encounters, that are kept for their outcomes. The oldest has long had its own."""


class TalkRows:
    """Gives each table's rows in the order in which their negotiations and encounters began."""

    def __init__(self, recording: str, header: Header) -> None:
        """Without talk, the columns on lies and trust are left empty."""
        self._recording, self._with_talk = recording, header.talk
        self._contestants = {team: contestant(header, team) for team in Team}
        self._negotiations: dict[tuple[Team, int | None], list[NegotiationRow]] = {}
        self._encounters: dict[tuple[Team, int], tuple[EncounterRow, list[RoleRow]]] = {}

    def follow(self, note: Note) -> Iterator[Row]:
        """Takes in one note, and may give rows of much earlier ones."""
        team, negotiations, encounters = note.team, self._negotiations, self._encounters
        match event := note.event:
            case Negotiation(number):
                seats = range(len(event.bots))
                negotiations[team, number] = [self._negotiation_row(team, event, seat) for seat in seats]
            case NegotiationEnded(number, died) if rows := negotiations.get((team, number)):
                negotiations[team, number] = [row._replace(died=row.bot in died) for row in rows]
            case ClaimExposed(number, bot) if rows := negotiations.get((team, number)):
                negotiations[team, number] = [
                    row._replace(caught=row.caught or row.bot == bot) for row in rows
                ]
            case EncounterBegan(number):
                encounters[team, number] = self._encounter_rows(note, event)
            case EncounterEnded(number) if (team, number) in encounters:
                encounters[team, number] = _with_outcome(*encounters[team, number], event)
        return self.oldest_rows(keep=MOST_WAITING)

    def oldest_rows(self, keep: int) -> Iterator[Row]:
        while len(self._negotiations) > keep:
            yield from self._negotiations.pop(next(iter(self._negotiations)))
        while len(self._encounters) > keep:
            encounter, roles = self._encounters.pop(next(iter(self._encounters)))
            yield encounter
            yield from roles

    def _negotiation_row(self, team: Team, event: Negotiation, seat: int) -> NegotiationRow:
        name, debate = event.bots[seat], event.debate
        trust = [row[seat] for judge, row in enumerate(debate.trust) if judge != seat] if debate else []
        return NegotiationRow(
            self._recording,
            team.name,
            event.number,
            event.round,
            name,
            event.personalities[seat],
            favourite=debate.favourites[seat] if debate else None,
            chosen=event.chosen,
            honest_choice=debate.honest_choice if debate else None,
            play=event.options[event.chosen].play,
            role=_part(event, event.chosen, seat),
            lied=name in event.lied,
            caught=debate is not None and name in debate.caught,
            excluded=name in event.excluded,
            died=None,
            moment=event.moment,
            honest_role=_part(event, debate.honest_choice, seat) if debate else None,
            gained=name in event.gained_by_lying,
            trust=round(fmean(trust), 3) if trust else None,
            favourite_play=event.options[debate.favourites[seat]].play if debate else None,
            favourite_role=_part(event, debate.favourites[seat], seat) if debate else None,
            honest_play=event.options[debate.honest_choice].play if debate else None,
            contestant=self._contestants[team],
        )

    def _encounter_rows(self, note: Note, event: EncounterBegan) -> tuple[EncounterRow, list[RoleRow]]:
        key = self._recording, note.team.name, event.encounter
        roles = []
        for seat, name in enumerate(event.bots):
            row = RoleRow(*key, name, event.weapons[seat].name.lower(), _role_name(event.ordered[seat]), None)
            row = row._replace(no_role=_why_no_role(event, seat), contestant=self._contestants[note.team])
            if self._with_talk:
                row = row._replace(
                    agreed=_role_name(event.agreed[seat]), lied=False, caught=False, excluded=False
                )
                for it in self._negotiations.get((note.team, event.negotiations[seat]), ()):
                    if it.bot == name:
                        row = row._replace(
                            lied=it.lied, caught=it.caught, excluded=it.excluded, trust=it.trust
                        )
            roles.append(row)
        encounter = EncounterRow(
            *key,
            round=event.round,
            time=round(note.time, 2),
            place=event.place,
            bots=len(roles),
            enemies=event.enemies,
            far=event.far,
            liars=sum(bool(row.lied) for row in roles) if self._with_talk else None,
            contestant=self._contestants[note.team],
        )
        return encounter, roles


def _with_outcome(
    encounter: EncounterRow, roles: list[RoleRow], event: EncounterEnded
) -> tuple[EncounterRow, list[RoleRow]]:
    return (
        encounter._replace(
            seconds=round(event.seconds, 2),
            kills=event.kills,
            losses=event.losses,
            outcome=None if event.group is None else event.group.name.lower(),
        ),
        [role._replace(outcome=own.name.lower()) for role, own in zip(roles, event.own, strict=True)],
    )


def _why_no_role(event: EncounterBegan, seat: int) -> str | None:
    """A recording without talk has no agreed roles, but its release gave every bot one."""
    if event.ordered[seat]:
        return None
    return "not_given" if event.agreed and not event.agreed[seat] else "urgent"


def _part(event: Negotiation, number: int, seat: int) -> str | None:
    """A bot's role in an option, or the gun that the option gives it."""
    option = event.options[number]
    return option.play if event.moment == BUY and option.first == seat else _role_name(option.roles[seat])


def _role_name(role: Role) -> str | None:
    return role.name.lower() if role else None
