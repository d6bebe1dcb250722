"""CURVE keys. The brain keeps its own pair and each server's public key; a server keeps one file."""

import re
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import zmq

from cobot.support.errors import CobotError
from cobot.support.private_files import hand_over, make_folder, private_opener

_Z85_KEY = re.compile(rb"[0-9a-zA-Z.\-:+=^!/*?&<>()\[\]{}@%$#]{40}")


class ClientKeys(NamedTuple):
    """What a server needs to reach a brain: the three words of its `keys.cfg`, in Z85."""

    brain: bytes
    public: bytes
    secret: bytes

    @classmethod
    def read(cls, path: Path) -> "ClientKeys":
        return cls(*_read(path, 3))


class Keyring:
    """The brain's folder of keys. Deleting `servers/NAME.public` shuts that server out."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._pair = folder / "brain.secret"
        self._servers = folder / "servers"

    def own(self) -> ClientKeys:
        """The brain's own key pair, arranged as a server's keys so that a health check can log in."""
        if not self._pair.is_file():
            raise CobotError(
                f"an address other than loopback needs keys, and {self.folder} has none: run `cobot keygen`"
            )
        public, secret = _read(self._pair, 2)
        return ClientKeys(public, public, secret)

    def admits(self, public: bytes) -> bool:
        """Reads the folder each time, so that a new key needs no restart."""
        for path in self._servers.glob("*.public"):
            with suppress(OSError):  # One server's file must not shut out the others.
                if path.read_bytes().strip() == public:
                    return True
        return public == self.own().public

    def issue(self, name: str, out: Path) -> bool:
        """Writes a server's key file and admits it. False when `out` already is that server's file."""
        if not re.fullmatch(r"\w[\w.-]{0,63}", name, re.ASCII):
            raise CobotError(f"the server's name {name!r} may hold only letters, digits, '.', '-' and '_'")
        listed = self._servers / f"{name}.public"
        for made_earlier in (self.folder, self._pair, self._servers, *self._servers.glob("*.public")):
            if made_earlier.exists():
                hand_over(made_earlier)
        if out.exists():
            keys = ClientKeys.read(out)
            if listed.exists() and keys[:2] == (self.own().public, *_read(listed, 1)):
                return False
            raise CobotError(f"{out} holds other keys than those of {name!r}: give another --out")
        if listed.exists():
            raise CobotError(f"{name!r} already has a key: choose another name, or delete {listed}")
        make_folder(self._servers)
        make_folder(out.parent)
        if not self._pair.exists():
            _write(self._pair, *zmq.curve_keypair())
        public, secret = zmq.curve_keypair()
        _write(out, self.own().public, public, secret)
        _write(listed, public)
        listed.chmod(0o644)  # It is no secret, and the brain may run as another user.
        return True


def _read(path: Path, count: int) -> list[bytes]:
    words = path.read_text(encoding="utf-8-sig", errors="replace").encode().split()
    if len(words) != count or not all(_Z85_KEY.fullmatch(word) for word in words):
        raise CobotError(f"{path} is not a key file: it should hold {count} words of 40 characters")
    return words


def _write(path: Path, *keys: bytes) -> None:
    with open(path, "xb", opener=private_opener) as file:
        file.write(b"".join(key + b"\n" for key in keys))
    hand_over(path)
