"""What negotiation and lying are worth on a real server, five a side: each figure beside its target.

python benchmarks/negotiation_targets.py --server DIR --rounds-scale 0.1 [SERIES...]

At full scale it plays 19,000 rounds. The figures on roles, votes and lies come from our side of the series
that are played with default settings.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from math import ceil
from pathlib import Path
from typing import Annotated, NamedTuple

import typer

from cobot.lab.matches.contestants import parse_who
from cobot.lab.matches.match import MatchResult, MatchSpec
from cobot.lab.matches.report import score
from cobot.lab.matches.series import MatchRunner, schedule
from cobot.mind.events import BUY, ClaimExposed, JournalEvent, Negotiation, Option
from cobot.world.rules import SIDES

MAPS = "de_dust,de_dust2,de_nuke,de_train,cs_italy"
MATCH_ROUNDS = 15
CAST = "cobot:social.tricksters=0,social.false_actions=0"
TWO_CRUDE = "cobot:social.tricksters=0,social.cast=crude+crude"


class Series(NamedTuple):
    us: str
    them: str
    rounds: int
    target: str


WINS = {
    "yapb": Series("cobot", "yapb:4", 2000, "85%, and no map under 70%"),
    "solo": Series("cobot", "cobot:solo", 1000, "80%"),
    "fixed": Series("cobot", "cobot:roles=fixed", 1000, "60%"),
    "fixed-normal": Series("cobot:level=normal", "cobot:roles=fixed,level=normal", 1000, "60%"),
    "captain": Series("cobot", "cobot:roles=captain", 3000, "53%"),
}
DEATHS = {
    "crude": Series(f"{CAST},social.cast=crude,social.trust=false", "yapb:4", 1000, "25% fewer"),
    "probing": Series(f"{CAST},social.cast=probing", "yapb:4", 1000, "10% fewer"),
    "detected": Series(f"{CAST},social.cast=probing,social.detector=shipped", "yapb:4", 1000, ""),
    "sincere": Series(CAST, "yapb:4", 1000, "within 5%"),
}
HARM = {
    "naive": Series(f"{CAST},social.trust=false", f"{TWO_CRUDE},social.trust=false", 3000, "57%"),
    "wary": Series(CAST, TWO_CRUDE, 3000, "at most half of naive's lead"),
}
BASELINES = {"fixed-yapb": Series("cobot:roles=fixed", "yapb:4", 1000, "")}
SERIES = WINS | DEATHS | HARM | BASELINES


def matches_of(
    series: Series, server: Path, maps: list[str], scale: float, seed: int, record: Path | None
) -> list[MatchSpec]:
    """The maps and the sides take turns, so that a small scale leaves out the last of them."""
    them = series.them
    template = MatchSpec(
        server,
        maps[0],
        parse_who(them),
        parse_who(series.us),
        rounds=MATCH_ROUNDS,
        seed=seed,
        even_money=them.startswith("cobot"),
        record=record,
        journal=True,
    )
    count = max(1, ceil(series.rounds * scale / MATCH_ROUNDS))
    by_map = [
        schedule(template, [name], SIDES[n % 2 :] + SIDES[: n % 2], count) for n, name in enumerate(maps)
    ]
    return [spec for turn in zip(*by_map, strict=True) for spec in turn][:count]


def share(part: float, whole: float) -> str:
    return f"{part / whole:.1%} ({part:g} of {whole:g})" if whole else "nothing to measure"


def rounds_won(results: Sequence[MatchResult]) -> str:
    found, maps = score(results), {result.spec.map for result in results}
    worst, name = min((score([r for r in results if r.spec.map == name])["win_rate"], name) for name in maps)
    low, high = found["interval"]
    return f"{share(found['won'], found['rounds'])}, {low:.0%} to {high:.0%}; least on {name}, {worst:.0%}"


def deaths_beside_mates(results: Sequence[MatchResult]) -> str:
    """`social.cast` makes a trickster of the first bot by name."""
    own = mates = 0.0
    for result in results:
        ours = [player for player in result.players if player.team == result.spec.side]
        first, *others = sorted(ours, key=lambda player: player.name)
        own, mates = own + first.deaths, mates + sum(player.deaths for player in others) / len(others)
    return f"{own / mates - 1:+.1%} ({own:g} against {mates:g})" if mates else "nothing to measure"


def our_events(result: MatchResult) -> list[JournalEvent]:
    return [note.event for note in result.journal if note.team == result.spec.side]


def honest_seats(talk: Negotiation) -> list[int]:
    return [seat for seat, personality in enumerate(talk.personalities) if personality == "honest"]


def honest_favourites(talk: Negotiation) -> list[Option]:
    assert talk.debate
    return [talk.options[talk.debate.favourites[seat]] for seat in honest_seats(talk)]


def talk_rows(results: Sequence[MatchResult]) -> Iterator[tuple[str, str, str]]:
    talks = [event for result in results for event in our_events(result) if isinstance(event, Negotiation)]
    calls = [talk for talk in talks if talk.moment != BUY]
    yield "Squads with different roles", share(sum(len(set(c.roles)) > 1 for c in calls), len(calls)), "70%"
    for play, times in Counter(call.options[call.chosen].play for call in calls).most_common(1):
        yield f"The commonest play, {play}", share(times, len(calls)), "40% at most"
    debated = [talk for talk in talks if talk.debate]
    favourites = [honest_favourites(talk) for talk in debated]
    differ = sum(any(option != each[0] for option in each) for each in favourites)
    yield "Honest favourites differ", share(differ, len(debated)), "30%"
    on_play = sum(len({option.play for option in each}) > 1 for each in favourites)
    yield "  on the play, and not just on who goes first", share(on_play, len(debated)), ""
    out = sum(any(talk.bots[seat] in talk.excluded for seat in honest_seats(talk)) for talk in debated)
    yield "An honest bot is voted out", share(out, len(debated)), "under 2%"
    yield from lie_rows(results)


def lie_rows(results: Sequence[MatchResult]) -> Iterator[tuple[str, str, str]]:
    found: Counter[str] = Counter()
    for result in results:
        events = our_events(result)
        talks = [event for event in events if isinstance(event, Negotiation) and event.debate]
        exposed = {(event.negotiation, event.bot) for event in events if isinstance(event, ClaimExposed)}
        if any(len(honest_seats(talk)) < len(talk.bots) for talk in talks):
            found.update(rounds=len(result.rounds), with_lie=len({talk.round for talk in talks if talk.lied}))
        for talk, name in ((each, liar) for each in talks for liar in each.lied):
            assert talk.debate
            seat, gained = talk.bots.index(name), name in talk.gained_by_lying
            found.update(
                lies=1,
                gained=gained,
                for_gun=talk.moment == BUY,
                gun=gained and talk.moment == BUY,
                role=gained and talk.roles[seat] != talk.options[talk.debate.honest_choice].roles[seat],
                caught=name in talk.caught_lying or (talk.number, name) in exposed,
                claims=name in talk.debate.false_claims,
                exposed=(talk.number, name) in exposed,
            )
    yield "Rounds with a lie, in a team with a trickster", share(found["with_lie"], found["rounds"]), "33%"
    over_plays = found["lies"] - found["for_gun"]
    yield "Lies over plays that win him a role he prefers", share(found["role"], over_plays), "20%"
    yield "Lies for a gun that win it", share(found["gun"], found["for_gun"]), ""
    yield "All lies that win him something", share(found["gained"], found["lies"]), ""
    yield "Lies that are caught", share(found["caught"], found["lies"]), "25% to 75%"
    yield "False claims that are exposed", share(found["exposed"], found["claims"]), ""


def show(title: str, figure: str, target: str) -> None:
    print(f"| {title} | {figure} | {target} |", flush=True)


def main(
    server: Annotated[Path, typer.Option(envvar="COBOT_SERVER_DIR", help="With ReGameDLL and YaPB.")],
    names: Annotated[
        list[str] | None, typer.Argument(help=f"Of {', '.join(SERIES)}; all by default.")
    ] = None,
    rounds_scale: Annotated[float, typer.Option(min=0, help="The share of each series to play.")] = 1.0,
    maps: str = MAPS,
    seed: Annotated[int, typer.Option(min=0)] = 0,
    jobs: Annotated[int | None, typer.Option(min=1)] = None,
    record: Annotated[Path | None, typer.Option(help="Keep the matches here.")] = None,
) -> None:
    """Prints a Markdown table."""
    if unknown := set(names or ()) - SERIES.keys():
        raise typer.BadParameter(f"there is no series {min(unknown)!r}: choose from {', '.join(SERIES)}")
    print("| | Measured | Target |\n|---|---|---|")
    by_default: list[MatchResult] = []
    with MatchRunner(jobs=jobs) as runner:
        for name in names or SERIES:
            series = SERIES[name]
            results = runner.play(matches_of(series, server, maps.split(","), rounds_scale, seed, record))
            if name in DEATHS:
                show(f"{name}: his deaths beside his mates'", deaths_beside_mates(results), series.target)
                show("  rounds won", rounds_won(results), "")
            else:
                show(f"{name}: rounds won", rounds_won(results), series.target)
            by_default += results if name in WINS else []
            for title, figure, _ in lie_rows(results) if name in ("crude", "probing", "detected") else ():
                show(f"  {title.strip()}", figure, "")
    for row in talk_rows(by_default) if by_default else ():
        show(*row)


if __name__ == "__main__":
    typer.run(main)
