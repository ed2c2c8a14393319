"""The rules in brief. What the book leaves open is settled in `ours`."""

from rules.systems.protocol import Rule
from rules.systems.shared_rules import (
    TENS_AGAIN,
    fight_rules,
    forecast_rule,
    judging,
    sheet_rules,
    task_rules,
)
from rules.systems.storyteller.fight.tactics import LadderTactics

_DICE = (
    Rule(
        "pools",
        "Building a pool",
        "Most rolls take a ten-sided die for each dot in one attribute and one ability. "
        "Spellcasting, Faith and Willpower are rolled alone. The GM sets a difficulty from 2 to "
        "10: 4 is easy, 6 average and 8 hard.",
        "An ability at 0 adds nothing and costs nothing.",
    ),
    Rule(
        "success",
        "Successes",
        "Each die that shows the difficulty or more is a success, and a 0 is ten. Each 1 takes "
        "one success away. One success left is enough, and more is better. At difficulty 6, "
        "“1 4 6 7” is one success.",
    ),
    Rule(
        "failure",
        "Failure",
        "A roll fails when it is left with no success. The count never goes below 0.",
    ),
    Rule(
        "botch",
        "Botches",
        "A roll with a 1 and no die at the difficulty is a botch: things get worse, in a way "
        "that the GM chooses. A cancelled hit still averts it, so “1 1 6” at difficulty 6 only "
        "fails. The house rule More ones makes a botch of any roll with more 1s than hits.",
    ),
    Rule(
        "no-dice",
        "No dice left",
        "Penalties can take a pool to 0 or below.",
        "Nothing is rolled. It is a failure, never a botch, and Willpower can't be spent on it. "
        "Soak and resistance count 0, and initiative gives tick 0.",
    ),
    Rule(
        "willpower",
        "Willpower",
        "Before rolling, spend one temporary Willpower for one more success. It works on any "
        "roll, initiative, damage and soak included, except a Willpower roll or Divine "
        "Intervention. A Willpower roll uses the permanent rating and spends nothing.",
        "The success is added after the 1s have done their work, so it can't be cancelled and "
        "the roll can't botch. The house rule Cancellable lets a 1 take it, still without a botch.",
    ),
    Rule(
        "luck",
        "Luck",
        "After rolling, each temporary Luck that you spend removes one 1, and gives back any "
        "success that it cancelled. A botch lasts until its last 1 is gone. Luck can't be spent "
        "on a blind roll.",
        "In a fight, Luck stays open until the next move, and rolling initiative is none. What "
        "followed from the roll is then worked out again from the same dice. Wounds that have "
        "been ruled or edited since are closed to it.",
    ),
    Rule(
        "tens",
        "Rolling tens again",
        "On damage and soak, and nowhere else, each 10 counts and brings one more die.",
        "A new die is like any other: its 10 brings another, and its 1 cancels.",
    ),
    Rule(
        "resisting",
        "Resisting a spell",
        "Against a spell that can be resisted, roll permanent Willpower at difficulty 7. It costs "
        "nothing. Each success takes away one of the caster's, down to none.",
    ),
    Rule(
        "divine-intervention",
        "Divine Intervention",
        "Roll d100. At or under permanent Luck, some god answers kindly. Any other roll costs a "
        "point of permanent Luck, and temporary Luck is trimmed to fit. A 00 is a hundred: it "
        "costs the point, and the god who takes notice is against you.",
    ),
    Rule(
        "hidden-difficulty",
        "A hidden difficulty",
        "The GM may keep a difficulty secret. Players then see their faces, but no count, "
        "verdict or odds until the GM releases the result. They may still spend Luck on a 1.",
    ),
)

