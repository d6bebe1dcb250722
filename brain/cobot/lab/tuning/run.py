"""One run of the genetic algorithm, kept in a folder so that it can be stopped and taken up again."""

import json
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, Literal

import msgspec
import numpy as np

from cobot.lab.matches.match import MatchResult, MatchSpec
from cobot.lab.tuning.general import GeneralPreset
from cobot.lab.tuning.genetics import Bits, breed, survivors
from cobot.lab.tuning.paper import PaperPreset
from cobot.lab.tuning.problem import TuningPlan, TuningProblem
from cobot.support.errors import CobotError
from cobot.support.files import write_whole

PROBLEMS: dict[str, type[TuningProblem]] = {"general": GeneralPreset, "paper": PaperPreset}
Play = Callable[[Sequence[MatchSpec]], Sequence[MatchResult]]


class Generation(msgspec.Struct):
    children: list[str]
    """Chromosomes, in ones and zeros."""
    scores: list[float]
    survivors: list[int]
    """Best first, numbered by birth over the whole run."""
    fitness: list[float]
    """The survivors' fitness, in the same order."""
    seconds: float


class _State(msgspec.Struct):
    format: Literal[1]
    plan: TuningPlan
    generations: list[Generation]


class TuningRun:
    def __init__(self, plan: TuningPlan, server: Path | None, folder: Path) -> None:
        self.plan, self.problem = plan, PROBLEMS[plan.preset](plan, server or Path())
        self.profile, self._file = folder / "profile.toml", folder / "run.json"
        self.generations = self._load() if self._file.exists() else []
        if self.profile.exists() and not self._file.exists():
            raise CobotError(f"{self.profile} is not from a run in that folder: choose another --out")
        folder.mkdir(parents=True, exist_ok=True)

    @property
    def best(self) -> Bits:
        chromosomes = self._all_chromosomes()
        return self.problem.refine_best(
            chromosomes[self.generations[-1].survivors[0]], chromosomes, np.array(self._scores())
        )

    def advance(self, play: Play) -> Generation:
        """Plays one more generation, and saves it with the best profile so far."""
        began, number, chromosomes = time.monotonic(), len(self.generations), self._all_chromosomes()
        rng = np.random.default_rng([self.plan.seed, number])
        parents = self.generations[-1].survivors if number else []
        children = (
            breed(chromosomes[parents], rng)
            if number
            else rng.random((self.plan.population, self.problem.bits)) < 0.5
        )
        scores = self.problem.scores(play(self.problem.matches(children, number, rng)))
        fitness = self.problem.fitness(np.vstack([chromosomes, children]), np.array(self._scores() + scores))
        kept = survivors(parents, range(len(chromosomes), len(fitness)), fitness)
        written = ["".join(map(str, child.astype(int))) for child in children]
        self.generations.append(
            Generation(written, scores, kept, fitness[kept].tolist(), time.monotonic() - began)
        )
        write_whole(self._file, msgspec.json.encode(_State(1, self.plan, self.generations)))
        self.write_profile()
        return self.generations[-1]

    def write_profile(self) -> None:
        lines = [
            "# Written by `cobot tune`. Load it with `cobot serve --config FILE`,",
            "# or with `cobot match --as cobot:profile=FILE`.",
            *_toml(self.problem.settings(self.best), "bots"),
        ]
        write_whole(self.profile, "\n".join([*lines, ""]).encode())

    def trial(self, play: Play, matches: int) -> dict[str, Any]:
        """Judges the best on seeds that played no part in choosing it; `matches` is for each map."""
        seed = int(np.random.default_rng([self.plan.seed, len(self.generations), 1]).integers(2**32))
        first = self._all_chromosomes()[: self.plan.population]
        return self.problem.verdict(play(self.problem.trial(self.best, first, matches, seed)))

    def _all_chromosomes(self) -> Bits:
        bits = [bit == "1" for generation in self.generations for bit in "".join(generation.children)]
        return np.array(bits, bool).reshape(-1, self.problem.bits)

    def _scores(self) -> list[float]:
        return [score for generation in self.generations for score in generation.scores]

    def _load(self) -> list[Generation]:
        try:
            state = msgspec.json.decode(self._file.read_bytes(), type=_State)
        except (msgspec.DecodeError, UnicodeDecodeError) as error:
            raise CobotError(f"{self._file} is damaged, or from another version: {error}") from None
        for name, ours in msgspec.structs.asdict(self.plan).items():
            if (theirs := getattr(state.plan, name)) != ours:
                raise CobotError(
                    f"{self._file} is a run with {name} {theirs!r}, not {ours!r}: "
                    "repeat its options to resume it, or choose another --out"
                )
        size = self.plan.population
        for count, each in enumerate(state.generations, 1):
            if not (
                {len(each.children), len(each.scores), len(each.survivors), len(each.fitness)} == {size}
                and all(len(child) == self.problem.bits and not child.strip("01") for child in each.children)
                and all(0 <= index < count * size for index in each.survivors)
            ):
                raise CobotError(f"{self._file} is damaged, or from another version: see generation {count}")
        return state.generations


def _toml(table: dict[str, Any], name: str) -> Iterator[str]:
    inner = {key: value for key, value in table.items() if isinstance(value, dict)}
    if rows := [f"{key} = {json.dumps(value)}" for key, value in table.items() if key not in inner]:
        yield from ["", f"[{name}]", *rows]
    for key, value in inner.items():
        yield from _toml(value, f"{name}.{key}")
