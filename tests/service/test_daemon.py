"""The daemon over real sockets, with a mind that only notes what it is shown."""

import contextlib
import itertools
import os
import random
import select
import signal
import subprocess
import sys
import threading
import zlib

import msgpack
import pytest

from cobot.lab.playback.replay import daemon_for, exchanges
from cobot.mind.agent.agent import Agent
from cobot.service.bundled import DEFAULT
from cobot.service.maps import bake_process
from cobot.service.settings import Limits
from cobot.service.storage.store import Store
from cobot.wire import messages as wire
from cobot.wire.messages import Event, EventKind, Hello, Orders, Refusal, Rejoin, Tick, Welcome
from cobot.wire.recording import Recording
from service.bench import FATAL_SEQ
from service.fuzzing import GOLDEN, fuzz_daemon, fuzz_decoder, spoil_bytes, spoil_field


def test_two_servers_never_mix_their_state(start):
    bench = start()
    first, second = bench.join(epoch=5, seed=1), bench.join(epoch=5, seed=2)
    assert bench.ask(first, Tick(5, 10)) == Orders(5, 10)
    assert bench.ask(second, Tick(5, 20)) == Orders(5, 20)
    assert [(mind.seed, [tick.seq for tick in mind.ticks]) for mind in bench.minds] == [(1, [10]), (2, [20])]


def test_a_repeated_hello_keeps_the_mind_and_a_new_map_replaces_it(start):
    bench = start()
    link = bench.join(epoch=1)
    assert bench.ask(link, Hello(1)) == Welcome(1)
    assert bench.ask(link, Hello(2)) == Welcome(2)
    assert bench.ask(link, Tick(1)) == Rejoin(1)
    assert (len(bench.minds), bench.daemon.servers) == (2, 1)


def test_a_backlog_is_merged_and_no_event_is_lost(start):
    bench = start()
    link = bench.join()
    events = [Event(EventKind.KILL, value=seq) for seq in range(200)]
    answer = bench.ask(link, *(Tick(seq=event.value, events=[event]) for event in events))
    while answer.seq < 199:
        answer = bench.ask(link)
    assert len(bench.minds[0].ticks) < 100
    assert [event for tick in bench.minds[0].ticks for event in tick.events] == events


def test_in_lock_step_every_tick_is_answered(start):
    bench = start()
    link = bench.join(lockstep=True)
    answers = [bench.ask(link, Tick(seq=1), Tick(seq=2), Tick(seq=3)), bench.ask(link), bench.ask(link)]
    assert [answer.seq for answer in answers] == [1, 2, 3]


def test_one_servers_fault_touches_no_other(start):
    bench = start()
    unlucky, other = bench.join(), bench.join()
    assert bench.ask(unlucky, Tick(seq=FATAL_SEQ)) == Rejoin()
    assert bench.ask(other, Tick(seq=1)) == Orders(seq=1)
    assert bench.ask(unlucky, Hello()) == Welcome()


def test_a_match_sees_the_fault(start):
    bench = start(fail_fast=True)
    with pytest.raises(ZeroDivisionError):
        bench.ask(bench.join(), Tick(seq=FATAL_SEQ))


def test_one_bots_fault_is_logged_and_the_others_still_get_orders(monkeypatch, caplog):
    think = Agent.think
    monkeypatch.setattr(
        Agent, "think", lambda self, body, *rest: think(self, body, *rest) if body.slot != 1 else 1 / 0
    )
    recording = Recording(DEFAULT)

    def ordered(**options):
        with (
            daemon_for(recording, **options) as daemon,
            contextlib.closing(exchanges(recording, daemon)) as played,
        ):
            return {order.slot for _, orders, _ in itertools.islice(played, 200) for order in orders.orders}

    assert ordered(fail_fast=False) == set(range(2, 11))
    assert "bot failed" in caplog.text and "ZeroDivisionError" in caplog.text
    with pytest.raises(ZeroDivisionError):
        ordered()


def test_another_version_is_told_so(start):
    bench = start()
    assert "version 0" in bench.ask(bench.link(), msgpack.packb([0, ["hello"]])).reason


