"""What the tricksters of a squad say in a negotiation, and whether they then play the role they accepted.

Source: the thesis's section 8.4 (the crude lie) and 11.2 (alliances and false actions).
Bots are numbered by their seats in the squad. A list has one utility for each option.
"""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from cobot.social.deception.baiting import Baiting, MenuKnowledge, learn_from_votes
from cobot.social.deception.casting import Member
from cobot.social.deception.claims import Excuse
from cobot.social.deception.lie_strategies import crude_list, false_list
from cobot.social.deception.probing import Probe, targets
from cobot.social.diagrams.cells import Bools, Floats
from cobot.social.diagrams.honest_range import HonestRange
from cobot.social.settings import LieStrategy, Personality, SocialSettings


class Openings(NamedTuple):
    """How a squad stands before anyone has spoken. The lists are [seat, option]."""

    sincere: Floats
    selfish: Floats
    trust: Floats
    """[judge, subject]."""
    tricksters: list[int]
    honest_range: HonestRange | None


Lies = dict[int, dict[int, Floats | None]]
"""The lists sent, by trickster and victim. None is the truth."""
CustomLies = Callable[[Openings], Lies]
"""A researcher's rule. A trickster that it leaves out lies in its own way."""


@dataclass
class Statements:
    """All that a squad's members tell each other, true or not."""

    heard: Floats
    """The lists, [receiver, sender, option]."""
    testimony: Floats
    """What each says of its trust in each, [witness, subject]."""
    wanted: dict[int, int]
    """The option that each trickster hopes for."""
    sent: Lies = field(default_factory=dict)
    custom: Collection[int] = ()
    """The tricksters for whom a researcher's rule spoke."""
    excuses: list[Excuse] = field(default_factory=list)
    """The false claims that were made."""

    @property
    def liars(self) -> list[int]:
        return [i for i, lists in self.sent.items() if any(lie is not None for lie in lists.values())]


class Tricksters:
    def __init__(
        self, settings: SocialSettings, rng: np.random.Generator, custom_lies: CustomLies | None = None
    ) -> None:
        self._settings, self._rng, self._custom_lies = settings, rng, custom_lies
        self._negotiations: Counter[str] = Counter()  # by the key of a bot with a lie strategy
        self._baiting = Baiting(settings, rng)

    def speak(
        self,
        squad: Sequence[Member],
        sincere: Floats,
        selfish: Floats,
        trust: Floats,
        known: MenuKnowledge | None,
    ) -> Statements:
        """Without `known`, as with the thesis's menu, a trickster lies whatever the others may say."""
        tricksters = [i for i, member in enumerate(squad) if member.personality != Personality.HONEST]
        custom: Lies = {}
        if self._custom_lies:
            custom = self._custom_lies(
                Openings(sincere, selfish, trust, tricksters, known and known.honest_range)
            )
        # Under a researcher's rule of lying, a trickster is on its own.
        allies = [i for i in tricksters if i not in custom]
        allies = allies if self._settings.alliances and len(allies) > 1 else []
        said = Statements(
            heard=sincere[None].repeat(len(squad), axis=0),
            testimony=allied_testimony(trust, np.isin(range(len(squad)), allies)) if allies else trust,
            wanted={i: int(selfish[i].argmax()) for i in tricksters},
            custom=custom,
        )
        for i in tricksters:
            reported = said.testimony[:, i].tolist()
            victims = {k: reported[k] for k in range(len(squad)) if k != i and k not in allies}
            if i in custom:
                said.sent[i] = custom[i]
            elif known is None:
                said.sent[i] = self._lists_for(victims, squad, i, sincere[i], selfish[i])
            elif bait := self._baiting.lie(squad[i], i, sincere[i], selfish[i], known, [*victims.values()]):
                said.sent[i], said.wanted[i] = dict.fromkeys(victims, bait.told), bait.wish
                said.excuses += [bait.excuse] if bait.excuse else []
            deliver(said.heard, i, said.sent.get(i, {}), said.wanted[i])
        for excuse in said.excuses:  # It is said aloud, so allies hear it too, and play along.
            said.heard[:, excuse.seat] = said.heard[excuse.seat, excuse.seat]
        return said

    def observe_votes(self, squad: Sequence[Member], said: Statements, votes: Bools, baiting: bool) -> None:
        """Probing tricksters learn from each victim's vote how large a lie it lets pass."""
        for i, lists in said.sent.items():
            if squad[i].personality != Personality.PROBING or i in said.custom:
                continue
            if baiting:
                if all(excuse.seat != i for excuse in said.excuses):
                    learn_from_votes(squad[i].character, bool(votes[list(lists), i].all()))
            else:
                for k, lie in lists.items():
                    probe = squad[i].character.traits.probes[squad[k].character.key]
                    trust = float(said.testimony[k, i])
                    probe.observe(bool(votes[k, i]), lie is not None, trust, said.heard.shape[-1])

    def shirks(self, trickster: Member) -> bool:
        """Whether it drops a role that it accepted, given that it would rather play another."""
        if trickster.personality == LieStrategy.SHIRKING:
            return True
        return self._settings.rule_set.false_actions and self._rng.random() < self._settings.false_actions

    def _lists_for(
        self, victims: dict[int, float], squad: Sequence[Member], seat: int, sincere: Floats, selfish: Floats
    ) -> dict[int, Floats | None]:
        """What a trickster sends to each victim, given the trust that each has in it. None is the truth."""
        bot, personality = squad[seat]
        if personality == Personality.CRUDE:
            return dict.fromkeys(victims, crude_list(len(sincere), int(selfish.argmax())))
        if isinstance(personality, LieStrategy):
            self._negotiations[bot.key] += 1
            lie = false_list(personality, seat, sincere, selfish, self._negotiations[bot.key], self._rng)
            return dict.fromkeys(victims, lie)
        aims = targets(sincere, selfish)
        probes = {k: bot.traits.probes.setdefault(squad[k].character.key, Probe()) for k in victims}
        return {k: probe.lie(sincere, aims, victims[k]) for k, probe in probes.items()}


def deliver(heard: Floats, sender: int, sent: dict[int, Floats | None], wish: int) -> None:
    """Writes one trickster's lies into `heard`. His own revised list carries the boldest of them."""
    if lies := {k: lie for k, lie in sent.items() if lie is not None}:
        heard[list(lies), sender] = list(lies.values())
        heard[sender, sender] = max(lies.values(), key=lambda lie: lie[wish])


def allied_testimony(trust: Floats, allies: Bools) -> Floats:
    """Allies report full trust in each other and none in anyone else."""
    return np.where(allies[:, None], allies[None], trust)
