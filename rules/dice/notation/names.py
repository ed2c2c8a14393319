"""Finding the traits that some words stand for."""

from collections.abc import Collection, Sequence

from lark import Token

from rules.dice.notation.syntax import Misread
from rules.values.model import suggestion
from rules.values.words import listed

MOST_NAMED = 6
SHORTEST_UNJOINED = 3


def candidates(words: Sequence[str], traits: Collection[str]) -> list[str]:
    """A whole name, or else every name whose words begin with these: `mis wea`, `arc:cur`."""
    typed = " ".join(words)
    whole = [trait for trait in traits if trait.casefold() == typed.casefold()]
    return whole or [trait for trait in traits if _abbreviates(_parts(typed), _parts(trait))]


def traits_named(words: Sequence[Token], traits: Collection[str]) -> list[tuple[str, Token]]:
    """Each trait with its first word. The + may be left out, so the longest name is tried first."""
    if not words:
        return []
    for length in range(len(words), 0, -1):
        match candidates(words[:length], traits):
            case [trait]:
                # Otherwise the “at” of an unfinished `dex at 7` would add Athletics.
                if words[length:] and len(words[length]) < SHORTEST_UNJOINED:
                    raise Misread.at("put + before a trait, or a number after this.", words[length])
                return [(trait, words[0]), *traits_named(words[length:], traits)]
            case [_, *_] as several:
                names = sorted(several)[:MOST_NAMED] + ["others"] * (len(several) > MOST_NAMED)
                raise Misread.at(f"this fits {listed(names)}. Type more of it.", *words[:length])
    if not traits:
        raise Misread.at("there is no trait to look up. Roll as a character who has it.", words[0])
    raise Misread.at(f"the sheet has no such trait.{suggestion(words[0], traits)}", words[0])


def _parts(name: str) -> list[str]:
    return name.casefold().replace(":", " ").split()


def _abbreviates(typed: Sequence[str], name: Sequence[str]) -> bool:
    return 0 < len(typed) <= len(name) and all(map(str.startswith, name, typed))
