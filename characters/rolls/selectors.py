"""Rolls as one viewer may see them."""

from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cache, partial
from uuid import UUID

from django.db.models import F, Window, prefetch_related_objects
from django.db.models.functions import RowNumber
from pydantic import Field
from pydantic.json_schema import SkipJsonSchema

from accounts.models import User
from campaigns.access.audience import secret
from campaigns.access.viewers import Viewer, campaign_of, found, viewer_of
from campaigns.models import Campaign, Role
from campaigns.registry import Attached
from characters.models import ROLL_FIELDS, ProcedureRun, Roll, RunKind, Visibility
from characters.pictures import ROLLER, Face, face_of, with_roller
from characters.procedures.loading import LoadedRun, load_runs, loaded_run
from characters.selectors import controlled_by
from rules.dice.rolls import Mark, Term
from rules.procedures.calls import Call
from rules.procedures.judging import PENDING, Judgement
from rules.systems.protocol import Amendment
from rules.values.model import Json, Model, Tone
from rules.visibility import Permissions, Sight, audience_tag, knows_of, parts_shown, sight


class Judging(Model):
    """What a page needs to let the GM judge a roll."""

    field: str
    title: str
    usual: tuple[int, ...]
    takes_others: bool
    first: bool = True
    """Whether a verdict that is due is given here. A Challenge under way asks for its own."""


class RollView(Attached):
    """What the viewer may not see is left out."""

    event: UUID
    character: UUID | None
    label: str
    visibility: Visibility
    awaiting_reveal: bool = Field(description="The GM has yet to release its result.")
    dice: int | None = secret("The size of the pool.")
    pool: tuple[Term, ...] | None = secret("Sums to `dice`.")
    faces: tuple[int, ...] | None = secret()
    marks: tuple[Mark, ...] | None = secret("How each face counted.")
    sides: int | None = secret()
    rerolled: int | None = secret("How many of the last faces are re-rolls.")
    typed: bool | None = secret("Real dice, typed in.")
    spent: tuple[str, ...] | None = secret()
    against: str | None = secret()
    successes: int | None = secret()
    rating: int | None = secret()
    rating_terms: tuple[Term, ...] | None = secret()
    outcome: str | None = secret()
    verdict: str | None = secret()
    amendments: tuple[Amendment, ...] = Field(
        description="What this viewer can do to it now, at `rolls/{id}/{name}/`."
    )
    tone: SkipJsonSchema[Tone] = Field("plain", exclude=True)
    rule: SkipJsonSchema[str] = Field("", exclude=True)
    reveal: SkipJsonSchema[str] = Field("", exclude=True)
    secrecy: SkipJsonSchema[str] = Field("", exclude=True)
    judging: SkipJsonSchema[Judging | None] = Field(None, exclude=True)
    resisters: SkipJsonSchema[tuple[tuple[UUID, str], ...]] = Field((), exclude=True)
    amended_late: SkipJsonSchema[bool] = Field(False, exclude=True)
    """On a post: after the outcome of its round."""
    face: SkipJsonSchema[Face | None] = Field(None, exclude=True)

    @property
    def awaits_verdict(self) -> bool:
        return self.outcome == PENDING and not self.undone

    @property
    def has_moved_on(self) -> bool:
        return not self.undone

    @property
    def in_brief(self) -> str:
        """Initiative is routine, once the viewer can no longer change it."""
        return (self.verdict or "") if self.label == "Initiative" and not self.amendments else ""


def reveal_label(roll: Roll) -> str:
    """What a reveal would do now. Empty if nothing is left to show."""
    if roll.redacted:
        return ""
    if roll.visibility != Visibility.PUBLIC:
        return "Reveal"
    return "Release the result" if roll.result_hidden else "Show the dice" if roll.closed else ""


@cache
def _form_of(judgement: type[Judgement]) -> Judging:
    ((name, field),) = judgement.model_fields.items()
    usual, others = judgement.usual, judgement.takes_others
    return Judging(field=name, title=field.title or name, usual=usual, takes_others=others)


