"""What a fight's Undo and Redo would take back."""

from collections.abc import Collection, Sequence
from itertools import takewhile
from typing import cast
from uuid import UUID

from django.db.models import Q, Subquery
from pydantic import Field

from campaigns.log.undo import blocker
from campaigns.models import Campaign, Change, Event, Undoer
from characters.models import ProcedureRun, RunKind
from characters.procedures.loading import procedure_of
from rules.procedures.encounters.procedure import AnyEncounter
from rules.values.model import Model


class WholeMove(Model):
    events: tuple[UUID, ...] = Field(description="Send these to the campaign's `undo/`.")
    title: str


class NextUndo(Model):
    event: UUID
    title: str
    whole: WholeMove = Field(
        description="That event with the rest of its move, such as an attack's defence and damage."
    )


def next_undo(campaign: Campaign, run: ProcedureRun) -> NextUndo | None:
    """The newest move since the start, or first whatever has since changed the same things."""
    standing = Event.objects.filter(run_id=run.id, undone=False, undoes=None).defer("words")
    newest = list(standing.order_by("-number")[:2])
    if len(newest) < 2 or newest[0].undoer == Undoer.NOBODY:
        return None
    event = newest[0]
    while event.number < campaign.events_logged and (later := blocker(event)):
        if later.undoer == Undoer.NOBODY or not _during(run, later):
            return None
        event = later
    move, fight = [event], _fight(campaign)
    if event is not newest[0]:
        return _next(move, event.title)
    if event.title in (answers := _answers(fight)):
        opening = standing.exclude(title__in=answers).order_by("-number").values("number")[:1]
        since = list(standing.filter(number__gte=Subquery(opening)).order_by("number"))
        move = _unblocked(campaign, _last_move(fight, since)[::-1])
    return _next(move, _title(fight, move[::-1]))


def next_redo(campaign: Campaign, run: ProcedureRun) -> NextUndo | None:
    events = Event.objects.filter(run_id=run.id, undoes__undoes=None).select_related("undoes")
    # A move made after an undo shuts the way forward, even once it is undone itself.
    events = events.filter(Q(undoes=None) | Q(undone=False)).order_by("-number")
    events = events.defer("words", "undoes__words")
    newest = events.first()
    if newest is None or not newest.undoes_id or newest.undoer == Undoer.NOBODY or blocker(newest):
        return None
    # An undo has the title and the lines of what it took back.
    fight, earlier = _fight(campaign), events.filter(number__lt=newest.number).iterator(20)
    undos = takewhile(lambda each: each.undoes_id and each.title in _answers(fight), earlier)
    move = _unblocked(campaign, _first_move(fight, [newest, *undos]))
    return _next(move, _title(fight, [each.undoes for each in move if each.undoes]))


def _next(events: Sequence[Event], title: str) -> NextUndo:
    whole = WholeMove(events=tuple(event.id for event in events), title=title)
    return NextUndo(event=events[0].id, title=events[0].title, whole=whole)


def _fight(campaign: Campaign) -> AnyEncounter:
    return cast(AnyEncounter, procedure_of(campaign.system, RunKind.ENCOUNTER))


def _answers(fight: AnyEncounter) -> Collection[str]:
    """The titles of the moves that only carry another on."""
    return [move.title for move in fight.moves if move.continues]


def _cards(event: Event) -> list[str]:
    return [line["card"] for line in event.lines if line.get("card")]


def _spells_rolled(fight: AnyEncounter, event: Event) -> set[str]:
    rolled = (line.get("card", "") for line in event.lines if line.get("attached"))
    return set(filter(None, map(fight.spell_on, rolled)))


def _title(fight: AnyEncounter, move: Sequence[Event]) -> str:
    """It names the spells that came off by themselves in the same move, as they go with it."""
    first = move[0]
    title, own = first.title, set(map(fight.spell_on, first.redraws))
    if title in _answers(fight) and (cards := _cards(first)) and fight.spell_on(cards[0]):
        title, own = "Spell", {fight.spell_on(cards[0])}
    spells = len({spell for event in move for spell in _spells_rolled(fight, event)} - own)
    if spells and title.endswith("a spell"):
        return f"{title}, with what came off"
    return f"{title} and {'a spell' if spells == 1 else f'{spells} spells'}" if spells else title


def _first_move(fight: AnyEncounter, events: Sequence[Event]) -> list[Event]:
    """The first of them, and the answers after it for as long as they are on its cards.

    A spell that waited for its caster's dice is a move of its own.
    """
    move, cards, rolled = [events[0]], set(_cards(events[0])), _spells_rolled(fight, events[0])
    for answer in events[1:]:
        card = next(iter(_cards(answer)), "")
        spell = fight.spell_on(card)
        if not (spell in rolled if spell else cards and (not card or card in cards)):
            break
        move.append(answer)
        cards.update(_cards(answer))
        rolled |= _spells_rolled(fight, answer)
    return move


def _last_move(fight: AnyEncounter, events: Sequence[Event]) -> list[Event]:
    """On a board, the answers to several attacks may take turns."""
    while len(move := _first_move(fight, events)) < len(events):
        events = events[len(move) :]
    return move


def _unblocked(campaign: Campaign, move: list[Event]) -> list[Event]:
    """As much of it, from the newest back, as nothing else in the log stands in the way of."""
    ids = [event.id for event in move]
    alone = campaign.events_logged - move[-1].number < len(move)

    def free(event: Event) -> bool:
        return event.undoer != Undoer.NOBODY and (alone or not blocker(event, apart_from=ids))

    return [move[0], *takewhile(free, move[1:])]


def _during(run: ProcedureRun, event: Event) -> bool:
    """Whether it happened while this fight was on, and is no move of another."""
    changes = Change.objects.filter(row=run.id)
    if changes.filter(event=event).exists():
        return True
    fights = ProcedureRun.objects.filter(kind=RunKind.ENCOUNTER)
    if event.run_id and fights.filter(id=event.run_id).exists():
        return False
    endings = changes.filter(path=["over"], event__number__lt=event.number).order_by("id")
    return endings.values_list("after", flat=True).last() != [True]
