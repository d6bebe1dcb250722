"""cobot replay"""

from pathlib import Path
from typing import Annotated

import typer

from cobot.cli.output import JsonFlag, print_json
from cobot.cli.radar import RadarFlag, showing
from cobot.errors import CobotError

app = typer.Typer()


@app.command()
def replay(
    file: Annotated[Path | None, typer.Argument(help="A recording [default: a bundled real one].")] = None,
    check: Annotated[bool, typer.Option("--check", help="Fail unless the orders are as expected.")] = False,
    update: Annotated[
        bool,
        typer.Option("--update", help="Write the expected orders anew, by default of all bundled files."),
    ] = False,
    radar: RadarFlag = False,
    as_json: JsonFlag = False,
) -> None:
    """Play a recording to the brain in place of the server, and show what the bots decide."""
    from cobot.lab.playback import replay as lab
    from cobot.lab.playback.commentary import Commentary
    from cobot.service.bundled import DEFAULT, bundled

    if update and radar:
        raise CobotError("--update plays no game to show: leave out --radar")
    if update:
        written = [str(lab.write_expected(path)) for path in ([file] if file else bundled())]
        print_json({"files": written}) if as_json else print("\n".join(written))
        return
    story = Commentary(lambda line: None) if as_json or check else Commentary(print)
    with showing(radar) as watch:
        result = lab.replay(file or DEFAULT, journal=story.note, observer=story.tick, watch=watch)
        if as_json:
            print_json(vars(result))
        else:
            times = result.tick_ms
            verdict = (
                f"{result.mismatches} mismatches" if result.compared else "another release's, so not compared"
            )
            cost = f"a tick took {times['p50']} ms (p99 {times['p99']} ms)"
            print(f"{result.ticks} ticks, {verdict}; {cost}.")
        if check and not result.compared:
            raise CobotError(
                "another release made the recording, so its orders prove nothing: run --update first"
            )
        if check and result.mismatches:
            raise CobotError(
                f"the orders differ on {result.mismatches} of {result.ticks} ticks, first at "
                f"{result.first_mismatch:.2f} s; after a deliberate change, give --update in place of --check"
            )
