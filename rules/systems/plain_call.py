"""The plain call, for a system without its own: the GM names a roll, and each player makes it."""

from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any, ClassVar

from pydantic import Field, create_model

from rules.dice.rolls import QUICK, TRAIT, Preview, RollResult, Term, trait_terms
from rules.dice.throwing import Dice
from rules.procedures.calls import (
    Call,
    CallRow,
    CallState,
    CancelCall,
    Excuse,
    MadeRoll,
    Part,
    check_cast,
    heading,
    open_part,
)
from rules.procedures.protocol import GameState, MoveResult, Offer, Option, Wait
from rules.procedures.spending import roller_options, worth_asking
from rules.sheets.actions import Action, Line
from rules.sheets.sheet import CastMember
from rules.systems.registry import AnySystem
from rules.values.folding import folded
from rules.values.model import Json, Key, Label, Model, Name, parse
from rules.values.refusals import NotAllowed, NotNow, Refusal
from rules.values.words import signed
from rules.visibility import Permissions


class RollPart(Part):
    roll: RollResult | None = None
    released: bool = False

    @property
    def result_out(self) -> bool:
        return self.released

    @property
    def paid(self) -> bool:
        return bool(self.roll and self.roll.spent)


class RollCallState(CallState[RollPart]):
    asked: Json
    """The fields of the roll that the GM settled."""


class RollCallOpening(Model):
    """A character whose sheet lacks one of the traits rolls without it."""

    traits: tuple[Name, ...] = Field(
        (),
        max_length=10,
        title="Roll",
        description="Blank lets each choose.",
        json_schema_extra=QUICK | TRAIT,
    )
    label: Label = Field("", title="What for", json_schema_extra=QUICK)


class Hiding(Model):
    hidden_difficulty: bool = Field(
        False,
        title="Keep it hidden",
        description="Players see their dice, and no verdict until you release it.",
        json_schema_extra=QUICK,
    )


class AnswerCall(Action):
    """Make the roll that was asked for, adding your own choices. The GM can roll for anyone."""

    name: ClassVar = "roll"
    title: ClassVar = "Roll"
    keeps_step: ClassVar = True
    character: Key
    traits: tuple[Name, ...] = Field((), max_length=10, title="Add", json_schema_extra=TRAIT)

    def choices(self) -> Json:
        return self.model_dump(mode="json", exclude={"character"}, exclude_unset=True)


class RollForTheRest(Action):
    """Roll for everyone who hasn't, spending nothing of theirs."""

    name: ClassVar = "roll_for_the_rest"
    title: ClassVar = "Roll for the rest"
    gm_only: ClassVar = True


class ReleaseRolls(Action):
    """Give out the results of the rolls made so far. The difficulty itself stays hidden."""

    name: ClassVar = "release_rolls"
    title: ClassVar = "Release the results"
    gm_only: ClassVar = True


RollGame = GameState[RollCallState, Any, Any]
Rolled = MoveResult[RollCallState, Any]


