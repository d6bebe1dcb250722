"""An aim style: its file, the setting that names one, and what it does in a duel."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
from msgspec.structs import astuple, replace
from numpy.typing import ArrayLike

from cobot.mind.agent.aiming import features
from cobot.mind.agent.aiming.features import DECISION_OF, DECISIONS, FLAGS, INPUTS, OUTPUTS, TRIGGER
from cobot.mind.agent.aiming.mixture import Mixture
from cobot.support.model_files import Arrays, Format
from cobot.support.model_setting import reader, writer
from cobot.wire.messages import Aim, Duel, Hand, Item
from cobot.world.rules import holds

FORMAT = Format("aim model", 2)
KNIFE_RANGE = 250.0  # beyond it, the bridge takes nobody on with a knife
MOST_UNITS = 1024  # hidden ones in all, so that no file can slow a tick down
LARGEST_WEIGHT = 500.0  # so that nothing overflows
WIDEST_SPREAD = 4.0
LARGEST_HAND_NUMBER = 1e4  # the bridge narrows each to its own range


@dataclass(frozen=True, eq=False)
class AimStyle:
    mixture: Mixture
    level: str  # the one that it is an even match for, by sparring or else by the teachers' hit rate
    spread: float = 1.0  # it misses the head by this many times as much as the teachers do
    hand: Hand | None = None  # how the teachers move the view; None leaves that to the bridge

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> "AimStyle":
        first = arrays.numbers("expert_first", None, INPUTS + 1, None)
        gate = arrays.numbers("gate_first", 1, INPUTS + 1, None)
        experts, _, hidden = first.shape
        if not 0 < experts * max(hidden, 1) <= MOST_UNITS - gate.shape[2]:
            raise arrays.damaged(f"it needs an expert, and at most {MOST_UNITS} hidden units")
        mixture = Mixture(
            first,
            arrays.numbers("expert_second", experts, hidden + 1, len(OUTPUTS)),
            gate,
            arrays.numbers("gate_second", 1, gate.shape[2] + 1, experts * len(DECISIONS)),
            arrays.numbers("log_scatter", experts, 1, len(OUTPUTS) - FLAGS),
        )
        if any((abs(part) > LARGEST_WEIGHT).any() for part in mixture):
            raise arrays.damaged(f"a weight is beyond {LARGEST_WEIGHT:g}")
        if not 1 / WIDEST_SPREAD <= (spread := arrays.number("spread")) <= WIDEST_SPREAD:
            raise arrays.damaged(f"its spread is not between {1 / WIDEST_SPREAD:g} and {WIDEST_SPREAD:g}")
        hand = None
        if "hand" in arrays.named:
            numbers = arrays.numbers("hand", len(Hand.__struct_fields__))
            if (abs(numbers) > LARGEST_HAND_NUMBER).any():
                raise arrays.damaged(f"a number of its hand is beyond {LARGEST_HAND_NUMBER:g}")
            hand = Hand(*numbers.tolist())
        return cls(mixture, arrays.text("level"), spread, hand)

    @property
    def arrays(self) -> dict[str, ArrayLike]:
        hand = {"hand": astuple(self.hand)} if self.hand else {}
        return {**self.mixture._asdict(), "level": self.level, "spread": self.spread, **hand}

    def aim(self, duel: Duel | None, rng: np.random.Generator) -> Aim:
        """Picks an expert at random by the gate's shares, then a view at random from that expert's scatter.

        The experts' mean would aim better than the teacher. The weapon does follow the mean, since a random
        choice would keep switching weapons.
        """
        if duel is None:
            return Aim()
        prediction = self.mixture.predict(np.array([features.inputs_of(self._without_spread(duel))]))
        expert_draw, trigger_draw = rng.random(2)
        expert = int(prediction.shares[:, 0, DECISION_OF[FLAGS]].cumsum()[:-1].searchsorted(expert_draw))
        outputs, blend = prediction.outputs[expert, 0], prediction.blend[0]
        view = outputs[FLAGS:] + np.exp(self.mixture.log_scatter[expert, 0]) * rng.standard_normal(2)
        usable = [
            (preference, item)
            for preference, item in zip(blend, features.arsenal(duel), strict=False)
            if item and (duel.range < KNIFE_RANGE if item == Item.KNIFE else holds(duel.loaded, item))
        ]
        preference, weapon = max(usable, default=(0.0, Item.NONE))
        off_pitch, off_yaw = (off * self.spread for off in features.degrees_off(duel, view))
        fire = bool(trigger_draw < blend[TRIGGER])
        return Aim(duel.target, off_pitch, off_yaw, fire, weapon if preference > 0.5 else Item.NONE)

    def _without_spread(self, duel: Duel) -> Duel:
        """The duel as a teacher would be in it, so that the spread changes neither firing nor turning."""
        return replace(
            duel,
            off_pitch=duel.off_pitch / self.spread,
            off_yaw=duel.off_yaw / self.spread,
            turn_pitch=duel.drift_pitch + (duel.turn_pitch - duel.drift_pitch) / self.spread,
            turn_yaw=duel.drift_yaw + (duel.turn_yaw - duel.drift_yaw) / self.spread,
        )


AimFile = Annotated[AimStyle, reader(FORMAT, AimStyle.from_arrays), writer(FORMAT)]
