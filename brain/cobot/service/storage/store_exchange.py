"""Passes cases from one brain's store to another's. An export holds nothing about players."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated

from pydantic import Field, field_validator

from cobot.service.storage.store import Store
from cobot.social.diagrams.cells import CELLS, Outcome
from cobot.social.diagrams.tables import FORMAT
from cobot.support.documents import Frozen, read_json
from cobot.support.errors import CobotError
from cobot.support.files import write_whole

Row = tuple[
    Annotated[int, Field(ge=0, lt=CELLS)],
    Annotated[int, Field(ge=0, lt=len(Outcome))],
    Annotated[float, Field(ge=0, le=1e12)],
]


class Export(Frozen):
    format: int
    source: str = Field(pattern=r"^[0-9a-f]{16}$")
    cases: list[Row]

    @field_validator("format")
    @classmethod
    def _is_ours(cls, version: int) -> int:
        if version != FORMAT:
            raise ValueError(f"is {version}, and this cobot reads format {FORMAT}")
        return version


def export_cases(store: Store, file: Path) -> Export:
    """Writes a new file with the store's own cases. Merged ones are left out, so that none counts twice."""
    source, cases = store.own_cases()
    export = Export(format=FORMAT, source=source, cases=cases)
    if file.exists():
        raise CobotError(f"{file} exists already: choose another name")
    write_whole(file, export.model_dump_json().encode())
    return export


def read_exports(files: Sequence[Path]) -> dict[Path, Export]:
    return {file: read_json(Export, file) for file in files}


def merge_exports(store: Store, exports: Mapping[Path, Export]) -> dict[str, float]:
    """Merges all the exports or none, and returns the weight of every source now in the store."""
    ours, _ = store.own_cases()
    sources = {}
    for file, export in exports.items():
        if export.source == ours:
            raise CobotError(f"{file} was exported from this very store")
        sources[export.source] = export.cases
    store.merge(sources)
    return store.source_weights()