_FIGHTS = (
    Rule(
        "initiative",
        "Initiative and ticks",
        "Each turn, everyone declares how many actions they take, then rolls Wits + Alertness at "
        "difficulty 4. The successes are the tick on which they act. Ticks count down from the "
        "highest to 0, and those who botched act last of all.",
        "Those on one tick act at the same moment: anyone standing when it begins gets to act. "
        "Finishing spells are listed first, then player characters, then the rest.",
    ),
    Rule(
        "multiple-actions",
        "Several actions",
        "A single action has its whole pool. With more, the first loses a die for each action "
        "declared, and each later one loses a die more than the last: two actions lose 2 and 3, "
        "and three lose 3, 4 and 5. Initiative, damage, soak and resistance lose nothing.",
        "The actions follow each other on one tick. The house rule One per tick spreads them out.",
    ),
    Rule(
        "attack",
        "Attacking",
        "Roll Dexterity + Melee, Missile Weapon or Brawl at the weapon's difficulty. One success "
        "connects. More make it harder to defend against, but add no damage.",
    ),
    Rule(
        "defence",
        "Dodging and parrying",
        "Someone with an action left may use it to defend, even before their own tick. A dodge "
        "is Dexterity + Dodge, and a parry Dexterity + Melee. As many successes as the attack "
        "has, or more, avoid it.",
        "A defence is chosen once the attack has connected, and is rolled at difficulty 6. It "
        "uses the next action, at that action's penalty, needs at least one die, and covers one "
        "attack. Too few successes change nothing. Missiles can be dodged but not parried.",
    ),
    Rule(
        "holding",
        "Holding an action",
        "An action can be kept back for a defence. Unused, it lapses at the end of the turn.",
        "A held action can be used for anything else later in the turn, too.",
    ),
    Rule(
        "damage",
        "Damage",
        "After a hit, roll the weapon's dice at difficulty 6, with tens rolled again. Most "
        "weapons add Strength: a sabre is Strength + 4.",
        "Bare hands roll Strength alone. Botched damage counts as 0, and nothing worse.",
    ),
    Rule(
        "carry-over",
        "Carrying successes over",
        "The book gives no extra damage for a better attack.",
        "Under this house rule, each attack success after the first adds a damage die, less one "
        "for each success of the defence.",
    ),
    Rule(
        "soak",
        "Soak",
        "The target rolls Stamina and any armour dice at difficulty 6, with tens rolled again. "
        "Each success cancels one of the damage's. What is left is lost in Wound Levels.",
        "A botched soak counts as 0, and nothing worse.",
    ),
    Rule(
        "armour",
        "Armour",
        "Armour adds soak dice against physical harm, and against fire, lightning or magic only "
        "if it is enchanted for that. Its penalty comes once off every Dexterity pool. If that "
        "takes Dexterity below 0, the wearer can't attack, defend or do anything else in a hurry, "
        "but still soaks. At exactly 0 they fight on their ability's dice.",
    ),
    Rule(
        "wounds",
        "Wound Levels",
        "Damage that isn't soaked fills Wound Levels.",
        "There are seven unless the sheet says otherwise. A full track puts a character down; "
        "nobody dies unless the GM says so. Wounds cost no dice, except under the house rule "
        "Classic: Bruised 0, Hurt −1, Injured −1, Wounded −2, Mauled −2, Crippled −5, then "
        "Incapacitated, never on damage, soak or Willpower. A longer or shorter track is spread "
        "over those seven steps. Rest heals as many Wound Levels as the GM names.",
    ),
    Rule(
        "spells",
        "Casting a spell",
        "A spell is begun on the caster's tick and takes a tick per level. Whatever is unfinished "
        "at tick 0 comes off then, ahead of anyone who botched initiative. Spellcasting, or Faith "
        "for a prayer, is rolled when it comes off, with that action's penalty.",
        "The difficulty is 6 unless the spell says otherwise, and the caster's later actions wait "
        "for it. A botcher's spell begins and ends in the last phase, before the other botchers "
        "act. Being hit doesn't stop a spell. It is lost if the caster goes down on an earlier "
        "tick, gives it up to defend, or the GM ends it.",
    ),
    Rule(
        "spell-effects",
        "What a spell does",
        "The book names two spells, and leaves what any spell does to the GM.",
        "A spell may deal damage, heal, and leave a condition, which replaces one of the same "
        "name. On several targets the casting is rolled once, and so is the damage or healing. "
        "Each target resists and soaks alone, and whoever weakens a spell of so many dice per "
        "success faces a smaller roll of their own. Outside a fight it comes off at once. The "
        "spells marked as Tenfold's own are ours, and so are Magic Missile's dice.",
    ),
    Rule(
        "harm",
        "A fall or a trap",
        "The book deals damage only in a fight.",
        "The GM names the dice and the kind of damage. It is rolled once, as a weapon's is, and "
        "each victim soaks alone. Nobody defends.",
    ),
    Rule(
        "standing-orders",
        "Standing orders",
        "The book has the player at the table to say whether they defend or spend Luck.",
        "A fight waits only for a defence, and for Luck on a botched attack, defence or spell. "
        "Each sheet can answer both ahead: ask, always or never. The GM can answer for anyone.",
    ),
)

_CHARACTERS = (
    Rule(
        "conditions",
        "Conditions",
        "The GM may give or take dice for a circumstance.",
        "A condition on the sheet changes every pool of traits until it is removed or its turns "
        "run out. They count its bearer's own turns, from the next in which the bearer acts. Like "
        "a wound penalty, it spares damage, soak and Willpower rolls.",
    ),
    Rule(
        "creation",
        "Making a character",
        "A character is nine attributes, any abilities, Willpower, Luck, Spellcasting and Faith.",
        "Start with a dot in each attribute, in Willpower and in Luck. Share 6, 4 and 3 dots among "
        "the three groups of attributes, and 11, 7 and 4 among the groups of abilities. Then spend "
        "15 free points: 5 for an attribute dot, 2 for an ability, Willpower or Luck, and 7 for "
        "Spellcasting or Faith. The sheet keeps count, and never stops you.",
    ),
    Rule(
        "experience",
        "Experience",
        "Experience raises permanent ratings.",
        "A dot costs the current rating times 4 for an attribute, 2 for an ability or Luck, 1 for "
        "Willpower, and 7 for Spellcasting or Faith. A new ability costs 3, and a first dot of "
        "Spellcasting or Faith 10.",
    ),
)

_BETWEEN_FIGHTS = (
    Rule(
        "contests",
        "Contests",
        "The book has only the attack against the dodge.",
        "Both roll at one difficulty. The margin is the actor's successes less the resister's, and "
        "above 0 wins. A botch counts 0, and is shown as a botch. A tie goes to the resister, as "
        "it does for a dodge. A house rule gives it to an actor who has a success.",
    ),
    forecast_rule(LadderTactics.in_words),
    *task_rules("a botch"),
    judging("difficulty"),
)

_SHEETS = sheet_rules(
    "A difficulty stays within 2 to 10. Only a modifier that names the trait bears on damage, soak "
    "or Willpower.",
    TENS_AGAIN,
)

_SIDES = fight_rules(
    "The surprised roll no initiative in the first turn, and can neither act nor defend in it.",
    "Perception + Alertness at difficulty 6, unless the GM names others. One success is enough.",
)

REFERENCE = (*_DICE, *_BETWEEN_FIGHTS, *_FIGHTS, *_SIDES, *_CHARACTERS, *_SHEETS)
