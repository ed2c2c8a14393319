"""The two grammars of a typed roll, and mistakes that know their place."""

import re

from lark import Lark, Token, Tree, UnexpectedCharacters, UnexpectedToken

from rules.values.refusals import BadInput

_SHARED = r"""
    // A macro that adds a negative modifier writes `+ -1`.
    SIGN: /[+\-−](\s*[+\-−](?=\s*[0-9]))?/
    NUMBER: /[0-9]+/
    AT.2: /(@|at|vs|diff|difficulty|needs?)(?=\s*[0-9])/i
    LABEL: /#.*/s
    %ignore /\s+/
"""
_POOL = r"""
    start: addend (SIGN addend)* WORD* (against WORD*)? LABEL?
    ?addend: NUMBER | name
    name: WORD+ | QUOTED
    against: AT? NUMBER

    // A hyphen inside a word belongs to it, as in Lock-picking. Before a digit it is a minus.
    WORD: /[^\s0-9+\-−#@"“”](?:[^\s+\-−#@"“”]|-(?=[^\W\d]))*/
    QUOTED: /["“][^"“”]+["”]/
"""
_DICE = r"""
    start: (sum | braced) against? LABEL?
    sum: dice (SIGN (dice | NUMBER))*
    braced: "{" dice "}" _modifier+
    dice: [COUNT] DIE _modifier*
    against: AT? NUMBER
    _modifier: EXPLODE | SUCCESS | FAILURE

    COUNT.2: /[0-9]+(?=\s*d\s*[0-9%])/i
    DIE: /d\s*([0-9]+|%)/i
    EXPLODE: /(!|x|ie)((>=|>|=)?[0-9]+)?/i
    SUCCESS: /(>=|>|cs\s*(>=|>|=)?|t)\s*[0-9]+/i
    FAILURE: /d?f(<=|<|=)?[0-9]+/i
"""
STARTS_WITH_DICE = re.compile(r"\s*(\{|[0-9]*\s*d\s*[0-9%])", re.IGNORECASE)

_pool_parser = Lark(_POOL + _SHARED, parser="lalr")
_dice_parser = Lark(_DICE + _SHARED, parser="lalr")


class Misread(BadInput):
    """The text from `start` to `end` can't be understood."""

    def __init__(self, reason: str, start: int, end: int, found: str) -> None:
        place = f"At “{found}” (character {start + 1})" if found else "At the end"
        super().__init__(f"{place}: {reason}", field="text")
        self.start, self.end = start, end

    def within(self, text: str) -> tuple[str, str, str]:
        """The text before the fault, the fault, and the text after it."""
        return text[: self.start], text[self.start : self.end] or "…", text[self.end :]

    @classmethod
    def at(cls, reason: str, *tokens: Token) -> "Misread":
        return cls(reason, tokens[0].start_pos or 0, tokens[-1].end_pos or 0, " ".join(tokens))


def is_dice(tree: Tree[Token]) -> bool:
    return any(tree.find_data("dice"))


def is_minus(sign: Token) -> bool:
    return (sign.count("-") + sign.count("−")) % 2 == 1


def tokens_of(tree: Tree[Token], *types: str) -> list[Token]:
    """The tree's own tokens of these types, without those of its branches."""
    return [each for each in tree.children if isinstance(each, Token) and each.type in types]


def difficulty_in(tree: Tree[Token]) -> Token | None:
    return next((tokens_of(each, "NUMBER")[0] for each in tree.find_data("against")), None)


def parse_text(text: str) -> Tree[Token]:
    dice = STARTS_WITH_DICE.match(text)
    advice = (
        "Dice are written like 2d6+1, 5d10>6f1 or 5d10 t8 ie10."
        if dice
        else "Join traits with +, and put any difficulty after them."
    )
    try:
        return (_dice_parser if dice else _pool_parser).parse(text)
    except UnexpectedCharacters as error:
        start = error.pos_in_stream or 0
        raise Misread(f"this isn't understood. {advice}", start, start + 1, text[start]) from None
    except UnexpectedToken as error:
        if error.token.type == "$END":
            raise Misread(f"something is missing. {advice}", len(text), len(text), "") from None
        raise Misread.at(f"this doesn't belong here. {advice}", error.token) from None
