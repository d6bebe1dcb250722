"""How a team negotiates, and who on it lies."""

from enum import StrEnum
from typing import Annotated, Literal, NamedTuple, Self

from pydantic import BeforeValidator, Field, model_validator

from cobot.social.detection.detector import FORMAT, Detector
from cobot.social.diagrams.plays.tables import FILE_FORMAT, PlayTables
from cobot.support.documents import Choice, Frozen, as_choice
from cobot.support.model_setting import reader, writer


class Personality(StrEnum):
    HONEST = "honest"
    CRUDE = "crude"
    PROBING = "probing"


class LieStrategy(StrEnum):
    """Tricksters that only `cast` and `recast` bring into play."""

    SPORADIC = "sporadic"
    SHIRKING = "shirking"
    SELFISH = "selfish"
    SUBTLE = "subtle"
    COWARDLY = "cowardly"
    SLEEPING = "sleeping"


AnyPersonality = Personality | LieStrategy


def _known_personality(given: object) -> object:
    """pydantic would list the two enumerations in two errors, of which a user may see only the first."""
    if (name := as_choice(given)) not in (kinds := [*Personality, *LieStrategy]):
        raise ValueError(f"{given!r} is no personality: choose from {', '.join(kinds)}")
    return name


def _shipped_by_name(given: object) -> object:
    return Detector.shipped() if as_choice(given) == "shipped" else given


DetectorFile = Annotated[
    Detector, reader(FORMAT, Detector.from_arrays), BeforeValidator(_shipped_by_name), writer(FORMAT)
]


PlayTablesFile = Annotated[PlayTables, reader(FILE_FORMAT, PlayTables.from_arrays), writer(FILE_FORMAT)]


class Thresholds(Frozen):
    """How a bot judges its mates, under the thesis's names. Only the paper rules read h1, h2 and oh."""

    h: float = Field(
        default=0.3,
        ge=0,
        le=1,
        description="Trust at or below which a bot votes against a mate; see [the rules](rules.md)",
    )
    h1: float = Field(
        default=4, ge=0, description="Paper's rules: the odd entries allowed in a fully trusted mate's list"
    )
    h2: float = Field(
        default=30,
        ge=0,
        description="Paper's rules: an entry of that list is odd if it is further than this from the judge's",
    )
    oh: float = Field(
        default=80, ge=0, description="Paper's rules: no entry may be further than this from the judge's"
    )
    penalty: float = Field(
        default=3, ge=0, le=1e6, description="How many dealings one lie counts for in a record of trust"
    )


class RuleSet(NamedTuple):
    """Where our rules differ from the thesis's, apart from how `negotiation/voting.py` judges a list."""

    shares_cases: bool
    """A bot learns from every bot's encounters, and not only from its own."""
    explores: bool
    """A squad sometimes plays random roles."""
    forgets: bool
    """Old dealings count less towards trust than new ones."""
    false_actions: bool
    """Any trickster may drop a role that it accepted, and some make false claims."""


RULE_SETS = {
    "default": RuleSet(shares_cases=True, explores=True, forgets=True, false_actions=True),
    "paper": RuleSet(shares_cases=False, explores=False, forgets=False, false_actions=False),
}


class VotingRules(Frozen):
    """How a whole squad judges lists and votes."""

    rules: Choice[Literal["default", "paper"]] = Field(
        default="default",
        description="The [rules of negotiation](rules.md): ours, or the thesis's as published",
    )
    trust: bool = Field(
        default=True, description="If false, nobody tests a list or votes, and the lists are just added up"
    )
    voting: Choice[Literal["late", "early"]] = Field(
        default="late", description="`early` also leaves a bot who is voted out from his mates' revised lists"
    )
    gvh: int | None = Field(
        default=None,
        ge=0,
        description="A bot with this many votes or fewer is voted out; half the squad if unset",
    )

    @property
    def rule_set(self) -> RuleSet:
        return RULE_SETS[self.rules]


class SocialSettings(VotingRules):
    model: Choice[Literal["personal", "cooperative"]] = Field(
        default="personal",
        description="`cooperative` has the squad decide as one, with no negotiation and no lies",
    )
    roles: Choice[Literal["learned", "fixed", "captain", "random", "storm", "suppress"]] = Field(
        default="learned",
        description="All but `learned` are [baselines](play.md#choosing-a-play), with no negotiation",
    )
    menu: Choice[Literal["plays", "thesis"]] = Field(
        default="plays",
        description="What squads negotiate: plays before a fight, or the thesis's two roles on contact. "
        "The paper's rules, the cooperative model, `storm` and `suppress` make `thesis` the default",
    )
    plays: PlayTablesFile | None = Field(
        default=None, description="A diagram from `cobot train plays`, in place of the shipped one"
    )
    thresholds: Thresholds = Thresholds()
    tricksters: float = Field(default=0.2, ge=0, le=1, description="Share of characters who are tricksters")
    cast: tuple[Annotated[AnyPersonality, BeforeValidator(_known_personality)], ...] = Field(
        default=(),
        description="Personalities for the team's first bots in order of name, whatever their characters",
    )
    recast: Choice[Literal["never", "known", "all"]] = Field(
        default="never",
        description="Draw personalities afresh for each map; `all` adds kinds that no detector trains on",
    )
    detector: DetectorFile | None = Field(
        default=None,
        description="`shipped`, or a model from `cobot train detector`, whose belief limits trust",
    )
    alliances: bool = Field(default=True, description="Tricksters in one squad vouch for each other")
    false_actions: float = Field(
        default=0.15, ge=0, le=1, description="Chance that a trickster drops a role it accepted but dislikes"
    )
    false_claims: float = Field(
        default=0.5, ge=0, le=1, description="Chance that a trickster makes an excuse that would help it"
    )
    learn: bool = Field(default=True, description="Learn from each play and encounter")
    explore: float = Field(
        default=0.03,
        ge=0,
        le=1,
        description="Share of negotiations after which a random option is tried; default rules only",
    )
    talk: bool = Field(default=True, description="Talk to human team-mates, and act on their calls")

    @model_validator(mode="after")
    def _thesis_settings_get_its_menu(self) -> Self:
        """The menu still counts as unset, so that settings laid over these choose it afresh."""
        thesis = self.rules == "paper" or self.model == "cooperative" or self.roles in ("storm", "suppress")
        if thesis and "menu" not in self.model_fields_set:
            vars(self)["menu"] = "thesis"  # The model is frozen.
        return self
