"""Messages to bytes and back. On the wire, a message is msgpack `[version, [tag, field, ...]]`."""

from typing import Generic, TypeVar

import msgspec

from cobot.support.errors import CobotError
from cobot.wire.messages import MAX_MESSAGE_BYTES, VERSION, FromBrain, FromBridge

Message = FromBridge | FromBrain
M = TypeVar("M")

_encoder = msgspec.msgpack.Encoder()
_envelope = msgspec.msgpack.Decoder(tuple[int, msgspec.Raw])


class BadMessage(CobotError):
    """Bytes that are not a message within the schema's limits."""


class VersionMismatch(BadMessage):
    """The other side speaks another version of the protocol."""

    def __init__(self, theirs: int) -> None:
        older = "bridge" if theirs < VERSION else "brain"
        super().__init__(
            f"protocol version {theirs} reached a brain that speaks version {VERSION}: upgrade the {older}"
        )
        self.theirs = theirs


def encode(message: Message) -> bytes:
    return _encoder.encode((VERSION, message))


class _Decoder(Generic[M]):
    def __init__(self, body: msgspec.msgpack.Decoder[M]) -> None:
        self._body = body

    def __call__(self, data: bytes) -> M:
        """Checks every type, range and length, and raises BadMessage for anything else."""
        if len(data) > MAX_MESSAGE_BYTES:
            raise BadMessage(f"a message of {len(data)} bytes is over the limit of {MAX_MESSAGE_BYTES}")
        try:
            version, body = _envelope.decode(data)
            if version != VERSION:
                raise VersionMismatch(version)
            return self._body.decode(body)
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
            raise BadMessage(f"unreadable message: {error}") from None


decode_from_bridge: _Decoder[FromBridge] = _Decoder(msgspec.msgpack.Decoder(FromBridge))
decode_from_brain: _Decoder[FromBrain] = _Decoder(msgspec.msgpack.Decoder(FromBrain))
