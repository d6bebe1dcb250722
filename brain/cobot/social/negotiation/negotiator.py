"""How a squad comes by its roles, and what it learns afterwards.

Source: the thesis's decision processes, cooperative (section 7.2) and personal (8.4 and 9.3), and its false
actions (11.2). Under the default rules a bot also knows the pooled cases, and the squad sometimes explores.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import permutations
from typing import NamedTuple

import numpy as np

from cobot.social.deception.lie_strategies import KNOWN, UNSEEN, false_list
from cobot.social.deception.trickery import Probe, allied_testimony, crude_list, targets
from cobot.social.detection.clues import LEAST_DOUBT, Expectation, clues_in
from cobot.social.detection.dossiers import limit_trust, note_false_action, note_negotiation
from cobot.social.diagrams import cells
from cobot.social.diagrams.cells import MAX_SQUAD, Floats, Outcome, Reach, Situation
from cobot.social.diagrams.tables import MAIN_STAKE, SIDE_STAKE, Cases, Tables
from cobot.social.negotiation.custom import OUR_RULES, Rules
from cobot.social.negotiation.voting import Panel, Verdict, best, limits_of, negotiate
from cobot.social.settings import Kind, Personality, Ruse, SocialSettings
from cobot.social.society import Character, Society
from cobot.social.trust.trust import OWN_BOND, Bond, Ledger

_TRICKSTERS = {"known": KNOWN, "all": KNOWN + UNSEEN}


class Member(NamedTuple):
    character: Character
    personality: Kind


class Case(NamedTuple):
    """One finished encounter. The group has no outcome when nobody on either side died."""

    situation: Situation
    played: int
    group: Outcome | None
    own: tuple[Outcome, ...]


@dataclass
class Debate:
    """What was said in a negotiation."""

    sincere: Floats
    heard: Floats
    """[receiver, sender, distribution]."""
    verdict: Verdict
    trust: Floats
    """After the encounter's update."""
    liars: list[int]
    wanted: dict[int, int]
    """The distribution that each trickster hoped for."""
    suspicion: Floats | None = None
    """The detector's beliefs afterwards, [judge, subject]."""


@dataclass
class Decision:
    chosen: int
    debate: Debate | None = None
    explored: bool = False
    shirkers: list[int] = field(default_factory=list)
    """Members who will play the other role than the one they accepted."""


def pool_case(pool: Cases, tables: Tables, case: Case) -> None:
    """Adds a case to all three tables. Danger is uncertain, so its cells share the case by probability."""
    for cell, outcome in zip(cells.own_cells(case.situation)[:, case.played].tolist(), case.own, strict=True):
        pool.add(cell, outcome)
    if case.group is None:
        return
    pool.add(int(cells.group_cells(case.situation)[case.played]), case.group)
    strategies = cells.strategy_cells(case.situation)[case.played.bit_count()].ravel().tolist()
    for cell, share in zip(strategies, tables.danger(case.situation).ravel().tolist(), strict=True):
        if share:
            pool.add(cell, case.group, share)


def _seats(situation: Situation) -> cells.Ints:
    """Each seat's cells, [seat, the group's or its own, distribution]."""
    size = len(situation.weapons)
    index = np.empty((size, 2, 1 << size), np.intp)
    index[:, 0] = cells.group_cells(situation)
    index[:, 1] = cells.own_cells(situation)
    return index


def _staked(main: Floats, side: Floats) -> Floats:
    return MAIN_STAKE * main + SIDE_STAKE * side


def ledger_of(bots: Sequence[Character]) -> Ledger:
    bonds = [value for k in bots for i in bots for value in (OWN_BOND if i is k else k.bond(i.key))]
    return Ledger(np.array(bonds).reshape(len(bots), len(bots), -1))


