"""Asks a brain whether it is serving."""

import re
from pathlib import Path

from cobot.support.errors import CobotError, printable
from cobot.wire.codec import VersionMismatch
from cobot.wire.keys import ClientKeys
from cobot.wire.messages import VERSION, Refusal, Tick
from cobot.wire.transport import BridgeSocket, is_local


def check(address: str, timeout: float = 2.0, key_file: Path | ClientKeys | None = None) -> None:
    """Raises CobotError unless the brain's tick loop answers within `timeout` seconds, and it can save.

    The probe is a tick of no session, numbered 0. It gets a Rejoin, or a Refusal while saving fails.
    """
    is_local(address)  # refuses a malformed address
    address = re.sub(r"//(\*|0\.0\.0\.0):", "//127.0.0.1:", address).replace("//[::]:", "//[::1]:")
    keys = ClientKeys.read(key_file) if isinstance(key_file, Path) else key_file
    with BridgeSocket(address, keys) as link:
        link.send(Tick())
        try:
            answer = link.receive(timeout)
        except VersionMismatch as error:
            raise CobotError(
                f"the brain at {address} speaks protocol version {error.theirs}, not {VERSION}: "
                "install the same release on both sides"
            ) from None
    if isinstance(answer, Refusal):
        raise CobotError(f"the brain at {address} is playing but not saving: {printable(answer.reason)}")
    if answer is None:
        other_cause = "does not know these keys" if keys else "wants keys"
        raise CobotError(
            f"no brain answers at {address}: `cobot serve` is not running there, or {other_cause}"
        )
