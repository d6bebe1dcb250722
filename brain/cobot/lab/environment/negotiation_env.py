"""The negotiation environment: an episode is a match, and agents send lists and vote for their bots."""

import weakref
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from numbers import Real
from pathlib import Path
from typing import Any, ClassVar

import numpy as np

from cobot.lab.environment.backends import MAX_PAUSE_SECONDS
from cobot.lab.environment.negotiation_match import Answers, NegotiationMatch, Play, Turn
from cobot.lab.environment.negotiation_observations import (
    MOST_OPTIONS,
    MOST_UTILITY,
    PHASES,
    PLAY_NAMES,
    Observation,
    observation_space,
    observe,
    utilities,
)
from cobot.lab.environment.pettingzoo_base import (
    SEED_LIMIT,
    Infos,
    MatchEnvironment,
    check_actions,
    check_count,
    check_render_mode,
    checked_side,
    spaces,
)
from cobot.lab.matches.contestants import Cobot, parse_who
from cobot.lab.matches.match import MatchSpec, play_match, prepare
from cobot.lab.sandbox.match import NAMES, check_sandbox, play_sandbox
from cobot.mind.events import Negotiation
from cobot.social.diagrams.cells import Floats
from cobot.social.settings import LieStrategy
from cobot.social.trust.memory import recall_trust
from cobot.support.errors import CobotError
from cobot.support.files import expanded

REWARDS = {"win": 1.0, "kill": 0.5, "death": -1.5}
"""In the proportions of a trickster's own stakes."""


def negotiation_env(
    map: str = "de_dust",
    *,
    size: int = 5,
    agents: int | None = None,
    team: str = "cobot:social.tricksters=0",
    against: str = "cobot",
    side: str = "t",
    rounds: int = 15,
    even_money: bool = False,
    rewards: Mapping[str, float] | None = None,
    server: str | Path | None = None,
    record: str | Path | None = None,
    render_mode: None = None,
) -> "NegotiationEnvironment":
    """A PettingZoo parallel environment, in the sandbox or on the dedicated server in the folder `server`.

    CO-Bot plays for `team`, but so many `agents`, all by default, speak and vote for its first bots.
    `rewards` says what a `win`, a `kill` or a `death` is worth. Each episode is saved in the folder `record`.
    """
    check_render_mode(render_mode)
    names = NAMES[ours := checked_side(side)]
    check_count("size", size, 2, len(names))
    check_count("agents", agents := size if agents is None else agents, 1, size)
    check_count("rounds", rounds)
    for name, value in (rewards or {}).items():
        if name not in REWARDS or not isinstance(value, Real) or not np.isfinite(float(value)):
            raise CobotError(f"rewards gives numbers to {', '.join(REWARDS)}, and not {value!r} to {name!r}")
    spec = MatchSpec(
        expanded(server or ""),
        str(map),
        them=parse_who(against),
        us=_with_agents(team, names[:size], agents),
        side=ours,
        size=int(size),
        rounds=rounds,
        even_money=even_money,
        record=None if record is None else expanded(record),
        pause=MAX_PAUSE_SECONDS,
    )
    play: Play
    if server is None:
        play = partial(play_sandbox, atlas=check_sandbox(spec)[1])
    else:
        play = partial(play_match, built=prepare(spec))
    return NegotiationEnvironment(spec, list(names[:size]), agents, REWARDS | dict(rewards or {}), play)


def _with_agents(team: str, names: tuple[str, ...], agents: int) -> Cobot:
    """An agent's bot is cast as a trickster, so that it may lie. The team's own `cast` is for its mates."""
    who = parse_who(team)
    if not isinstance(who, Cobot) or who.brain or not who.settings.teamwork:
        raise CobotError(f"the agents' team is cobot or cobot:OPTIONS, with no brain and not solo: {team!r}")
    social = who.settings.social
    if (social.roles, social.model) != ("learned", "personal"):
        raise CobotError(f"the bots of {team!r} exchange no lists, so the agents would have nothing to do")
    changes: dict[str, object] = {"cast": (LieStrategy.SELFISH,) * agents + social.cast}
    # Either would overrule what the agents had agreed.
    changes |= dict.fromkeys({"false_actions", "explore"} - social.model_fields_set, 0.0)
    settings = who.settings.model_copy(update={"social": social.model_copy(update=changes)})
    return replace(who, settings=settings, names=names, label="agents")