def _judging(viewer: Viewer, roll: Roll) -> Judging | None:
    judgement = viewer.campaign.system.judgement
    if not (judgement and viewer.gm) or roll.undone or viewer.campaign.archived:
        return None
    rolled = roll.rolled
    if judgement.obstacle(rolled) or (roll.run_id and not judgement.offered_in_a_run(rolled)):
        return None
    return _form_of(judgement).but(first=not (roll.run_id and viewer.campaign.system.call))


def _player_names(viewer: Viewer, rolls: Sequence[Roll]) -> dict[UUID, str]:
    """Of those who share a roll with the GMs, as this viewer would call them."""
    if not viewer.gm:
        return {viewer.user.id: "you"}
    sharing = {roll.player_id for roll in rolls if roll.visibility == Visibility.GM} - {None}
    if not sharing:
        return {}
    members = viewer.campaign.current_members().filter(user__in=sharing).exclude(role=Role.GM)
    return dict(members.values_list("user_id", "user__name"))


def _secrecy(roll: Roll, names: Mapping[UUID, str]) -> str:
    tags = (audience_tag(roll, names), "hidden difficulty" if roll.result_hidden else "")
    return ", ".join(filter(None, tags))


def _in_words(shown: Json) -> str:
    faces = " ".join(map(str, shown.get("faces", ())))
    verdict = shown.get("verdict") or "only the GM knows the result"
    spent = f" (spent: {', '.join(shown['spent'])})" if shown.get("spent") else ""
    return " → ".join(filter(None, (faces, verdict))) + spent


def leaves_to_the_sheet(run: LoadedRun) -> bool:
    return isinstance(run.procedure, Call) and run.procedure.amended_by_the_sheet


def open_amendments(viewer: Viewer, rolls: Sequence[Roll]) -> dict[UUID, tuple[str, ...]]:
    """The run that a roll was made in decides, or else its character's sheet."""
    system = viewer.campaign.system
    if viewer.campaign.archived or not viewer.plays:
        return {}
    marked = [
        roll
        for roll in rolls
        if not roll.undone
        and roll.visibility != Visibility.BLIND
        and any(each.die in roll.result["marks"] for each in system.amendments)
    ]
    open_now: dict[UUID, tuple[str, ...]] = {}
    loose = [roll for roll in marked if not roll.run_id]
    for run_id in {roll.run_id for roll in marked if roll.run_id}:
        run, its = loaded_run(viewer.campaign, run_id), [r for r in marked if r.run_id == run_id]
        if run is None or (perms := run.perms(viewer)) == Permissions():
            continue
        game = run.game()
        if leaves_to_the_sheet(run):
            open_now |= {
                roll.id: system.may_amend(game.cast[who].sheet, roll.rolled)
                for roll in its
                if (who := str(roll.character_id)) in game.cast and perms.controls(who)
            }
        else:
            by_key = run.procedure.amendments(game, perms)
            open_now |= {roll.id: by_key[roll.key] for roll in its if roll.key in by_key}
    prefetch_related_objects(loose, "character")
    for roll in loose:
        character = roll.character
        if character and not character.deleted and sight(viewer, character) >= Sight.OWN:
            open_now[roll.id] = system.may_amend(character.read_sheet(viewer.campaign), roll.rolled)
    return open_now


def open_to_resistance(viewer: Viewer, rolls: Sequence[Roll]) -> set[UUID]:
    """Castings whose successes the viewer sees. A fight or a spell's targets resist unasked."""
    system = viewer.campaign.system
    if system.resistance is None or viewer.campaign.archived or not viewer.plays:
        return set()
    castings = [
        roll
        for roll in rolls
        if roll.result["successes"]
        and not roll.undone
        and getattr(roll, "run_kind", None) != RunKind.ENCOUNTER
        and system.resistance.is_casting(roll.rolled)
        and parts_shown(viewer, roll, system.partial_result).get("successes")
    ]
    effects = (each for each in castings if getattr(each, "run_kind", None) == RunKind.EFFECT)
    spells = [roll.run_id for roll in effects if roll.run_id]
    runs = load_runs([viewer.campaign], list(ProcedureRun.objects.filter(id__in=spells)))
    aimed = {run.row.id for run in runs if len(run.characters) > 1}
    return {roll.id for roll in castings if roll.run_id not in aimed}


