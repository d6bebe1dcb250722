"""Drives the bridge inside native/fake_engine.cpp, against a scripted brain on a real socket."""

import os
import platform
import subprocess
import threading
import time
from typing import NamedTuple

import zmq

from cobot.wire.codec import decode_from_bridge, encode
from cobot.wire.messages import Hello, Orders, Phrase, Team, Tick, Welcome

GAME_LIBRARY = {"aarch64": "cs_arm64.so", "x86_64": "cs_amd64.so"}.get(platform.machine(), "cs.so")
MAP = bytes(range(256)) * 40


def sanitizer_options(leaks=False):
    """The search for leaks takes seconds on ARM, so only the tests that are about them ask for it."""
    return {**os.environ, "ASAN_OPTIONS": f"detect_leaks={leaks:d}"}


class Client(NamedTuple):
    slot: int
    userid: int
    bot: bool
    team: Team
    alive: bool
    moved_ms: int
    name: str


class Engine:
    """One fake server. Leaving it as a context fails the test if a sanitizer spoke."""

    def __init__(self, build, folder, files, leaks, metamod=False):
        self.lines = []
        for name, content in {"maps/one.bsp": MAP, "maps/two.bsp": MAP[::-1], **files}.items():
            (folder / "cstrike" / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / "cstrike" / name).write_bytes(content)
        (folder / "cstrike/dlls").mkdir()
        (folder / "cstrike/dlls" / GAME_LIBRARY).symlink_to(build / "fake_game.so")
        self._errors = folder / "stderr.txt"
        with self._errors.open("wb") as errors:
            self._process = subprocess.Popen(
                [build / "fake_engine", build / ("fake_metamod.so" if metamod else "bridge/cobot.so")],
                cwd=folder,
                env=sanitizer_options(leaks),
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=errors,
            )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.quit()

    def quit(self):
        if self._process.returncode is None:
            self._process.communicate(timeout=60)
            assert (self._process.returncode, self._errors.read_text()) == (0, "")

    def do(self, *commands):
        """Returns what these console lines printed."""
        first = len(self.lines)
        for command in commands:
            self._process.stdin.write(command.encode(errors="surrogateescape") + b"\n")
            self._process.stdin.flush()
            while (line := self._process.stdout.readline()) != b".\n":
                assert line, self._errors.read_text()
                self.lines.append(line.decode(errors="replace").rstrip("\n"))
        return self.lines[first:]

    def run(self, seconds, fps=100):
        return self.do(f"frames {round(seconds * fps)} {fps}")

    def until(self, condition):
        """Plays, giving the sockets real time, until something has happened."""
        deadline = time.monotonic() + 30
        while not condition():
            assert time.monotonic() < deadline, self.log
            self.run(0.1)
            time.sleep(0.01)

    @property
    def log(self):
        return [line.removeprefix("[CO-Bot] ") for line in self.lines if line.startswith("[CO-Bot] ")]

    def said(self, words):
        return sum(words in line for line in self.log)

    def clients(self):
        rows = (line.split("\t") for line in self.do("clients"))
        return [
            Client(int(slot), int(userid), kind == "bot", Team(int(team)), alive == "1", int(ms), name)
            for slot, userid, kind, team, alive, ms, name in rows
        ]

    def bots(self, team=None):
        return [it for it in self.clients() if it.bot and team in (None, it.team)]

    def human(self, team=Team.NONE, name="Player"):
        """Connects one, puts him on a side if one is given, and returns his slot."""
        slot = int(self.do(f'connect "{name}"')[0])
        assert slot, "the server is full"
        self.do(f"enter {slot}")
        if team != Team.NONE:
            self.do(f"as {slot} jointeam {team.value}", f"as {slot} joinclass 1")
        return slot


class Brain:
    """Welcomes each Hello and answers each Tick, unless `script` returns the replies to a message."""

    def __init__(self, address, script=lambda message: None, secret=None):
        self.heard = []
        self.script = script
        self.awake = threading.Event()
        self.awake.set()
        self._orders = []
        self._notices = []
        self._phrases = None
        self._stopping = False
        self._context = zmq.Context()
        self._socket = self._context.socket(zmq.ROUTER)
        if secret:
            self._socket.curve_server, self._socket.curve_secretkey = True, secret
        self._socket.bind(address)
        self.address = self._socket.last_endpoint.decode()
        self._thread = threading.Thread(target=self._serve)
        self._thread.start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()

    def stop(self):
        self._stopping = True
        self.awake.set()
        self._thread.join()
        self._context.destroy(linger=0)

    def order(self, *orders, notices=(), phrases=None):
        """These answer the next tick."""
        self._orders, self._notices = list(orders), list(notices)
        self._phrases = phrases and [Phrase(text) for text in phrases]

    def all(self, kind):
        return [message for message in self.heard if isinstance(message, kind)]

    def events(self, team=None):
        ticks = self.all(Tick)
        if team is None:
            return [event for tick in ticks for event in tick.events]
        return [event for tick in ticks for view in tick.views if view.team == team for event in view.events]

    def _serve(self):
        while not self._stopping:
            if not self._socket.poll(5):
                continue
            self.awake.wait()
            peer, data = self._socket.recv_multipart()
            message = decode_from_bridge(data)
            self.heard.append(message)
            replies = self.script(message)
            for reply in self._usual(message) if replies is None else replies:
                self._socket.send_multipart([peer, reply if isinstance(reply, bytes) else encode(reply)])

    def _usual(self, message):
        if isinstance(message, Hello):
            return [Welcome(message.epoch)]
        if not isinstance(message, Tick):
            return []
        reply = Orders(message.epoch, message.seq, self._orders, self._notices, self._phrases)
        self.order()
        return [reply]