def test_a_full_brain_refuses_until_a_server_falls_silent(start):
    bench = start(limits=Limits(servers=1, idle_seconds=0.3))
    bench.join()
    late = bench.link()
    assert "limits.servers" in bench.ask(late, Hello()).reason
    while bench.daemon.servers:
        bench.daemon.poll(0.05)
    assert bench.ask(late, Hello()) == Welcome()


def test_true_state_is_recorded_and_never_thought_about(start, tmp_path):
    bench = start(record=tmp_path / "games")
    link = bench.join(map="../../up", seed=9)
    bench.ask(link, wire.Truth(time=1.5), Tick(seq=1))
    bench.ask(link, wire.Goodbye(), Tick())
    (path,) = tmp_path.rglob("*.cobot")
    assert (path.parent.name, Recording(path).header.seed) == ("games", 9)
    assert list(Recording(path).messages(truth=True)) == [wire.Truth(time=1.5), Tick(seq=1), Orders(seq=1)]
    assert bench.minds[0].ticks == [Tick(seq=1)]


def test_a_full_folder_stops_the_recording_and_not_the_game(start, atlas, tmp_path):
    (tmp_path / "old.cobot").write_bytes(bytes(2**20))
    bench = start(record=tmp_path, limits=Limits(recordings_mb=1))
    assert bench.ask(bench.join(), Tick()) == Orders()
    assert [path.name for path in tmp_path.glob("*.cobot")] == ["old.cobot"]


def test_a_round_is_saved_when_it_ends_and_no_tick_waits_for_the_disk(start, tmp_path, monkeypatch):
    with contextlib.closing(Store(tmp_path / "store")) as store:
        write, disk_free, written = store.write, threading.Event(), threading.Event()
        bench = start(store=store)
        monkeypatch.setattr(
            store, "write", lambda *changes: (disk_free.wait(60), write(*changes), written.set())
        )
        link = bench.join()
        bench.daemon.society.character("Ash")
        bench.ask(link, Tick(events=[Event(EventKind.ROUND_END)]))
        assert bench.ask(link, Tick(seq=1)) == Orders(seq=1)
        assert not written.is_set()
        disk_free.set()
        assert written.wait(60)
        assert set(store.load().characters) == {"Ash"}
        bench.daemon.close()


