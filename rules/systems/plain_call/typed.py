"""A call typed as text: `milya's dex + stealth vs guard's per + alertness`, `wits goal 9 in 5`."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from lark import Token

from rules.dice.notation.pools import MOST_NAMED, candidates, read_pool
from rules.dice.notation.syntax import Misread, difficulty_in, is_dice, parse_text
from rules.systems.plain_call.pools import Who
from rules.systems.registry import AnySystem
from rules.values import limits
from rules.values.folding import folded, spelling
from rules.values.model import Json, suggestion
from rules.values.words import listed

# Before a number, “vs” gives a difficulty, as it does in any typed roll.
VERSUS = re.compile(r"(?<!\S)(?:vs\.?|versus|against)(?!\S)(?!\s*[0-9])", re.IGNORECASE)
OWNER = re.compile(r"\s*([^+]+?)(?:['\u2019]s|(?<=s)['\u2019]|:)(?!\S)", re.IGNORECASE)
FIRST_WORD = re.compile(r"[^\W\d]{3,}")
ONE_OF_SEVERAL = re.compile(r"\s*(?:,|&|\band\b)\s*", re.IGNORECASE)
ENDING = re.compile(
    r"(?<![^\s,])(?:goal\s*(?P<goal>[0-9]+)(?:\s+in\s+(?P<within>[0-9]+))?"
    r"|(?:in\s+)?(?P<tries>[0-9]+)\s+tr(?:y|ies)|tries\s*(?P<number>[0-9]+)"
    r"|(?P<endless>no\s+end|endless)|(?P<together>total|best|worst)|(?P<hidden>hidden)"
    r"|(?:@|at|vs|diff|difficulty|needs?)\s*(?P<difficulty>[0-9]+))[\s,]*$",
    re.IGNORECASE,
)


@dataclass
class TypedCall:
    fields: Json = field(default_factory=dict)
    characters: list[str] = field(default_factory=list)


@dataclass
class CallReader:
    """Parts of the text are blanked as they are read, so that a mistake keeps its place."""

    system: AnySystem
    settled: Collection[str]
    """The fields that the GM sets."""
    everyone: Sequence[Who]
    actors: Sequence[Who]
    """Whose traits are meant, unless the text names someone."""
    resister: Who | None = None
    read: TypedCall = field(default_factory=TypedCall)

    def understand(self, typed: str) -> TypedCall:
        text, _, label = typed.partition("#")
        if label.strip():
            self.read.fields["label"] = label.strip()[: limits.NAME]
        text = self._without_endings(text)
        splits = VERSUS.finditer(text)
        versus = next(splits, None)
        if another := next(splits, None):
            raise _misread("a contest has two sides.", another)
        named, ours = self._owners(text[: versus.start()] if versus else text)
        self.read.characters = [who.id for who in named]
        self.read.fields.update(self._pool(ours, named or self.actors, resisting=False))
        if versus:
            self._resistance(_blanked(text, versus.end()), versus)
        return self.read

    def _without_endings(self, text: str) -> str:
        while found := ENDING.search(text):
            said = {name: value for name, value in found.groupdict().items() if value}
            for name, value in said.items():
                self._set(*self._meaning(name, value), *found.span(), found[0])
            text = text[: found.start()].rstrip(", ")
        return text

    def _meaning(self, name: str, value: str) -> tuple[str, object]:
        match name:
            case "endless":
                return "tries", None
            case "together":
                return name, value.lower()
            case "hidden":
                return "hidden_difficulty", True
        field_name = {"goal": name, "difficulty": self.system.difficulty_field}.get(name, "tries")
        return field_name, int(value)

    def _set(self, name: str, value: object, start: int, end: int, found: str) -> None:
        if name not in self.settled:
            raise Misread("that is for whoever rolls to choose.", start, end, found)
        if name in self.read.fields:
            raise Misread("that is given twice.", start, end, found)
        self.read.fields[name] = value

    def _resistance(self, text: str, versus: re.Match[str]) -> None:
        if "against" not in self.settled:
            raise _misread(f"{self.system.name} has no contests.", versus)
        named, theirs = self._owners(text)
        resisters = named or list(filter(None, [self.resister]))
        if len(resisters) != 1:
            raise _misread("name the one who resists, as in vs guard's wits.", versus)
        pool = self._pool(theirs, resisters, resisting=True)
        self.read.fields["against"] = {"character": resisters[0].id, **pool}

    def _owners(self, text: str) -> tuple[list[Who], str]:
        """Those whom a side names, and the rest of it."""
        if whole := self._called(text.strip(), exactly=True):
            return self._only(whole, text, (len(text) - len(text.lstrip()), len(text))), ""
        owner = OWNER.match(text)
        if owner is None:
            self._refuse_a_bare_name(text)
            return [], text
        names = [owner[1]] if self._called(owner[1]) else ONE_OF_SEVERAL.split(owner[1])
        unknown = next((name for name in names if not self._called(name)), None)
        if unknown is None:
            each = (self._only(self._called(name), text, owner.span(1)) for name in names)
            return [who for one in each for who in one], _blanked(text, owner.end())
        if self._names_a_trait(owner[0]):  # As in Thieves' Cant.
            return [], text
        hint = suggestion(unknown, (who.name for who in self.everyone))
        raise Misread(f"there is no such character.{hint}", *owner.span(1), owner[1])

    def _names_a_trait(self, typed: str) -> bool:
        traits = [name for who in self.everyone for name in self.system.typed_names(who.sheet)]
        return bool(candidates(typed.split(), traits))

    def _refuse_a_bare_name(self, text: str) -> None:
        """In `milya dex`, the name would be taken for a misspelt trait."""
        first = FIRST_WORD.match(text, len(text) - len(text.lstrip()))
        if first and not self._names_a_trait(first[0]) and (named := self._called(first[0])):
            raise _misread(f"after a name comes 's, as in {named[0].name}'s wits.", first)

    def _called(self, name: str, *, exactly: bool = False) -> list[Who]:
        known = {who.name for who in self.everyone}
        bare = re.sub(r"^the\s+", "", name, flags=re.IGNORECASE)
        for typed in (name, bare):
            names = [spelling(typed, known)]
            if not (exactly or names[0]):
                names = [*candidates(typed.split(), known), *self._also_called(typed, known)]
            if fitting := [who for who in self.everyone if who.name in names]:
                return fitting
        return []

    def _also_called(self, typed: str, known: Collection[str]) -> list[str]:
        """Mother Ansa answers to Ansa. The Guild of Thieves doesn't claim Thieves' Cant."""
        if self._names_a_trait(f"{typed}'"):
            return []
        return [name for name in known if f" {folded(typed)} " in f" {folded(name)} "]

    def _only(self, fitting: list[Who], text: str, place: tuple[int, int]) -> list[Who]:
        if len(fitting) > 1:
            names = listed([who.name for who in fitting[:MOST_NAMED]])
            reason = f"this fits {names}. Type more of it, or tap the one that you mean."
            raise Misread(reason, *place, text[slice(*place)].strip())
        return fitting

    def _pool(self, text: str, cast: Sequence[Who], *, resisting: bool) -> Json:
        if not text.strip():
            return {}
        tree, dialect = parse_text(text), self.system.dialect
        if is_dice(tree):
            reason = "name traits, or give just the number of dice."
            raise Misread.at(reason, next(tree.find_token("DIE")))
        names = {name for who in cast for name in self.system.typed_names(who.sheet)}
        pool = read_pool(tree, names, dialect)
        if number := difficulty_in(tree):
            self._set_at(self.system.difficulty_field, int(number), number)
        for switch, word in pool.switches:
            if resisting:
                raise Misread.at("the resister's pool takes only traits and numbers.", word)
            for name, value in switch.fields.items():
                self._set_at(name, value, word)
        fields: Json = {"traits": list(pool.traits)} if pool.traits else {}
        if pool.numbers:
            bare = not (pool.traits or resisting) and dialect.bare_field in self.settled
            fields[dialect.bare_field if bare else "modifier"] = sum(n for n, _ in pool.numbers)
        return fields

    def _set_at(self, name: str, value: object, token: Token) -> None:
        self._set(name, value, token.start_pos or 0, token.end_pos or 0, token)


def _blanked(text: str, end: int) -> str:
    return " " * end + text[end:]


def _misread(reason: str, found: re.Match[str]) -> Misread:
    return Misread(reason, *found.span(), found[0])
