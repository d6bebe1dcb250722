"""Everything about the bots that outlasts a map: who they are, what they have seen, whom they trust."""

import hashlib
import hmac
from typing import NamedTuple, Self

import msgspec

from cobot.social.deception.probing import Probe
from cobot.social.diagrams.tables import CaseCounts, RoleTables, pack, unpack
from cobot.social.settings import Personality
from cobot.social.trust.records import TrustRecord
from cobot.support.errors import CobotError

HUMAN, BOT = "human:", "bot:"
"""These begin the keys under which a human and a bot are remembered."""
PLAYS = "plays"
"""The owner of the cases of called plays, which all bots share too."""
POOL = "pool"
"""The owner of the cases that all bots share."""
CRUDE_SHARE = 0.25
"""The share of tricksters who are crude. The rest are probing."""

_STRANGER = TrustRecord()


class Traits(msgspec.Struct):
    """A character, apart from its cases. A field's `name` is its key in stores and recordings."""

    honesty: float = msgspec.field(name="candour")
    """From 0 to 1. Characters below the `tricksters` setting lie."""
    aggressive: bool
    encounters: int = 0
    usual_spread: float = msgspec.field(default=0.0, name="habit")
    """The usual standard deviation of the utilities in its own lists."""
    trust_records: dict[str, TrustRecord] = msgspec.field(default_factory=dict, name="bonds")
    """By the key of each bot or human that it has dealt with."""
    probes: dict[str, Probe] = {}
    """As a probing trickster, what it has found out about each mate."""
    dossiers: dict[str, list[float]] = {}
    """What it has seen of each mate, kept only for a detector."""
    boldness: float = 0.7
    """As a probing trickster, how far it shades a list of plays, in standard deviations."""

    @classmethod
    def for_name(cls, name: str) -> Self:
        """A name always makes the same character, so that one seed gives one match."""
        digest = hashlib.sha256(name.encode()).digest()
        return cls(honesty=int.from_bytes(digest[:4]) / 2**32, aggressive=digest[4] < 128)

    def without_humans(self) -> Self:
        about_bots = {
            name: {key: entry for key, entry in value.items() if not key.startswith(HUMAN)}
            for name, value in msgspec.structs.asdict(self).items()
            if isinstance(value, dict)
        }
        return msgspec.structs.replace(self, **about_bots)


class Character:
    def __init__(self, name: str, traits: Traits, cases: CaseCounts) -> None:
        self.name = name
        self.key = BOT + name
        self.traits = traits
        self.cases = cases

    def personality(self, tricksters: float) -> Personality:
        if self.traits.honesty >= tricksters:
            return Personality.HONEST
        return Personality.CRUDE if self.traits.honesty < tricksters * CRUDE_SHARE else Personality.PROBING

    def trust_record(self, key: str) -> TrustRecord:
        return self.traits.trust_records.get(key, _STRANGER)


class Changes(NamedTuple):
    """What a store must write. It shares nothing with the society, so another thread may do so."""

    traits: list[tuple[str, str]]
    """Names, with traits in JSON."""
    cases: list[tuple[str, int, int, float]]
    """New counts, each led by its owner: POOL, PLAYS or a character's key."""


class _Snapshot(msgspec.Struct, array_like=True):
    tables: bytes
    salt: bytes
    """Empty, except in recordings of format 1."""
    cases: list[tuple[str, bytes]]
    """By owner, for those that have any."""
    characters: dict[str, Traits]


class Society:
    """One brain's characters, on all its servers, and the pool of all their cases."""

    def __init__(self, tables: RoleTables, salt: bytes = b"", pool: CaseCounts | None = None) -> None:
        self.tables = tables
        self.salt = salt
        self.pool = pool or CaseCounts()
        self.play_cases = CaseCounts()
        self.characters: dict[str, Character] = {}
        self.unsaved: set[str] = set()
        """Names of the characters that have changed since the last save."""

    @classmethod
    def shipped(cls) -> Self:
        return cls(RoleTables.shipped())

    def character(self, name: str) -> Character:
        if name not in self.characters:
            self.characters[name] = Character(name, Traits.for_name(name), CaseCounts())
            self.unsaved.add(name)
        return self.characters[name]

    def human_key(self, identity: str) -> str:
        return HUMAN + hmac.digest(self.salt, identity.encode(), "sha256")[:12].hex()

    def trust_records_on(self, key: str) -> dict[str, TrustRecord]:
        """By the name of each character that has had dealings with this player."""
        return {
            name: bot.traits.trust_records[key]
            for name, bot in self.characters.items()
            if key in bot.traits.trust_records
        }

    def take_changes(self) -> Changes:
        """Everything new since the last call."""
        changed = [self.characters[name] for name in sorted(self.unsaved)]
        owners = {POOL: self.pool, PLAYS: self.play_cases} | {bot.key: bot.cases for bot in changed}
        changes = Changes(
            [(bot.name, msgspec.json.encode(bot.traits).decode()) for bot in changed],
            [(owner, *key, count) for owner, cases in owners.items() for key, count in cases.unsaved.items()],
        )
        self.unsaved.clear()
        for cases in owners.values():
            cases.unsaved.clear()
        return changes

    def to_bytes(self) -> bytes:
        """For a recording, which may be passed on: it leaves out the salt and all that concerns humans."""
        owners = {POOL: self.pool, PLAYS: self.play_cases} | {
            bot.key: bot.cases for bot in self.characters.values()
        }
        cases = [(owner, each.to_bytes()) for owner, each in owners.items() if each.counts.any()]
        traits = {name: bot.traits.without_humans() for name, bot in self.characters.items()}
        return pack(_Snapshot(self.tables.packed, b"", cases, traits))

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        try:
            snapshot = msgspec.msgpack.decode(unpack(data, "the bots' saved state"), type=_Snapshot)
            cases = {owner: CaseCounts.from_bytes(packed) for owner, packed in snapshot.cases}
            society = cls(RoleTables.from_bytes(snapshot.tables), snapshot.salt, cases.get(POOL))
            society.play_cases = cases.get(PLAYS, society.play_cases)
            for name, traits in snapshot.characters.items():
                bot = society.characters[name] = Character(name, traits, CaseCounts())
                bot.cases = cases.get(bot.key, bot.cases)
        except (msgspec.DecodeError, ValueError) as error:
            raise CobotError(f"the bots' saved state is damaged: {error}") from error
        return society