class RollCall(Call[RollCallState, Any, Any]):
    title: ClassVar = "A roll"
    noun: ClassVar = "a roll"
    start_label: ClassVar = "Ask for a roll"
    state = RollCallState

    def __init__(self, system: AnySystem) -> None:
        self.system = system
        settled = (system.difficulty_field, "hidden_difficulty", *system.called_fields, "modifier")
        fields = system.roll_request.model_fields
        own = [
            name
            for name in fields
            if name not in (*settled, *system.left_to_the_gm, "traits", "label")
        ]
        self.opening = self._extended(RollCallOpening, settled)
        self.rolling_move = self._extended(AnswerCall, own)
        self.moves = (self.rolling_move, RollForTheRest, ReleaseRolls, Excuse, CancelCall)
        self.own_choices = (*own, "traits")

    def _extended(self, base: type[Model], names: Iterable[str]) -> Any:
        fields = self.system.roll_request.model_fields | Hiding.model_fields
        added: Json = {name: (fields[name].annotation, fields[name]) for name in names}
        name = f"{self.system.key.title()}{base.__name__}"
        return create_model(name, __base__=base, __doc__=base.__doc__, **added)

    def start(
        self,
        opening: Any,
        cast: Mapping[str, CastMember[Any]],
        house: Any,
        perms: Permissions,
        dice: Dice,
        token: str,
    ) -> Rolled:
        if not perms.gm:
            raise NotAllowed("Only the GM asks for a roll. Make your own from the sheet.")
        check_cast(cast)
        known = {k: v for who in cast.values() for k, v in self._names(who).items()}
        typed = trait_terms(opening.traits, dict.fromkeys(known, 0))
        label = next(iter(cast.values())).sheet.template.label
        traits = [label(known[term.label]) for term in typed]
        asked = opening.model_dump(mode="json", exclude={"hidden_difficulty"}) | {"traits": traits}
        state = RollCallState(
            card=token,
            aim=opening.label or " + ".join(traits),
            hidden_difficulty=opening.hidden_difficulty,
            asked=asked,
            parts=tuple(RollPart(character=each) for each in cast),
        )
        # A pool that the system won't build is refused now, to the GM, and not to each player.
        for who in cast.values():
            if (request := self._request(asked, who, {})).traits:
                self.system.preview(who.sheet, request, house)
        return MoveResult(state, (heading(state, cast, self.title),))

    def _names(self, who: CastMember[Any]) -> dict[str, str]:
        names: dict[str, str] = who.sheet.trait_names()
        return {name: name for name in self.system.traits(who.sheet)} | names

    def _request(self, asked: Json, who: CastMember[Any], own: Json) -> Any:
        on_sheet = set(map(folded, self._names(who)))
        traits = [name for name in asked["traits"] if folded(name) in on_sheet]
        fields = asked | own | {"traits": [*traits, *own.get("traits", ())]}
        return parse(self.system.roll_request, fields)

    def _lacking(self, state: RollCallState, who: CastMember[Any]) -> tuple[Term, ...]:
        """The traits asked for that this sheet doesn't have, so that the sum shows them at 0."""
        on_sheet = {name.casefold() for name in self._names(who)}
        lacking = (name for name in state.asked["traits"] if name.casefold() not in on_sheet)
        return tuple(Term(label=name, dice=0) for name in lacking)

    def resolve(self, game: RollGame, perms: Permissions, move: Any, dice: Dice) -> Rolled:
        state = game.state
        match move:
            case AnswerCall():
                part, who = open_part(game, perms, move.character)
                if part.roll:
                    raise NotNow(f"{who.name} has already rolled.")
                return self._roll(game, [part], move.choices(), dice)
            case RollForTheRest():
                if not (absent := [part for part in state.open_parts if not part.roll]):
                    raise NotNow("Everyone has rolled.")
                return self._roll(game, absent, {}, dice)
        if not (rolled := [part for part in state.open_parts if part.roll]):
            raise NotNow("No result is waiting to be released.")
        return MoveResult(
            state.having(*(part.but(released=True) for part in rolled)),
            (self.announce(game, "The GM releases the results."),),
            revealed=tuple(part.roll_key for part in rolled),
        )

    def release_paid(self, game: RollGame, part: RollPart, dice: Dice) -> Rolled:
        who = game.cast[part.character]
        line = Line(f"The GM releases {who.name}'s result.", who.id, card=game.state.card)
        state = game.state.having(part.but(released=True))
        return MoveResult(state, (line,), revealed=(part.roll_key,))

    def _roll(self, game: RollGame, parts: list[RollPart], own: Json, dice: Dice) -> Rolled:
        state, lines, sheets = game.state, [], {}
        for part in parts:
            who = game.cast[part.character]
            request = self._request(state.asked, who, own)
            sheet, roll = self.system.roll_and_pay(who.sheet, request, game.house, dice)
            roll = roll.but(pool=roll.pool + self._lacking(state, who))
            key = f"{game.token}:{who.id}"
            rolled = part.but(roll=roll, roll_key=key, released=not state.hidden_difficulty)
            state = state.having(rolled)
            lines.append(_roll_line(state, rolled, who, roll))
            if sheet != who.sheet:
                sheets[who.id] = sheet
        return MoveResult(state, tuple(lines), sheets)

    def amendments(self, game: RollGame, perms: Permissions) -> Mapping[str, tuple[str, ...]]:
        return {
            part.roll_key: self.system.may_amend(game.cast[part.character].sheet, part.roll)
            for part in self.visible_parts(game, perms)
            if part.roll and perms.controls(part.character)
        }

    def amend(
        self, game: RollGame, perms: Permissions, name: str, roll_key: str, dice: Dice
    ) -> Rolled:
        part = next(
            (each for each in self.visible_parts(game, perms) if each.roll_key == roll_key), None
        )
        if part is None or part.roll is None:
            return super().amend(game, perms, name, roll_key, dice)
        who = game.cast[part.character]
        if not perms.controls(who.id):
            raise NotAllowed(f"{who.name} is not yours to play.")
        sheet, roll = self.system.amend(name, who.sheet, part.roll)
        amended = part.but(roll=roll)
        line = _roll_line(game.state, amended, who, roll)
        return MoveResult(game.state.having(amended), (line,), {who.id: sheet})

    def judge(self, game: RollGame, made: MadeRoll, judgement: Any) -> Rolled:
        part = next(each for each in game.state.parts if each.character == made.character)
        roll = judgement.of(made.roll)
        line = _roll_line(game.state, part, game.cast[made.character], roll)
        return MoveResult(game.state.having(part.but(roll=roll)), (line,))

    def roll_released(self, game: RollGame, roll_key: str) -> Rolled:
        out = (part.but(released=True) for part in game.state.parts if part.roll_key == roll_key)
        return MoveResult(game.state.having(*out))

    def wait(self, part: RollPart, who: CastMember[Any]) -> Wait:
        if part.roll:
            return Wait(character=None, text=f"The GM to release {who.name}'s result")
        return Wait(character=who.id, text=f"{who.name} to roll")

    def facts(self, state: RollCallState, perms: Permissions) -> tuple[str, ...]:
        result_hidden = state.hidden_difficulty and not perms.gm
        rivals = (
            {} if result_hidden else {name: state.asked[name] for name in self.system.rival_fields}
        )
        given = (name for name, value in rivals.items() if value is not None and value is not False)
        field = next(given, self.system.difficulty_field)
        title = self.system.roll_request.model_fields[field].title or field.title()
        value = state.asked[field]
        value = "none" if value is None else "yes" if value is True else value
        if state.hidden_difficulty:
            value = "hidden" if result_hidden else f"{value}, hidden"
        traits, modifier = " + ".join(state.asked["traits"]), state.asked["modifier"]
        facts = (
            "" if traits == state.aim else traits,
            f"Extra dice: {signed(modifier)}" if modifier else "",
            f"{title}: {value}",
        )
        return tuple(filter(None, facts))

    def row(self, game: RollGame, perms: Permissions, part: RollPart) -> CallRow:
        who = game.cast[part.character]
        row = CallRow(character=who.id, name=who.name, text="Yet to roll", done=part.done)
        if part.roll and (part.released or perms.gm):
            return row.but(text=part.roll.verdict, tone=part.roll.tone)
        if part.roll:
            return row.but(text="Rolled, and waiting for the GM")
        if not perms.controls(who.id):
            return row
        roll = Offer(
            action=AnswerCall.name,
            label=f"Roll for {who.name}" if perms.gm else AnswerCall.title,
            fields={"character": who.id},
            asks=worth_asking(who.sheet, self.own_choices),
            options=self._options(game, who),
            preview=self.preview(game, perms, AnswerCall(character=who.id)),
            main=who.npc or not perms.gm,
        )
        return row.but(offers=(roll, Offer.of(Excuse, character=who.id)) if perms.gm else (roll,))

    def _options(self, game: RollGame, who: CastMember[Any]) -> dict[str, tuple[Option, ...]]:
        """The traits that could be added, and whatever the sheet lets a roller tick."""
        traits = tuple(
            Option(value=name, label=f"{name} {rating}")
            for name, rating in self.system.traits(who.sheet).items()
            if rating and name not in game.state.asked["traits"]
        )
        options = {"traits": traits, **roller_options(who.sheet)}
        return {field: each for field, each in options.items() if each}

    def preview(self, game: RollGame, perms: Permissions, move: AnswerCall) -> Preview:
        """A player's is made without the hidden number, so that no part of it can depend on it."""
        _, who = open_part(game, perms, move.character)
        result_hidden = game.state.hidden_difficulty and not perms.gm
        asked = dict(game.state.asked)
        if result_hidden:
            for name in (self.system.difficulty_field, *self.system.rival_fields):
                del asked[name]
        try:
            request = self._request(asked, who, move.choices())
            preview = self.system.priced_preview(who.sheet, request, game.house)
        except Refusal as refusal:
            return Preview(label=game.state.aim, pool=(), warning=refusal.message)
        if preview.pool:
            preview = preview.but(pool=preview.pool + self._lacking(game.state, who))
        return preview.but(against="", chances=(), buys=()) if result_hidden else preview

    def offers(self, game: RollGame) -> tuple[Offer, ...]:
        rolled = [bool(part.roll) for part in game.state.open_parts]
        return (
            *([Offer.of(ReleaseRolls).but(main=all(rolled))] if any(rolled) else []),
            *([Offer.of(RollForTheRest)] if rolled.count(False) > 1 else []),
            *super().offers(game),
        )


def _roll_line(
    state: RollCallState, part: RollPart, who: CastMember[Any], roll: RollResult
) -> Line:
    return Line(
        f"{who.name} rolls {roll.label}",
        who.id,
        roll=roll,
        roll_key=part.roll_key,
        hidden_difficulty=state.hidden_difficulty,
        card=state.card,
    )


@cache
def call_of(system: AnySystem) -> Call[Any, Any, Any]:
    return system.call if isinstance(system.call, Call) else RollCall(system)
