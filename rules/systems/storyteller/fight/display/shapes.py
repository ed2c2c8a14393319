"""The shape of a fight as one viewer sees it. What a viewer may not know is null or left out."""

from typing import Annotated, ClassVar, Literal
from zlib import crc32

from pydantic import Field

from rules.dice.rolls import Preview
from rules.procedures.encounters.state import SIDE_NAMES, Side
from rules.procedures.protocol import Offer, View
from rules.sheets.modifiers import Condition
from rules.sheets.sheet import Gauge
from rules.systems.storyteller.actions import DivineIntervention
from rules.systems.storyteller.fight.pools import MOST_ACTIONS
from rules.systems.storyteller.fight.state import Step
from rules.systems.storyteller.gear import DamageKind
from rules.systems.storyteller.sheet import StandingOrders
from rules.values.model import Model, Tone
from rules.values.words import dice_count

Ticks = Annotated[
    dict[str, str], Field(description="The names of what can be ticked, by its value in `using`.")
]


class SpendablePool(Model):
    """A track of the campaign's template that `spend` can draw on."""

    id: str
    name: str
    left: int


class LadderTag(Model):
    label: str
    tone: Tone = "plain"


class LadderControls(Model):
    """What only a combatant's own player and the GM need."""

    willpower: int
    luck: int
    permanent_luck: int
    armed: tuple[str, ...]
    orders: StandingOrders = Field(description="As they apply, with the defaults filled in.")
    open: bool = Field(description="An NPC whose sheet, dice and odds the players may read.")
    conditions: dict[str, Condition]
    actions: tuple[str, ...] = Field(description="Moves open to them while someone else is up.")
    declared: int = Field(description="Their actions in this turn, spent or not.")
    due: bool = Field(description="They have an action on the present tick.")

    sides: ClassVar = SIDE_NAMES
    new_condition: ClassVar = Condition
    plea: ClassVar = DivineIntervention

    @property
    def armable(self) -> tuple[str, ...]:
        """The rolls that may be made with no form of their own to tick Willpower on."""
        return tuple(dict.fromkeys(("damage", "soak", "defence", "initiative", *self.armed)))


class LadderRow(Model):
    id: str
    name: str
    npc: bool
    side: Side
    tick: int | None = Field(description="From initiative. −1 is the last phase.")
    hidden: bool = False
    up: bool = False
    surprised: bool = False
    down: bool = False
    condition: str
    wounds: int | None = None
    wound_levels: int | None = None
    actions_left: int | None = None
    tags: tuple[LadderTag, ...] = ()
    controls: LadderControls | None = None
    tracks: tuple[Gauge, ...] = Field((), description="Those of the campaign's template.")

    @property
    def gauge(self) -> Gauge | None:
        if self.wounds is None or self.wound_levels is None:
            return None
        return Gauge(label="Wounds", value=self.wounds, most=self.wound_levels, tone="bad")

    @property
    def standing_orders(self) -> list[tuple[str, str | None, str | None]]:
        if self.controls is None:
            return []
        return [
            (name, StandingOrders.model_fields[name].title, order)
            for name, order in self.controls.orders
            if name != "luck" or self.controls.permanent_luck
        ]


class LadderSpell(Model):
    name: str
    level: int
    caster: str
    targets: tuple[str, ...] = Field((), description="The names of those in this viewer's sight.")


class LadderTick(Model):
    tick: int | None = Field(description="−1 is the last phase. Null holds those with no tick.")
    state: Literal["done", "now", "ahead"]
    spells: tuple[LadderSpell, ...] = Field((), description="Those that come off here.")
    rows: tuple[LadderRow, ...] = ()


class ActionsChoice(Model):
    """What declaring so many actions would leave of an attack."""

    actions: int
    dice: tuple[int, ...]
    chances: tuple[float, ...] = Field(description="Of each attack connecting.")
    hits: float = Field(description="How many connect on average.")

    @property
    def in_words(self) -> str:
        return ", then ".join([dice_count(self.dice[0]), *map(str, self.dice[1:])])


class LadderDeclaration(Model):
    character: str
    name: str
    npc: bool
    actions: int
    weapon: str = Field(description="The one that the choices are worked out for.")
    choices: tuple[ActionsChoice, ...]
    initiative_dice: int
    willpower: int
    armed: bool = Field(description="Willpower goes on the initiative roll.")
    handed_in: str = Field("", description="The result, once it is rolled.")
    real_dice: bool

    @property
    def more_actions(self) -> int | None:
        """The next count beyond those compared."""
        most = self.choices[-1].actions
        return most + 1 if self.actions == most < MOST_ACTIONS else None