class Council:
    def __init__(
        self,
        settings: SocialSettings,
        society: Society,
        rng: np.random.Generator,
        rules: Rules = OUR_RULES,
        *,
        dossiers: bool = False,
    ) -> None:
        """With `dossiers`, the bots keep them even without a detector."""
        self._settings = settings
        self._society = society
        self._rng = rng
        self._rules = rules
        self._paper = settings.rules == "paper"
        cells.prepare()
        self._limits = limits_of([settings.thresholds])
        self._watching = dossiers or settings.detector is not None
        self._drawn: dict[str, Kind] = {}
        self._ages: Counter[str] = Counter()

    def member(self, name: str, team: Sequence[str]) -> Member:
        """The bot with its personality. `team` is the names of all the bots on its side."""
        settings, character = self._settings, self._society.character(name)
        if (rank := sum(other < name for other in team)) < len(settings.cast):
            return Member(character, settings.cast[rank])
        if settings.recast == "never":
            return Member(character, character.personality(settings.tricksters))
        if name not in self._drawn:
            kinds, lies = _TRICKSTERS[settings.recast], self._rng.random() < settings.tricksters
            self._drawn[name] = kinds[self._rng.integers(len(kinds))] if lies else Personality.HONEST
        return Member(character, self._drawn[name])

    def decide(self, squad: Sequence[Member], situation: Situation) -> Decision:
        settings, options = self._settings, 1 << len(squad)
        if settings.roles == "random":
            return Decision(int(self._rng.integers(options)))
        if settings.roles != "learned":
            return Decision(0 if settings.roles == "storm" else options - 1)
        if settings.model == "cooperative":
            decision = Decision(self._cooperate(situation))
        else:
            sincere, selfish = self.lists(squad, situation)
            decision = self.debate(squad, sincere, selfish) if len(squad) > 1 else Decision(best(sincere[0]))
            if self._watching and decision.debate:
                self._watch([member.character for member in squad], situation, decision.debate)
        if not self._paper and self._rng.random() < settings.explore:
            return Decision(int(self._rng.integers(options)), decision.debate, explored=True)
        return decision

    def group_utilities(self, situation: Situation) -> Floats:
        """The roles diagram's expected utility of each distribution."""
        return self._pooled(cells.group_cells(situation))

    def strategy_utilities(self, situation: Situation) -> Floats:
        """The strategy diagram's expected utility of each number of suppressors."""
        danger = self._society.tables.danger(situation)
        utilities: Floats = (self._pooled(cells.strategy_cells(situation)) * danger).sum(axis=(1, 2))
        return utilities

    def lists(self, squad: Sequence[Member], situation: Situation) -> tuple[Floats, Floats]:
        """Each member's expected utilities as an honest bot and as a trickster, from its private diagram."""
        index = _seats(situation)
        counts = np.array([m.character.cases.counts.take(i, 0) for m, i in zip(squad, index, strict=True)])
        if not self._paper:
            counts += self._society.pool.counts.take(index, 0)
        scores = self._society.tables.revised(index, counts)
        group, own = scores[:, 0], scores[:, 1]
        if len(squad) == 1:
            return MAIN_STAKE * own, MAIN_STAKE * own
        return _staked(group, own), _staked(own, group)

    def debate(self, squad: Sequence[Member], sincere: Floats, selfish: Floats) -> Decision:
        """Lets the tricksters lie, negotiates, and keeps the trust that results."""
        bots = [member.character for member in squad]
        ledger = ledger_of(bots)
        panel = Panel(self._limits, ledger, np.array([bot.traits.habit for bot in bots]))
        tricksters = [i for i, member in enumerate(squad) if member.personality != Personality.HONEST]
        # Under a researcher's rule of lying, each trickster is on its own.
        allied = self._settings.alliances and len(tricksters) > 1 and not self._rules.lie
        allies, trust = tricksters if allied else [], ledger.trust
        testimony = allied_testimony(trust, np.isin(range(len(bots)), allies)) if allies else None
        reported = (trust if testimony is None else testimony).tolist()

        heard = sincere[None].repeat(len(bots), axis=0)
        wanted = {i: int(selfish[i].argmax()) for i in tricksters}
        told: dict[int, dict[int, Floats | None]] = {}  # by trickster and victim
        liars = []
        for i in tricksters:
            standing = {k: reported[k][i] for k in range(len(bots)) if k != i and k not in allies}
            told[i] = self._lists_for(standing, squad, i, sincere[i], selfish[i])
            lies = {k: lie for k, lie in told[i].items() if lie is not None}
            for k, lie in lies.items():
                heard[k, i] = lie
            if lies:
                # Its own revised list carries the boldest thing it told anyone.
                heard[i, i] = max(lies.values(), key=lambda lie: lie[wanted[i]])
                liars.append(i)

        verdict = negotiate(self._settings, panel, sincere, heard, testimony)
        for i in tricksters:
            for k, sent in told[i].items() if self._probes(squad[i]) else ():
                probe = bots[i].traits.probes[bots[k].key]
                probe.observe(bool(verdict.votes[k, i]), sent is not None, reported[k][i], sincere.shape[1])
        verdict = self._overruled(verdict, heard, trust, ledger)
        self._remember(bots, panel)
        shirkers = [i for i in tricksters if self._shirks(squad, i, selfish[i], verdict.chosen)]
        debate = Debate(sincere, heard, verdict, ledger.trust, liars, wanted)
        return Decision(verdict.chosen, debate, shirkers=shirkers)

    def role_for_guest(self, situation: Situation, roles: list[int]) -> int:
        """The best role for a human beside bots who have these roles."""
        return best(self._with_guest(situation)[cells.distribution_of(roles[: MAX_SQUAD - 1])])

    def roles_beside_guest(self, situation: Situation, role: int) -> list[int]:
        """The best roles for the bots when a human has taken this one."""
        chosen = best(self._with_guest(situation)[:, role])
        roles: list[int] = cells.distributions(min(len(situation.weapons), MAX_SQUAD - 1))[chosen].tolist()
        # A full squad's last bot has no place in the diagram, and does as the human does.
        return [*roles, role][: len(situation.weapons)]

    def judge_conduct(self, witness: Character, subject: str, kept_word: bool) -> None:
        """A witness saw whether the player with the key `subject` played the role it had accepted."""
        if self._watching and not kept_word:
            note_false_action(witness, subject)
        if self._settings.trust:
            before = witness.bond(subject)
            bond = before.after(kept_word, self._settings.thresholds.penalty, not self._paper)
            if self._rules.trust:
                bond = bond._replace(
                    trustworthy=self._rules.trust_after(before.trust, kept_word) * bond.dealings
                )
            witness.traits.bonds[subject] = bond
            self._society.unsaved.add(witness.name)

    def learn(self, bots: Sequence[Character], case: Case) -> None:
        if not self._settings.learn:
            return
        pool_case(self._society.pool, self._society.tables, case)
        group = int(cells.group_cells(case.situation)[case.played])
        own = cells.own_cells(case.situation)[:, case.played].tolist()
        for bot, cell, outcome in zip(bots, own, case.own, strict=True):
            bot.cases.add(cell, outcome)
            if case.group is not None:
                bot.cases.add(group, case.group)
            bot.traits.encounters += 1
            self._society.unsaved.add(bot.name)

    def _probes(self, trickster: Member) -> bool:
        return trickster.personality == Personality.PROBING and not self._rules.lie

    def _lists_for(
        self, standing: dict[int, float], squad: Sequence[Member], seat: int, sincere: Floats, selfish: Floats
    ) -> dict[int, Floats | None]:
        """What a trickster sends to each victim, given the trust that each has in it. None is the truth."""
        bot, kind = squad[seat]
        if self._rules.lie:
            return {k: self._rules.false_list(sincere, selfish, trust) for k, trust in standing.items()}
        if kind == Personality.CRUDE:
            return dict.fromkeys(standing, crude_list(len(sincere), int(selfish.argmax())))
        if isinstance(kind, Ruse):
            self._ages[bot.key] += 1
            lie = false_list(kind, seat, sincere, selfish, self._ages[bot.key], self._rng)
            return dict.fromkeys(standing, lie)
        aims = targets(sincere, selfish)
        probes = {k: bot.traits.probes.setdefault(squad[k].character.key, Probe()) for k in standing}
        return {k: probe.lie(sincere, aims, standing[k]) for k, probe in probes.items()}

    def _overruled(self, verdict: Verdict, heard: Floats, before: Floats, ledger: Ledger) -> Verdict:
        """Has a researcher's rules redo trust and the choice, from the trust that the squad met with."""
        if self._rules.trust and self._settings.trust:
            for k, i in permutations(range(len(before)), 2):
                ledger.set_trust(
                    k, i, self._rules.trust_after(float(before[k, i]), bool(verdict.passed[k, i]))
                )
        if not self._rules.negotiate:
            return verdict
        return replace(
            verdict, chosen=self._rules.choice(heard, before), excluded=np.zeros(len(before), bool)
        )

    def _pooled(self, index: cells.Ints) -> Floats:
        return MAIN_STAKE * self._society.tables.revised(index, self._society.pool.counts[index])

    def _with_guest(self, situation: Situation) -> Floats:
        """Utility by the bots' distribution and the role of a human, who is assumed to have a rifle."""
        weapons = (*situation.weapons[: MAX_SQUAD - 1], Reach.MEDIUM)
        return self.group_utilities(situation._replace(weapons=weapons)).reshape(-1, len(cells.ROLES))

    def _cooperate(self, situation: Situation) -> int:
        suppressors = best(self.strategy_utilities(situation))
        fits = cells.distributions(len(situation.weapons)).sum(axis=1) == suppressors
        return best(np.where(fits, self.group_utilities(situation), -np.inf))

    def _shirks(self, squad: Sequence[Member], seat: int, selfish: Floats, chosen: int) -> bool:
        if selfish[chosen ^ 1 << len(squad) - 1 - seat] <= selfish[chosen]:
            return False
        if squad[seat].personality == Ruse.SHIRKING:
            return True
        return not self._paper and self._rng.random() < self._settings.false_actions

    def _watch(self, bots: Sequence[Character], situation: Situation, debate: Debate) -> None:
        found = clues_in(debate.heard, debate.verdict.passed, self._expectation(bots, situation))
        dossiers = note_negotiation(bots, found)
        if detector := self._settings.detector:
            debate.suspicion = limit_trust(detector, bots, dossiers, self._settings.thresholds.h)
            debate.trust = ledger_of(bots).trust

    def _expectation(self, bots: Sequence[Character], situation: Situation) -> Expectation:
        tables, index = self._society.tables, _seats(situation)
        pooled = self._society.pool.counts.take(index, 0)
        counts = np.array([bot.cases.counts.take(index, 0) for bot in bots]) + (0 if self._paper else pooled)
        group, own = np.moveaxis(tables.revised(index, counts), 2, 0)
        # A mate may have been through any of the team's cases, each of which moves a score by about one step.
        doubts = np.sqrt(pooled.sum(axis=-1) + LEAST_DOUBT) / (tables.sample + counts.sum(axis=-1))
        return Expectation(_staked(group, own), _staked(own, group), _staked(*np.moveaxis(doubts, 2, 0)))

    def _remember(self, bots: Sequence[Character], panel: Panel) -> None:
        for bot, bonds, habit in zip(bots, panel.ledger.bonds.tolist(), panel.habit.tolist(), strict=True):
            bot.traits.habit = habit
            for mate, bond in zip(bots, bonds, strict=True):
                if mate is not bot:
                    bot.traits.bonds[mate.key] = Bond._make(bond)
            self._society.unsaved.add(bot.name)