@pytest.mark.usefixtures("copying_baker")
def test_a_map_is_fetched_once_and_again_when_its_atlas_is_stale(start, atlas, tmp_path):
    bench, home = start(atlas=None), tmp_path / "home"
    fetched = (Welcome(1), -(-len(atlas) // 20_000))
    assert bench.upload(bench.link(), atlas) == fetched
    assert bench.upload(bench.link(), atlas, name="../../renamed") == (Welcome(1), 0)
    (cached,) = (path for path in tmp_path.rglob("*") if path.is_file())
    cached.write_bytes(b"damaged")
    assert bench.upload(bench.link(), atlas) == fetched
    (home / "maps").mkdir()
    (home / "maps" / "DE_Test.toml").write_text("an admin's notes")
    assert bench.upload(bench.link(), atlas) == fetched


@pytest.mark.usefixtures("copying_baker")
def test_the_cache_drops_its_oldest_atlas(start, atlas, tmp_path):
    old = tmp_path / "home/atlases/old.atlas"
    old.parent.mkdir(parents=True)
    old.write_bytes(bytes(2**21))
    bench = start(atlas=None, limits=Limits(atlas_cache_mb=1))
    assert bench.upload(bench.link(), atlas)[0] == Welcome(1)
    assert not old.exists()


def test_others_play_on_while_a_map_bakes_too_long(start, atlas, copying_baker, monkeypatch):
    bench = start(atlas=None, limits=Limits(bake_seconds=1.5))
    playing, waiting = bench.link(), bench.link()
    bench.upload(playing, atlas)
    monkeypatch.setattr(bake_process, "BAKER", (sys.executable, "-S", "-c", "import time; time.sleep(60)"))
    assert bench.ask(waiting, Hello(1, "slow", zlib.crc32(b"x"), 1)) == wire.NeedMap(1, 0)
    waiting.send(wire.MapChunk(1, 0, b"x"))
    assert [bench.ask(playing, Tick(1, seq)).seq for seq in range(5)] == list(range(5))
    assert "limits.bake_seconds" in bench.ask(waiting).reason


@pytest.mark.skipif(sys.platform == "win32", reason="needs kill -9")
@pytest.mark.parametrize("mishap", ["os.kill(os.getpid(), 9)", "sys.exit('No space left on device')"])
def test_an_interrupted_bake_is_tried_again_at_once_but_not_for_ever(
    start, atlas, tmp_path, monkeypatch, mishap
):
    def upload(condition, content):
        script = f"import os, shutil, sys\ninput()\nif {condition}: {mishap}\nshutil.copy(*sys.argv[1:3])"
        monkeypatch.setattr(bake_process, "BAKER", (sys.executable, "-S", "-c", script))
        return bench.upload(bench.link(), content)

    bench, tried = start(atlas=None), str(tmp_path / "tried")
    assert upload(f"not os.path.exists({tried!r}) and not os.mkdir({tried!r})", atlas)[0] == Welcome(1)
    refusal, fetches = upload("True", b"another map")
    assert "interrupted" in refusal.reason and fetches == 2


@pytest.mark.skipif(sys.platform == "win32", reason="needs kill -9")
@pytest.mark.parametrize("with_its_baker", [False, True])
def test_a_killed_brain_leaves_no_baker_and_no_folder(start, tmp_path, with_its_baker):
    """The baker inherits the writing end of a pipe, which therefore closes only when it ends."""
    baker = "import time, cobot.service.maps.baker as b; b.warm_up = lambda *_: time.sleep(60); b.main()"
    script = (
        "import functools, subprocess, sys, time; from cobot.service.maps import atlas_cache, bake_process\n"
        "subprocess.Popen = functools.partial(subprocess.Popen, pass_fds=[int(sys.argv[1])])\n"
        f"bake_process.BAKER = (sys.executable, '-c', {baker!r}); cache = atlas_cache.AtlasCache()\n"
        "bake = cache.bake(cache.entry_for('de_test', 1, 1), b'x'); print(flush=True); time.sleep(60)"
    )
    watched, held = os.pipe()
    command = [sys.executable, "-c", script, str(held)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, pass_fds=[held], start_new_session=True) as brain:
        os.close(held)
        brain.stdout.readline()
        start()
        assert any(tmp_path.rglob("baking-*")), "a living brain's folder must stay"
        (os.killpg if with_its_baker else os.kill)(brain.pid, signal.SIGKILL)
    with os.fdopen(watched, "rb") as pipe:
        ended = select.select([pipe], [], [], 30)[0]
    if not ended:
        os.killpg(brain.pid, signal.SIGKILL)
    if with_its_baker:
        start()
    assert ended and not any(tmp_path.rglob("baking-*"))


def test_a_bad_map_is_refused_with_the_cause(start):
    bench = start(atlas=None)
    assert "checksum" in bench.upload(bench.link(), b"not a map", crc=1)[0].reason
    assert "64 MB" in bench.ask(bench.link(), Hello(map_bytes=wire.MAX_MAP_BYTES + 1)).reason
    refusal, _ = bench.upload(bench.link(), b"not a map")
    assert isinstance(refusal, Refusal) and "cannot be baked" in refusal.reason
    assert bench.upload(bench.link(), b"not a map") == (refusal, 0)


def test_the_decoder_survives_fuzzing():
    verdicts = fuzz_decoder(10_000)
    assert min(verdicts["accepted"], verdicts["rejected"]) > 1000


def test_odd_ticks_to_the_real_mind_are_all_answered():
    answers = fuzz_daemon(600)
    assert set(answers) <= {"Orders", "Rejoin"}
    assert answers["Orders"] > 550


def test_a_server_that_sends_rubbish_disturbs_no_other(start):
    bench, dice = start(), random.Random(0)
    sane, broken = bench.join(), bench.link()
    samples = [path.read_bytes() for path in sorted(GOLDEN.glob("*.msgpack"))]
    for seq in range(20):
        for _ in range(50):
            broken.send(dice.choice((spoil_bytes, spoil_field))(dice.choice(samples), dice))
        assert bench.ask(sane, Tick(seq=seq)) == Orders(seq=seq)
