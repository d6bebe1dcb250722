"""Turns one recording into examples, for training or for testing."""

from collections import Counter
from dataclasses import replace
from itertools import combinations
from math import ceil
from pathlib import Path
from statistics import median

import numpy as np
from pydantic import ValidationError

from cobot.errors import CobotError
from cobot.lab.detection.logs import Log, Parting, read_log
from cobot.lab.detection.staging import Stage, Views, joined
from cobot.mind.settings import TeamSettings
from cobot.social.settings import SocialSettings
from cobot.social.society import Society
from cobot.social.tables import Tables
from cobot.wire.messages import Team
from cobot.wire.recording import Header, Recording

TRICKSTERS = 0.4
"""Their share of a fresh cast."""
RULES = ("default", "paper")
PASTS = (0, 300, 3000)
"""Encounters that the bots have behind them; a match is trained on with each, under both rules."""
STRETCH = 3.0
"""Training meets tables whose values are up to this many times smaller or larger."""
TEST_CASTS = 4
"""For each match and each set of rules."""
LONG_ENOUGH = 25
"""Encounters of the median pair. A shorter match is gone through again."""
MOST_REPEATS = 10


def training_examples(file: Path, rng: np.random.Generator) -> dict[str, Views]:
    """Only honest bots and the known kinds of trickster."""
    recording = Recording(file)
    log, tables = read_log(recording), _society(recording).tables
    parts = []
    for rules in RULES:
        for past in PASTS:
            worth = np.clip(tables.worth * STRETCH ** rng.uniform(-1, 1), -1, 1)
            settings = SocialSettings.model_validate({"rules": rules, "recast": "known"})
            parts.append(recast(log, replace(tables, worth=worth), settings, rng, past))
    return {"training": joined(parts)}


def test_examples(file: Path, rng: np.random.Generator) -> dict[str, Views]:
    """Fresh casts of every kind, and the match as it was played."""
    recording = Recording(file)
    log, society = read_log(recording), _society(recording)
    casts = [SocialSettings.model_validate({"rules": rules, "recast": "all"}) for rules in RULES] * TEST_CASTS
    return {
        "recast": joined([recast(log, society.tables, settings, rng) for settings in casts]),
        "as_played": _as_played(log, recording.header, society),
    }


def recast(
    log: Log, tables: Tables, settings: SocialSettings, rng: np.random.Generator, past: int = 0
) -> Views:
    """The log's encounters, met by strangers to each other whose personalities are drawn afresh."""
    squads = (entry.meeting.bots for entry in log if isinstance(entry, Parting))
    pairs = Counter(pair for bots in squads for pair in combinations(sorted(bots), 2))
    if not pairs:
        return joined([])
    teams = dict.fromkeys((Team.T, Team.CT), settings.model_copy(update={"tricksters": TRICKSTERS}))
    stage = Stage(teams, Society(tables), int(rng.integers(1 << 32)))
    stage.give_past(log, past, rng)
    for _ in range(min(MOST_REPEATS, ceil(LONG_ENOUGH / median(pairs.values())))):
        stage.play(log)
    return stage.views


def _society(recording: Recording) -> Society:
    try:
        return Society.from_bytes(recording.header.society) if recording.header.society else Society.shipped()
    except CobotError as error:
        raise CobotError(f"{recording.path}: {error}") from None


def _as_played(log: Log, header: Header, society: Society) -> Views:
    """Nothing, unless this release comes to the very roles that were ordered."""
    try:
        teams = {
            team: TeamSettings.model_validate_json(header.settings[team.name]) for team in (Team.T, Team.CT)
        }
    except (ValidationError, KeyError):
        return joined([])
    stage = Stage({team: chosen.social for team, chosen in teams.items()}, society, header.seed)
    stage.play(log)
    together = all(chosen.teamwork for chosen in teams.values())
    return stage.views if stage.as_ordered and together else joined([])
