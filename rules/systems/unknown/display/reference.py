"""The rules reference. `ours` holds what the book leaves open."""

from rules.systems.protocol import Rule
from rules.systems.shared_rules import (
    TENS_AGAIN,
    fight_rules,
    forecast_rule,
    judging,
    sheet_rules,
    task_rules,
)
from rules.systems.unknown.attributes import ATTRIBUTES
from rules.systems.unknown.fight.tactics import BoardTactics

REFERENCE = (
    Rule(
        "pool",
        "The pool",
        "Roll a d10 for each dot in one attribute and, if you have one that fits, one skill. "
        "Lacking a skill costs nothing. Add items, abilities and a circumstance, and take "
        "penalties away.",
        ours="A pool holds at most 100 dice.",
    ),
    Rule(
        "attributes",
        "Attributes",
        "\n\n".join(
            f"{each.name} ({each.group}). {each.meaning} At 0: {each.at_zero}"
            for each in ATTRIBUTES.values()
        ),
        ours="A temporary modifier can't take an attribute below 0. When Constitution or "
        "Conviction changes, the damage taken stays and the maximum moves; that is not a hit.",
    ),
    Rule(
        "items",
        "Items and abilities",
        "They may add dice, change the success number, give Advantage, or raise maximum Health or "
        "Sanity. Tick those that apply to a roll.",
        ours="An item's success number counts as a step from 8. Steps add up, within 7 to 10.",
    ),
    Rule(
        "circumstance",
        "A circumstance",
        "Something in the scene that you turn to your use gives a die, or more if the GM says so. "
        "Only one counts on a roll. It is not Advantage, and you can have both.",
    ),
    Rule(
        "conditions",
        "Conditions",
        "A condition adds or takes dice on every roll of an attribute, until it runs out.",
        ours="The book has none. They are a convenience for the GM, and count down by rounds, "
        "from the next in which their bearer has yet to act.",
    ),
    Rule(
        "success",
        "Success",
        "Each 8, 9 or 10 is a success, unless the GM sets 7, 9 or 10 as the number. A task needs "
        "1 success if it is routine for the trained, 3 if it takes an expert, 5 if it daunts one, "
        "and 7 if hardly anyone could do it. On an open-ended roll the successes are the amount.",
    ),
    Rule("no-roll", "No roll", "What you do daily without mishap needs 0, and simply succeeds."),
    Rule(
        "overwhelming",
        "Overwhelming success",
        "Twice the need or more earns something special. A roll without a need never overwhelms.",
    ),
    Rule("failure", "Failure", "Too few successes, and no fumble. A 1 never cancels a success."),
    Rule("fumble", "Fumble", "No success and at least one 1. The more 1s, the worse it goes."),
    Rule(
        "awful",
        "Awful fumble",
        "A fumble with more 1s than the successes that were needed.",
        ours="On an open-ended or opposed roll, that is two 1s or more.",
    ),
    Rule(
        "advantage",
        "Advantage",
        "Every 10 counts and brings a new die, without end. Extraordinary Advantage does the same "
        "for 9s, as long as a 9 is a success.",
    ),
    Rule(
        "chance",
        "The Chance roll",
        "With no dice left you may still choose to roll one. 1 is an awful fumble, 2 to 7 a "
        "fumble, and 8 or 9 a failure. 10 is one success and brings a new die at 8+ with "
        "Advantage, where a 1 does no harm. Other success numbers and Advantage don't apply.",
        ours="The total must still meet the need. Nobody is made to take a Chance roll to defend "
        "or for damage: when those are rolled for you, an empty pool gives no successes.",
    ),
    Rule(
        "opposed",
        "Opposed rolls",
        "Both sides roll, and the one with more successes wins. Either can fumble.",
        ours="A tie goes to the defender. A house rule gives it to an attacker with a success.",
    ),
    Rule(
        "verdict",
        "A roll with no need set",
        "Players may roll first, and the GM then judges what came of it.",
        ours="With the need left blank, a roll shows its successes and waits for the GM's verdict.",
    ),
    judging("need"),
    forecast_rule(BoardTactics.in_words),
    *task_rules("an awful fumble"),
    Rule(
        "bands",
        "Health and Sanity",
        "Maximum Health is 2 + Constitution, and maximum Sanity 2 + Conviction. Above two thirds "
        "there is no penalty. Then you are Hurt (−1 Physical) or Unstable (−1 Mental). At a third "
        "or less you are Wounded (−2 Physical, −1 Mental and Social) or Going Mad (−2 Mental, −1 "
        "Social).",
        ours="Exactly two thirds is Hurt or Unstable, as in the book's table; a house rule follows "
        "its prose. The two tracks' penalties add up. Going Mad, a sentence of more than five "
        "words may take a roll to follow.",
    ),
    Rule(
        "hits",
        "Hits and threats",
        "At 1 Health or less any hit knocks you unconscious, even for no damage. At 1 Sanity or "
        "less any threat drives you Insane. Neither track falls below −1.",
        ours="A hit is judged on the value before its damage; a house rule also knocks out at 0 or "
        "less after it. A hit that takes you down to −1 brings no survival roll.",
    ),
    Rule(
        "survival",
        "Surviving at −1",
        "A hit at −1 Health calls for a Constitution roll needing 1 + the damage, and each hour "
        "not fully at rest for one needing 1. Failure is death. At −1 Sanity, roll Conviction for "
        "each threat and each waking hour, or be Lost.",
        ours="The book spares only the Constitution rolls from penalties. We spare the Conviction "
        "rolls too, unless a house rule says otherwise.",
    ),
    Rule(
        "waking",
        "Waking and regaining control",
        "At 1 or more, roll each turn for 2 successes: Constitution to wake, Conviction to regain "
        "control. There is no roll at 0 or −1, and healing alone ends neither state.",
        ours="In a fight the roll is once a round and doesn't use your action. One die without "
        "Advantage can never make it, so the GM may end the state.",
    ),
    Rule(
        "rest",
        "Rest",
        "A night's sleep gives back 1 Health and 1 Sanity. A whole day in bed gives 2, not 3.",
        ours="Hourly rolls that were not made lapse when the track rises above −1.",
    ),
    Rule(
        "virtue-and-vice",
        "Virtue and Vice",
        "Activating your Virtue, or resisting your Vice, is a Conviction roll.",
        ours="What either gives is the GM's call.",
    ),
    Rule(
        "insane",
        "Insane",
        "You still play, but pursue only your Virtue and your Vice. They give no benefit and can't "
        "be resisted, and the GM may rewrite an action that serves neither.",
    ),
    Rule("lost", "Lost", "A character who is Lost becomes the GM's NPC."),
    Rule(
        "minions",
        "Minions",
        "A minion is out at 0 Health or Sanity, and makes no survival rolls.",
        ours="The book has no minions. The GM marks who is one.",
    ),
    Rule(
        "fights",
        "Rounds and fights",
        "There is no initiative: everyone acts once a round, in any order. An attack is Dexterity "
        "and a skill, opposed by the same. Defence is free. A hit is followed by an open-ended "
        "roll of Strength or the weapon's dice, or by a number from the GM.",
        ours="An attack with no success misses without a defence, and the unconscious make none. "
        "Damage is rolled with the dice that the attacker had when attacking. "
        "Strength takes its Physical penalty on damage; a weapon's own dice take none. An attack "
        "may name other attributes, such as Conviction against a horror.",
    ),
    *fight_rules(
        "The surprised don't act in the first round. They still defend.",
        "Wits, with any skill that the GM names, needing 1 success unless the GM asks for more.",
    ),
    Rule(
        "experience",
        "Experience",
        "The book has no experience.",
        ours="The GM may award it, and may change these prices. A dot costs the base rating times "
        "4 for an attribute, and 2 for a skill. A new skill costs 3. Nothing is bought above 10.",
    ),
    *sheet_rules(
        "The difficulty that it shifts is the success number, which stays within 7 to 10.",
        TENS_AGAIN,
    ),
)
