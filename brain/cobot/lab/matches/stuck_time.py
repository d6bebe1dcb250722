"""Counts the time for which bots are stuck."""

from cobot.mind.events import Note, WayBlocked
from cobot.wire.messages import State, Team, Tick

STUCK_AFTER_SECONDS = 3.0


class StuckMeter:
    """Adds up how long one side's bots travel, and how much of that they are stuck.

    A bot is stuck once it has got no further for STUCK_AFTER_SECONDS. If it gives its way up as blocked,
    it was stuck from the start.
    """

    def __init__(self, team: Team) -> None:
        self.travelling = self.stuck = 0.0
        self._team = team
        self._last_time: float | None = None
        self._uncounted: dict[int, float] = {}  # by slot: seconds of its present stall

    def observe(self, tick: Tick) -> None:
        elapsed = 0.0 if self._last_time is None else tick.time - self._last_time
        self._last_time = tick.time
        travelling = int(State.TRAVELLING)
        for body in (body for view in tick.views if view.team == self._team for body in view.bodies):
            if not body.state & travelling:
                continue
            self.travelling += elapsed
            if body.stalled >= STUCK_AFTER_SECONDS:
                self.stuck += elapsed
            else:
                self._uncounted[body.slot] = min(self._uncounted.get(body.slot, 0.0) + elapsed, body.stalled)

    def note(self, note: Note) -> None:
        if isinstance(note.event, WayBlocked):
            self.stuck += self._uncounted.pop(note.event.slot, 0.0)
