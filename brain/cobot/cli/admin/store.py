"""`cobot store`: shows and backs up what the bots have learned, and shares it between brains."""

from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cobot.cli.output import JsonFlag, print_json
from cobot.support.errors import CobotError

if TYPE_CHECKING:
    from cobot.service.storage.store import Store

app = typer.Typer()
store_app = typer.Typer(
    no_args_is_help=True, help="Show, back up, export and merge what the bots have learned."
)
app.add_typer(store_app, name="store")

StorePath = Annotated[Path | None, typer.Option("--store", help="Another store than the one `serve` uses.")]


def _open(path: Path | None, *, create: bool = False) -> "closing[Store]":
    from cobot.service.settings import load_settings
    from cobot.service.storage.store import Store

    path = path or load_settings(None).store
    if not create and not path.exists():
        raise CobotError(f"there is no store at {path}")
    return closing(Store(path))


@store_app.command()
def show(path: StorePath = None, as_json: JsonFlag = False) -> None:
    """List the characters, how far each is trusted, and the merged sources."""
    from statistics import fmean

    from cobot.service.settings import load_settings

    tricksters = load_settings(None).bots.social.tricksters
    with _open(path) as store:
        bots, sources = store.characters(), store.source_weights()
    characters = [
        {
            "name": bot.name,
            "personality": bot.personality(tricksters),
            "aggressive": bot.traits.aggressive,
            "encounters": bot.traits.encounters,
            "trusted": fmean(
                [m.trust_record(bot.key).trust for m in bots if bot.key in m.traits.trust_records] or [0.5]
            ),
        }
        for bot in bots
    ]
    if as_json:
        print_json({"characters": characters, "sources": sources})
        return
    if not characters:
        print("No bot has finished a round with this store yet.")
    for row in characters:
        print("{name!r:26} {personality:8} {encounters:7} encounters, trusted {trusted:.0%}".format_map(row))
    _print_sources(sources)


@store_app.command()
def backup(
    file: Annotated[Path, typer.Argument(help="A new file.")],
    path: StorePath = None,
    as_json: JsonFlag = False,
) -> None:
    """Copy the whole store, also while the brain runs. The copy holds what the bots know of players."""
    with _open(path) as store:
        store.backup(file)
        characters = len(store.characters())
    if as_json:
        print_json({"file": str(file), "characters": characters})
    else:
        print(f"Wrote {file}, with {characters} characters.")


@store_app.command()
def export(
    file: Annotated[Path, typer.Argument(help="A new file.")],
    path: StorePath = None,
    as_json: JsonFlag = False,
) -> None:
    """Write this store's own cases for another brain. Nothing about players is included."""
    from cobot.service.storage.store_exchange import export_cases

    with _open(path) as store:
        written = export_cases(store, file)
    if as_json:
        print_json({"source": written.source, "counts": len(written.cases)})
    else:
        print(f"Wrote {len(written.cases)} counts to {file}, as source {written.source}.")


@store_app.command()
def merge(
    files: Annotated[list[Path], typer.Argument(help="Exports of other stores.")],
    path: StorePath = None,
    as_json: JsonFlag = False,
) -> None:
    """Pool other brains' cases from the next start. A source that disagrees with the rest counts for less."""
    from cobot.service.storage.store_exchange import merge_exports, read_exports

    exports = read_exports(files)
    with _open(path, create=True) as store:
        sources = merge_exports(store, exports)
    if as_json:
        print_json({"sources": sources})
    else:
        _print_sources(sources)


@store_app.command()
def use(
    file: Annotated[Path, typer.Argument(help="Tables from `cobot train roles`.")], path: StorePath = None
) -> None:
    """Have this store's bots start from your own role tables."""
    from cobot.social.diagrams.tables import RoleTables

    tables = RoleTables.load(file)
    with _open(path, create=True) as store:
        store.use_tables(tables)
    print("The bots will use these tables from the brain's next start.")


def _print_sources(sources: dict[str, float]) -> None:
    for source, weight in sources.items():
        print(f"Source {source} counts for {weight:.0%}.")
