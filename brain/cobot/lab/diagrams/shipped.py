"""`cobot.diagram`: the shipped influence diagrams, by name."""

from importlib.resources import files
from pathlib import Path
from typing import Literal, overload

import numpy as np

from cobot.lab.diagrams.named_diagram import Diagram
from cobot.lab.diagrams.play_diagram import OUTCOMES, PlayDiagram
from cobot.lab.diagrams.tilting import tilted
from cobot.social.diagrams import models
from cobot.social.diagrams.cells import GUNS, LEVEL_NAMES, MAX_SQUAD, ROLES, SIZES, Reach
from cobot.social.diagrams.plays.tables import FILE_FORMAT
from cobot.social.diagrams.tables import RoleTables
from cobot.support.documents import as_choice
from cobot.support.errors import CobotError
from cobot.support.files import expanded

_THESIS = {
    "strategy": models.strategy_diagram,
    "roles": models.roles_diagram,
    "personal": models.personal_diagram,
}


@overload
def diagram(name: Literal["plays"] = "plays", *, file: str | Path | None = None) -> PlayDiagram: ...
@overload
def diagram(name: str, *, size: int = 3, file: str | Path | None = None) -> Diagram: ...
def diagram(name: str = "plays", *, size: int = 3, file: str | Path | None = None) -> Diagram:
    """`plays`, or the thesis's `strategy`, `roles` or `personal` for a squad of that `size`.

    `file` is one from `cobot train plays` or `cobot train roles`, in place of the shipped one.
    """
    if (name := as_choice(name)) == "plays":
        if file:
            return PlayDiagram(FILE_FORMAT.load(expanded(file)))
        data = (files("cobot.social") / "data" / "plays.npz").read_bytes()
        return PlayDiagram(FILE_FORMAT.unpack(data, "the shipped diagram"))
    if name not in _THESIS:
        raise CobotError(f"there is no diagram {name!r}: choose plays, {', '.join(_THESIS)}")
    if not isinstance(size, int) or size not in SIZES:
        raise CobotError(f"a squad's size is from 1 to {MAX_SQUAD}, not {size!r}")
    tables = RoleTables.load(expanded(file)) if file else RoleTables.shipped()
    # These tables keep only each cell's mean score, on which alone a choice depends.
    unnamed = _THESIS[name](size, tilted(np.ones(len(OUTCOMES)), tables.worth))
    return Diagram(unnamed, {node: _thesis_states(node, size) for node in unnamed.network})


def _thesis_states(node: str, size: int) -> list[str]:
    match node.split("_"):
        case ["weapon", _]:
            return [gun.name.lower() for gun in GUNS]
        case ["enemy", "weapon"]:
            return [gun.name.lower() for gun in Reach]
        case ["role", _]:
            return list(ROLES)
        case ["distance"]:
            return ["near", "far"]
        case ["personality"]:
            return ["honest", "trickster"]
        case ["strategy"]:
            return [f"{count} suppress" for count in range(size + 1)]
        case [_, "number"]:
            return [str(count) for count in SIZES]
        case [*_, "outcome"]:
            return list(OUTCOMES)
    return list(LEVEL_NAMES)
