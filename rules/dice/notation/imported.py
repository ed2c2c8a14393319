"""Reading the dice notation of Roll20, Foundry and Dice Maiden, each by its own rules.

The same sign can differ among them: `>6` takes in the 6 for Roll20, and `cs>6` doesn't for Foundry.
"""

import re

from lark import Token, Tree

from rules.dice.notation.dialect import Counting
from rules.dice.notation.plain import Handful, Sum
from rules.dice.notation.syntax import Misread, is_minus, tokens_of
from rules.values import limits

MOST_SIDES = 1000
MOST_ADDED = 1_000_000
MODIFIERS = ("EXPLODE", "SUCCESS", "FAILURE")
ONLY_ONES = ("f1", "f=1", "f<1", "df1", "df=1", "df<=1", "df<2")
_PARTS = re.compile(r"([a-z!]*)([<>=]*)([0-9]*)")


def read_dice(tree: Tree[Token]) -> Counting | Sum:
    body = tree.children[0]
    assert isinstance(body, Tree)
    first, *others = body.children
    assert isinstance(first, Tree)
    modifiers = _modifiers(first, body)
    if "SUCCESS" not in modifiers and body.data == "sum":
        return _sum(body)
    if body.data == "sum" and isinstance(sign := next(iter(others), None), Token):
        raise Misread.at("tools differ on adding to a count. Change the number of dice.", sign)
    return _counting(first, modifiers)


def _modifiers(*trees: Tree[Token]) -> dict[str, Token]:
    found: dict[str, Token] = {}
    for token in (token for tree in trees for token in tokens_of(tree, *MODIFIERS)):
        if token.type in found:
            raise Misread.at(f"the roll already has “{found[token.type]}”.", token)
        found[token.type] = token
    return found


def _counting(dice: Tree[Token], modifiers: dict[str, Token]) -> Counting:
    if "SUCCESS" not in modifiers:
        raise Misread.at("say what counts as a success, as in >6.", *modifiers.values())
    success, failure, explode = map(modifiers.get, ("SUCCESS", "FAILURE", "EXPLODE"))
    assert success
    count, sides = _size(dice)
    at_least = _lowest_face(success, sides)
    if failure and failure.lower() not in ONLY_ONES:
        raise Misread.at("only 1s can cancel successes, as in f1 or df=1.", failure)
    if failure and at_least == 1:
        raise Misread.at("a 1 can't both succeed and cancel.", failure)
    order = list(modifiers)
    if explode and explode[0] in "xX" and order[0] != "EXPLODE":
        raise Misread.at("Foundry would not count the new dice. Put this first.", explode)
    return Counting(count, sides, at_least, bool(failure), _again(explode, sides))


def _sum(body: Tree[Token]) -> Sum:
    handfuls: list[Handful] = []
    added, sign = 0, 1
    for part in body.children:
        if isinstance(part, Tree):
            handfuls.append(_handful(part, sign))
            if sum(handful.count for handful in handfuls) > limits.POOL:
                tokens = tokens_of(part, "COUNT", "DIE")
                raise Misread.at(f"a roll holds at most {limits.POOL} dice.", *tokens)
        elif part.type == "SIGN":
            sign = -1 if is_minus(part) else 1
        else:
            added += sign * _within(part, int(part), 0, MOST_ADDED, "a number is")
    return Sum(tuple(handfuls), added if tokens_of(body, "NUMBER") else None)


def _handful(dice: Tree[Token], sign: int) -> Handful:
    modifiers = _modifiers(dice)
    explode = modifiers.pop("EXPLODE", None)
    for stray in modifiers.values():
        raise Misread.at("dice are either added up or counted, as in 2d6+1 or 5d10>6f1.", stray)
    count, sides = _size(dice)
    if explode and explode.startswith("!>"):
        mended = f"{{{count}d{sides}!}}{explode[1:]}"
        raise Misread.at(f"Roll20 would add these dice up. To count them, write {mended}.", explode)
    return Handful(count, sides, _again(explode, sides), sign)


def _size(dice: Tree[Token]) -> tuple[int, int]:
    (die,) = tokens_of(dice, "DIE")
    sides = 100 if die.endswith("%") else int(die[1:].strip())
    count = 1
    for token in tokens_of(dice, "COUNT"):
        count = _within(token, int(token), 1, limits.POOL, "the number of dice is")
    return count, _within(die, sides, 2, MOST_SIDES, "a die's sides are")


def _again(explode: Token | None, sides: int) -> int | None:
    if explode and (lowest := _lowest_face(explode, sides)) == 1:
        raise Misread.at("every face would roll again, without end.", explode)
    return lowest if explode else None


def _lowest_face(token: Token, sides: int) -> int:
    """Where the run of high faces that a modifier names begins."""
    parts = _PARTS.fullmatch("".join(token.lower().split()))
    assert parts
    word, sign, number = parts.groups()
    if not number:
        return sides
    if word == "ie" and sign:
        raise Misread.at("write the face alone, as in ie10.", token)
    face = int(number) + (sign == ">" and word in ("cs", "x"))
    if not 1 <= face <= sides:
        raise Misread.at(f"no face of a d{sides} does that.", token)
    if word in ("cs", "x", "!") and sign in ("", "=") and face < sides:
        raise Misread.at(f"this takes only the face {face}. For {face} or more, use >=.", token)
    return face


def _within(token: Token, value: int, least: int, most: int, what: str) -> int:
    if not least <= value <= most:
        raise Misread.at(f"{what} from {least} to {most:,}.", token)
    return value
