"""Reading a pool of traits and numbers, as in `dex + melee - 1 at 7 wp`."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from lark import Token, Tree

from rules.dice.notation.dialect import Dialect, Switch
from rules.dice.notation.labels import is_label
from rules.dice.notation.syntax import Misread, is_minus, tokens_of
from rules.values.folding import folded, sort_key, spelling
from rules.values.model import suggestion
from rules.values.words import listed

MOST_NAMED = 6
SHORTEST_UNJOINED = 3


def candidates(words: Sequence[str], traits: Collection[str]) -> list[str]:
    """A whole name, or else every name whose words begin with these: `mis wea`, `arc:cur`."""
    typed = " ".join(words)
    if whole := spelling(typed, traits):
        return [whole]
    return [trait for trait in traits if _abbreviates(_parts(typed), _parts(trait))]


def traits_named(
    words: Sequence[Token], traits: Collection[str], dialect: Dialect
) -> list[tuple[str, Token]]:
    """Each trait with its first word. The + may be left out, so the longest name is tried first."""
    if not words:
        return []
    words = _spelt_out(words, traits, dialect)
    for length in range(len(words), 0, -1):
        match candidates(words[:length], traits):
            case [trait]:
                # Otherwise the “at” of an unfinished `dex at 7` would add Athletics.
                if words[length:] and len(words[length]) < SHORTEST_UNJOINED:
                    raise Misread.at("put + before a trait, or a number after this.", words[length])
                return [(trait, words[0]), *traits_named(words[length:], traits, dialect)]
            case [_, *_] as several:
                names = sorted(several, key=sort_key)[:MOST_NAMED] + ["others"] * (
                    len(several) > MOST_NAMED
                )
                raise Misread.at(f"this fits {listed(names)}. Type more of it.", *words[:length])
    if not traits:
        raise Misread.at("there is no trait to look up. Roll as a character who has it.", words[0])
    raise Misread.at(f"the sheet has no such trait.{suggestion(words[0], traits)}", words[0])


def _parts(name: str) -> list[str]:
    return folded(name).replace(":", " ").split()


def _abbreviates(typed: Sequence[str], name: Sequence[str]) -> bool:
    return 0 < len(typed) <= len(name) and all(map(str.startswith, name, typed))


@dataclass
class TypedPool:
    """With the place of each part, for a system's refusal to point at."""

    traits: dict[str, Token] = field(default_factory=dict)
    numbers: list[tuple[int, Token]] = field(default_factory=list)
    switches: list[tuple[Switch, Token]] = field(default_factory=list)
    label: str = ""


def read_pool(
    tree: Tree[Token], traits: Collection[str], dialect: Dialect, *, takes_label: bool = False
) -> TypedPool:
    """With `takes_label`, words after the difficulty may be one."""
    pool, minus = TypedPool(), None
    switches = {word: switch for switch in dialect.switches for word in switch.words}
    trailing = tokens_of(tree, "WORD")
    if takes_label and is_label(last := _after_the_difficulty(tree), traits, dialect):
        pool.label, trailing = " ".join(last), trailing[: -len(last)]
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
            for trait, word in traits_named(words, traits, dialect):
                if trait in pool.traits:
                    raise Misread.at(f"{trait} is in the pool twice.", word)
                pool.traits[trait] = word
        elif isinstance(part, Token) and part.type == "SIGN":
            minus = part if is_minus(part) else None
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


def _after_the_difficulty(tree: Tree[Token]) -> list[Token]:
    ends = [tokens_of(each, "NUMBER")[0].end_pos or 0 for each in tree.find_data("against")]
    return [word for word in tokens_of(tree, "WORD") if ends and (word.start_pos or 0) >= ends[0]]


def _spelt_out(
    words: Sequence[Token], traits: Collection[str], dialect: Dialect
) -> Sequence[Token]:
    """An abbreviation yields to a trait of that very name, and to a longer name."""
    whole = dialect.abbreviations.get(words[0].casefold(), "")
    longer = words[1:] and candidates(words[:2], traits)
    if whole not in traits or longer or spelling(words[0], traits):
        return words
    return [words[0].update(value=whole), *words[1:]]


def _words(name: Tree[Token]) -> list[Token]:
    quoted = [token.update(value=token[1:-1]) for token in tokens_of(name, "QUOTED")]
    return quoted or tokens_of(name, "WORD")
