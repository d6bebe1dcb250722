"""Moves trust between the characters, who remember it, and the arrays that a negotiation works on."""

from collections.abc import Sequence

import numpy as np

from cobot.social.society import Character, Society
from cobot.social.trust.records import SELF_TRUST, TrustMatrix, TrustRecord


def recall_trust(bots: Sequence[Character]) -> TrustMatrix:
    records = [
        value for k in bots for i in bots for value in (SELF_TRUST if i is k else k.trust_record(i.key))
    ]
    return TrustMatrix(np.array(records).reshape(len(bots), len(bots), -1))


def remember_trust(society: Society, bots: Sequence[Character], trust_matrix: TrustMatrix) -> None:
    for bot, row in zip(bots, trust_matrix.records.tolist(), strict=True):
        for mate, record in zip(bots, row, strict=True):
            if mate is not bot:
                bot.traits.trust_records[mate.key] = TrustRecord._make(record)
        society.unsaved.add(bot.name)
