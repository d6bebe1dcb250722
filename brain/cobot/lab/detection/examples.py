"""Turns one recording into examples, for training or for testing."""

from collections import Counter
from dataclasses import replace
from itertools import combinations, cycle, islice, product
from math import ceil
from pathlib import Path
from statistics import median
from typing import TypeVar

import numpy as np

from cobot.lab.detection.renegotiation import Renegotiation, Views, joined
from cobot.lab.detection.scores import lying
from cobot.lab.playback.replay import recorded_society, recorded_teams
from cobot.lab.recorded_encounters import EncounterLog, Ended, read_encounters
from cobot.social.diagrams.tables import Tables
from cobot.social.settings import SocialSettings
from cobot.social.society import Society
from cobot.support.errors import CobotError
from cobot.support.files import errors_naming
from cobot.wire.messages import Team
from cobot.wire.recording import Header, Recording
from cobot.world.rules import SIDES

TRICKSTERS = {"known": 0.25, "all": 0.4}
"""Their share of a cast: about a server's in training, since it sets the prior, and more in a test."""
PASTS = (0, 300, 3000)
"""Encounters that the bots have behind them in training."""
STRETCH = 3.0
SHIFT = 0.3
"""Training meets tables whose spread is up to STRETCH times less or more, and whose mean is SHIFT off."""
TRAINING_CASTS = 180
TEST_CASTS = 120
"""In all, at least: the fewer the matches, the more often each is cast."""
LONG_ENOUGH = 35
"""Encounters that a cast's median pair goes through. A short match starts over."""
MOST_REPEATS = 10
T = TypeVar("T")


def _casts(kinds: str) -> list[SocialSettings]:
    chosen = {"recast": kinds, "tricksters": TRICKSTERS[kinds]}
    return [SocialSettings.model_validate(chosen | {"rules": rules}) for rules in ("default", "paper")]


def _evenly(options: list[T], least: float) -> list[T]:
    return options * ceil(least / len(options))


def training_examples(file: Path, matches: int, rng: np.random.Generator) -> dict[str, Views]:
    """Only honest bots and the known kinds of trickster. The file is one of so many `matches`."""
    recording = Recording(file)
    log, tables = read_encounters(recording), _society(recording).tables
    parts = []
    for settings, past in _evenly(list(product(_casts("known"), PASTS)), TRAINING_CASTS / matches):
        parts.append(recast(log, _distorted(tables, rng), settings, rng, past))
    views = joined(parts)
    # A trickster who has done nothing yet could only teach the network to suspect the innocent.
    return {"training": views[views["offended"] == lying(views)]}


def _distorted(tables: Tables, rng: np.random.Generator) -> Tables:
    mean = tables.worth.mean()
    worth = mean + rng.uniform(-SHIFT, SHIFT) + (tables.worth - mean) * STRETCH ** rng.uniform(-1, 1)
    return replace(tables, worth=np.clip(worth, -1, 1))


def test_examples(file: Path, matches: int, rng: np.random.Generator) -> dict[str, Views]:
    """Fresh casts of every kind, and the match as it was played."""
    recording = Recording(file)
    log, society = read_encounters(recording), _society(recording)
    casts = _evenly(_casts("all"), TEST_CASTS / matches)
    return {
        "recast": joined([recast(log, society.tables, settings, rng) for settings in casts]),
        "as_played": _as_played(log, recording.header, society),
    }


def recast(
    log: EncounterLog, tables: Tables, settings: SocialSettings, rng: np.random.Generator, past: int = 0
) -> Views:
    """The log's encounters from some point on, met by bots who have no opinion of each other yet."""
    squads = (entry.encounter.names for entry in log if isinstance(entry, Ended))
    pairs = Counter(pair for bots in squads for pair in combinations(sorted(bots), 2))
    if not pairs:
        return joined([])
    renegotiation = Renegotiation(
        dict.fromkeys((Team.T, Team.CT), settings), Society(tables), int(rng.integers(1 << 32))
    )
    renegotiation.give_experience(log, past, rng)
    start, repeats = int(rng.integers(len(log))), min(MOST_REPEATS, LONG_ENOUGH / median(pairs.values()))
    renegotiation.play(islice(cycle(log), start, start + ceil(repeats * len(log))))
    return renegotiation.views


def _society(recording: Recording) -> Society:
    with errors_naming(recording.path):
        return recorded_society(recording.header)


def _as_played(log: EncounterLog, header: Header, society: Society) -> Views:
    """Nothing, unless this release comes to the very roles that were ordered."""
    try:
        recorded = recorded_teams(header)
        teams = {team: recorded[team] for team in SIDES}
    except (CobotError, KeyError):
        return joined([])
    renegotiation = Renegotiation(
        {team: chosen.social for team, chosen in teams.items()}, society, header.seed
    )
    renegotiation.play(log)
    together = all(chosen.teamwork for chosen in teams.values())
    return renegotiation.views if renegotiation.as_ordered and together else joined([])
