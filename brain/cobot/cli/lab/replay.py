"""`cobot replay`: plays a recording to the brain."""

import sys
from contextlib import redirect_stdout
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from cobot.cli.lab.options import UserBrainOption
from cobot.cli.output import JsonFlag, print_json
from cobot.cli.progress import say
from cobot.cli.radar_option import RadarFlag, showing_radar
from cobot.support.errors import CobotError, printable

app = typer.Typer()


@app.command()
def replay(
    file: Annotated[Path | None, typer.Argument(help="A recording [default: a bundled real one].")] = None,
    check: Annotated[bool, typer.Option("--check", help="Fail unless the orders are as expected.")] = False,
    update: Annotated[
        bool,
        typer.Option("--update", help="Write the expected orders anew, by default of all bundled files."),
    ] = False,
    t_brain: UserBrainOption = None,
    ct_brain: UserBrainOption = None,
    radar: RadarFlag = False,
    as_json: JsonFlag = False,
) -> None:
    """Play a recording to the brain in place of the server, and show what the bots decide."""
    from cobot.lab.playback import replay as lab
    from cobot.lab.playback.commentary import Commentary
    from cobot.service.bundled import DEFAULT, bundled
    from cobot.wire.messages import Team

    if update and radar:
        raise CobotError("--update plays no game to show: leave out --radar")
    brains = {Team.T: t_brain, Team.CT: ct_brain}
    if update:
        with redirect_stdout(sys.stderr):  # A brain of the user's may print.
            written = [str(lab.write_expected(path, brains)) for path in ([file] if file else bundled())]
        print_json({"files": written}) if as_json else print("\n".join(written))
        return
    commentary = (
        Commentary(lambda line: None) if as_json or check else Commentary(partial(print, file=sys.stdout))
    )
    with showing_radar(radar) as make_spectator:
        with redirect_stdout(sys.stderr):
            result = lab.replay(
                file or DEFAULT,
                journal=commentary.note,
                observer=commentary.tick,
                make_spectator=make_spectator,
                brains=brains,
            )
        if result.missing_brains:
            names = printable(" and ".join(result.missing_brains))
            say(f"CO-Bot thought in place of {names}, which played: name it with --t-brain or --ct-brain.")
        if as_json:
            print_json(vars(result))
        else:
            times = result.tick_ms
            verdict = f"{result.mismatches} mismatches" if result.compared else "not compared"
            cost = f"a tick took {times['p50']} ms (p99 {times['p99']} ms)"
            print(f"{result.ticks} ticks, {verdict}; {cost}.")
        if check and not result.compared:
            raise CobotError("another release or brain gave these orders: expect today's with --update")
        if check and result.mismatches:
            raise CobotError(
                f"the orders differ on {result.mismatches} of {result.ticks} ticks, first at "
                f"{result.first_mismatch:.2f} s; after a deliberate change, give --update in place of --check"
            )
