"""Decision and utility nodes on top of a pgmpy Bayesian network.

Source: the thesis's section 3.6. All evidence here is known before any decision is made, so a decision can
stand in the network as a root node, and conditioning on it is the same as making it.

Importing this module imports pgmpy, which takes seconds: a running brain never does.
"""

import json
import warnings
from collections.abc import Mapping, Sequence
from string import ascii_letters
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from cobot.social.diagrams.cells import Floats
from cobot.support.model_files import Arrays

# pgmpy warns about its own use of its deprecated modules.
with warnings.catch_warnings(action="ignore", category=FutureWarning):
    from pgmpy.factors.discrete import TabularCPD
    from pgmpy.inference import VariableElimination
    from pgmpy.models import DiscreteBayesianNetwork

_STEPS = 10_000
"""Stored probabilities are whole ten-thousandths, so that they are the same on any CPU."""


class InfluenceDiagram:
    def __init__(self) -> None:
        self.network = DiscreteBayesianNetwork()
        self.states: dict[str, Sequence[str]] = {}
        """Names for the nodes' states. Without them, states are numbers."""
        self.decisions: list[str] = []
        self.utilities: dict[str, tuple[list[str], Floats]] = {}

    def chance(self, name: str, parents: Sequence[str], table: Floats) -> None:
        """Adds or replaces a chance node. The table has an axis for each parent, then one for the node."""
        *shape, states = table.shape
        self.network.remove_cpds(*(cpd for cpd in self.network.cpds if cpd.variable == name))
        self.network.add_node(name)
        self.network.add_edges_from((parent, name) for parent in parents)
        names = {node: list(self.states[node]) for node in (name, *parents)} if self.states else {}
        self.network.add_cpds(
            TabularCPD(name, states, table.reshape(-1, states).T, list(parents), shape, state_names=names)
        )

    def evidence(self, name: str, states: int) -> None:
        """Adds a chance node that is always observed, and whose prior therefore does not matter."""
        self.chance(name, [], np.full(states, 1 / states))

    def decision(self, name: str, options: int) -> None:
        self.evidence(name, options)
        self.decisions.append(name)

    def utility(self, name: str, parents: Sequence[str], table: Floats) -> None:
        self.utilities[name] = (list(parents), table)

    def parents(self, node: str) -> list[str]:
        """In the order of its table's axes."""
        return list(self.network.get_cpds(node).variables[1:])

    def table(self, node: str) -> Floats:
        """As it is given to `chance`."""
        return np.moveaxis(np.array(self.network.get_cpds(node).values), 0, -1)

    def with_states(self, states: Mapping[str, Sequence[str]]) -> Self:
        """A copy in which the states have these names."""
        named = type(self)()
        named.states, named.decisions, named.utilities = dict(states), [*self.decisions], {**self.utilities}
        for node in self.network:
            named.chance(node, self.parents(node), self.table(node))
        return named

    @property
    def arrays(self) -> dict[str, ArrayLike]:
        """The whole diagram, to keep in a model file beside what was compiled from it."""
        parents = {node: self.parents(node) for node in self.network}
        utilities = {name: (given, table.tolist()) for name, (given, table) in self.utilities.items()}
        tables = {f"P({node})": np.rint(self.table(node) * _STEPS).astype("<u2") for node in parents}
        return {"diagram": json.dumps([parents, self.decisions, utilities]), **tables}

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> Self:
        diagram = cls()
        try:
            parents, diagram.decisions, utilities = json.loads(arrays.text("diagram"))
            for node, given in parents.items():
                table = arrays.numbers(f"P({node})", *[None] * (len(given) + 1))
                diagram.chance(node, given, table / table.sum(axis=-1, keepdims=True))
            diagram.utilities = {name: (given, np.array(table)) for name, (given, table) in utilities.items()}
            diagram.network.check_model()
        except (ValueError, TypeError, AttributeError, RecursionError) as error:
            raise arrays.damaged(f"its diagram cannot be read: {error}") from None
        return diagram

    def posterior(self, nodes: Sequence[str], given: Sequence[str]) -> Floats:
        """P(nodes | given), with an axis for each of `given`, then each of `nodes`."""
        order = [*given, *nodes]
        joint = VariableElimination(self.network).query(order, show_progress=False)
        table: Floats = joint.values.transpose([joint.variables.index(name) for name in order])
        return np.asarray(table / table.sum(axis=tuple(range(len(given), len(order))), keepdims=True))

    def expected_utility(self, name: str, given: Sequence[str]) -> Floats:
        """Compiles one utility node into a table with an axis for each of `given`."""
        parents, table = self.utilities[name]
        hidden = [parent for parent in parents if parent not in given]
        axis = dict(zip([*given, *hidden], ascii_letters, strict=False))
        inputs = ",".join("".join(axis[node] for node in nodes) for nodes in (axis, parents))
        sums = f"{inputs}->{ascii_letters[: len(given)]}"
        return np.asarray(np.einsum(sums, self.posterior(hidden, given), table))
