"""The conversation with the brain, and all that can go wrong with the other end."""

import random
import zlib

import msgspec
import pytest
import zmq

from bridge.fakes import MAP, Brain
from cobot.wire.messages import (
    MAX_EVENTS,
    MAX_MESSAGE_BYTES,
    EventKind,
    Goodbye,
    Hello,
    Item,
    MapChunk,
    Move,
    NeedMap,
    Order,
    Orders,
    Pace,
    Path,
    Refusal,
    Rejoin,
    Role,
    Team,
    Throw,
    Tick,
    Use,
    UseKind,
    Waypoint,
    Welcome,
)

KEYS = "addons/cobot/keys.cfg"


def chat(engine):
    return [line.partition("[say_team] ")[2] for line in engine.lines if "[say_team]" in line]


def connected(engine, times=1):
    engine.until(lambda: engine.said("connected to the brain") == times)


def test_the_map_is_sent_in_chunks_and_then_ticks_follow_ten_times_a_second(start, brain):
    big = MAP * 60

    def fetch(message):
        have = sum(len(chunk.data) for chunk in brain.all(MapChunk))
        if isinstance(message, Hello | MapChunk):
            return [NeedMap(message.epoch, have) if have < len(big) else Welcome(message.epoch)]
        return None

    brain.script = fetch
    engine = start({"maps/one.bsp": big}, lockstep=1)
    engine.run(5.25)
    hello = brain.heard[0]
    assert (hello.map, hello.map_crc, hello.map_bytes) == ("one", zlib.crc32(big), len(big))
    assert b"".join(chunk.data for chunk in brain.all(MapChunk)) == big
    ticks = brain.all(Tick)[:50]
    assert [tick.time for tick in ticks] == pytest.approx([1.2 + 0.1 * n for n in range(50)], abs=0.011)
    engine.do("map two")
    engine.run(0.5)
    assert brain.all(Goodbye) == [Goodbye(hello.epoch)]
    assert brain.all(Hello)[-1].epoch != hello.epoch


def test_with_no_brain_bots_play_one_line_is_logged_and_a_late_brain_misses_no_event(start, stack, address):
    engine = start(quota=2)
    engine.run(5)
    engine.do("slay 1")
    engine.run(20)
    assert len(engine.log) == 2
    assert engine.log[1].startswith(f"no brain at {address}")
    assert engine.bots()[1].moved_ms > 24_000
    brain = stack.enter_context(Brain(address))
    engine.until(brain.events)
    assert [event.kind for event in brain.events()] == [EventKind.ROUND_LIVE, EventKind.KILL]


def test_waiting_events_are_bounded_and_the_newest_are_kept(start, stack, address):
    engine = start()
    engine.do(*["message DeathMsg 0 1 2 0 awp"] * 600, "message HLTV 0 0 0")
    brain = stack.enter_context(Brain(address))
    engine.until(brain.events)
    assert len(brain.events()) == MAX_EVENTS
    assert brain.events()[-2].kind == EventKind.ROUND_START


def test_a_killed_brain_is_reported_and_its_successor_is_told_everything(start, stack, address, brain):
    engine = start(quota=2)
    connected(engine)
    brain.stop()
    engine.until(lambda: engine.said("play on without it"))
    successor = stack.enter_context(Brain(address))
    engine.until(lambda: successor.all(Tick))
    assert isinstance(successor.heard[0], Hello)
    assert successor.all(Tick)[0].players is not None


def test_a_frozen_brain_stops_no_frame_and_its_late_orders_still_count(start, brain):
    engine = start(quota=1)
    engine.until(lambda: len(brain.all(Tick)) > 5)
    (bot,) = engine.bots()
    brain.awake.clear()
    engine.until(lambda: engine.said("stopped answering"))
    brain.order(Order(bot.slot, bot.userid, say="late"))
    engine.do("slay 2")
    brain.awake.set()
    engine.until(lambda: chat(engine) and any(event.target == 2 for event in brain.events()))
    assert chat(engine) == ["[late]"]


def test_rejoin_starts_the_greeting_again(start, brain):
    brain.script = lambda it: [Rejoin(it.epoch)] if isinstance(it, Tick) and it.seq == 3 else None
    start(lockstep=1).run(1)
    assert len(brain.all(Hello)) == 2
    assert [tick.seq for tick in brain.all(Tick) if tick.players is not None] == [1, 4]


@pytest.mark.parametrize(
    ("reply", "said"),
    [
        (msgspec.msgpack.encode([9, ["new"]]), "protocol version 9 and this bridge version 1"),
        (Refusal(1, "too many\n servers\x1b"), "the brain refused: too many servers;"),
        (b"\xc1rubbish", "made no sense"),
    ],
)
def test_a_brain_that_will_not_do_is_reported_once(start, brain, reply, said):
    brain.script = lambda message: [reply]
    engine = start()
    engine.until(lambda: len(brain.all(Hello)) >= 3)
    assert engine.said(said) == 1


def test_the_link_recovers_from_an_oversized_message(start, brain):
    brain.script = lambda message: [bytes(MAX_MESSAGE_BYTES + 1)] if len(brain.heard) == 1 else None
    connected(start())


def test_lock_step_gives_up_on_a_dead_brain_and_says_so(start):
    engine = start(lockstep=1, lockstep_timeout=1, quota=1)
    engine.run(10)
    assert engine.said("lock-step: no answer") == 1
    assert engine.bots()[0].moved_ms > 9000


def test_quitting_and_changing_map_do_not_wait_for_a_frozen_brain(start, brain):
    engine = start(quota=4)
    connected(engine)
    brain.awake.clear()
    for _ in range(20):
        engine.do("map two")
        engine.run(1)
    engine.quit()
    assert not brain.awake.is_set()


