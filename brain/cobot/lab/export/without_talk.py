"""The encounters of a recording that holds no talk, as 0.2.0's and earlier ones do not."""

from collections.abc import Iterator

from cobot.lab.recorded_encounters import Began, Ended, read_encounters
from cobot.mind.events import Note
from cobot.service.storage.recorded_settings import recorded_teams
from cobot.support.files import errors_naming
from cobot.wire.recording import Recording
from cobot.world.atlas import Atlas


def encounter_notes(recording: Recording) -> Iterator[Note]:
    """They come from the percepts and the orders, and say nothing of what was agreed."""
    with errors_naming(recording.path):
        atlas = Atlas.from_bytes(recording.header.atlas)
        solo = {side for side, team in recorded_teams(recording.header).items() if not team.teamwork}
    for entry in read_encounters(recording):
        match entry:
            case Began(team, it) if team not in solo:
                yield Note(it.began, team, it.began_event(atlas, agreed=[], negotiations=[]))
            case Ended(team, it) if team not in solo:
                yield Note(it.began + it.seconds, team, it.ended_event(it.ordered_roles))
