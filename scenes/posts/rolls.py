"""A roll on a post: picked field by field, typed as text, or some of each."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Annotated
from uuid import UUID

from django.db.models import Exists, Max, OuterRef, Q
from pydantic import BaseModel, Field

from campaigns.access.viewers import Viewer
from campaigns.log.writing import CampaignWrite
from campaigns.models import Change, Event
from characters.models import Character, Roll, Visibility
from characters.rolls.services import RequestedRoll, Secrecy, make_roll, preview_roll, read_roll
from characters.rolls.typed import TypedReading, TypedRoll, make_typed_roll, understand_roll
from rules.systems.registry import systems
from rules.values.model import Json, Model, parse
from rules.values.refusals import BadInput, Refusal
from rules.visibility import Source, narrowest
from scenes.models import Kind, Post, PostRoll
from web.api.shapes import Shapes, with_fields

MOST_ROLLS = 10


class Typed(Model):
    typed: str | None = Field(
        None,
        description="The roll as text. Other fields add to it.",
        examples=["dex + melee 7", "2d6+1"],
    )


class PostExtras(Typed, Secrecy):
    pass


def roll_shapes() -> list[type[BaseModel]]:
    return [with_fields(system.roll_request, PostExtras) for system in systems().values()]


AnyPostRoll = Annotated[Json, Shapes(roll_shapes)]


@contextmanager
def refusals_within(name: str) -> Iterator[None]:
    """Name a refusal's field by its place in the whole request."""
    try:
        yield
    except Refusal as refusal:
        if refusal.field:
            refusal.field = f"{name}.{'typed' if refusal.field == 'text' else refusal.field}"
        raise


def _read_fields(viewer: Viewer, fields: Json, replacing: Roll | None) -> RequestedRoll:
    """A roll that replaces another has to beat what that one had to, unless it says otherwise."""
    system = viewer.campaign.system
    need = (system.difficulty_field, *system.rival_fields)
    set_and_hidden = not isinstance(fields.get("hidden_difficulty"), bool | None)
    if replacing and replacing.request and not (set_and_hidden or fields.keys() & need):
        fields = {name: was for name, was in replacing.request.items() if name in need} | fields
    return read_roll(viewer, fields)


def _read(
    viewer: Viewer, character: Character | None, wanted: Json, replacing: Roll | None
) -> RequestedRoll | TypedRoll:
    """A typed roll stays as it is only if it is none of the system's, as `2d6+1` is."""
    fields = dict(wanted)
    text = parse(Typed, {"typed": fields.pop("typed", None)}).typed
    if not text:
        return _read_fields(viewer, fields, replacing)
    typed = {"text": text, "character": str(character.id) if character else None}
    reading = understand_roll(viewer, parse(TypedRoll, typed))
    request = reading.request
    if request is None:
        if other := next((name for name in fields if name not in TypedRoll.model_fields), None):
            raise BadInput(f"“{text}” is rolled as written, so it takes no {other}.", field=other)
        return parse(TypedRoll, fields | typed)
    for name, value in request.items():
        given = fields.setdefault(name, value)
        if isinstance(value, list) and isinstance(given, list):
            fields[name] = value + [each for each in given if each not in value]
        elif str(given).lower() != str(value).lower():
            raise BadInput(f"The typed roll has {name} {value}, not {given}.", field=name)
    asked = _read_fields(viewer, fields, replacing)
    return replace(asked, visibility=Visibility(narrowest(asked.visibility, reading.visibility)))


def understand(
    viewer: Viewer, character: Character | None, wanted: Json, replacing: Roll | None = None
) -> TypedReading:
    """What would be rolled, with its odds if it is one of the system's rolls."""
    with refusals_within("roll"):
        asked = _read(viewer, character, wanted, replacing)
        if isinstance(asked, TypedRoll):
            return understand_roll(viewer, asked)
        if (
            wanted.keys() - {"visibility", "await_verdict"} == {"typed"}
            and wanted["typed"]
            and not replacing
        ):
            typed = TypedRoll(text=wanted["typed"], character=character.id if character else None)
            return understand_roll(
                viewer, typed.but(await_verdict=bool(wanted.get("await_verdict")))
            )
        preview = preview_roll(viewer, character, asked)
        sentence = ", ".join(filter(None, (preview.sum_in_words, preview.against)))
        return TypedReading(sentence=sentence, request=asked.request.stored(), preview=preview)


def standing_roll(post: Post, roll_id: UUID | None = None) -> Roll | None:
    """One that a GM can replace: the one with this id, or else the first."""
    made = post.rolls.filter(roll__undone=False).select_related("roll__event")
    newest = {each.place: each.roll for each in made.order_by("place", "roll__event__number")}
    return next((roll for roll in newest.values() if roll_id in (None, roll.id)), None)


def amended_late(viewer: Viewer) -> Exists:
    """Of a `PostRoll`: Luck or a verdict changed it after its round's outcome was told."""
    scene, its_round = (OuterRef(OuterRef(f"post__{name}")) for name in ("scene", "round"))
    outcome = Post.objects.filter(scene=scene, round=its_round, kind=Kind.OUTCOME, undone=False)
    return Exists(
        Change.objects.filter(
            Q(event__kind__in=[each.name for each in viewer.campaign.system.amendments])
            | Q(event__kind="judge", event__public=True),
            row=OuterRef("roll"),
            event__undone=False,
            event__number__gt=outcome.values("event__number")[:1],
        )
    )


def source_of(post: Post, replacing: Roll | None) -> Source:
    """What a roll on this post follows from."""
    source = Source.of_roll(replacing) if replacing else Source()
    # A post that is only now being made has no event yet.
    redacted = Post.objects.filter(id=post.id, event__redacted=True).exists()
    return source.on_post(redacted=redacted, readers=post.readers if post.private else None)


def roll_on(write: CampaignWrite, post: Post, wanted: Json, replacing: Roll | None = None) -> Roll:
    """The caller has checked who may, and logs the move."""
    source = source_of(post, replacing)
    with refusals_within("roll"):
        asked = _read(write.viewer, post.character, wanted, replacing)
        if isinstance(asked, TypedRoll):
            roll = make_typed_roll(write, asked, source)
        else:
            roll = make_roll(write, post.character, replace(asked, source=source))
    if replacing:
        place = post.rolls.get(roll=replacing).place
    else:
        place = post.rolls.aggregate(last=Max("place", default=-1))["last"] + 1
    PostRoll.objects.create(post=post, roll=roll, place=place)
    return roll


def events_of_rolls_on(posted: Collection[Event]) -> Iterable[UUID]:
    """The rolls that were made, at any time, on the posts of these events or for their plans."""
    made = (
        PostRoll.objects.filter(**{on: posted})
        for on in ("post__event__in", "plan__post__event__in")
    )
    return [event for each in made for event in each.values_list("roll__event", flat=True)]
