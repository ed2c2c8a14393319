"""Reading a pool of traits and numbers, as in `dex + melee - 1 at 7 wp`."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field

from lark import Token, Tree

from rules.dice.notation.dialect import Dialect, Switch
from rules.dice.notation.names import candidates, traits_named
from rules.dice.notation.syntax import Misread, tokens_of


@dataclass
class TypedPool:
    """With the place of each part, for a system's refusal to point at."""

    traits: dict[str, Token] = field(default_factory=dict)
    numbers: list[tuple[int, Token]] = field(default_factory=list)
    switches: list[tuple[Switch, Token]] = field(default_factory=list)


def read_pool(tree: Tree[Token], traits: Collection[str], dialect: Dialect) -> TypedPool:
    pool, minus = TypedPool(), None
    switches = {word: switch for switch in dialect.switches for word in switch.words}
    trailing = tokens_of(tree, "WORD")
    for part in tree.children:
        if isinstance(part, Tree) and part.data == "name":
            words = _words(part)
            if minus:
                raise Misread.at("a trait can be added, but not taken away.", minus, *words)
            # The grammar can't tell a switch from the last word of a name.
            while len(words) > 1 and words[-1].casefold() in switches:
                if candidates(words, traits):
                    break
                trailing.append(words.pop())
            for trait, word in traits_named(words, traits):
                if trait in pool.traits:
                    raise Misread.at(f"{trait} is in the pool twice.", word)
                pool.traits[trait] = word
        elif isinstance(part, Token) and part.type == "SIGN":
            minus = None if part == "+" else part
        elif isinstance(part, Token) and part.type == "NUMBER":
            pool.numbers.append((-int(part) if minus else int(part), part))
    for word in trailing:
        if re.fullmatch(r"[dD][0-9]+", word):
            raise Misread.at("a pool takes traits and plain numbers, as in dex + 2.", word)
        if word.casefold() not in switches:
            known = f" After a pool you can put: {', '.join(switches)}." if switches else ""
            raise Misread.at(f"this isn't understood.{known} Put # before a label.", word)
        pool.switches.append((switches[word.casefold()], word))
    return pool


def _words(name: Tree[Token]) -> list[Token]:
    quoted = [token.update(value=token[1:-1]) for token in tokens_of(name, "QUOTED")]
    return quoted or tokens_of(name, "WORD")
