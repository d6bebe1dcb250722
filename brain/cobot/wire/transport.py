"""The two ends of the link: the brain's ROUTER, and a DEALER for whatever stands in for a bridge."""

import contextlib
import ipaddress
import math
from collections.abc import Iterator
from typing import Self

import zmq
from zmq.utils import z85

from cobot.support.errors import CobotError
from cobot.wire.codec import Message, decode_from_brain, encode
from cobot.wire.keys import ClientKeys, Keyring
from cobot.wire.messages import MAX_MESSAGE_BYTES, FromBrain

DEFAULT_ADDRESS = "tcp://127.0.0.1:27555"
ANY_LOOPBACK_PORT = "tcp://127.0.0.1:*"
QUEUED_MESSAGES = 256  # for each peer, each way

# Plain integers: arithmetic on pyzmq's enums costs more than a send.
_NOBLOCK, _MORE = int(zmq.NOBLOCK), int(zmq.SNDMORE)


def is_local(address: str) -> bool:
    """Whether only this machine can reach the address."""
    scheme, _, place = address.partition("://")
    if scheme == "ipc" and place:
        return True
    host, _, port = place.rpartition(":")
    if scheme != "tcp" or not host or not (port == "*" or (port.isdecimal() and int(port) < 65536)):
        raise CobotError(f"{address!r} is not an address such as {DEFAULT_ADDRESS}")
    try:
        return ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return host == "localhost"


class _Socket:
    def __init__(self, kind: int, address: str) -> None:
        self._context = zmq.Context()
        self._socket = self._context.socket(kind)
        self._socket.ipv6 = "[" in address
        self._socket.maxmsgsize = MAX_MESSAGE_BYTES

    def close(self) -> None:
        self._context.destroy(linger=0)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class BrainSocket(_Socket):
    """The brain's end. With a keyring, a peer whose key is not on it never completes the handshake."""

    def __init__(self, address: str, keyring: Keyring | None = None) -> None:
        if not is_local(address) and keyring is None:
            raise CobotError(f"{address} is open to other machines and needs keys: run `cobot keygen`")
        secret = keyring.own().secret if keyring else None
        super().__init__(zmq.ROUTER, address)
        self._keyring = keyring
        self._socket.hwm = QUEUED_MESSAGES
        self._socket.tcp_keepalive = 1
        self._poller = zmq.Poller()
        self._poller.register(self._socket, zmq.POLLIN)
        self._authenticator = self._context.socket(zmq.REP)
        if secret:
            self._authenticator.bind("inproc://zeromq.zap.01")
            self._poller.register(self._authenticator, zmq.POLLIN)
            self._socket.curve_server = True
            self._socket.curve_secretkey = secret
        try:
            self._socket.bind(address.replace("//localhost:", "//127.0.0.1:"))
        except zmq.ZMQError as error:
            self.close()
            raise CobotError(f"cannot listen on {address}: {zmq.strerror(error.errno or 0)}") from None
        self.address = self._socket.getsockopt_string(zmq.LAST_ENDPOINT)

    def wake_on(self, descriptor: int) -> None:
        """Makes `receive` stop waiting also when this file descriptor is readable."""
        self._poller.register(descriptor, zmq.POLLIN)

    def receive(self, timeout: float, most: int) -> Iterator[tuple[bytes, bytes]]:
        """Waits up to `timeout` seconds, then yields (peer, data) for what has arrived."""
        for socket, _ in self._poller.poll(math.ceil(timeout * 1000)):
            if socket is self._authenticator:
                self._answer_handshake()
        with contextlib.suppress(zmq.Again):
            for _ in range(most):
                peer, *_, data = self._socket.recv_multipart(_NOBLOCK)
                yield peer, data

    def send(self, peer: bytes, data: bytes) -> None:
        """Never waits: a ROUTER drops a message if its peer is gone or that peer's queue is full."""
        self._socket.send(peer, _MORE)
        self._socket.send(data)

    def _answer_handshake(self) -> None:
        """ZAP (ZeroMQ RFC 27), answered here since pyzmq's own handler needs a thread and an event loop."""
        version, request, *_, key = self._authenticator.recv_multipart()
        admitted = False
        with contextlib.suppress(CobotError, OSError):
            admitted = self._keyring is not None and self._keyring.admits(z85.encode(key))
        self._authenticator.send_multipart([version, request, b"200" if admitted else b"400", b"", b"", b""])


class BridgeSocket(_Socket):
    """The bridge's end, for replays, the sandbox and health checks."""

    def __init__(self, address: str, keys: ClientKeys | None = None) -> None:
        super().__init__(zmq.DEALER, address)
        if keys:
            self._socket.curve_serverkey, self._socket.curve_publickey, self._socket.curve_secretkey = keys
        try:
            self._socket.connect(address)
        except zmq.ZMQError as error:
            self.close()
            raise CobotError(f"cannot reach {address}: {zmq.strerror(error.errno or 0)}") from None

    def send(self, message: Message | bytes) -> None:
        self._socket.send(message if isinstance(message, bytes) else encode(message))

    def receive(self, timeout: float) -> FromBrain | None:
        """The next message, or None after `timeout` seconds."""
        if not self._socket.poll(math.ceil(timeout * 1000)):
            return None
        return decode_from_brain(self._socket.recv())
