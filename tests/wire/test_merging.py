from hypothesis import given
from hypothesis import strategies as st

from cobot.wire.codec import decode_from_bridge, encode
from cobot.wire.merging import merge
from cobot.wire.messages import Body, Event, EventKind, Player, Sighting, Sound, Team, TeamView, Tick


def tick(seq, *, alive=0b111, events=(), players=None, **sensed):
    return Tick(
        seq=seq, alive=alive, events=list(events), players=players, views=[TeamView(Team.T, **sensed)]
    )


def test_state_is_the_newest_and_a_glimpse_of_the_living_is_kept():
    roster = [Player(slot=1)]
    older = tick(1, players=roster, bodies=[Body(1, health=100)], sightings=[Sighting(2), Sighting(3)])
    merged = merge(older, tick(2, alive=0b011, bodies=[Body(1, health=40)]))
    assert (merged.seq, merged.players) == (2, roster)
    assert merged.views[0].bodies == [Body(1, health=40)]
    assert merged.views[0].sightings == [Sighting(2)]


def test_nothing_sensed_is_carried_into_a_new_round_or_a_new_roster():
    assert merge(tick(1), tick(2, events=[Event(EventKind.ROUND_START)])) is None
    assert merge(tick(1), tick(2, players=[])) is None


@given(st.lists(st.integers(0, 300), min_size=1, max_size=6))
def test_no_event_is_lost_and_every_merged_tick_is_a_legal_message(counts):
    thought, sent = [], []
    for seq, count in enumerate(counts):
        events = [Event(EventKind.KILL, value=len(sent) + number) for number in range(count)]
        sent += events
        newer = tick(seq, events=events, sounds=[Sound()] * 40)
        newer.views[0].events = events
        if thought and (merged := merge(thought[-1], newer)):
            thought[-1] = decode_from_bridge(encode(merged))
        else:
            thought.append(newer)
    assert [event for each in thought for event in each.events] == sent
    assert [event for each in thought for event in each.views[0].events] == sent
