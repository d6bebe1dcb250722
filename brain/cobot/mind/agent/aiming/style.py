"""An aim style: its file, the setting that names one, and its answer to a duel."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
from msgspec.structs import replace
from numpy.typing import ArrayLike

from cobot.mind.agent.aiming import coding
from cobot.mind.agent.aiming.coding import DECISION_OF, DECISIONS, FLAGS, INPUTS, OUTPUTS, TRIGGER
from cobot.mind.agent.aiming.mixture import Mixture
from cobot.support.model_files import Arrays, Format
from cobot.support.model_setting import reader, writer
from cobot.wire.messages import Aim, Duel, Item
from cobot.world.rules import holds

FORMAT = Format("aim model", 2)
KNIFE_RANGE = 250.0  # beyond it, the bridge takes nobody on with a knife
MOST_UNITS = 1024  # hidden ones in all, so that no file can slow a tick down
LARGEST_WEIGHT = 500.0  # so that nothing overflows
WIDEST_SPREAD = 4.0
PARTS = ("expert_first", "expert_second", "gate_first", "gate_second", "log_scatter")


@dataclass(frozen=True, eq=False)
class AimStyle:
    mixture: Mixture
    level: str  # the one whose hit rate is nearest to the teachers'
    spread: float = 1.0  # how many times as far off the head as they it aims

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> "AimStyle":
        first = arrays.numbers("expert_first", None, INPUTS + 1, None)
        gate = arrays.numbers("gate_first", 1, INPUTS + 1, None)
        experts, _, hidden = first.shape
        if not 0 < experts * max(hidden, 1) <= MOST_UNITS - gate.shape[2]:
            raise arrays.damaged(f"it needs an expert, and at most {MOST_UNITS} hidden units")
        mixture = Mixture.of(
            first,
            arrays.numbers("expert_second", experts, hidden + 1, len(OUTPUTS)),
            gate,
            arrays.numbers("gate_second", 1, gate.shape[2] + 1, experts * len(DECISIONS)),
            arrays.numbers("log_scatter", experts, 1, len(OUTPUTS) - FLAGS),
        )
        if any((abs(part) > LARGEST_WEIGHT).any() for part in mixture.parts):
            raise arrays.damaged(f"a weight is beyond {LARGEST_WEIGHT:g}")
        if not 1 / WIDEST_SPREAD <= (spread := arrays.number("spread")) <= WIDEST_SPREAD:
            raise arrays.damaged(f"its spread is not between {1 / WIDEST_SPREAD:g} and {WIDEST_SPREAD:g}")
        return cls(mixture, arrays.text("level"), spread)

    @property
    def arrays(self) -> dict[str, ArrayLike]:
        parts = dict(zip(PARTS, self.mixture.parts, strict=True))
        return {**parts, "level": self.level, "spread": self.spread}

    def aim(self, duel: Duel | None, rng: np.random.Generator) -> Aim:
        """Draws an expert by the gate, then a view from its scatter: the mean would outshoot the teacher.

        The weapon follows the blend, since each change of mind costs the time to draw.
        """
        if duel is None:
            return Aim()
        opinions = self.mixture.consult(np.array([coding.question(self._as_the_teacher(duel))]))
        whom, pull = rng.random(2)
        expert = int(opinions.shares[:, 0, DECISION_OF[FLAGS]].cumsum()[:-1].searchsorted(whom))
        answer, blend = opinions.answers[expert, 0], opinions.blend[0]
        view = answer[FLAGS:] + np.exp(self.mixture.log_scatter[expert, 0]) * rng.standard_normal(2)
        usable = [
            (liking, item)
            for liking, item in zip(blend, coding.arsenal(duel), strict=False)
            if item and (duel.range < KNIFE_RANGE if item == Item.KNIFE else holds(duel.loaded, item))
        ]
        liking, weapon = max(usable, default=(0.0, Item.NONE))
        off_pitch, off_yaw = (off * self.spread for off in coding.degrees(duel, view))
        fire = bool(pull < blend[TRIGGER])
        return Aim(duel.target, off_pitch, off_yaw, fire, weapon if liking > 0.5 else Item.NONE)

    def _as_the_teacher(self, duel: Duel) -> Duel:
        """With the spread taken out, so that it changes neither when the bot fires nor how it closes in."""
        return replace(
            duel,
            off_pitch=duel.off_pitch / self.spread,
            off_yaw=duel.off_yaw / self.spread,
            turn_pitch=duel.drift_pitch + (duel.turn_pitch - duel.drift_pitch) / self.spread,
            turn_yaw=duel.drift_yaw + (duel.turn_yaw - duel.drift_yaw) / self.spread,
        )


AimFile = Annotated[AimStyle, reader(FORMAT, AimStyle.from_arrays), writer(FORMAT)]
