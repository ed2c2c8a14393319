"""What can be asked for in a fight. The GM can make any player's move, and the rulings too."""

from collections.abc import Sequence
from typing import Annotated, ClassVar, Literal

from pydantic import Field

from rules.dice.rolls import QUICK, UNLISTED, DiceChange, RollResult, Spend, Using
from rules.dice.throwing import Dice, Faces
from rules.procedures.encounters.moves import RollToNotice
from rules.sheets.actions import Action
from rules.systems.storyteller.fight.pools import MOST_ACTIONS, within_limit
from rules.systems.storyteller.fight.state import LAST_PHASE, Armable, Step
from rules.systems.storyteller.gear import DamageKind, Difficulty
from rules.systems.storyteller.house import StorytellerHouseRules
from rules.systems.storyteller.rolls.dice import Stakes
from rules.systems.storyteller.rolls.pools import trait_pool
from rules.systems.storyteller.rolls.rolling import roll_pool
from rules.systems.storyteller.sheet import StorytellerSheet
from rules.values import limits
from rules.values.model import Key, Label, Name

RealDice = Annotated[Faces | None, Field(title="Real dice", json_schema_extra=QUICK)]
ExtraDice = Annotated[
    DiceChange, Field(title="Extra dice", description="Negative takes dice away.")
]
Willpower = Annotated[bool, Field(title="Spend Willpower", json_schema_extra=QUICK)]
WhichCard = Annotated[
    Label | None,
    Field(description="Left out, the newest that fits.", json_schema_extra=UNLISTED),
]


class FighterMove(Action):
    character: Key | None = Field(
        None,
        description="Left out, it is whoever is up or being asked, or else your only combatant.",
        json_schema_extra=UNLISTED,
    )


class ForcibleMove(FighterMove):
    force: bool = Field(
        False,
        description="For the GM: go on despite a rule's refusal. The log says so.",
        json_schema_extra=UNLISTED,
    )


class RollingMove(ForcibleMove):
    using: Using = ()
    spend: Spend = Field(default_factory=dict)


class DeclareActions(ForcibleMove):
    """Say how many actions to take in the coming turn. It is one unless changed."""

    name: ClassVar = "declare"
    title: ClassVar = "Declare actions"
    keeps_step: ClassVar = True
    actions: int = Field(ge=1, le=MOST_ACTIONS, json_schema_extra=QUICK)


class ArmWillpower(FighterMove):
    """Promise a Willpower point to the next roll of one kind. It is spent when that is rolled."""

    name: ClassVar = "arm"
    title: ClassVar = "Arm Willpower"
    keeps_step: ClassVar = True
    roll: Armable = Field(json_schema_extra=QUICK)
    armed: bool = Field(True, description="False takes the promise back.")


class OwnInitiative(FighterMove):
    """Hand in one combatant's initiative before the GM rolls for the rest."""

    name: ClassVar = "own_initiative"
    title: ClassVar = "Hand in initiative"
    keeps_step: ClassVar = True
    faces: RealDice = None


class RollInitiative(Action):
    """Roll initiative for everybody who hasn't handed theirs in, and start the ticks."""

    name: ClassVar = "initiative"
    title: ClassVar = "Roll initiative"
    gm_only: ClassVar = True
    faces: dict[Key, Faces] | None = Field(
        None,
        max_length=limits.COMBATANTS,
        description="Real dice by character id. The server rolls for the others.",
    )


class LadderNotice(RollToNotice):
    """Roll in secret for one side, before an ambush is sprung. Who fails is marked as surprised."""

    traits: tuple[Name, ...] = Field(("Perception", "Alertness"), min_length=1, max_length=10)
    difficulty: Difficulty = 6

    def roll(
        self,
        sheet: StorytellerSheet,
        house: StorytellerHouseRules,
        dice: Dice,
        typed: Sequence[int] | None,
    ) -> RollResult:
        pool = within_limit(trait_pool(sheet, self.traits, house))
        stakes = Stakes(difficulty=self.difficulty, house_rules=house).on(pool)
        return roll_pool("Notice", pool, stakes, dice, typed)


class LadderAttack(RollingMove):
    """Attack with the next action. Defence, damage, soak and wounds follow on the same card."""

    name: ClassVar = "attack"
    title: ClassVar = "Attack"
    has_odds: ClassVar = True
    target: Key
    weapon: Name | None = Field(
        None, description="Its key or name, or “brawl”. Left out, the hardest-hitting one."
    )
    willpower: Willpower = False
    modifier: ExtraDice = 0
    difficulty: Difficulty | None = Field(None, description="For the GM: instead of the weapon's.")
    faces: RealDice = None
    damage_faces: Faces | None = Field(None, title="Real dice for damage")
    soak_faces: Faces | None = Field(None, title="Real dice for soak")


class GroupAttack(Action):
    """NPCs of one side who share the present tick attack once each, with their usual weapons.

    It stops for whatever a single attack stops for, and then goes on by itself. Those who are left
    with nobody standing to attack keep their actions.
    """

    name: ClassVar = "group_attack"
    title: ClassVar = "Group attack"
    gm_only: ClassVar = True
    characters: tuple[Key, ...] | None = Field(
        None, max_length=limits.COMBATANTS, description="Left out, all who can."
    )
    target: Key | None = Field(None, description="Left out, they spread over their enemies.")
    modifier: ExtraDice = 0


