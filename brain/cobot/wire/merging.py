"""Merges a tick that the brain had no time for into the next, keeping the newer state and all events."""

from msgspec.structs import replace

from cobot.wire.messages import MAX_EVENTS, EventKind, TeamView, Tick

MAX_SOUNDS = 64  # the schema's limit for one view


def merge(older: Tick, newer: Tick) -> Tick | None:
    """One tick that stands for both, or None when they must be thought about one after the other.

    They cannot be merged if a round starts or the scoreboard changes in `newer`, since what was sensed in
    `older` would be credited to the wrong round or player. Nor if the events would not fit in one message.
    """
    if (
        newer.players is not None
        or any(event.kind == EventKind.ROUND_START for event in newer.events)
        or [(it.team, it.owner) for it in older.views] != [(it.team, it.owner) for it in newer.views]
    ):
        return None
    views = [_merge_views(old, new, newer.alive) for old, new in zip(older.views, newer.views, strict=True)]
    events = older.events + newer.events
    if any(len(listed) > MAX_EVENTS for listed in (events, *(view.events for view in views))):
        return None
    return replace(newer, players=older.players, areas=older.areas, events=events, views=views)


def _merge_views(older: TeamView, newer: TeamView, alive: int) -> TeamView:
    latest = {seen.slot: seen for seen in older.sightings if (alive << 1) >> seen.slot & 1}
    latest |= {seen.slot: seen for seen in newer.sightings if seen.slot}
    return replace(
        newer,
        sightings=list(latest.values()),
        sounds=(older.sounds + newer.sounds)[-MAX_SOUNDS:],
        events=older.events + newer.events,
    )
