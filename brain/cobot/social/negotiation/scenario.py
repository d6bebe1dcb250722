"""The scenario files of `cobot negotiate`: negotiations written down as numbers, with no game."""

from collections.abc import Iterator
from typing import Annotated, NamedTuple, Self

import numpy as np
from pydantic import Discriminator, Field, Tag, model_validator

from cobot.social.deception.tricksters import CustomLies, Openings, deliver
from cobot.social.diagrams.cells import Floats
from cobot.social.negotiation.custom import NO_CUSTOM_RULES, CustomRules
from cobot.social.negotiation.voting import Judges, Verdict, limits_of
from cobot.social.settings import Thresholds, VotingRules
from cobot.social.trust.records import TrustMatrix, TrustRecord
from cobot.support.documents import Frozen

MAX_BOTS = 8

Utilities = list[Annotated[float, Field(ge=-1e12, le=1e12)]]


def _audience(sent: object) -> str:
    return "(each)" if isinstance(sent, list) and sent and isinstance(sent[0], list) else "(all)"


Sent = Annotated[
    Annotated[Utilities, Tag("(all)")] | Annotated[list[Utilities], Tag("(each)")], Discriminator(_audience)
]


class Exchange(Frozen):
    """What the bots believe and say in one encounter."""

    own: list[Utilities]
    sent: list[Sent] | None = None
    """For each bot, one list for everyone or one for each receiver. Its own list, unless given."""
    testimony: list[list[Annotated[float, Field(ge=0, le=1)]]] | None = None
    """What each bot says of its trust in each. The truth, unless given."""


class Scenario(VotingRules):
    initial_trust: tuple[float, float] = TrustRecord()[:2]
    bots: list[Thresholds] = Field(min_length=1, max_length=MAX_BOTS)
    encounters: list[Exchange]

    @property
    def names(self) -> list[str]:
        return [f"bot {seat}" for seat in range(len(self.bots))]

    @model_validator(mode="after")
    def _check_sizes(self) -> Self:
        trustworthy, dealings = self.initial_trust
        if not 0 <= trustworthy <= dealings or not dealings:
            raise ValueError("initial_trust: must be [a, b] with 0 <= a <= b and b > 0")
        size = len(self.bots)
        for number, exchange in enumerate(self.encounters):
            where = f"encounters[{number}]"
            _check_shape(f"{where}.own", exchange.own, size, 2**size)
            if exchange.testimony is not None:
                _check_shape(f"{where}.testimony", exchange.testimony, size, size)
            if exchange.sent is not None:
                _check_shape(f"{where}.sent", exchange.sent, size)
                for bot, sent in enumerate(exchange.sent):
                    shape = (size, 2**size) if _audience(sent) == "(each)" else (2**size,)
                    _check_shape(f"{where}.sent[{bot}]", sent, *shape)
        return self


def _check_shape(where: str, values: object, length: int, *inner: int) -> None:
    assert isinstance(values, list)
    if len(values) != length:
        raise ValueError(f"{where}: has {len(values)} entries, but needs {length} for this many bots")
    for index, value in enumerate(values if inner else ()):
        _check_shape(f"{where}[{index}]", value, *inner)


class ScenarioStep(NamedTuple):
    own: Floats
    heard: Floats
    verdict: Verdict
    trust: Floats


def run(scenario: Scenario, custom: CustomRules = NO_CUSTOM_RULES) -> Iterator[ScenarioStep]:
    size = len(scenario.bots)
    trust_matrix = TrustMatrix.of_strangers(size, TrustRecord(*scenario.initial_trust))
    judges = Judges(limits_of(scenario.bots), trust_matrix, np.zeros(size))
    for exchange in scenario.encounters:
        own = np.array(exchange.own)
        heard = np.stack([np.broadcast_to(sent, own.shape) for sent in exchange.sent or exchange.own], axis=1)
        if custom.lies:
            heard = _retold(own, heard, trust_matrix.trust, custom.lies)
        testimony = None if exchange.testimony is None else np.array(exchange.testimony)
        verdict = custom.agree(scenario, scenario.names, judges, own, heard, testimony)
        yield ScenarioStep(own, heard, verdict, trust_matrix.trust)


def _retold(own: Floats, written: Floats, trust: Floats, lies: CustomLies) -> Floats:
    """What is heard under a researcher's rule of lying. A false list in the file stands for a selfish one."""
    false = (written != own).any(axis=2)
    selfish, tricksters = (
        written[false.argmax(axis=0), range(len(own))],
        false.any(axis=0).nonzero()[0].tolist(),
    )
    heard = own[None].repeat(len(own), axis=0)
    for seat, sent in lies(Openings(own, selfish, trust, tricksters, None)).items():
        deliver(heard, seat, sent, int(selfish[seat].argmax()))
    return heard
