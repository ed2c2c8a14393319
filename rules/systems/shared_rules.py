"""The part of each rules reference that no book has: what every sheet can hold."""

from rules.systems.protocol import Rule


def sheet_rules(difficulty: str, speciality: str) -> tuple[Rule, ...]:
    return (
        Rule(
            "modifiers",
            "Merits, flaws and inventory",
            "The book leaves these to the table.",
            "A condition, merit, flaw or item gives or takes dice, or shifts the difficulty. It "
            "does so on all rolls or on those of named traits, and always or only when it is "
            f"ticked. Each is a line of the sum. {difficulty} An item that you have none of does "
            "nothing.",
        ),
        Rule("specialities", "Specialities", "The book leaves these to the table.", speciality),
        Rule(
            "template",
            "The campaign's own traits and tracks",
            "The book has one sheet for all.",
            "A trait that the GM adds rolls like the others. A renamed one does all that it did. "
            "Points of a track that are spent on a roll are paid with it, and add no dice.",
        ),
    )


TENS_AGAIN = (
    "Tick a speciality for a roll that it fits, and tens are rolled again. Several count as one. "
    "A house rule makes it one more die, or nothing."
)


def judging(what: str, also: str = "") -> Rule:
    return Rule(
        "judging",
        "Judging the same dice anew",
        "The book leaves this to the table.",
        f"The GM may give a roll another {what} after it is made. The faces and the points spent "
        f"stay{also}. Both verdicts stay in the log.",
    )


def task_rules(botch: str) -> tuple[Rule, ...]:
    """`botch` is the system's worst outcome, with its article."""
    return (
        Rule(
            "long-tasks",
            "Long tasks",
            "The book leaves these to the table.",
            "Successes add up over tries until they reach the goal. The task fails when the tries "
            f"run out. {botch.capitalize()} loses all that was gathered, and the task goes on. A "
            "house rule makes it count as no successes instead.",
        ),
        Rule(
            "groups",
            "Group rolls",
            "The book leaves these to the table.",
            "Everyone rolls once a try. The GM says whether all their successes add up, or the "
            f"best roll counts, or the worst. When they add up, {botch} counts 0, and loses what "
            f"was gathered only if nobody succeeded in that try. Otherwise {botch} is the lowest "
            "of rolls, and does its harm only if it is the one that counts.",
        ),
    )


def forecast_rule(tactics: str) -> Rule:
    return Rule(
        "forecast",
        "The forecast of a fight",
        "The book has no way to tell how hard a fight will be.",
        f"The GM's forecast plays it many times by these rules. {tactics}",
    )


def fight_rules(surprise: str, notice: str) -> tuple[Rule, ...]:
    return (
        Rule(
            "sides",
            "Sides",
            "The book leaves these to the table.",
            "Each combatant is with the party, with the foes, or neutral. Player characters start "
            "with the party and NPCs with the foes, and the GM may change that at any time.",
        ),
        Rule(
            "surprise",
            "Ambush and surprise",
            "The book leaves these to the table.",
            f"{surprise} The GM says who is surprised, or has one side try to notice, in secret: "
            f"{notice}",
        ),
    )
