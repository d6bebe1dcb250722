"""A recording's talk: the journal's notes on negotiations and encounters, as they happened."""

from collections.abc import Iterator

import msgspec

from cobot.mind.events import Note, PlayEnded, TalkEvent
from cobot.wire.messages import Team
from cobot.wire.recording import Kind, Recording

_decoder = msgspec.msgpack.Decoder(tuple[float, Team, TalkEvent | PlayEnded])


def encode_note(note: Note) -> bytes:
    return msgspec.msgpack.encode((note.time, note.team, note.event))


def decode_note(recording: Recording, data: bytes) -> Note:
    try:
        return Note(*_decoder.decode(data))
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise recording.damaged(error) from None


def talk_and_cases(recording: Recording) -> Iterator[Note]:
    """The talk with each `PlayEnded`, in the order of play."""
    return (decode_note(recording, data) for kind, data in recording.raw() if kind in (Kind.TALK, Kind.CASE))


def talk_by_tick(recording: Recording) -> Iterator[list[Note]]:
    """For each tick, what was said as it was answered."""
    notes: list[Note] | None = None
    for kind, data in recording.raw():
        if kind == Kind.TICK:
            if notes is not None:
                yield notes
            notes = []
        elif kind == Kind.TALK and notes is not None:
            notes.append(decode_note(recording, data))
    if notes is not None:
        yield notes
