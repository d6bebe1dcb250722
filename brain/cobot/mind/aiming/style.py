"""An aim style: its file, the setting that names one, and its answer to a duel."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
from numpy.typing import ArrayLike

from cobot.arrays import Arrays, Format
from cobot.mind.aiming import coding
from cobot.mind.aiming.coding import FLAGS, INPUTS, OUTPUTS, TRIGGER
from cobot.mind.aiming.mixture import Mixture
from cobot.model_setting import reader, writer
from cobot.wire.messages import Aim, Duel, Item
from cobot.world.rules import holds

FORMAT = Format("aim model", 1)
KNIFE_RANGE = 250.0  # beyond it, the bridge takes nobody on with a knife
MOST_UNITS = 1024  # hidden ones in all, so that no file can slow a tick down
LARGEST_WEIGHT = 500.0  # so that nothing overflows
PARTS = ("expert_first", "expert_second", "gate_first", "gate_second", "log_scatter")


@dataclass(frozen=True, eq=False)
class AimStyle:
    mixture: Mixture
    level: str  # the one whose hit rate is nearest to the teachers'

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
            arrays.numbers("gate_second", 1, gate.shape[2] + 1, experts),
            arrays.numbers("log_scatter", experts, 1, len(OUTPUTS) - FLAGS),
        )
        if any((abs(part) > LARGEST_WEIGHT).any() for part in mixture.parts):
            raise arrays.damaged(f"a weight is beyond {LARGEST_WEIGHT:g}")
        return cls(mixture, arrays.text("level"))

    @property
    def arrays(self) -> dict[str, ArrayLike]:
        return {**dict(zip(PARTS, self.mixture.parts, strict=True)), "level": self.level}

    def aim(self, duel: Duel | None, rng: np.random.Generator) -> Aim:
        """Draws an expert by the gate, then a view from its scatter: the mean would outshoot the teacher.

        The weapon follows the blend, since each change of mind costs the time to draw.
        """
        if duel is None:
            return Aim()
        opinions = self.mixture.consult(np.array([coding.question(duel)]))
        whom, pull = rng.random(2)
        expert = int(opinions.shares.ravel().cumsum()[:-1].searchsorted(whom))
        answer = opinions.answers[expert, 0]
        view = answer[FLAGS:] + np.exp(self.mixture.log_scatter[expert, 0]) * rng.standard_normal(2)
        usable = [
            (liking, item)
            for liking, item in zip(opinions.blend[0], coding.arsenal(duel), strict=False)
            if item and (duel.range < KNIFE_RANGE if item == Item.KNIFE else holds(duel.loaded, item))
        ]
        liking, weapon = max(usable, default=(0.0, Item.NONE))
        off_pitch, off_yaw = coding.degrees(duel, view)
        fire = bool(pull < answer[TRIGGER])
        return Aim(duel.target, off_pitch, off_yaw, fire, weapon if liking > 0.5 else Item.NONE)


AimFile = Annotated[AimStyle, reader(FORMAT, AimStyle.from_arrays), writer(FORMAT)]
