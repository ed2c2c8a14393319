"""The parts of a post's form that depend on the system: drawing them, and reading them back."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils import timezone

from accounts.models import User
from accounts.zones import known_zones
from campaigns.access.viewers import Viewer
from campaigns.models import Member, Role
from characters.models import Character, Place, RunKind, Visibility
from characters.procedures.loading import open_runs
from characters.rolls.services import roll_fields
from characters.selectors import visible_characters
from rules.sheets.actions import before_the_dice
from rules.sheets.pools import ticks
from rules.values.model import Json, Model
from rules.values.refusals import BadInput
from rules.visibility import Sight, sight
from scenes.posts.mentions import members_at, names_at_table
from scenes.posts.plans import rollers_fields
from scenes.posts.writing import MOST_ASIDES
from scenes.progress import SceneView
from web.bodies import form_data, with_types
from web.fields import FormField, form_fields
from web.markdown.mentions import handle_of

NO_TIME = "A deadline is a date and a time, like 2031-05-04 18:00."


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
        drawn |= {"typed", "hidden_difficulty", *self.viewer.campaign.system.left_to_the_gm}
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
    scene: SceneView | None = None

    @cached_property
    def cast(self) -> list[Character]:
        return visible_characters(self.viewer)

    @property
    def party(self) -> list[Character]:
        return [each for each in self.cast if not each.npc]

    @cached_property
    def speakers(self) -> list[Character]:
        """The living first, as a player's form opens with the first."""
        return sorted(self._own, key=lambda each: each in self.dead)

    @cached_property
    def dead(self) -> set[Character]:
        return {each for each in self._own if each.is_dead(self.viewer.campaign)}

    @cached_property
    def _own(self) -> list[Character]:
        return [each for each in self.cast if sight(self.viewer, each) >= Sight.OWN]

    @cached_property
    def _members(self) -> list[Member]:
        return members_at(self.viewer.campaign)

    @cached_property
    def listeners(self) -> list[User]:
        """Those whom an aside can be for, besides the GMs."""
        members = sorted(self._members, key=lambda each: each.role)
        return [x.user for x in members if x.role != Role.GM and x.user_id != self.viewer.user.id]

    @cached_property
    def handles(self) -> str:
        """What can follow an @, with spaces between."""
        names = names_at_table(self._members, self.party)
        others = (handle_of(name) for name, user in names if user != self.viewer.user.id)
        return " ".join(dict.fromkeys(filter(None, others)))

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
            for each in self._in_the_story()
        ]

    def _in_the_story(self) -> list[Character]:
        """Not the dead, nor those who are elsewhere, nor foes whose fight is over."""
        campaign, party = self.viewer.campaign, self.scene.party if self.scene else ()
        away = {each.character for each in party if each.elsewhere and not each.posted}
        fighting = (
            x for run in open_runs(campaign, kind=RunKind.ENCOUNTER) for x in run.characters
        )
        foes = (each for each in fighting if each.place == Place.FOE and not each.deleted)
        return [
            each
            for each in dict.fromkeys((*self._own, *foes))
            if each.id not in away and not each.is_dead(campaign)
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
    """A drafted scene's form has numbered ones, before the blank one that every form has."""
    return [
        {"text": text, "to": form.get(f"_aside_to{number}") or None}
        for number in (*range(1, MOST_ASIDES + 1), "")
        if (text := _own_text(form, f"_aside_text{number}"))
    ]


def attempt_fields(viewer: Viewer, noted: Json) -> list[FormField]:
    """What a player may add to the roll that the GM noted for a plan."""
    model = viewer.campaign.system.roll_request
    own = rollers_fields(model)
    return [
        replace(field, name=f"roll.{field.name}")
        for field in form_fields(model, before_the_dice(noted), template=viewer.campaign.template)
        if field.name.partition(".")[0] in own and (viewer.types_dice or field.kind != "faces")
    ]


def attempt_asked(viewer: Viewer, form: QueryDict) -> Json:
    """In the shape of a `PlanAttempt`."""
    data = form_data(form)
    added = _changed(_roll_fields(viewer), data.get("roll"))
    return data | {"roll": with_types(viewer.campaign.system.roll_request, added)}


def deadline_asked(form: QueryDict, present: datetime | None) -> Json:
    """It is typed in the zone that its form named. One that is left as it opened stays."""
    if "_deadline" not in form:
        return {}
    if "_no_deadline" in form or not form["_deadline"]:
        return {"deadline": None}
    zone = form.get("_zone", "")
    with timezone.override(zone if zone in known_zones() else timezone.get_current_timezone()):
        if present and form["_deadline"] == f"{timezone.localtime(present):%Y-%m-%dT%H:%M}":
            return {}
        try:
            return {"deadline": forms.DateTimeField().clean(form["_deadline"]).isoformat()}
        except forms.ValidationError as invalid:
            twice = invalid.code == "ambiguous_timezone"
            reason = "The clocks change at that hour. Pick another." if twice else NO_TIME
            raise BadInput(reason, field="_deadline") from None


def answer_asked(form: QueryDict, roll: Json) -> Json:
    """In the shape of a `PlanAnswer`."""
    note = _own_text(form, "_note_text") or None
    return form_data(form) | {"roll": roll, "note": note}


def _own_text(form: QueryDict, name: str) -> str:
    """A field that `form_data` passes over, checked as it checks the others."""
    return str(form_data(QueryDict.fromkeys(["text"], form.get(name, ""))).get("text", "")).strip()
