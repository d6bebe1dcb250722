"""Carries out a player's radio calls and words, and answers each."""

from collections.abc import Callable

import numpy as np

from cobot.mind.events import Negotiation
from cobot.mind.intention import IDLE
from cobot.mind.strategy.missions.attack import ARRIVED, Attack
from cobot.mind.strategy.missions.bomb import flee
from cobot.mind.strategy.saving import hide
from cobot.mind.talk.chat import Need, Said
from cobot.mind.talk.consent import LEAST_TRUST, LOW_HEALTH, NEVER, Consent, Doubt, Verdict
from cobot.mind.talk.errands import Errand, Errands, Follow, GiveUp, HandOver, Hold, Push
from cobot.mind.talk.language import Line, Name
from cobot.mind.talk.lies import Lies
from cobot.mind.talk.place_names import short
from cobot.mind.talk.standing import shown
from cobot.mind.talk.talk_context import TalkContext
from cobot.wire.messages import Item, Phase, Player, State, Team, Vec
from cobot.world.atlas import Objective
from cobot.world.rules import GUNS, PLANT_SECONDS, best_gun, has_primary

FOLLOW_SECONDS, HELP_SECONDS, HOLD_SECONDS, PUSH_SECONDS, RETREAT_SECONDS = 60.0, 25.0, 45.0, 25.0, 12.0
FOLLOW_RANGE = 550.0  # A bot that is further off could not keep up, so it only promises to come.
FOLLOWERS = 2  # A third in the file would be too far back to help.
RETREAT = 800.0
RUSH_DOUBT = 0.22  # the trust needed beyond the least, by a bot whose list has a rush last
WEALTHY = 6000  # money, with which a bot sees no need for an eco round
MOST_REPORTS = 4


