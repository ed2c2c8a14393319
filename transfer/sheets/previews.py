"""What an import understood and what it didn't, and the choices that settle it."""

from typing import Literal
from uuid import UUID

from pydantic import Field

from rules.sheets.template import TemplateParts
from rules.values.model import Json, Model, Name, parse
from rules.values.refusals import BadInput, NotNow
from rules.values.words import listed
from web.bodies import read_json

Means = Literal["skill", "trait", "track", "field", "speciality", "note", "nothing"]
Layout = Literal["rows", "columns"]


class UnderstoodValue(Model):
    label: str
    value: str
    new: bool = Field(False, description="A skill that the system doesn't list.")


class Unread(Model):
    place: str = Field(description="As in “line 3” or “row 7”.")
    text: str
    reason: str
    label: str = Field("", description="The doubt that it is part of, if a choice can settle it.")

    def __str__(self) -> str:
        return f"{self.place[:1].upper()}{self.place[1:]}, “{self.text[:80]}”: {self.reason}"


class Meaning(Model):
    label: str = Field(description="A doubt's.")
    means: Means
    name: Name | None = Field(
        None,
        description="Of the trait, track or field, if not the label. For a GM, one that the sheet "
        "lacks is added to the campaign's template.",
    )


class Doubt(Model):
    """A column, or the lines with one label, whose meaning can be chosen."""

    label: str
    place: str = Field(description="Of the first of them, as are `text` and `reason`.")
    text: str
    reason: str
    count: int
    read_as: Means | None = Field(description="Without a choice. Null is unread.")
    may_be: tuple[Means, ...]
    addable: bool = Field(description="Whether its label can name something new in the template.")
    chosen: Meaning | None = None
    settled: bool = Field(description="Whether none of it is unread now.")


class Placement(Model):
    """Whether a character comes in, whose it is, and who knows of it."""

    skipped: bool = Field(False, description="It would not be saved.")
    owner: UUID | None = None
    npc: bool = False
    hidden: bool = False


class Draft(Placement):
    name: str
    understood: tuple[UnderstoodValue, ...]
    sheet: Json
    effect: Literal["adds", "replaces", "unchanged"] = "adds"
    experience: int = 0
    already_here: bool = Field(False, description="The viewer sees a character of this name.")
    as_read: Placement = Field(Placement(), description="Before any choice.")


class CharacterChoice(Model):
    """What is null stays as it was read."""

    name: str = Field(description="A draft's.")
    skip: bool | None = None
    owner: UUID | Literal["gm"] | None = None
    npc: bool | None = None
    hidden: bool | None = None


class Choices(Model):
    characters: tuple[CharacterChoice, ...] = Field((), max_length=500)
    doubts: tuple[Meaning, ...] = Field((), max_length=500)


class Reading(Model):
    layout: Layout | None = Field(
        None, description="Whether a table has a character to each row or to each column."
    )
    choices: str = Field(
        "",
        description="JSON that settles a preview. `characters` lists a `name` with any of `skip`, "
        "`npc`, `hidden` and `owner`. `doubts` lists a `label` with what it `means`: skill, trait, "
        "track, field, speciality, note or nothing, and optionally that thing's `name`.",
    )

    def chosen(self) -> Choices:
        return parse(Choices, read_json(self.choices), within="choices")


class Saving(Reading):
    partial: bool = Field(False, description="Save what was understood, even if some was not.")


class ImportPreview(Model):
    drafts: tuple[Draft, ...]
    unread: tuple[Unread, ...] = Field((), description="What was not understood, and why.")
    remarks: tuple[str, ...] = ()
    doubts: tuple[Doubt, ...] = ()
    template: TemplateParts = Field(TemplateParts(), description="What the choices add to it.")

    @property
    def news(self) -> list[Draft]:
        return [each for each in self.drafts if each.effect != "unchanged" and not each.skipped]

    def require_saveable(self, *, partial: bool) -> None:
        if self.unread and not (partial and self.drafts):
            more = f" There are {len(self.unread) - 1} more." if self.unread[1:] else ""
            way = " Mend it, or pass partial=true to save the rest." if self.drafts else ""
            raise BadInput(f"{self.unread[0]}{more}{way}")
        if all(each.skipped for each in self.drafts):
            if here := [each.name for each in self.drafts if each.already_here]:
                raise NotNow(f"{listed(here)} {'are' if here[1:] else 'is'} already here.")
            raise BadInput("There is nothing in that to save.")
