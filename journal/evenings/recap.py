"""The draft of a recap. It is read off the log through a stranger's eyes, so it holds no secret."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, count, islice, takewhile
from uuid import UUID

from django.db.models import QuerySet
from django.utils.dateformat import format as format_date
from django.utils.text import Truncator
from pydantic import Field

from campaigns import registry
from campaigns.access.viewers import Viewer, spectator_of
from campaigns.log.cards import Card
from campaigns.log.evenings import EveningView, evenings_of, first_of
from campaigns.log.kinds import BOOKKEEPING, EVENING
from campaigns.log.pins import pinned_cards
from campaigns.log.reading import project_events, readable
from campaigns.models import Event, Role
from characters.models import Roll, Visibility
from characters.selectors import visible_characters
from characters.sheets.party import PersonAtTable, people_of
from journal.evenings.calls import calls_among
from journal.evenings.dice import COUNTED, against_the_odds, rolls_by_player
from journal.evenings.fights import fights_among
from journal.mentions import ATTACHED, pages_named
from journal.models import Page
from journal.services import SHARED, SHOWN
from rules.values import limits
from rules.values.model import Model
from rules.values.refusals import BadInput, NotNow
from rules.values.words import listed
from web.markdown.escaping import plain
from web.markdown.rendering import as_words

MOST_EVENINGS = 10
MOST_EVENTS = 5_000
MOST_LISTED = 50
"""Under each heading."""
LONGEST_ITEM = 500
DICE = "The dice, as they fell"


class RecapQuery(Model):
    since: UUID | None = Field(
        None, description="The evening that it starts from. By default, the newest that had dice."
    )


class RecapDraft(Model):
    since: UUID
    title: str
    text: str = Field(description="Markdown.")
    evenings: tuple[EveningView, ...] = Field(description="What `since` can be, the newest first.")


def open_evenings(viewer: Viewer) -> list[EveningView]:
    """Those that the whole table has played since one was last ended."""
    every = evenings_of(spectator_of(viewer.campaign))
    return list(islice(takewhile(lambda each: not each.ended, every), MOST_EVENINGS))


def chosen_evening(evenings: Sequence[EveningView], since: UUID | None) -> EveningView:
    if not evenings:
        raise NotNow(
            "There is no evening to end: nothing has been played in the open since the last."
        )
    if since is None:
        # So that a word of talk on the morning after doesn't take the evening's place.
        return next((each for each in evenings if each.dice), evenings[0])
    for evening in evenings:
        if evening.id == since:
            return evening
    raise BadInput("That is no evening that is still to be ended.", field="since")


def draft_recap(viewer: Viewer, query: RecapQuery) -> RecapDraft:
    viewer.require_gm("draft a recap")
    evenings = open_evenings(viewer)
    evening, table = chosen_evening(evenings, query.since), spectator_of(viewer.campaign)
    sections = [
        f"## {heading}\n"
        + "\n".join(f"- {item}" for item in items)
        + f"\n\n*{COUNTED}*" * (heading == DICE)
        for heading, items in _sections(table, first_of(table, evening.id, "since"))
        if items
    ]
    text = Truncator("\n\n".join(sections)).chars(limits.TEXT // 2)
    title = _free_title(viewer, f"Recap of {format_date(evening.day, 'l j F Y')}")
    return RecapDraft(since=evening.id, title=title, text=text, evenings=tuple(evenings))


def _free_title(viewer: Viewer, title: str) -> str:
    """A day may have two evenings. Only pages that all read count, as all will read the title."""
    alike = viewer.campaign.pages.filter(public=True, deleted=False, title__startswith=title)
    taken = set(alike.values_list("title", flat=True))
    titles = chain([title], (f"{title}, part {number}" for number in count(2)))
    return next(each for each in titles if each not in taken)


def recap_taken_back(viewer: Viewer, since: UUID) -> Page | None:
    """The one that went when the ending of this evening was last undone."""
    viewer.require_gm("draft a recap")
    first = first_of(spectator_of(viewer.campaign), since, "since")
    endings = viewer.campaign.events.filter(kind=EVENING, undone=True, number__gte=first)
    lines = endings.order_by("-number").values_list("lines", flat=True).first()
    return viewer.campaign.pages.filter(id__in=pages_named(lines or ()), deleted=True).first()


def _sections(table: Viewer, first: int) -> Iterator[tuple[str, list[str]]]:
    events = readable(table).filter(number__gte=first, undone=False)
    moves = events.exclude(kind__in=BOOKKEEPING).values_list("number", "actor", "run_id")
    played = list(moves[:MOST_EVENTS])
    runs = {run for _, _, run in played if run}
    since = played[-1][0] if len(played) == MOST_EVENTS else first
    calls, tallied = calls_among(table, runs)
    rolls = rolls_by_player(table, since, tallied)
    active = {actor for _, actor, _ in played} | rolls.keys()
    people = [each for each in people_of(table) if each.id in active]
    yield "Who played", _who_played(table, people, since)
    yield "Scenes", _named(each for told in registry.stories for each in told(table, first))
    tried = "Challenges" if table.campaign.system.call else "Contests and tasks"
    yield tried, _named(calls)
    yield "Fights", _named((name or "A fight", end) for name, end in fights_among(table, runs))
    pinned = list(events.filter(pins__isnull=False).values_list("id", flat=True)[:MOST_LISTED])
    cards = (card for card in reversed(pinned_cards(table, pinned)) if not card.event.undone)
    yield "Moments", [_item(_in_words(card)) for card in cards]
    yield "Shown to the table", _pages_shown(table, events)
    rollers = (each for each in people if rolls.get(each.id))
    yield (
        DICE,
        [f"**{plain(each.name)}**: {_item(against_the_odds(rolls[each.id]))}" for each in rollers],
    )


def _named(told: Iterable[tuple[str, str]]) -> list[str]:
    return [f"**{plain(name)}**: {_item(text)}" for name, text in list(told)[-MOST_LISTED:]]


def _item(text: str) -> str:
    return plain(Truncator(text).chars(LONGEST_ITEM))


def _link(name: str) -> str:
    """A name with a mark in it could be misread between the brackets."""
    return f"[[{name}]]" if plain(name) == name else plain(name)


def _who_played(table: Viewer, people: Sequence[PersonAtTable], first: int) -> list[str]:
    names, gone = _characters_played(table, first)
    told = []
    for person in sorted(people, key=lambda each: each.role):
        parts = ["the GM"] * (person.role == Role.GM) + gone[person.id]
        parts += [names[each] for each in person.plays if each in names]
        told.append(f"**{plain(person.name)}**{' as ' * bool(parts)}{listed(parts)}")
    return told


def _characters_played(table: Viewer, first: int) -> tuple[dict[UUID, str], dict[UUID, list[str]]]:
    """The party by id, and by player those who rolled this evening but are now dead or forfeit."""
    campaign, names, gone = table.campaign, {}, defaultdict(list)
    events = readable(table).filter(number__gte=first).values("id")
    rolls = Roll.objects.filter(event__in=events, undone=False, visibility=Visibility.PUBLIC)
    rolled = set(rolls.values_list("character", flat=True))
    for each in visible_characters(table):
        status = campaign.system.status(each.read_sheet(campaign), campaign.house)
        if not (status.dead or status.forfeit):
            names[each.id] = _link(each.name)
        elif each.owner_id and each.id in rolled:
            gone[each.owner_id].append(f"{_link(each.name)} ({status.condition.lower()})")
    return names, gone


def _in_words(card: Card) -> str:
    if said := card.lines[0].said:
        return f"{said.speaker or card.event.actor or 'Someone'}: “{as_words(said.words)}”"
    return " · ".join(line.in_words() for line in card.lines)


def _pages_shown(table: Viewer, events: QuerySet[Event]) -> list[str]:
    showings = project_events(table, list(events.filter(kind__in=(SHOWN, SHARED))[:MOST_LISTED]))
    pages = {page.id: page.text for event in reversed(showings) for page in event.data[ATTACHED]}
    return [_link(title) for title in pages.values()]