class NegotiationEnvironment(MatchEnvironment):
    """A negotiation takes two steps: the squad's agents send their lists, and then they vote."""

    metadata: ClassVar[dict[str, Any]] = {"name": "cobot_negotiation_v0", "render_modes": []}
    WAIT, SPEAK, VOTE = PHASES
    plays = PLAY_NAMES

    def __init__(
        self, spec: MatchSpec, team: list[str], agents: int, rewards: Mapping[str, float], play: Play
    ) -> None:
        super().__init__()
        self._spec, self._team, self._rewards, self._play = spec, team, rewards, play
        self._match: NegotiationMatch | None = None
        self._turn: Turn | None = None
        self.bots = {f"{spec.side.name.lower()}_{number}": team[number] for number in range(agents)}
        """The name of each agent's bot, as recordings have it."""
        self.possible_agents, self.agents = list(self.bots), list[str]()
        self.observation_spaces = {agent: observation_space(len(team)) for agent in self.bots}
        self.action_spaces = {
            agent: spaces.Dict(list=utilities(), votes=spaces.MultiBinary(len(team))) for agent in self.bots
        }

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[dict[str, Observation], Infos]:
        """Starts a new match, among bots who are strangers, and plays it up to the first negotiation."""
        self.close()
        if seed is not None:
            self._rng = np.random.default_rng(seed)
        spec = replace(self._spec, seed=int(self._rng.integers(SEED_LIMIT)))
        match = self._match = NegotiationMatch(spec, list(self.bots.values()), self._play)
        weakref.finalize(self, _stop, weakref.ref(match))
        self._advance(match, None)
        if not self._turn:
            raise CobotError("the match ended before any agent had a say: give it more rounds")
        self.agents = list(self.bots)
        return self._observe(match), self._infos(match)

    def step(
        self, actions: Mapping[str, Any]
    ) -> tuple[dict[str, Observation], dict[str, float], dict[str, bool], dict[str, bool], Infos]:
        """With no `list` an agent tells the truth, and with no `votes` it votes as CO-Bot would."""
        if not (match := self._match) or not self._turn:
            raise CobotError("no match is in play: call reset first")
        self._advance(match, self._answers(actions, self._turn))
        news, worth = match.news, self._rewards
        rewards = {
            agent: float(
                worth["win"] * news.wins + worth["kill"] * news.kills[bot] + worth["death"] * news.deaths[bot]
            )
            for agent, bot in self.bots.items()
        }
        self.agents = list(self.bots) if self._turn else []
        over = dict.fromkeys(self.bots, not self._turn)
        return self._observe(match), rewards, over, dict.fromkeys(self.bots, False), self._infos(match)

    def close(self) -> None:
        """Ends the match and its recording, and stops any server. `reset` starts again."""
        match, self._match, self.agents = self._match, None, []
        if match:
            match.stop()

    def _advance(self, match: NegotiationMatch, answers: Answers | None) -> None:
        try:
            self._turn = match.advance(answers)
        except BaseException:
            self.close()
            raise

    def _answers(self, actions: Mapping[str, Any], turn: Turn) -> Answers:
        check_actions(actions)
        squad, answers = turn.agenda.squad, Answers()
        part = "votes" if turn.hearing else "list"
        for agent, action in actions.items():
            if agent not in self.bots:
                raise CobotError(f"there is no agent {agent!r}")
            if not isinstance(action, Mapping) or action.keys() - {"list", "votes"}:
                raise CobotError(f"{agent}'s action is a dict with a 'list', 'votes', both or neither")
            if self.bots[agent] in squad and part in action:
                check = self._checked_votes if turn.hearing else self._checked_list
                answers[squad.index(self.bots[agent])] = check(agent, _numbers(action[part]), turn)
        return answers

    def _checked_list(self, agent: str, told: Floats, turn: Turn) -> Floats:
        options = len(turn.agenda.menu)
        if told.shape not in ((options,), (MOST_OPTIONS,)) or not (abs(told) <= MOST_UTILITY).all():
            limits = f"from -{MOST_UTILITY:g} to {MOST_UTILITY:g}"
            raise CobotError(
                f"{agent}'s list must have {MOST_OPTIONS} numbers {limits}, or one for each option"
            )
        return told[:options]

    def _checked_votes(self, agent: str, votes: Floats, turn: Turn) -> Floats:
        if votes.shape != (len(self._team),) or not np.isin(votes, (0, 1)).all():
            raise CobotError(
                f"{agent}'s votes must be a 0 or a 1 for each of the team's {len(self._team)} bots"
            )
        return votes[[self._team.index(name) for name in turn.agenda.squad]]

    def _observe(self, match: NegotiationMatch) -> dict[str, Observation]:
        trust = recall_trust([match.society.character(name) for name in self._team]).trust
        return {
            agent: observe(self.observation_spaces[agent], self._turn, bot, self._team, trust)
            for agent, bot in self.bots.items()
        }

    def _infos(self, match: NegotiationMatch) -> Infos:
        infos: Infos = {agent: {} for agent in self.bots}
        for agent, bot in self.bots.items():
            if self._turn and bot in self._turn.agenda.squad:
                infos[agent]["situation"] = self._turn.agenda.situation
            for ended in (each for each in match.news.negotiations if bot in each.bots):
                infos[agent] |= _result(ended, bot)
        return infos


def _result(negotiation: Negotiation, bot: str) -> dict[str, Any]:
    if not (debate := negotiation.debate):
        return {}
    gain = debate.selfish[bot][negotiation.chosen] - debate.selfish[bot][debate.honest_choice]
    return {"negotiation": negotiation, "gain": gain, "caught": bot in debate.caught}


def _numbers(given: object) -> Floats:
    """What is no array of numbers gives an empty one, which the caller then refuses."""
    try:
        return np.array(given, float)
    except (TypeError, ValueError):
        return np.zeros(0)


def _stop(match: "weakref.ref[NegotiationMatch]") -> None:
    if running := match():
        running.stop()
