"""The environment: an episode is a round, and an action is a role and a destination."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, ClassVar

import numpy as np

from cobot.lab.environment.backends import Backend, SandboxBackend, ServerBackend
from cobot.lab.environment.env_match import EnvMatch
from cobot.lab.environment.observations import Observation, feature_names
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
from cobot.lab.matches.game import check_playable
from cobot.lab.matches.match import MatchSpec, prepare
from cobot.lab.sandbox.match import MAX_TEAM, check_sandbox
from cobot.mind.strategy.destinations import destination_names
from cobot.service.maps.atlas_cache import AtlasCache
from cobot.support.errors import CobotError
from cobot.support.files import expanded
from cobot.wire.messages import Role, Team
from cobot.world.atlas import Atlas, Mission

WIN_REWARD = 1.0
KILL_REWARD = 0.1


def parallel_env(
    map: str = "de_dust",
    *,
    size: int = 5,
    server: str | Path | None = None,
    against: str | None = None,
    side: str = "t",
    ticks: int = 1,
    rounds: int = 15,
    render_mode: None = None,
) -> "Environment":
    """A PettingZoo parallel environment, in the sandbox or on the dedicated server in the folder `server`.

    Both teams are agents by default. `against` names an opponent, as in `cobot match`, and the agents then
    play only `side`. A step lasts `ticks` times 0.1 s. Money carries over within a match of `rounds` rounds.
    """
    check_render_mode(render_mode)
    check_count("size", size, most=MAX_TEAM)
    check_count("ticks", ticks)
    check_count("rounds", rounds)
    them = Cobot() if against is None else parse_who(against)
    folder = expanded(server or "")
    spec = MatchSpec(folder, str(map), them, side=checked_side(side), size=int(size), rounds=rounds)
    teams = [Team.T, Team.CT] if against is None else [spec.side]
    if server is None:
        atlas = check_sandbox(spec)[0]
        return Environment(spec, atlas, teams, ticks, partial(SandboxBackend, atlas=atlas))
    built = prepare(spec)
    atlas = AtlasCache().prepare(check_playable(spec.server, spec.map, [them]))
    if atlas.mission != Mission.BOMB:
        raise CobotError(f"the environment plays only bomb maps, and {spec.map} is none")
    return Environment(spec, atlas, teams, ticks, partial(ServerBackend, built=built))


class Environment(MatchEnvironment):
    """An action is `[role, destination]`, indexes into `roles` and `destinations`.

    `features` names the entries of an observation.
    """

    metadata: ClassVar[dict[str, Any]] = {"name": "cobot_v0", "render_modes": []}
    roles = (Role.NONE, Role.STORM, Role.SUPPRESS)

    def __init__(
        self,
        spec: MatchSpec,
        atlas: Atlas,
        teams: list[Team],
        ticks: int,
        open_backend: Callable[[MatchSpec], Backend],
    ) -> None:
        super().__init__()
        self._spec, self._atlas, self._ticks, self._open_backend = spec, atlas, ticks, open_backend
        self._team_and_index = {
            f"{team.name.lower()}_{i}": (team, i) for team in teams for i in range(spec.size)
        }
        self._teams = teams
        self._match: EnvMatch | None = None
        self.possible_agents, self.agents = list(self._team_and_index), list[str]()
        self.destinations = destination_names(atlas)
        self.features = feature_names(spec.size, spec.sides[spec.other_side][1])
        choices = [len(self.roles), len(self.destinations)]
        self.observation_spaces = {
            name: spaces.Box(0, 1, (len(self.features),)) for name in self._team_and_index
        }
        self.action_spaces = {name: spaces.MultiDiscrete(choices) for name in self._team_and_index}
        self._actions = {
            (role, number): (role, destination)
            for role in self.roles
            for number, destination in enumerate(self.destinations)
        }

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[dict[str, Observation], Infos]:
        """Goes on to the match's next round. A seed, or a round left unfinished, starts a new match."""
        if seed is not None:
            self._rng = np.random.default_rng(seed)
        match = self._match
        if not match or seed is not None or match.live or match.rounds >= self._spec.rounds:
            self.close()
            spec = replace(self._spec, seed=int(self._rng.integers(SEED_LIMIT)))
            match = self._match = EnvMatch(spec, self._atlas, self._teams, self._open_backend(spec))
        try:
            match.begin_round()
        except BaseException:
            self.close()
            raise
        self.agents = list(self._team_and_index)
        return self._observe(match), {name: {} for name in self.agents}

    def step(
        self, actions: Mapping[str, Any]
    ) -> tuple[dict[str, Observation], dict[str, float], dict[str, bool], dict[str, bool], Infos]:
        """An agent that is left out of `actions` keeps its last action."""
        match, acting = self._match, self.agents
        if not match or not acting:
            raise CobotError("no round is in play: call reset first")
        self._set_actions(match, actions)
        try:
            killers = match.play(self._ticks)
        except BaseException:
            self.close()
            raise
        observations = self._observe(match)
        rewards, ended = dict.fromkeys(acting, 0.0), dict.fromkeys(acting, False)
        infos: Infos = {name: {} for name in acting}
        living = sum(len(side.beliefs.bots) for side in match.sides.values())
        if killers or living != len(acting) or not match.live:
            for name in acting:
                team, number = self._team_and_index[name]
                slot = match.slots[team][number]
                alive = slot in match.sides[team].beliefs.bots
                rewards[name] = KILL_REWARD * killers.count(slot) + WIN_REWARD * (match.winner == team)
                ended[name] = not alive or not match.live
                if not match.live:
                    infos[name] = {"won": match.winner == team, "outcome": match.outcome}
            self.agents = [name for name in acting if not ended[name]]
        return observations, rewards, ended, dict.fromkeys(acting, False), infos

    def close(self) -> None:
        """Stops the server, if there is one. `reset` starts it again."""
        match, self._match, self.agents = self._match, None, []
        if match:
            match.close()

    def _set_actions(self, match: EnvMatch, actions: Mapping[str, Any]) -> None:
        check_actions(actions)
        checked = []
        for name, action in actions.items():
            try:
                team, number = self._team_and_index[name]
                chosen = self._actions[tuple(action.tolist() if hasattr(action, "tolist") else action)]
            except (KeyError, TypeError):
                if name not in self._team_and_index:
                    raise CobotError(f"there is no agent {name!r}") from None
                raise CobotError(f"{name}'s action {action!r} is not in {self.action_spaces[name]}") from None
            checked.append((match.sides[team], match.slots[team][number], chosen))
        for side, slot, chosen in checked:
            side.actions[slot] = chosen

    def _observe(self, match: EnvMatch) -> dict[str, Observation]:
        rows = {team: builder.observe() for team, builder in match.observation_builders.items()}
        where = self._team_and_index
        return {name: rows[where[name][0]][where[name][1]] for name in self.agents}
