"""An influence diagram whose states have names, as a researcher is given it."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from cobot.lab.diagrams.bifxml import as_bifxml
from cobot.social.diagrams.cells import Floats
from cobot.social.diagrams.influence_diagram import InfluenceDiagram
from cobot.support.errors import CobotError, missing_extra
from cobot.support.files import expanded, write_whole


class Diagram:
    def __init__(self, unnamed: InfluenceDiagram, states: Mapping[str, Sequence[str]]) -> None:
        self._diagram = unnamed.with_states(states)

    @property
    def model(self) -> Any:
        """A pgmpy `DiscreteBayesianNetwork`. A decision is a root node, to be given as evidence."""
        return self._diagram.network

    @property
    def states(self) -> dict[str, list[str]]:
        """By node."""
        return {node: list(self.model.get_cpds(node).state_names[node]) for node in self.model}

    @property
    def decisions(self) -> list[str]:
        return self._diagram.decisions

    @property
    def utilities(self) -> dict[str, tuple[list[str], Floats]]:
        """pgmpy has no utility nodes. Each is here, with its parents and a table with an axis for each."""
        return self._diagram.utilities

    def draw(self, file: str | Path) -> None:
        """The file's ending chooses the kind of picture, such as `.png`, `.svg` or `.pdf`."""
        try:
            from cobot.lab.diagrams.drawing import draw
        except ImportError:
            raise missing_extra("drawing a diagram needs matplotlib", "plot") from None
        draw(self._diagram, expanded(file))

    def write(self, file: str | Path) -> None:
        """As BIFXML, which `pyagrum.loadID` reads."""
        if (path := expanded(file)).suffix.lower() not in (".bifxml", ".xml"):
            raise CobotError(f"a diagram is written as BIFXML, so {path} must end in .bifxml or .xml")
        write_whole(path, as_bifxml(self._diagram, self.states))
