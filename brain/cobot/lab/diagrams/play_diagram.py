"""The diagram of plays, to which a researcher can add nodes and plays for a team brain to use."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import TypeAdapter, ValidationError

from cobot.lab.diagrams.named_diagram import Diagram
from cobot.mind.perception.beliefs import Beliefs
from cobot.mind.plays import PLAYS, AnyPlay, Play
from cobot.social.diagrams.cells import MAX_SQUAD, Floats, Outcome
from cobot.social.diagrams.influence_diagram import InfluenceDiagram
from cobot.social.diagrams.plays.facts import MOMENTS, ROLES, STATES
from cobot.social.diagrams.plays.tables import FAIR, MOST_PLAYS, PlayTables
from cobot.support.errors import CobotError
from cobot.support.files import expanded
from cobot.support.model_files import Arrays, Format

OUTCOMES = tuple(outcome.name.lower() for outcome in Outcome)
SAVED_FORMAT = Format("extended diagram of plays", 1)
MOST_COMBINATIONS = 64
"""Of the added nodes' states. Each has a table of outcomes to itself."""


class PlayDiagram(Diagram):
    def __init__(self, arrays: Arrays) -> None:
        """`arrays` are from a file of `cobot train plays`."""
        self._tables = PlayTables.from_arrays(arrays)
        unnamed = InfluenceDiagram.from_arrays(arrays)
        named = {"play": self._tables.plays, "moment": [each.value for each in MOMENTS], "role": ROLES}
        super().__init__(unnamed, STATES | named | dict.fromkeys(("outcome", "own_outcome"), OUTCOMES))
        self._parents = {node: unnamed.parents(node) for node in unnamed.network}
        self._observers: dict[str, Callable[[Beliefs], str]] = {}
        self._variants: dict[str, list[Play]] = {}  # by the shipped play that they are like
        self._compiled: dict[tuple[int, ...], PlayTables] = {}
        self._compiled_from: list[object] = []

    def add_node(self, name: str, states: Sequence[str], observe: Callable[[Beliefs], str]) -> None:
        """Adds something that a squad knows, as a parent of `outcome`. Until it is trained, it has no effect.

        `observe` is given the team's beliefs at each call of a play, and returns one of the `states`.
        """
        if not isinstance(name, str) or name in (*self.model, *self.utilities):
            raise CobotError(f"a new node needs a name that the diagram does not have yet, not {name!r}")
        if isinstance(states, str) or not 1 < len({each for each in states if isinstance(each, str)}) == len(
            states
        ):
            raise CobotError(f"{name}'s states must be two or more different names, not {states!r}")
        if len(states) * np.prod(self._added_shape) > MOST_COMBINATIONS:
            raise CobotError(f"the added nodes may have {MOST_COMBINATIONS} combinations of states at most")
        diagram, self._observers[name] = self._diagram, observe
        diagram.states[name] = list(states)
        diagram.evidence(name, len(states))
        table = diagram.table("outcome")[..., None, :].repeat(len(states), axis=-2)
        diagram.chance("outcome", [*diagram.parents("outcome"), name], table)

    def add_play(self, name: str, like: str, **changes: Any) -> None:
        """Adds a shipped play with some fields changed. It is on the menu whenever that one is.

        Until it is trained, it has that play's probabilities.
        """
        plays, shipped = list(self._tables.plays), {play.name: play for play in PLAYS}
        if like not in shipped or like not in plays:
            raise CobotError(f"there is no shipped play {like!r}: choose from {', '.join(shipped)}")
        if name in plays or len(plays) >= MOST_PLAYS:
            raise CobotError(f"a new play needs a new name, and a diagram holds {MOST_PLAYS} plays at most")
        self._variants.setdefault(like, []).append(_changed(shipped[like], name, changes))
        rows, diagram = [*range(len(plays)), plays.index(like)], self._diagram
        self._tables = replace(self._tables, plays=(*plays, name), average=self._tables.average[rows])
        diagram.states["play"] = self._tables.plays
        diagram.evidence("play", len(rows))
        for node in self.model.get_children("play"):
            parents = diagram.parents(node)
            diagram.chance(node, parents, diagram.table(node).take(rows, axis=parents.index("play")))

    def train(
        self,
        rounds: int = 200,
        *,
        server: str | Path | None = None,
        maps: Sequence[str] = ("de_dust",),
        against: str = "cobot",
        seed: int = 0,
    ) -> int:
        """Plays with random calls, in the sandbox or on a `server`, and revises the outcomes' probabilities.

        Returns the number of calls that it learned from.
        """
        from cobot.lab.diagrams.revision import played_cases, revised

        cases = played_cases(self, rounds, expanded(server) if server else None, maps, against, seed)
        tables = self._diagram.table("outcome"), self._diagram.table("own_outcome")
        for node, table in zip(("outcome", "own_outcome"), revised(self, cases, *tables), strict=True):
            self._diagram.chance(node, self._diagram.parents(node), table)
        return len(cases)

    def save(self, file: str | Path) -> None:
        """Saves the probabilities, for `load`. The added nodes and plays stay in your code."""
        SAVED_FORMAT.save(expanded(file), self._diagram.arrays | {"states": repr(self.states)})

    def load(self, file: str | Path) -> None:
        """Takes the probabilities that a diagram with the same nodes and plays has saved."""
        arrays = SAVED_FORMAT.load(expanded(file))
        if arrays.text("states") != repr(self.states):
            raise CobotError(f"{file} has other nodes or plays: add the same ones, in the same order, first")
        self._diagram = InfluenceDiagram.from_arrays(arrays).with_states(self.states)

    def with_added(self, plays: Sequence[AnyPlay]) -> list[AnyPlay]:
        """The plays that fit a moment, and the added ones that are like them."""
        added = [
            each
            for play in plays
            for each in self._variants.get(play.name, ())
            if isinstance(each, type(play))
        ]
        return [*plays, *added]

    def observed(self, beliefs: Beliefs) -> tuple[int, ...]:
        """The number of each added node's state."""
        numbers = []
        for node, observe in self._observers.items():
            if (state := observe(beliefs)) not in (states := self._diagram.states[node]):
                raise CobotError(f"{node} was observed as {state!r}, which is none of {', '.join(states)}")
            numbers.append(states.index(state))
        return tuple(numbers)

    def tables(self, observed: tuple[int, ...]) -> PlayTables:
        """What a squad looks up when the added nodes are in these states. A new CPD has it compiled again."""
        if list(map(id, self.model.cpds)) != list(map(id, self._compiled_from)):
            self._compile()
        return self._compiled[observed]

    @property
    def _added_shape(self) -> list[int]:
        return [len(self._diagram.states[node]) for node in self._observers]

    def _compile(self) -> None:
        diagram, parents = self._diagram, self._parents
        group = diagram.expected_utility("swing", [*self._observers, *parents["outcome"]])
        own: Floats = diagram.posterior(["own_outcome"], parents["own_outcome"])
        common = replace(
            self._tables,
            own=diagram.expected_utility("own score", parents["own_outcome"]),
            survival=own[:, :, FAIR, Outcome.PARTIAL_WIN :].sum(axis=-1),
            enemies_there=diagram.posterior(["enemies_there"], parents["enemies_there"]),
            enemy_pace=diagram.posterior(["enemy_pace"], parents["enemy_pace"]),
        )
        self._compiled = {each: replace(common, group=group[each]) for each in np.ndindex(*self._added_shape)}
        self._compiled_from = list(self.model.cpds)


def _changed(play: Play, name: str, changes: dict[str, Any]) -> Play:
    fields = asdict(play) | {"name": name}
    if unknown := changes.keys() - fields.keys():
        raise CobotError(f"{play.name} has no {min(unknown)!r} to change: it has {', '.join(fields)}")
    try:
        changed = TypeAdapter(type(play)).validate_python(fields | changes)
    except ValidationError as error:
        problem = error.errors()[0]
        raise CobotError(f"{name}'s {problem['loc'][0]}: {problem['msg']}") from None
    if len(changed.roles) != MAX_SQUAD or not all(changed.roles):
        raise CobotError(f"{name}'s roles must be {MAX_SQUAD} of cobot.Role, in the order in which bots go")
    return changed
