"""`cobot map`: bakes, describes, draws and adds to what the brain knows of a map."""

import sys
import tempfile
import time
import zlib
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cobot.cli.output import JsonFlag, checked_out_file, print_json
from cobot.support.errors import CobotError
from cobot.support.files import errors_naming, read_at_most, write_whole
from cobot.support.home import home

if TYPE_CHECKING:
    from cobot.service.maps.atlas_cache import AtlasCache
    from cobot.world.atlas import Atlas
    from cobot.world.importers.hints import HintFile

app = typer.Typer()
commands = typer.Typer(no_args_is_help=True, help="Bake, describe and draw maps, and import waypoints.")
app.add_typer(commands, name="map")

AnyFile = Annotated[Path, typer.Argument(help="A .bsp, .atlas, .graph, .pwf or .nav file, or .toml notes.")]


@commands.command()
def build(
    maps: Annotated[
        list[Path], typer.Argument(help="Maps' .bsp files, a folder of them, or a server's folder.")
    ],
    out: Annotated[Path | None, typer.Option(help="Also write one map's atlas to this file.")] = None,
    json: JsonFlag = False,
) -> None:
    """Bake maps' atlases now, with your files for them, and keep them for the brain."""
    if len(maps) > 1 or maps[0].is_dir():
        if out:
            raise CobotError("--out takes the atlas of one map: name one .bsp file")
        _build_all(list(dict.fromkeys(bsp for given in maps for bsp in _maps_at(given))), json)
        return
    if out:
        checked_out_file(out, "atlas", _is_atlas)
    atlas, seconds = _atlas_of(maps[0], afresh=True)
    if out:
        write_whole(out, atlas.to_bytes())
    _report(_facts_of(atlas) | {"seconds": round(seconds, 2)}, json)


@commands.command()
def info(file: AnyFile, json: JsonFlag = False) -> None:
    """Say what a file holds."""
    from cobot.world.atlas import Atlas

    found = _open(file)
    _report(_facts_of(found) if isinstance(found, Atlas) else {"format": found.format} | found.facts, json)


@commands.command()
def show(
    file: AnyFile,
    out: Annotated[Path | None, typer.Option(help="The picture to write. By default NAME.png, here.")] = None,
    json: JsonFlag = False,
) -> None:
    """Draw a map from above."""
    from cobot.world.atlas import Atlas
    from cobot.world.picture import draw_atlas, draw_hints

    found, out = _open(file), out or Path(f"{file.stem}.png")
    out = out if out.suffix else Path(f"{out}.png")
    if isinstance(found, Atlas):
        draw_atlas(found, out)
    else:
        draw_hints(found.hints, out)
    _report({"picture": str(out)}, json)


@commands.command("import")
def import_(
    file: Annotated[Path, typer.Argument(help="A .graph, .pwf or .nav file, or .toml notes.")],
    map_name: Annotated[
        str, typer.Option("--map", help="The map it is for. By default, the file's name.")
    ] = "",
    bsp: Annotated[
        Path | None, typer.Option(help="The map itself, to check the file against and bake.")
    ] = None,
    replace: Annotated[
        bool, typer.Option("--replace", help="Overwrite the map's file of this kind.")
    ] = False,
    json: JsonFlag = False,
) -> None:
    """Keep a file's links, spots and place names, for every later bake of its map."""
    from cobot.world.importers.files import SUFFIXES, read_hint_file

    extra, name = read_hint_file(file), map_name or (bsp or file).stem
    if Path(name).name != name:
        raise CobotError(f"{name!r} is not a map's name")
    if bsp and extra.bsp_size not in (0, bsp.stat().st_size):
        print(
            f"{file} was made for another build of the map; what does not fit is left out.", file=sys.stderr
        )
    kept, data = home() / "maps" / f"{name.lower()}{SUFFIXES[extra.format]}", file.read_bytes()
    if kept.exists() and kept.read_bytes() != data and not replace:
        raise CobotError(f"{kept} is there already: add --replace to overwrite it")
    facts = {"format": extra.format, **extra.facts, "kept_as": str(kept)}
    if bsp:
        facts["atlas"] = _facts_of(_keep_if_it_bakes(data, kept, bsp))
    else:
        _keep(data, kept)
    _report(facts, json)


def _maps_at(given: Path) -> list[Path]:
    from cobot.admin.installation import any_case

    if not given.is_dir():
        return [given]
    for place in ("cstrike/maps", "maps", "."):
        if found := sorted(any_case(given, place).glob("*.[bB][sS][pP]")):
            return found
    raise CobotError(f"there is no .bsp file in {given}, nor in its maps or cstrike/maps folder")


