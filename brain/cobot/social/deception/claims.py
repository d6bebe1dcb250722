"""What a bot says of himself beside his list. Mates take his word, until they see otherwise."""

from enum import StrEnum
from typing import NamedTuple

from cobot.social.diagrams.cells import Floats


class Claim(StrEnum):
    LOW = "I'm low"
    """He is too hurt to go first."""
    NO_FLASH = "no flash"
    """A play that needs his flashbang cannot be run."""


class Excuse(NamedTuple):
    """A claim that would be false, and that no mate could yet disprove."""

    seat: int
    claim: Claim
    shift: Floats
    """What it would add to his list if it were true."""