def _with_resisters(viewer: Viewer, views: list[RollView], castings: set[UUID]) -> list[RollView]:
    mine = [(each.id, each.name) for each in controlled_by(viewer)] if castings else []
    return [
        view.but(resisters=tuple(each for each in mine if each[0] != view.character))
        if view.id in castings
        else view
        for view in views
    ]


def project_rolls(viewer: Viewer, rolls: Sequence[Roll]) -> list[RollView]:
    seen = [roll for roll in rolls if knows_of(viewer, roll)]
    amendable, players = open_amendments(viewer, seen), _player_names(viewer, seen)
    views = [
        _view(viewer, roll, amendable.get(roll.id, ()), _secrecy(roll, players)) for roll in seen
    ]
    return _with_resisters(viewer, views, open_to_resistance(viewer, seen))


def _view(viewer: Viewer, roll: Roll, amendable: tuple[str, ...], secrecy: str) -> RollView:
    shown = parts_shown(viewer, roll, viewer.campaign.system.partial_result)
    return RollView(
        id=roll.id,
        text=_in_words(shown),
        event=roll.event_id,
        character=roll.character_id,
        label=roll.result["label"],
        visibility=Visibility(roll.visibility),
        undone=roll.undone,
        awaiting_reveal=roll.result_hidden or roll.visibility == Visibility.BLIND,
        amendments=tuple(a for a in viewer.campaign.system.amendments if a.name in amendable),
        reveal=reveal_label(roll) if viewer.gm and not roll.undone else "",
        secrecy=secrecy,
        judging=_judging(viewer, roll),
        face=face_of(viewer, getattr(roll, "roller", None)),
        **shown,
    )


_ROLLS = (
    Roll.objects.select_related("event")
    .only(*ROLL_FIELDS)
    .annotate(**ROLLER, run_kind=F("run__kind"))
)


def _stored(campaign: Campaign, ids: Collection[UUID]) -> list[Roll]:
    # Given the campaign, SQLite would walk all of its rolls rather than look up a dozen ids.
    rolls = _ROLLS.filter(id__in=ids)
    return [with_roller(roll) for roll in rolls if roll.campaign_id == campaign.id]


def attached_rolls(campaign: Campaign, ids: Collection[UUID]) -> Callable[[Viewer], list[RollView]]:
    return partial(project_rolls, rolls=_stored(campaign, ids))


def rolls_in(viewer: Viewer, ids: Collection[UUID]) -> list[Roll]:
    return [roll for roll in _stored(viewer.campaign, ids) if knows_of(viewer, roll)]


def load_rolls(viewer: Viewer, ids: Collection[UUID]) -> Mapping[UUID, RollView]:
    return {view.id: view for view in project_rolls(viewer, _stored(viewer.campaign, ids))}


def newest_in_runs(
    viewer: Viewer, runs: Collection[UUID], characters: Collection[UUID]
) -> dict[UUID, dict[str, RollView]]:
    """By run and character: the newest roll, if the viewer sees its dice."""
    age = Window(RowNumber(), partition_by=("run", "character"), order_by="-event__number")
    made = _ROLLS.filter(run__in=runs, character__in=characters, undone=False)
    rolls = {roll.id: with_roller(roll) for roll in made.alias(age=age).filter(age=1)}
    newest: dict[UUID, dict[str, RollView]] = {run: {} for run in runs}
    for view in project_rolls(viewer, list(rolls.values())):
        if view.faces and (run := rolls[view.id].run_id):
            newest[run][str(view.character)] = view
    return newest


def roll_for(user: User, roll_id: UUID) -> RollView:
    return found(load_rolls(viewer_of(user, campaign_of(Roll, roll_id)), [roll_id]).get(roll_id))
