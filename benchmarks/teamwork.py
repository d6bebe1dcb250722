"""A coach's view of real-server matches: the score, why rounds were lost, how bots died, and the roles.

python benchmarks/teamwork.py --server DIR --as cobot:roles=fixed --against cobot:solo --even-money

It plays the same matches as `cobot match` does with these options. Who was seen first is known only when
the other side is CO-Bot too, since it comes from that side's own sightings.
"""

from collections import Counter
from multiprocessing import Pool
from pathlib import Path
from typing import Annotated

import typer

from cobot.lab.matches.contestants import parse_who
from cobot.lab.matches.match import MatchResult, MatchSpec, play_match, prepare
from cobot.lab.matches.report import report
from cobot.lab.matches.series import cores, schedule
from cobot.mind.events import EntryBegan, IntentionChanged, Note, PlayCalled
from cobot.wire.messages import Event, EventKind, Item, Team, Tick
from cobot.world.rules import SIDES

MAPS = "de_dust,de_dust2,de_nuke,de_train,cs_italy"
ENTRY_SECONDS = 6.0  # after a group sets off, within which a sighting or a death belongs to its entry
TRADE_SECONDS = 2.0
Counts = Counter[tuple[str, str]]


class Observed:
    """What the ticks show of one match."""

    def __init__(self, side: Team) -> None:
        self.side = side
        self.kills: list[Event] = []
        self.seen: list[tuple[float, set[int]]] = []  # those of ours whom the enemy saw at that time
        self.ours: set[int] = set()

    def tick(self, tick: Tick) -> None:
        self.ours |= {player.slot for player in tick.players or () if player.team == self.side}
        self.kills += [event for event in tick.events if event.kind == EventKind.KILL]
        for view in tick.views:
            if view.team != self.side and view.sightings:
                self.seen.append((tick.time, {sighting.slot for sighting in view.sightings}))

    def traded(self, death: Event) -> bool:
        return any(
            kill.target == death.actor and 0 <= kill.time - death.time <= TRADE_SECONDS for kill in self.kills
        )


def count_entries(observed: Observed, notes: list[Note], counts: Counts) -> None:
    stormers_deaths = {}
    for note in notes:
        if isinstance(note.event, EntryBegan) and len(group := note.event.slots) > 1:
            since, until = note.time, note.time + ENTRY_SECONDS
            shown = (
                slots
                for time, slots in observed.seen
                if since <= time < until and not slots.isdisjoint(group)
            )
            if first := next(shown, None):
                counts["First seen in an entry", "the stormer" if group[0] in first else "another"] += 1
            for kill in observed.kills:
                if kill.target == group[0] and since <= kill.time < until:
                    stormers_deaths[kill.time] = kill
    for death in stormers_deaths.values():
        counts["Stormers' deaths", "traded" if observed.traded(death) else "not traded"] += 1


def play(spec: MatchSpec) -> tuple[MatchResult, Counts]:
    observed, counts = Observed(spec.side), Counts()
    result = play_match(spec, observer=observed.tick)
    notes = [note for note in result.journal if note.team == spec.side]
    count_entries(observed, notes, counts)
    side = spec.side.name
    counts.update((f"Lost as {side}", each.outcome) for each in result.rounds if each.winner != spec.side)
    counts.update(("Plays", note.event.play) for note in notes if isinstance(note.event, PlayCalled))
    doing = [(note.time, note.event) for note in notes if isinstance(note.event, IntentionChanged)]
    for kill in observed.kills:
        if kill.target in observed.ours:
            last = (
                event.name
                for time, event in reversed(doing)
                if event.slot == kill.target and time < kill.time
            )
            counts["Died during", next(last, "wait")] += 1
        elif kill.actor in observed.ours:
            counts[f"Kills as {side}", Item(kill.value).name.lower()] += 1
    result.journal.clear()
    return result, counts


def main(
    server: Annotated[Path, typer.Option(envvar="COBOT_SERVER_DIR")],
    us: Annotated[str, typer.Option("--as")] = "cobot",
    against: str = "yapb:4",
    maps: Annotated[str, typer.Option("--map")] = MAPS,
    matches: int = 2,
    rounds: int = 20,
    seed: int = 0,
    even_money: bool = False,
    jobs: int | None = None,
) -> None:
    names = maps.split(",")
    template = MatchSpec(
        server,
        names[0],
        parse_who(against),
        parse_who(us),
        rounds=rounds,
        seed=seed,
        even_money=even_money,
        journal=True,
    )
    specs = schedule(template, names, SIDES, matches)
    for spec in specs[::matches]:
        prepare(spec)
    with Pool(jobs or cores()) as pool:
        played = pool.map(play, specs, chunksize=1)
    figures = report([result for result, _ in played])
    low, high = figures["interval"]
    print(f"Won {figures['won']} of {figures['rounds']}, {figures['win_rate']:.1%} ({low:.0%} to {high:.0%})")
    for title in ("sides", "maps"):
        print(", ".join(f"{name} {score['win_rate']:.0%}" for name, score in figures[title].items()))
    print({key: figures[key] for key in ("aim", "stuck_share", "tick_ms", "speedup")})
    counts = sum((each for _, each in played), Counts())
    for title in sorted({title for title, _ in counts}):
        shares = Counter({name: count for (kind, name), count in counts.items() if kind == title})
        listed = ", ".join(f"{name} {count / shares.total():.1%}" for name, count in shares.most_common(8))
        print(f"{title}, of {shares.total()}: {listed}")


if __name__ == "__main__":
    typer.run(main)