class Defend(RollingMove):
    """Answer an attack that connected. With `force`, the GM changes the newest attack's answer."""

    name: ClassVar = "defend"
    title: ClassVar = "Defend"
    continues: ClassVar = True
    defence: Literal["dodge", "parry", "take"] = Field(json_schema_extra=QUICK)
    give_up_spell: bool = Field(False, description="Defend with the action of a spell being cast.")
    card: WhichCard = None
    willpower: Willpower = False
    modifier: ExtraDice = 0
    faces: RealDice = None


class AnswerLuck(FighterMove):
    """Spend the Luck that turns a botch into a failure, or keep the botch."""

    name: ClassVar = "luck"
    title: ClassVar = "Luck on a botch"
    continues: ClassVar = True
    spend: bool = Field(True, json_schema_extra=QUICK)


class AnswerDice(FighterMove):
    """Give the real dice that the fight asks for. Without any, the server rolls from now on."""

    name: ClassVar = "roll"
    title: ClassVar = "Roll"
    continues: ClassVar = True
    faces: RealDice = None


class CastSpell(RollingMove):
    """Begin a spell. It comes off a tick per level later, and is rolled then."""

    name: ClassVar = "cast"
    title: ClassVar = "Cast a spell"
    has_odds: ClassVar = True
    spell: Name = Field(description="Its key or name.")
    target: Key | None = None
    targets: tuple[Key, ...] = Field(
        (), max_length=limits.COMBATANTS, description="Instead of `target`, for a spell on several."
    )
    willpower: Willpower = False
    modifier: ExtraDice = 0


class OtherRoll(RollingMove):
    """Spend the next action on any other roll."""

    name: ClassVar = "other_roll"
    title: ClassVar = "Other roll"
    has_odds: ClassVar = True
    traits: tuple[Name, ...] = Field((), max_length=10)
    label: Label = Field("", title="What for")
    difficulty: Difficulty = 6
    willpower: Willpower = False
    modifier: ExtraDice = 0
    faces: RealDice = None


class HoldAction(FighterMove):
    """Keep this tick's actions for a defence, or for later in the turn. They lapse at its end."""

    name: ClassVar = "hold"
    title: ClassVar = "Hold"


class UseHeldAction(ForcibleMove):
    """Step in with a held action, ahead of whoever is up. With `force`, anyone standing can."""

    name: ClassVar = "use_held"
    title: ClassVar = "Act now"


class PassAction(ForcibleMove):
    """Spend the next action on something that needs no roll, or on nothing."""

    name: ClassVar = "pass"
    title: ClassVar = "Pass"
    label: Label = Field("", title="Doing what")


class GiveUpSpell(FighterMove):
    """Drop the spell being cast. Its action stays spent."""

    name: ClassVar = "give_up_spell"
    title: ClassVar = "Give up the spell"


class Flee(ForcibleMove):
    """Run from the fight, with an action or between turns."""

    name: ClassVar = "flee"
    title: ClassVar = "Flee"


class Ruling(Action):
    gm_only: ClassVar = True


class FighterRuling(Ruling):
    character: Key = Field(json_schema_extra=UNLISTED)


class SetTick(FighterRuling):
    """Move a combatant's remaining actions to another tick."""

    name: ClassVar = "set_tick"
    title: ClassVar = "Set tick"
    tick: int = Field(
        ge=LAST_PHASE, le=limits.POOL, description="−1 is the last phase.", json_schema_extra=QUICK
    )


class SetWounds(FighterRuling):
    """Set the Wound Levels that a combatant has lost."""

    name: ClassVar = "set_wounds"
    title: ClassVar = "Set wounds"
    wounds: int = Field(ge=0, le=30, json_schema_extra=QUICK)


class GoFirst(FighterRuling):
    """Reorder a tie: put a combatant at the head of their tick."""

    name: ClassVar = "go_first"
    title: ClassVar = "Go next"


class FizzleSpell(FighterRuling):
    """Make a spell fail before it comes off."""

    name: ClassVar = "fizzle"
    title: ClassVar = "Stop the spell"


class LeaveLadder(FighterRuling):
    """Take a combatant out of the fight. Their wounds stay on the sheet."""

    name: ClassVar = "leave"
    title: ClassVar = "Remove from the fight"


class OverrideCard(Ruling):
    """Overrule the newest card's pool, difficulty, result or wounds. Its dice are kept."""

    name: ClassVar = "override"
    title: ClassVar = "Change the numbers"
    card: WhichCard = None
    roll: Step | None = Field(None, title="Which roll")
    dice: int | None = Field(None, ge=0, le=limits.POOL, title="Dice in its pool")
    difficulty: Difficulty | None = None
    successes: int | None = Field(None, ge=0, le=limits.POOL)
    wounds: int | None = Field(None, ge=0, le=30, title="Wound Levels dealt or healed")


class CorrectAttack(Ruling):
    """Change the newest attack's or spell's target, or its kind of damage. Its dice are kept."""

    name: ClassVar = "correct"
    title: ClassVar = "Change the target or damage"
    card: WhichCard = None
    target: Key | None = None
    kind: DamageKind | None = Field(None, title="Kind of damage")


class EndLadder(Ruling):
    """End the fight. Wounds stay on the sheets."""

    name: ClassVar = "end"
    title: ClassVar = "End fight"
