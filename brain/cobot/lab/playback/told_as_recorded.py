"""Has a replay tell of the negotiations that took place, whatever today's brain would have agreed."""

from collections.abc import Iterator, Mapping, Sequence

from cobot.mind.events import Journal, Note, TalkEvent
from cobot.mind.settings import TeamSettings
from cobot.mind.talk.recorded_talk import talk_by_tick
from cobot.mind.team import TeamMind
from cobot.service.daemon_setup import BrainLike, MakeBrain
from cobot.social.society import Society
from cobot.wire.messages import Orders, Team, Tick
from cobot.wire.recording import Recording
from cobot.world.atlas import Atlas


def told_as_recorded(recording: Recording, make_brain: MakeBrain) -> MakeBrain:
    """The brain must be given the recording's ticks, each once and in order."""

    def make(
        atlas: Atlas, teams: Mapping[Team, TeamSettings], society: Society, seed: int, journal: Journal
    ) -> BrainLike:
        def without_talk(note: Note) -> None:
            if not isinstance(note.event, TalkEvent):
                journal(note)

        brain = make_brain(atlas, teams, society, seed, without_talk)
        return _BrainWithRecordedTalk(brain, talk_by_tick(recording), journal)

    return make


class _BrainWithRecordedTalk:
    def __init__(self, brain: BrainLike, talk: Iterator[list[Note]], journal: Journal) -> None:
        self._brain, self._talk, self._journal = brain, talk, journal

    @property
    def minds(self) -> Sequence[TeamMind]:
        return self._brain.minds

    def think(self, tick: Tick) -> Orders:
        for note in next(self._talk, ()):
            self._journal(note)
        return self._brain.think(tick)
