"""`cobot negotiate`: runs a written-down negotiation and explains it."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cobot.cli.lab.options import BrainOption
from cobot.cli.output import JsonFlag, print_json

if TYPE_CHECKING:
    from cobot.social.negotiation.scenario import ScenarioStep

app = typer.Typer()


@app.command()
def negotiate(
    file: Annotated[Path, typer.Argument(help="A scenario in JSON: rules, bots and their lists.")],
    brain: BrainOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Run one negotiation scenario and explain it step by step."""
    from cobot.social.negotiation.scenario import Scenario, run
    from cobot.support.documents import read_json

    scenario = read_json(Scenario, file)
    steps: Iterable[ScenarioStep] = run(scenario)
    if brain:
        from cobot.lab.matches.user_brains import scenario_rules

        with scenario_rules(brain, scenario.names) as rules:
            steps = list(run(scenario, rules))
    if as_json:
        print_json({"encounters": [_figures(step) for step in steps]})
    else:
        for number, step in enumerate(steps, 1):
            print(f"Encounter {number}")
            _explain(step)


def _figures(step: "ScenarioStep") -> dict[str, object]:
    from cobot.social.diagrams.cells import role_names

    return {
        "votes": step.verdict.votes.astype(int).tolist(),
        "excluded": step.verdict.excluded.nonzero()[0].tolist(),
        "final": step.verdict.final.round(6).tolist(),
        "chosen": step.verdict.chosen,
        "roles": role_names(step.verdict.chosen, len(step.own)),
        "trust": step.trust.round(6).tolist(),
    }


def _row(values: Iterable[float], digits: int = 1) -> str:
    return " ".join(f"{value:7.{digits}f}" for value in values)


def _explain(step: "ScenarioStep") -> None:
    from cobot.social.diagrams.cells import role_names

    verdict, bots = step.verdict, range(len(step.own))
    print("  1. Each bot sends a list of expected utilities.")
    for i in bots:
        print(f"     bot {i} believes {_row(step.own[i])}")
        told: dict[str, list[str]] = {}
        for k in bots:
            if k != i and (step.heard[k, i] != step.own[i]).any():
                told.setdefault(_row(step.heard[k, i]), []).append(str(k))
        for lie, receivers in told.items():
            print(f"       but sends    {lie}  to bot {', '.join(receivers)}")
    print("  2. They judge the lists and vote.")
    for k, i in zip(*(~verdict.votes).nonzero(), strict=True):
        gap = abs(step.heard[k, i] - step.own[k]).max()
        reason = (
            "it is not trusted" if verdict.passed[k, i] else f"its list is too far off, by up to {gap:.1f}"
        )
        print(f"     bot {k} votes bot {i} out: {reason}")
    for k, j in zip(*verdict.false_witness.nonzero(), strict=True):
        print(f"     bot {k} marks bot {j} down as a witness")
    excluded = ", ".join(f"bot {i}" for i in bots if verdict.excluded[i]) or "nobody"
    print(f"     excluded: {'everyone, so everyone counts' if verdict.excluded.all() else excluded}")
    print("  3. Each revises its list, and the revised lists that count are averaged.")
    for k in bots:
        print(f"     bot {k} revised  {_row(verdict.revised[k])}")
    print(f"     final          {_row(verdict.final)}")
    print(f"  4. Entry {verdict.chosen} wins: {', '.join(role_names(verdict.chosen, len(bots)))}.")
    print("  5. Trust is updated.")
    for k in bots:
        print(f"     bot {k} trusts   {_row(step.trust[k], 2)}")
