"""What the two environments have in common: PettingZoo's plumbing, and the checks on their options."""

from collections.abc import Mapping
from typing import Any, Self

import numpy as np

from cobot.support.documents import as_choice
from cobot.support.errors import CobotError, missing_extra
from cobot.wire.messages import Team

try:
    from gymnasium import spaces as spaces
    from pettingzoo import ParallelEnv
except ImportError:
    raise missing_extra("the environment needs PettingZoo", "env") from None

SEED_LIMIT = 1 << 24  # The seed reaches the server in a cvar, a float that holds 24 bits exactly.
SIDES = {"t": Team.T, "ct": Team.CT}

Infos = dict[str, dict[str, Any]]


def check_render_mode(render_mode: object) -> None:
    if render_mode is not None:
        raise CobotError("the environment draws nothing: render_mode can only be None")


def checked_side(side: str) -> Team:
    if (side := as_choice(side)) not in SIDES:
        raise CobotError(f"the side is 't' or 'ct', not {side!r}")
    return SIDES[side]


def check_count(name: str, value: object, least: int = 1, most: int | None = None) -> None:
    if not isinstance(value, int | np.integer) or not least <= value <= (most or value):
        raise CobotError(
            f"{name} is a whole number from {least} {f'to {most}' if most else 'up'}, not {value!r}"
        )


def check_actions(actions: object) -> None:
    if not isinstance(actions, Mapping):
        raise CobotError(f"step takes a dict of actions by agent, not a {type(actions).__name__}")


class MatchEnvironment(ParallelEnv):  # type: ignore[misc]
    """A subclass keeps the match in play as `_match`, and draws its seed from `_rng`."""

    render_mode = None

    def __init__(self) -> None:
        self._rng = np.random.default_rng()

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def __getstate__(self) -> dict[str, Any]:
        """Vector wrappers copy an environment by pickling it. A copy has no match and no seed yet."""
        return vars(self) | {"_match": None, "agents": [], "_rng": np.random.default_rng()}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
