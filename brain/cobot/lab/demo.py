"""The demo: a sandbox match with a trickster on each team, and commentary."""

from collections import Counter
from collections.abc import Callable
from pathlib import Path

from cobot.lab.matches.contestants import Cobot
from cobot.lab.matches.match import MatchSpec
from cobot.lab.playback.commentary import Commentary
from cobot.lab.sandbox.match import play_sandbox
from cobot.mind.events import ClaimExposed, EncounterBegan, Negotiation, Note
from cobot.mind.settings import TeamSettings
from cobot.service.bundled import DEFAULT
from cobot.service.daemon_setup import MakeSpectator
from cobot.social.settings import Personality, SocialSettings
from cobot.wire.recording import Recording

TEAM_SIZE = 4


def _team_with(trickster: Personality) -> Cobot:
    return Cobot(settings=TeamSettings(social=SocialSettings(tricksters=0, cast=(trickster,))))


def _lies_caught(journal: list[Note]) -> Counter[str]:
    """A lie counts once, whether it was disbelieved at the time, exposed later, or both."""
    found: list[tuple[int, str]] = []
    for note in journal:
        match event := note.event:
            case Negotiation(number):
                found += [(number, name) for name in event.caught_lying]
            case ClaimExposed(number, name):
                found.append((number, name))
    return Counter(name for _, name in dict.fromkeys(found))


def play_demo(
    rounds: int,
    seed: int,
    store: Path | None,
    record: Path | None,
    say: Callable[[str], None],
    make_spectator: MakeSpectator | None = None,
) -> dict[str, object]:
    header = Recording(DEFAULT).header
    spec = MatchSpec(
        server=Path(),
        map=header.hello.map,
        us=_team_with(Personality.CRUDE),
        them=_team_with(Personality.PROBING),
        size=TEAM_SIZE,
        rounds=rounds,
        seed=seed,
        store=store,
        record=record,
        journal=True,
    )
    say(f"On {spec.map}, one terrorist lies crudely and one counter-terrorist lies with care.")
    commentary = Commentary(say)
    result = play_sandbox(
        spec, header.atlas, journal=commentary.note, observer=commentary.tick, make_spectator=make_spectator
    )
    events = [note.event for note in result.journal]
    encounters = sum(isinstance(event, EncounterBegan) for event in events)
    negotiations = [event for event in events if isinstance(event, Negotiation)]
    lies = Counter(name for each in negotiations for name in each.lied)
    worked = Counter(name for each in negotiations for name in each.gained_by_lying)
    caught = _lies_caught(result.journal)
    voted_out = Counter(name for each in negotiations for name in each.excluded)
    say(f"\nT {result.won}, CT {rounds - result.won}, after {len(negotiations)} negotiations.")
    for name in sorted(lies | voted_out):
        say(
            f"{name}: {lies[name]} lies, {worked[name]} worked, {caught[name]} caught, "
            f"voted out of {voted_out[name]} decisions."
        )
    return {
        "rounds": len(result.rounds),
        "encounters": encounters,
        "negotiations": len(negotiations),
        "won": {"t": result.won, "ct": rounds - result.won},
        "outcomes": Counter(each.outcome for each in result.rounds),
        "lies": lies,
        "worked": worked,
        "caught": caught,
        "voted_out": voted_out,
    }