class Calls:
    """Each call is named as the game's radio command, or as its key in a language file."""

    def __init__(self, talk: TalkContext, errands: Errands, lies: Lies) -> None:
        self._talk, self._team, self._beliefs, self._chat = talk, talk.team, talk.beliefs, talk.chat
        self._errands, self._lies = errands, lies
        self.consent = Consent(talk, errands, lies)
        self.opening: Negotiation | None = None  # this round's
        self._answers = 0  # so that the bots take turns to speak
        self._of_the_living: dict[str, Callable[[Player], None]] = {
            "followme": self._follow,
            "coverme": self._follow,
            "sticktog": lambda human: self._gather(human, FOLLOW_SECONDS),
            "regroup": lambda human: self._gather(human, HELP_SECONDS),
            "needbackup": self.help,
            "takingfire": self.help,
            "holdpos": self._hold,
            "getinpos": self._take_positions,
            "takepoint": self._take_point,
            "go": self._go,
            "stormfront": self._storm,
            "fallback": self._fall_back,
            "getout": self._get_out,
            "report": self._report,
            "save": self._save,
            "drop": self._give_gun,
            "bomb": self._give_bomb,
            "negative": lambda human: self._dismiss(human, "heard_negative"),
            "sectorclear": lambda human: self._dismiss(human, "heard_clear"),
        }

    def hear(self, human: Player, call: str, site: Objective | None = None) -> None:
        if not self._beliefs.bots:
            return
        if call == "eco" or (call == "save" and self._beliefs.game.phase != Phase.LIVE):
            self._eco(human)
        elif call in ("quiet", "talk"):
            (self._chat.muted.add if call == "quiet" else self._chat.muted.discard)(human.userid)
            self._reply(human, f"heard_{call}")
        elif call in ("roger", "enemydown", "help"):
            self._reply(human, f"heard_{call}")
        elif human.slot not in self._beliefs.mates:
            self._reply(human, "no_dead")
        elif site:
            self._go_to_site(human, site, rush=call == "rush_site")
        elif call in self._of_the_living:
            self._of_the_living[call](human)
        else:
            self._chat.radio(Need.ALWAYS, self._talk.nearest_first(human.slot)[0], "roger")

    def help(self, human: Player, enemy: Vec | None = None) -> None:
        """The nearest two come to him, however far it is, with an eye on the enemy whom he has spotted."""
        verdict = self.consent.ask(human)
        self._settle(human, verdict, Follow(self._team, human.slot, HELP_SECONDS, enemy), "yes_coming", 2)

    def _follow(self, human: Player) -> None:
        """The whole team goes with the bomb."""
        mate, verdict = self._beliefs.mates[human.slot], self.consent.ask(human)
        spot = self._beliefs.spot[human.slot]
        near = [slot for slot in verdict.willing if self._team.way(slot, spot) < FOLLOW_RANGE]
        errand = Follow(self._team, human.slot, FOLLOW_SECONDS)
        if near and not mate.state & State.HAS_BOMB:
            self._settle(human, verdict._replace(willing=near), errand, "yes_follow", FOLLOWERS)
        else:
            most = len(verdict.willing) if mate.state & State.HAS_BOMB else FOLLOWERS
            self._settle(human, verdict, errand, "yes_follow" if near else "yes_coming", most)

    def _gather(self, human: Player, seconds: float) -> None:
        self._settle(human, self.consent.vote(human), Follow(self._team, human.slot, seconds), "yes_gather")

    def _hold(self, human: Player) -> None:
        """It is meant for those who are with him or, if none is, for the nearest two."""
        verdict, spot = self.consent.ask(human), self._beliefs.spot[human.slot]
        near = sum(self._team.way(slot, spot) < 2 * FOLLOW_RANGE for slot in verdict.willing)
        self._settle(human, verdict, Hold(self._team, human.slot, HOLD_SECONDS, spot), "yes_hold", near or 2)

    def _take_positions(self, human: Player) -> None:
        """Attackers wait for his "go" where he stands, and defenders go back to their posts."""
        if self._objective():
            errand = Hold(self._team, human.slot, HOLD_SECONDS, self._beliefs.spot[human.slot])
            self._settle(human, self.consent.vote(human), errand, "yes_wait")
        else:
            self._dismiss(human, "yes_posts")

    def _take_point(self, human: Player) -> None:
        verdict = self.consent.ask(human, self.consent.too_low_or_lying)
        asked = self._talk.nearest_first(human.slot)[0]
        if verdict.refusals.get(asked) == "no_low":
            name = self._beliefs.players[asked].identity
            self._lies.note_claim(name)
            if self._beliefs.bots[asked].health >= LOW_HEALTH:
                self._lies.note_false_excuse(name)
            if verdict.willing:
                self._chat.answer(Said(asked, Line("no_low")))
        self._settle(
            human, verdict, Push(self._team, human.slot, PUSH_SECONDS, self._front()), "yes_point", 1
        )

    def _go(self, human: Player) -> None:
        """Defenders who were doing him a favour go back to the plan, and otherwise all push on."""
        if not self._objective() and self._errands.by_slot:
            self._dismiss(human, "yes_go")
        else:
            self._storm(human, PUSH_SECONDS / 3)

    def _storm(self, human: Player, seconds: float = PUSH_SECONDS) -> None:
        verdict = self.consent.vote(human, self.consent.too_low)
        waiting = any(self.consent.planned.get(slot, IDLE).activity.at_post for slot in verdict.willing)
        if waiting and isinstance(self._talk.plan, Attack) and not self._team.progress:
            self._talk.plan.retarget(self._talk.plan.target)  # That ends an opening's waiting.
        self._settle(human, verdict, Push(self._team, human.slot, seconds, self._front()), "yes_go")

    def _fall_back(self, human: Player) -> None:
        navigator, here = self._team.navigator, self._beliefs.spot[human.slot]
        from_here, to_spawn = (
            navigator.distances_from(here),
            navigator.distances_to(self._team.spawn(self._team.team)),
        )
        seen = self._team.atlas.sees[self._team.threat.recent()].any(axis=0)
        costs = np.minimum(to_spawn, 1e6) + RETREAT * seen
        spot = int(np.where(from_here <= RETREAT, costs, np.inf).argmin())
        self._settle(
            human, self.consent.vote(human), Hold(self._team, human.slot, RETREAT_SECONDS, spot), "yes_back"
        )

    def _get_out(self, human: Player) -> None:
        bomb = self._beliefs.bomb
        if not (bomb and self._beliefs.game.bomb_planted):
            self._fall_back(human)
            return
        verdict = self.consent.ask(human, gives_up_round=True)
        self._settle(human, verdict, GiveUp(self._team, human.slot, flee(self._team, bomb, {})), "yes_back")

    def _save(self, human: Player) -> None:
        beliefs = self._beliefs
        doubt = None if len(beliefs.enemies) > len(beliefs.spot) else Doubt("no_winnable")
        verdict = self.consent.vote(human, lambda slot: doubt, gives_up_round=True)
        if beliefs.bomb and beliefs.game.bomb_planted:
            refuges = flee(self._team, beliefs.bomb, {})
        else:
            refuges = {slot: hide(self._team, slot) for slot in verdict.willing}
        self._settle(human, verdict, GiveUp(self._team, human.slot, refuges), "saving")

    def _eco(self, human: Player) -> None:
        """Bots buy as a round begins, so it is always for the next."""
        bots = self._beliefs.bots
        verdict = self.consent.vote(
            human, lambda slot: Doubt("no_rich") if bots[slot].money >= WEALTHY else None, True
        )
        if verdict.willing:
            self._team.eco_round = self._beliefs.game.round + 1
        self._settle(human, verdict, None, "yes_eco")

    def _go_to_site(self, human: Player, site: Objective, rush: bool) -> None:
        team, current = self._team, self._objective()

        def doubt(slot: int) -> Doubt | None:
            late = self._beliefs.game.time_left < team.seconds_to(slot, site.spot) + 2 * PLANT_SECONDS
            if self._beliefs.game.bomb_planted or (current and late and self._beliefs.on_the_clock):
                return Doubt("no_time", NEVER)
            if current and current is not site and team.way(slot, current.spot) < 2 * ARRIVED:
                return Doubt("no_committed")
            return Doubt("no_rush", LEAST_TRUST + RUSH_DOUBT * self._regret(slot, "rush")) if rush else None

        verdict, errand = self.consent.vote(human, doubt), None
        if verdict.willing and isinstance(self._talk.plan, Attack):
            self._errands.release(human.slot)
            self._talk.plan.retarget(site)
            errand = Push(team, human.slot, HOLD_SECONDS, site.spot) if rush else None
        held = None if current else Hold(team, human.slot, HOLD_SECONDS, site.spot, None)
        self._settle(
            human, verdict, errand or held, "yes_rush" if errand else "yes_site", site=short(site.name)
        )

    def _regret(self, slot: int, play: str) -> float:
        """How far below its favourite a bot put that play in the round's negotiation, from 0 to 1."""
        name, opening = self._beliefs.players[slot].identity, self.opening
        if not (opening and opening.debate and name in opening.bots):
            return 0.0
        told = opening.debate.told[opening.bots.index(name)]
        own = [worth for worth, option in zip(told, opening.options, strict=True) if option.play == play]
        return (max(told) - max(own or told)) / (max(told) - min(told) or 1.0)

    def _report(self, human: Player) -> None:
        """A bot who has claimed to be low keeps up the story."""
        talk, lines = self._talk, []
        for slot in talk.nearest_first(human.slot)[:MOST_REPORTS]:
            health = self._beliefs.bots[slot].health
            health //= 4 if self._lies.pretends_to_be_low(self._beliefs.players[slot].identity) else 1
            blanks = {"place": talk.places.at(self._beliefs.spot[slot]), "health": health}
            lines.append(Said(slot, Line("report", blanks)))
        self._chat.radio(Need.ALWAYS, lines[0].speaker, "reportingin")
        self._chat.answer(*lines)

    def _give_gun(self, human: Player) -> None:
        """A bot gives its rifle readily if it can buy another, and otherwise only to someone it trusts."""
        beliefs = self._beliefs
        rifle = Item.AK47 if beliefs.team == Team.T else Item.M4A1

        def can_buy(slot: int) -> bool:
            bot = beliefs.bots[slot]
            return bool(
                beliefs.game.can_buy and bot.state & State.BUY_ZONE and bot.money >= GUNS[rifle].price
            )

        def doubt(slot: int) -> Doubt | None:
            if not has_primary(beliefs.bots[slot].weapons):
                return Doubt("no_gun", NEVER)
            return None if can_buy(slot) else Doubt("no_money")

        verdict = self.consent.ask(human, doubt)
        verdict.willing.sort(key=lambda slot: not can_buy(slot))
        errand = None
        for giver in verdict.willing[:1]:
            gun = best_gun(beliefs.bots[giver].weapons & sum(1 << gun for gun in GUNS if GUNS[gun].primary))
            errand = HandOver(self._team, human.slot, gun, [rifle, Item.PRIMAMMO])
        self._settle(human, verdict, errand, "yes_gun", 1)

    def _give_bomb(self, human: Player) -> None:
        beliefs = self._beliefs
        carriers = [slot for slot, bot in beliefs.bots.items() if bot.state & State.HAS_BOMB]
        if carriers:
            willing, refusals = self.consent.ask(human)
            verdict = Verdict(
                [it for it in willing if it in carriers],
                {it: refusals[it] for it in carriers if it in refusals},
            )
            self._settle(human, verdict, HandOver(self._team, human.slot, Item.C4, []), "yes_bomb")
        elif beliefs.bomb:
            spot = self._team.navigator.spot_at(beliefs.bomb.pos)
            self._reply(human, "bomb_at", place=self._talk.places.at(spot))
        else:
            self._reply(
                human, "bomb_yours" if beliefs.mates[human.slot].state & State.HAS_BOMB else "no_bomb"
            )

    def _dismiss(self, human: Player, key: str) -> None:
        self._errands.release(human.slot)
        self._reply(human, key)

    def _settle(
        self,
        human: Player,
        verdict: Verdict,
        errand: Errand | None,
        key: str,
        most: int | None = None,
        **blanks: Name,
    ) -> None:
        """Gives the errand to at most so many of the willing, and has one bot say yes, or no and why."""
        slots = verdict.willing[:most]
        if slots and errand:
            self._errands.give(errand, slots)
        self._answers += 1
        speaker, key = (
            (slots[self._answers % len(slots)], key) if slots else next(iter(verdict.refusals.items()))
        )
        self._chat.radio(Need.ALWAYS, speaker, "roger" if slots else "negative")
        self._chat.answer(Said(speaker, Line(key, {"player": shown(human.name), **blanks})))

    def _reply(self, human: Player, key: str, **blanks: Name | Line) -> None:
        speaker = self._talk.nearest_first(human.slot)[0]
        self._chat.answer(Said(speaker, Line(key, {"player": shown(human.name), **blanks})))

    def _objective(self) -> Objective | None:
        """The one that the team still has to reach."""
        planted = self._beliefs.game.bomb_planted
        return self._talk.plan.target if isinstance(self._talk.plan, Attack) and not planted else None

    def _front(self) -> int:
        """The spot that "forward" leads to: the objective, the bomb to defuse, or the enemy."""
        beliefs, team = self._beliefs, self._team
        if objective := self._objective():
            return objective.spot
        if beliefs.bomb and beliefs.team == Team.CT:
            return team.navigator.spot_at(beliefs.bomb.pos)
        return (team.threat.recent() or [int(team.threat.mass.argmax())])[0]