class LadderTarget(Model):
    id: str
    name: str
    ally: bool = Field(description="On the mover's side, or neutral.")
    side: Side
    condition: str
    down: bool = False
    hidden: bool = False
    hit: float | None = None
    hit_if_defended: float | None = None
    wounds: float | None = Field(None, description="On average, with no defence, misses included.")
    drop: float | None = Field(None, description="The chance to put them down, with no defence.")


class WeaponChoice(Model):
    key: str
    name: str
    preview: Preview
    foes: tuple[LadderTarget, ...]
    allies: tuple[LadderTarget, ...]
    ticks: Ticks = Field(default_factory=dict)

    @property
    def stamp(self) -> int:
        """It changes with anything that a target's odds follow from."""
        odds = [(each.hit_if_defended, each.drop) for each in (*self.foes, *self.allies)]
        return crc32(repr((odds, self.preview.target)).encode())


class GroupMember(Model):
    id: str
    name: str
    weapon: str
    dice: int
    caster: bool = Field(description="A spell is likelier than a blow.")


class SpellChoice(Model):
    key: str
    name: str
    preview: Preview
    timing: str
    needs_target: bool
    most_targets: int = 1
    effects: str = Field("", description="What it does, in words.")
    description: str = ""
    cost: str = Field("", description="What beginning it takes from the template's tracks.")
    ticks: Ticks = Field(default_factory=dict)


class LadderMove(Model):
    """The choices of whoever is up."""

    key: str = Field(description="Stays the same until this action is taken.")
    character: str
    name: str
    action: str = Field(description="As in 'second of two actions'. Empty for a lone one.")
    willpower: int
    armed: tuple[str, ...]
    real_dice: bool
    likely_target: str | None = Field(description="Their last opponent, or else the first foe.")
    weapons: tuple[WeaponChoice, ...]
    spells: tuple[SpellChoice, ...]
    spell_targets: tuple[LadderTarget, ...]
    traits: dict[str, int]
    caster: bool = Field(description="A spell is likelier than a blow.")
    warning: str = ""
    ticks: Ticks = Field(default_factory=dict)
    pools: tuple[SpendablePool, ...] = ()
    group: tuple[GroupMember, ...] = Field((), description="Who can make one `group_attack` now.")

    @property
    def group_has_casters(self) -> bool:
        return any(each.caster for each in self.group)

    @property
    def likely_way(self) -> Literal["group", "spell", "weapon"]:
        if self.caster:
            return "spell"
        several = sum(not each.caster for each in self.group) > 1
        return "group" if several and self.likely_target and not self.real_dice else "weapon"


class LadderPrompt(Model):
    """A stop that this viewer can answer."""

    key: str = Field(description="Stays the same until it is answered.")
    kind: Literal["defence", "luck", "dice"]
    character: str
    name: str
    text: str
    willpower: int
    real_dice: bool
    answers: tuple[Offer, ...]
    hopeless: str = Field("", description="Why no defence is of any use, if none is.")
    ticks: Ticks = Field(default_factory=dict)
    pools: tuple[SpendablePool, ...] = ()


class OpenRoll(Model):
    """One roll of an open card as it stands. What isn't known yet is null."""

    roll: Step
    dice: int | None
    difficulty: int | None
    successes: int | None


class OpenCard(Model):
    """A card that the GM can still override or correct."""

    card: str
    title: str
    steps: tuple[Step, ...]
    target: str | None
    kind: DamageKind
    answered: bool = Field(description="An attack whose defence can be changed with `force`.")
    rolls: tuple[OpenRoll, ...] = ()
    wounds: int | None = Field(None, description="Dealt or healed so far, if it can do either.")
    other_defences: tuple[str, ...] = Field((), description="What its defence can be changed to.")


class LadderView(View):
    turn: int
    phase: Literal["declaring", "ticks", "over"]
    tick: int | None = None
    rungs: tuple[LadderTick, ...]
    declarations: tuple[LadderDeclaration, ...] = ()
    move: LadderMove | None = None
    prompt: LadderPrompt | None = None
    open_cards: tuple[OpenCard, ...] = ()
    decided: bool = Field(False, description="For the GM: one side is all down.")

    @property
    def real_dice(self) -> bool:
        """Whether the GM rolled an NPC's last roll by hand."""
        return any(each.npc and each.real_dice for each in self.declarations)

    @property
    def rows(self) -> list[LadderRow]:
        return [row for tick in self.rungs for row in tick.rows]