@pytest.mark.parametrize("address", ["tcp://brain.invalid:1", "tcp://127.0.0.1.invalid:1", "nonsense"])
def test_only_this_machine_is_reached_without_keys(start, address):
    engine = start()
    engine.run(12)
    assert engine.said(f"cannot use cobot_brain {address}") == 1


def test_keys_open_the_link_and_wrong_ones_get_nothing(start, stack):
    (public, secret), ours = zmq.curve_keypair(), zmq.curve_keypair()
    brain = stack.enter_context(Brain("tcp://127.0.0.1:*", secret=secret))
    for files in ({}, {KEYS: b" ".join([ours[0], *ours])}):
        stranger = start(files, brain=brain.address)
        stranger.until(lambda: stranger.said("no brain at"))  # noqa: B023
    assert brain.heard == []
    damaged = start({KEYS: public}, brain=brain.address)
    damaged.run(1)
    assert damaged.said("does not hold the three keys") == 1
    connected(start({KEYS: b"\r\n".join([public, *ours])}, brain=brain.address))


def test_orders_for_the_dead_the_departed_humans_and_nowhere_are_dropped(start, brain):
    engine = start(lockstep=1, quota=4)
    engine.run(1)
    engine.human(Team.T)
    dead, kicked, lost, good, human = engine.clients()
    engine.do(f"slay {dead.slot}", f"kick #{kicked.userid}")
    engine.run(2)
    assert engine.clients()[1].slot == kicked.slot
    nowhere = Path(1, [Waypoint((float("nan"), 0, 0))])
    brain.order(
        *(Order(it.slot, it.userid, say="no") for it in (dead, kicked, human)),
        Order(0, 0, say="no"),
        Order(lost.slot, lost.userid, path=nowhere, say="no"),
        Order(good.slot, good.userid, say='#yes";quit\n%s'),
    )
    engine.run(1)
    assert chat(engine) == ["[yesquits]"]


def test_two_hundred_rounds_of_add_kick_and_map_change_with_replies_in_flight(start, brain):
    def answer(message):
        if not isinstance(message, Tick):
            return None
        userids.update({player.slot: player.userid for player in message.players or []})
        words = {message.epoch: "current", message.epoch - 1: "old map"}
        return [
            Orders(epoch, message.seq, [Order(slot, userids[slot], say=words[epoch]) for slot in userids])
            for epoch in sorted(words)
        ]

    userids = {}
    brain.script = answer
    engine = start(leaks=True, lockstep=1, quota=1)
    for _ in range(200):
        engine.do("cobot_add", "frames 25 50", "cobot_kick", "frames 3 50", "map one")
    assert set(chat(engine)) == {"[current]"}


def test_any_valid_orders_leave_the_server_standing(start, brain):
    dice = random.Random(1)

    def point():
        return tuple(dice.choice([0, 36, 2000, -65536, 65536, dice.uniform(-3000, 3000)]) for _ in range(3))

    def pick(enum):
        return dice.choice(list(enum))

    def order(bot):
        route = [Waypoint(point(), pick(Move), dice.choice([0, 1e9])) for _ in range(dice.choice([0, 1, 9]))]
        extras = {
            "look": point(),
            "use": Use(pick(UseKind), point(), dice.random() < 0.5),
            "path": Path(dice.randrange(2**31), route),
            "toss": Throw(pick(Item), point()),
            "buy": [pick(Item)],
            "drop": pick(Item),
            "weapon": pick(Item),
        }
        chosen = {name: value for name, value in extras.items() if dice.random() < 0.4}
        return Order(bot.slot, bot.userid, pick(Role), pick(Pace), **chosen)

    engine = start(lockstep=1, quota=4, truth=1)
    engine.run(1)
    bots = engine.bots()
    brain.script = lambda it: (
        [Orders(it.epoch, it.seq, [order(bot) for bot in bots])] if isinstance(it, Tick) else None
    )
    engine.run(20)
    assert len(engine.log) == 2
    assert len(brain.all(Tick)) >= 200


def test_the_status_says_baking_until_the_brain_is_done(start, brain):
    brain.script = lambda message: [NeedMap(message.epoch, len(MAP))]
    engine = start()
    engine.until(lambda: engine.said("baking one"))
    assert "baking" in engine.do("cobot_status")[-1] and not brain.all(MapChunk)
    brain.script = lambda message: None
    connected(engine)
    assert not any("baking" in line for line in engine.do("cobot_status"))


@pytest.mark.parametrize("ending", [b"", b"\0"])
def test_the_brain_can_fetch_the_cycles_maps_and_no_other_file(start, brain, ending):
    cycle = 'last\r\n// a comment\r\nONE\r\n../secret\r\nmissing\r\n two "\\minplayers\\2"\r\n'
    saved = cycle.encode("utf-8-sig") + ending
    files = {"mapcycle.txt": saved, "maps/last.bsp": b"xyz", "secret.bsp": b"!"}

    def fetch(message):
        if isinstance(message, Hello):
            return [Welcome(message.epoch), *(NeedMap(message.epoch, 1, number) for number in (3, 1, 2))]
        return None

    brain.script = fetch
    engine = start(files)
    engine.until(lambda: len(brain.all(MapChunk)) >= 2)
    assert [(each.name, each.size) for each in brain.heard[0].cycle] == [("two", len(MAP)), ("last", 3)]
    assert [(chunk.cycle_map, chunk.data) for chunk in brain.all(MapChunk)[:2]] == [
        (1, MAP[::-1][1:]),
        (2, b"yz"),
    ]
