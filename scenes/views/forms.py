"""The parts of a post's form that depend on the system: drawing them, and reading them back."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from django.http import QueryDict

from accounts.models import User
from campaigns.access.viewers import Viewer
from campaigns.models import Role, by_name
from characters.models import Character, Place, Visibility
from characters.rolls.services import roll_fields
from characters.selectors import controlled_by, visible_characters
from rules.sheets.pools import ticks
from rules.values.model import Json, Model
from web.bodies import form_data, with_types
from web.fields import FormField, form_fields


@dataclass(frozen=True)
class Chip:
    """A trait or an item, which a tap puts in the roll."""

    field: str
    value: str
    label: str
    rating: int | None = None
    ticked: bool = False


@dataclass(frozen=True)
class RollForm:
    id: str
    viewer: Viewer
    character: Character | None
    rolled: bool = True
    """False for a roll that is only weighed up, which takes no dice and keeps no secret."""
    widest: str = Visibility.PUBLIC
    opened: Json | None = None
    """The terms of the roll that it starts from."""

    @property
    def terms(self) -> Json:
        return self.opened or {}

    @cached_property
    def fields(self) -> list[FormField]:
        real_dice = self.rolled and self.viewer.types_dice
        return [
            replace(field, name=f"roll.{field.name}", value=self.terms.get(field.name, field.value))
            for field in _roll_fields(self.viewer)
            if real_dice or field.kind != "faces"
        ]

    @property
    def quick(self) -> list[FormField]:
        return [field for field in self.fields if field.quick]

    @property
    def more(self) -> list[FormField]:
        return [field for field in self.fields if not field.quick]

    @cached_property
    def chips(self) -> list[Chip]:
        """Those that are ticked come first and in their order, which can matter to a roll."""
        offered = self._chips(self.character) if self.character else ()
        rest = {(chip.field, chip.value.casefold()): chip for chip in offered}
        ticked = [
            replace(
                rest.pop((name, value.casefold()), Chip(name, value, value)),
                value=value,
                ticked=True,
            )
            for name, values in self._undrawn.items()
            if isinstance(values, list)
            for value in values
        ]
        return [*ticked, *rest.values()]

    @property
    def unseen(self) -> list[tuple[str, object]]:
        """Terms that only a program could have given, which the form must not lose."""
        return [each for each in self._undrawn.items() if not isinstance(each[1], list)]

    @property
    def _undrawn(self) -> Json:
        drawn = {field.name.removeprefix("roll.") for field in self.fields}
        drawn |= {"typed", "hidden_difficulty"}
        return {name: value for name, value in self.terms.items() if name not in drawn}

    def _chips(self, character: Character) -> Iterator[Chip]:
        system = self.viewer.campaign.system
        sheet = character.in_play(self.viewer.campaign).sheet
        for name, rating in system.traits(sheet).items():
            if rating:  # The rest can be typed.
                yield Chip("traits", name, name, rating)
        yield from (Chip("using", *each) for each in ticks(sheet).items())


def _roll_fields(viewer: Viewer) -> list[FormField]:
    """Those in plain view start blank, or a default would seem to contradict what is typed."""
    return [
        replace(field, hint="", value=None if field.kind == "number" else field.value)
        if field.quick
        else field
        for field in form_fields(
            viewer.campaign.system.roll_request, template=viewer.campaign.template
        )
    ]


def _changed(fields: Sequence[FormField], sent: object) -> Json:
    """A form sends every field. Only those that someone has touched ask for anything."""
    as_drawn = {field.name: str(field.value).lower() for field in fields}
    given = sent.items() if isinstance(sent, dict) else ()
    return {name: value for name, value in given if value not in ([], as_drawn.get(name))}


def roll_asked(viewer: Viewer, form: QueryDict) -> Json:
    public = FormField("visibility", "", "choice", Visibility.PUBLIC.value)
    fields = [*_roll_fields(viewer), public]
    changed = _changed(fields, form_data(form).get("roll"))
    # The choice of who sees a roll outlasts the roll, so by itself it asks for none.
    if changed.keys() <= {"visibility", *viewer.campaign.system.left_to_the_gm}:
        return {}
    return with_types(roll_fields(viewer.campaign.system), changed)


def _harm_fields(viewer: Viewer) -> list[FormField]:
    action = viewer.campaign.system.harm
    fields = form_fields(action) if action else []
    # What the action adds to the fields that any roll has, such as Advantage.
    of_rolls = viewer.campaign.system.roll_request.model_fields
    return [field for field in fields if field.required or field.name not in of_rolls]


@dataclass(frozen=True)
class Composer:
    """What one viewer's form for a new post offers."""

    viewer: Viewer

    @cached_property
    def speakers(self) -> list[Character]:
        return controlled_by(self.viewer)

    @cached_property
    def listeners(self) -> list[User]:
        """Those whom an aside can be for, besides the GMs."""
        others = (
            self.viewer.campaign.current_members()
            .exclude(role=Role.GM)
            .exclude(user=self.viewer.user)
        )
        return [member.user for member in sorted(by_name(others), key=lambda each: each.role)]

    @cached_property
    def roll(self) -> RollForm:
        first = None if self.viewer.gm else next(iter(self.speakers), None)
        return RollForm("composer", self.viewer, first)

    @cached_property
    def harm(self) -> list[tuple[Character, list[FormField]]]:
        """For each who can be hurt, the fields that hurt them. A row left blank does nothing."""
        fields = _harm_fields(self.viewer) if self.viewer.gm else []
        if not fields:
            return []
        blank = [replace(field, required=False, hint="") for field in fields]
        return [
            (each, [replace(field, name=f"harm.{each.id}.{field.name}") for field in blank])
            for each in (*self.speakers, *visible_characters(self.viewer, Place.FOE))
        ]


def post_asked(viewer: Viewer, form: QueryDict) -> Json:
    """The composer's fields, in the shape of a `NewPost`."""
    data = form_data(form)
    rows: Any = data.pop("harm", None)
    fields = _harm_fields(viewer)
    changed = {
        key: _changed(fields, row) for key, row in (rows if isinstance(rows, dict) else {}).items()
    }
    harm = viewer.campaign.system.harm or Model
    plans = _own_text(form, "_plans_text").splitlines()
    return data | {
        "roll": roll_asked(viewer, form) or None,
        "plans": [plan for plan in plans if plan.strip()],
        "asides": asides_asked(form),
        "harm": [
            {**with_types(harm, row), "character": key} for key, row in changed.items() if row
        ],
    }


def asides_asked(form: QueryDict) -> list[Json]:
    text = _own_text(form, "_aside_text")
    return [{"text": text, "to": form.get("_aside_to") or None}] if text else []


def answer_asked(form: QueryDict, roll: Json) -> Json:
    """In the shape of a `PlanAnswer`."""
    note = _own_text(form, "_note_text") or None
    return form_data(form) | {"roll": roll, "note": note}


def _own_text(form: QueryDict, name: str) -> str:
    """A field that `form_data` passes over, checked as it checks the others."""
    return str(form_data(QueryDict.fromkeys(["text"], form.get(name, ""))).get("text", "")).strip()