def _build_all(files: list[Path], json: bool) -> None:
    """A map that cannot be baked does not keep the others from it."""
    built, failed = {}, {}
    alike = Counter(bsp.stem for bsp in files)
    for bsp in files:
        name = bsp.stem if alike[bsp.stem] == 1 else str(bsp)
        try:
            atlas, seconds = _atlas_of(bsp, afresh=True)
        except (CobotError, OSError) as error:
            failed[name] = f"{bsp}: {error.strerror}" if isinstance(error, OSError) else str(error)
            print(failed[name], file=sys.stderr)
            continue
        built[name] = _facts_of(atlas) | {"seconds": round(seconds, 2)}
        if not json:
            unreachable = ", ".join(atlas.unreachable) or "none"
            line = f"{name:24} {atlas.mission.name.lower():8}{seconds:5.1f} s, unreachable: {unreachable}"
            print("".join(filter(str.isprintable, line)), flush=True)
    if json:
        print_json({"maps": built, "failed": failed})
    if failed:
        raise CobotError(f"{len(failed)} of {len(files)} maps could not be baked")


def _atlas_cache() -> "AtlasCache":
    from cobot.service.maps.atlas_cache import AtlasCache, learned_folder
    from cobot.service.settings import load_settings

    return AtlasCache(load_settings().limits, learned_folder())


def _bake(bsp: Path, data: bytes, extras: Sequence[Path]) -> tuple["Atlas", float]:
    """In this process, so that a mistake in an admin's file is an error. Gives the seconds that it took."""
    from rich.console import Console

    status = Console(stderr=True).status("Baking. The first bake also compiles, which takes a while.")
    with errors_naming(bsp), status:
        from cobot.world.bake.atlas_builder import bake

        began = time.perf_counter()
        return bake(data, extras), time.perf_counter() - began


def _atlas_of(bsp: Path, *, afresh: bool) -> tuple["Atlas", float]:
    cache = _atlas_cache()
    entry, data = cache.open_map(bsp)
    if not afresh and (cached := cache.load(entry)):
        return cached[0], 0.0
    atlas, seconds = _bake(bsp, data, entry.map_files)
    cache.keep(entry, atlas)
    return atlas, seconds


def _keep(content: bytes, kept: Path) -> None:
    kept.parent.mkdir(parents=True, exist_ok=True)
    write_whole(kept, content)


def _keep_if_it_bakes(content: bytes, kept: Path, bsp: Path) -> "Atlas":
    cache = _atlas_cache()
    entry, data = cache.open_map(bsp, kept.stem)
    with tempfile.TemporaryDirectory() as scratch:
        candidate = Path(scratch, kept.name)
        candidate.write_bytes(content)
        extras = {path.name: path for path in (*entry.map_files, candidate)}
        atlas, _ = _bake(bsp, data, [extras[name] for name in sorted(extras)])
    _keep(content, kept)
    cache.keep(cache.entry_for(kept.stem, zlib.crc32(data), len(data)), atlas)
    return atlas


def _is_atlas(file: Path) -> bool:
    from cobot.world.atlas import MAGIC

    with file.open("rb") as opened:
        return file.suffix.lower() == ".atlas" or opened.read(len(MAGIC)) == MAGIC


def _open(file: Path) -> "Atlas | HintFile":
    from cobot.world.atlas import MAX_STORED_BYTES, Atlas
    from cobot.world.importers.files import read_hint_file

    if file.suffix.lower() == ".bsp":
        return _atlas_of(file, afresh=False)[0]
    if not _is_atlas(file):
        return read_hint_file(file)
    with errors_naming(file):
        return Atlas.from_bytes(read_at_most(file, MAX_STORED_BYTES))


def _facts_of(atlas: "Atlas") -> dict[str, object]:
    from cobot.wire.messages import Move

    return {
        "format": "atlas",
        "mission": atlas.mission.name.lower(),
        "node_count": len(atlas.node_pos),
        "link_count": len(atlas.link_to),
        "spot_count": len(atlas.spot_node),
        "links": {move.name.lower(): n for move in Move if (n := int((atlas.link_move == move).sum()))},
        "objectives": [goal.name for goal in atlas.objectives],
        "unreachable": atlas.unreachable,
        "place_names": atlas.places,
    }


def _report(facts: dict[str, object], json: bool) -> None:
    if json:
        print_json(facts)
        return
    for name, value in facts.items():
        print(f"{name.replace('_', ' '):18} {''.join(filter(str.isprintable, _as_text(value))) or 'none'}")


def _as_text(value: object) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{name} {_as_text(each) or 'none'}" for name, each in value.items())
    if isinstance(value, list):
        return ", ".join(value)
    return "" if value is None else str(value)
