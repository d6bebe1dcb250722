"""Turns one recording into examples, for training or for testing."""

from collections import Counter
from dataclasses import replace
from itertools import combinations, cycle, islice, product
from math import ceil
from pathlib import Path
from statistics import median
from typing import TypeVar

import numpy as np

from cobot.lab.detection.recast_plays import read_calls, recast_calls
from cobot.lab.detection.renegotiation import Renegotiation
from cobot.lab.detection.samples import Samples, concatenate_samples
from cobot.lab.detection.scores import lying
from cobot.lab.playback.replay import recorded_society
from cobot.lab.recorded_encounters import EncounterLog, Ended, read_encounters
from cobot.service.storage.recorded_settings import recorded_teams
from cobot.social.diagrams.tables import RoleTables
from cobot.social.settings import SocialSettings
from cobot.social.society import Society
from cobot.support.errors import CobotError
from cobot.support.files import errors_naming
from cobot.wire.messages import Team
from cobot.wire.recording import Header, Recording
from cobot.world.rules import SIDES

TRICKSTERS = {"known": 0.25, "all": 0.4}
"""Tricksters' share of a cast. It sets the detector's prior, so training uses about a real server's."""
EXPERIENCE_LEVELS = (0, 300, 3000)
"""Encounters that the bots have already learned from, in different training casts."""
STRETCH = 3.0
SHIFT = 0.3
"""Training meets tables whose spread is up to STRETCH times less or more, and whose mean is SHIFT off."""
TRAINING_CASTS = 180
TEST_CASTS = 120
"""The least casts for each menu over all matches, so each match is cast more often when there are few."""
LONG_ENOUGH = 35
"""Encounters together that a cast's median pair should have. A short match is repeated to reach it."""
MOST_REPEATS = 10
T = TypeVar("T")


def _casts(kinds: str, menu: str = "thesis") -> list[SocialSettings]:
    chosen = {"recast": kinds, "tricksters": TRICKSTERS[kinds], "menu": menu}
    return [SocialSettings.model_validate(chosen | {"rules": rules}) for rules in ("default", "paper")]


def _evenly(options: list[T], least: float) -> list[T]:
    return options * ceil(least / len(options))


def _over_plays(recording: Recording, kinds: str, least: float, rng: np.random.Generator) -> list[Samples]:
    """Nothing, if the recording is older than the plays."""
    calls = read_calls(recording)
    casts = _evenly(_casts(kinds, "plays"), least) if calls else []
    return [recast_calls(calls, settings, rng) for settings in casts]


def training_examples(file: Path, matches: int, rng: np.random.Generator) -> dict[str, Samples]:
    """Only honest bots and the known kinds of trickster. The file is one of so many `matches`."""
    recording = Recording(file)
    log, tables = read_encounters(recording), _society(recording).tables
    parts = _over_plays(recording, "known", TRAINING_CASTS / matches, rng)
    for settings, past in _evenly(
        list(product(_casts("known"), EXPERIENCE_LEVELS)), TRAINING_CASTS / matches
    ):
        parts.append(recast(log, _distorted(tables, rng), settings, rng, past))
    samples = concatenate_samples(parts)
    # A trickster who has done nothing yet could only teach the network to suspect the innocent.
    return {"training": samples[samples["offended"] == lying(samples)]}


def _distorted(tables: RoleTables, rng: np.random.Generator) -> RoleTables:
    mean = tables.worth.mean()
    worth = mean + rng.uniform(-SHIFT, SHIFT) + (tables.worth - mean) * STRETCH ** rng.uniform(-1, 1)
    return replace(tables, worth=np.clip(worth, -1, 1))


def test_examples(file: Path, matches: int, rng: np.random.Generator) -> dict[str, Samples]:
    """Fresh casts of every kind, and the match as it was played."""
    recording = Recording(file)
    log, society = read_encounters(recording), _society(recording)
    casts = _evenly(_casts("all"), TEST_CASTS / matches)
    parts = [recast(log, society.tables, settings, rng) for settings in casts]
    return {
        "recast": concatenate_samples(parts + _over_plays(recording, "all", TEST_CASTS / matches, rng)),
        "as_played": _as_played(log, recording.header, society),
    }


def recast(
    log: EncounterLog, tables: RoleTables, settings: SocialSettings, rng: np.random.Generator, past: int = 0
) -> Samples:
    """The log's encounters from some point on, met by bots who have no opinion of each other yet."""
    squads = (entry.encounter.names for entry in log if isinstance(entry, Ended))
    pairs = Counter(pair for bots in squads for pair in combinations(sorted(bots), 2))
    if not pairs:
        return concatenate_samples([])
    renegotiation = Renegotiation(
        dict.fromkeys((Team.T, Team.CT), settings), Society(tables), int(rng.integers(1 << 32))
    )
    renegotiation.give_experience(log, past, rng)
    start, repeats = int(rng.integers(len(log))), min(MOST_REPEATS, LONG_ENOUGH / median(pairs.values()))
    renegotiation.play(islice(cycle(log), start, start + ceil(repeats * len(log))))
    return renegotiation.samples


def _society(recording: Recording) -> Society:
    with errors_naming(recording.path):
        return recorded_society(recording.header)


def _as_played(log: EncounterLog, header: Header, society: Society) -> Samples:
    """Samples from the real negotiations. Empty unless they give the thesis's roles as they were ordered."""
    try:
        recorded = recorded_teams(header)
        teams = {team: recorded[team] for team in SIDES}
    except (CobotError, KeyError):
        return concatenate_samples([])
    renegotiation = Renegotiation(
        {team: chosen.social for team, chosen in teams.items()}, society, header.seed
    )
    renegotiation.play(log)
    together = all(chosen.teamwork and chosen.social.menu == "thesis" for chosen in teams.values())
    return renegotiation.samples if renegotiation.as_ordered and together else concatenate_samples([])
