"""Plays matches in which squads call their plays at random, and keeps the cases to learn the diagram from."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import product
from pathlib import Path

import msgspec
import zstandard

from cobot.lab.matches.contestants import Cobot, parse_who
from cobot.lab.matches.match import MatchResult, MatchSpec
from cobot.lab.matches.series import MatchRunner, schedule
from cobot.mind.events import PlayEnded, RoundDecided
from cobot.social.diagrams.plays.facts import Example
from cobot.support.errors import CobotError
from cobot.support.files import write_whole
from cobot.wire.messages import Team
from cobot.world.rules import SIDES, opponent

SUFFIX = ".cases"
ROUNDS = 10  # in a match: enough for a team to notice the enemy's habits
LINE_UPS = (  # The opponent, our level, players a side, and whether money is even. Matches take them in turn.
    ("yapb:4", "expert", 5, False),
    ("cobot:roles=random", "expert", 5, True),
    ("cobot:roles=fixed", "expert", 5, True),
    ("cobot:solo", "expert", 5, True),
    ("cobot:roles=random,level=normal", "normal", 5, False),
    ("yapb:4", "expert", 5, True),
    ("cobot:roles=fixed", "expert", 5, True),
    ("cobot:roles=random", "expert", 3, True),
    ("zbot:3", "hard", 4, False),
)
MAX_BYTES = 64 << 20


def training_matches(server: Path, maps: Sequence[str], rounds: int, seed: int) -> list[MatchSpec]:
    """About so many rounds in all, shared evenly among the maps, the sides and the line-ups."""
    count = -(-rounds // ROUNDS)
    template = MatchSpec(server, maps[0], parse_who("cobot"), rounds=ROUNDS, seed=seed, journal=True)
    seeds = (spec.seed for spec in schedule(template, maps[:1], SIDES, count))
    # Each line-up moves on to the next map at each turn, so that a short run has every map too.
    pairs = list(product(LINE_UPS, SIDES))
    kinds = (
        (maps[(number // len(pairs) + number % len(pairs) // 2) % len(maps)], *pairs[number % len(pairs)])
        for number in range(count)
    )
    return [
        replace(
            template,
            map=name,
            us=parse_who(f"cobot:roles=random,level={level}"),
            them=parse_who(them),
            side=side,
            size=size,
            even_money=even_money,
            seed=match_seed,
        )
        for match_seed, (name, (them, level, size, even_money), side) in zip(seeds, kinds, strict=False)
    ]


def gather(
    specs: Sequence[MatchSpec], folder: Path, runner: MatchRunner, progress: Callable[[int], None]
) -> None:
    """Writes a file of cases for each match. One that the folder has already is not played again."""
    files = [folder / f"{spec.map}-{spec.seed}{SUFFIX}" for spec in specs]
    missing = [(spec, file) for spec, file in zip(specs, files, strict=True) if not file.exists()]
    for start in range(0, len(missing), 2 * len(LINE_UPS)):
        batch = missing[start : start + 2 * len(LINE_UPS)]
        for result, (_, file) in zip(runner.play([spec for spec, _ in batch]), batch, strict=True):
            write_whole(file, zstandard.compress(msgspec.msgpack.encode(list(examples_in(result)))))
        progress(ROUNDS * (len(specs) - len(missing) + start + len(batch)))


def examples_in(result: MatchResult) -> Iterator[Example]:
    """Those of each side that called its plays at random."""
    spec = result.spec
    for team, who in spec.cobots.items():
        if who.settings.social.roles == "random" and who.settings.teamwork:
            yield from _examples_of(result, team)


def _examples_of(result: MatchResult, team: Team) -> Iterator[Example]:
    spec, cases = result.spec, []
    them, size = spec.sides[opponent(team)]
    style = (them.settings.teamwork, them.settings.social.roles) if isinstance(them, Cobot) else them
    handicaps = f"{spec.map} as {team.name}", f"against {size} of {style}"
    for note in result.journal:
        if note.team == team and isinstance(note.event, PlayEnded):
            cases.append(note.event.case)
        elif note.team == team and isinstance(note.event, RoundDecided):
            yield from (Example(case, note.event.won, handicaps) for case in cases)
            cases = []


def read_examples(folder: Path) -> list[Example]:
    examples = []
    for file in sorted(folder.glob(f"*{SUFFIX}")):
        try:
            with zstandard.open(file, "rb") as packed:
                examples += msgspec.msgpack.decode(packed.read(MAX_BYTES), type=list[Example])
        except (zstandard.ZstdError, msgspec.DecodeError) as error:
            raise CobotError(f"{file} is damaged: {error}") from None
    if not examples:
        raise CobotError(f"{folder} has no cases to learn from: give --server DIR to play for some")
    return examples
