import random

import pytest

from cobot.support.errors import CobotError
from cobot.wire import recording
from cobot.wire.codec import encode
from cobot.wire.messages import Hello, Orders, Tick, Truth
from cobot.wire.recording import FLUSH_MESSAGES, Header, Kind, Recorder, Recording

HEADER = Header(Hello(map="de_test"), 7, {"T": "{}"}, b"society", b"atlas")
TICKS = 200


def write(recorder):
    for seq in range(TICKS):
        recorder.write(Kind.TRUTH, encode(Truth(time=seq)))
        recorder.write(Kind.TICK, encode(Tick(seq=seq)))
        recorder.write(Kind.ORDERS, encode(Orders(seq=seq)))


@pytest.fixture
def path(tmp_path):
    with Recorder(tmp_path / "a.cobot", HEADER) as recorder:
        write(recorder)
    return tmp_path / "a.cobot"


def test_true_state_is_given_only_to_a_reader_who_asks(path):
    assert Recording(path).header == HEADER
    assert [type(each) for each in Recording(path).messages()] == [Tick, Orders] * TICKS
    assert [type(each) for each in Recording(path).messages(truth=True)] == [Truth, Tick, Orders] * TICKS


def test_a_recording_that_was_never_closed_has_all_but_its_last_moments(tmp_path):
    with Recorder(tmp_path / "a.cobot", HEADER) as recorder:
        write(recorder)
        recorder.write(Kind.TICK, encode(Tick(seq=TICKS)))
        assert len(list(Recording(tmp_path / "a.cobot").ticks())) > TICKS - FLUSH_MESSAGES // 3


def test_a_cut_anywhere_leaves_the_ticks_before_it(path):
    whole, counts = path.read_bytes(), []
    for size in range(300, len(whole), 23):
        path.write_bytes(whole[:size])
        seqs = [tick.seq for tick in Recording(path).ticks()]
        assert seqs == list(range(len(seqs)))
        counts.append(len(seqs))
    assert counts == sorted(counts)
    assert counts[-1] >= TICKS - FLUSH_MESSAGES // 3


def test_damage_is_reported_and_never_crashes(path):
    whole, dice, reported = path.read_bytes(), random.Random(1), 0
    for _ in range(100):
        spoiled = bytearray(whole)
        spoiled[dice.randrange(len(whole))] ^= 1 << dice.randrange(8)
        path.write_bytes(spoiled)
        try:
            list(Recording(path).messages(truth=True))
        except CobotError as error:
            assert "a.cobot" in str(error)
            reported += 1
    assert reported > 80


@pytest.mark.parametrize("content", [b"", b"hello\r\n"])
def test_another_kind_of_file_is_named_as_such(path, content):
    path.write_bytes(content)
    with pytest.raises(CobotError, match="not a CO-Bot recording"):
        Recording(path)


def test_another_format_is_named(path, monkeypatch):
    monkeypatch.setattr(recording, "FORMAT", 1)
    with pytest.raises(CobotError, match="format 2; this release reads up to 1"):
        Recording(path)


def test_a_file_is_never_overwritten(path):
    with pytest.raises(FileExistsError):
        Recorder(path, HEADER)
