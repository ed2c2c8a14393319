"""From typed text to a roll, with a sentence that says what was understood."""

from collections.abc import Mapping
from dataclasses import dataclass

from lark import Token, Tree

from rules.dice.notation.dialect import Counting
from rules.dice.notation.habits import Typed, read_typed
from rules.dice.notation.imported import read_dice
from rules.dice.notation.plain import Plain, Sum, in_words
from rules.dice.notation.pools import read_pool
from rules.dice.notation.syntax import Misread, difficulty_in, is_dice, tokens_of
from rules.dice.rolls import Preview, RollRequest
from rules.sheets.sheet import Sheet
from rules.systems.registry import AnySystem
from rules.values import limits
from rules.values.model import Json, Model, parse
from rules.values.refusals import BadInput
from rules.values.words import dice_count

LONGEST = 400
AUDIENCES = {"gm": " Only the GM and the roller see it.", "blind": " Only the GM sees it."}


@dataclass(frozen=True)
class SystemReading:
    sentence: str
    request: RollRequest
    preview: Preview
    visibility: str = "public"


@dataclass(frozen=True)
class PlainReading:
    sentence: str
    label: str
    plain: Plain
    visibility: str = "public"


def understand(
    text: str,
    system: AnySystem,
    sheet: Sheet | None,
    house: Model,
    given: Mapping[str, bool] | None = None,
) -> SystemReading | PlainReading:
    """Without a sheet, there are no traits to name. `given` are roll fields besides the text."""
    if len(text) > LONGEST:
        raise BadInput(f"A typed roll holds at most {LONGEST} characters.", field="text")
    typed, tree = read_typed(text)
    draft = _Draft(system, tree, typed)
    draft.fields |= given or {}
    if not is_dice(tree):
        draft.take_pool(sheet)
        return draft.finish(sheet, house)
    plain = read_dice(tree)
    if draft.take_dice(plain):
        return draft.finish(sheet, house)
    sentence = in_words(plain)
    if isinstance(plain, Counting):
        sentence += f" That is not how {system.name} counts, so it is rolled as written."
    sentence += AUDIENCES.get(typed.visibility, "")
    written = " ".join(typed.text.partition("#")[0].split())[: limits.NAME]
    return PlainReading(sentence, draft.fields.get("label") or written, plain, typed.visibility)


class _Draft:
    """A system's roll request in the making. Each field remembers the text that it came from."""

    def __init__(self, system: AnySystem, tree: Tree[Token], typed: Typed) -> None:
        self.system, self.dialect, self.tree, self.typed = system, system.dialect, tree, typed
        self.fields: Json = {"label": typed.label[: limits.NAME]} if typed.label else {}
        self.places: dict[str, Token] = {}
        self.meanings: list[str] = []
        self.aside = ""
        for label in tokens_of(tree, "LABEL"):
            self.fields["label"] = f"{typed.label} {label[1:].strip()}".strip()[: limits.NAME]
        if number := difficulty_in(tree):
            self._set(system.difficulty_field, int(number), number)

    def take_pool(self, sheet: Sheet | None) -> None:
        names = self.system.typed_names(sheet) if sheet else ()
        pool = read_pool(self.tree, names, self.dialect, takes_label="label" not in self.fields)
        if pool.traits:
            self._set("traits", list(pool.traits), list(pool.traits.values())[-1])
        if pool.numbers:
            field = "modifier" if pool.traits else self.dialect.bare_field
            self._set(field, sum(number for number, _ in pool.numbers), pool.numbers[-1][1])
        for switch, word in pool.switches:
            for field, value in switch.fields.items():
                self._set(field, value, word)
            self.meanings += filter(None, [switch.meaning])
        if pool.label:
            self.fields["label"] = pool.label[: limits.NAME]
            self.meanings.append(f"labelled “{self.fields['label']}”")

    def take_dice(self, plain: Plain) -> bool:
        """Whether the system has a roll that is exactly this one."""
        die, against = next(self.tree.find_token("DIE")), self.system.difficulty_field
        if isinstance(plain, Sum) and self._is_pool(plain):
            (handful,) = plain.handfuls
            self._set(self.dialect.bare_field, handful.count, die)
            if against not in self.fields:
                self.aside = f" To add the dice up instead, type {handful}+0."
            return True
        if against in self.fields:
            reason = "these dice take no difficulty. To add a number, put + before it."
            raise Misread.at(reason, self.places[against])
        adopted = self.dialect.adopt(plain) if isinstance(plain, Counting) else None
        for field, value in (adopted or {}).items():
            self._set(field, value, die)
        return adopted is not None

    def finish(self, sheet: Sheet | None, house: Model) -> SystemReading:
        if self.typed.loose:
            self._check_label(self.typed.loose)
        try:
            request = parse(self.system.roll_request, self.fields)
            preview = self.system.preview(sheet or self.system.sheet(), request, house)
        except BadInput as refusal:
            if refusal.field in self.places:
                raise Misread.at(refusal.message, self.places[refusal.field]) from None
            raise BadInput(refusal.message, field="text") from None
        parts = filter(None, (self._pool_in_words(preview), preview.against, *self.meanings))
        sentence = f"{self.system.name}: {', '.join(parts)}.{self.aside}"
        visibility = self.typed.visibility
        return SystemReading(sentence + AUDIENCES.get(visibility, ""), request, preview, visibility)

    def _check_label(self, label: Token) -> None:
        """The `wp` of `5d10 wp` is meant to be spent, and not to name the roll."""
        words = label.casefold().split()
        for word in (word for switch in self.dialect.switches for word in switch.words):
            if word in (words[0], words[-1]):
                reason = f"to use “{word}”, type a pool, as in 5 {word}. Put # before a label."
                raise Misread.at(reason, label)

    def _pool_in_words(self, preview: Preview) -> str:
        traits = self.fields.get("traits", ())
        if self.dialect.pool_sides and not traits:
            return dice_count(preview.dice)
        return preview.sum_in_words or " + ".join(traits)

    def _is_pool(self, plain: Sum) -> bool:
        """`5d10` is one, where the system rolls d10s. `d10` and `5d10+0` are sums."""
        first, *others = plain.handfuls
        alone = not others and plain.added is None and first.again is None
        counted = any(self.tree.find_token("COUNT"))
        return alone and counted and first.sides == self.dialect.pool_sides

    def _set(self, field: str, value: object, place: Token) -> None:
        if field in self.fields:
            raise Misread.at(f"the roll already has “{self.places[field]}”.", place)
        self.fields[field], self.places[field] = value, place
