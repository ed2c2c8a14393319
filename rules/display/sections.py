"""A whole sheet: its system's sections, those that every sheet has, and the template's part."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from rules.display.layout import (
    NOTES,
    Boxes,
    Collection,
    Dots,
    Entry,
    Input,
    NewSkill,
    Note,
    Row,
    Section,
    tick_of,
)
from rules.sheets.modifiers import Merit, Possession, Speciality
from rules.sheets.pools import tick_value
from rules.sheets.sheet import Sheet
from rules.sheets.template import by_name
from rules.values.folding import folded, sort_key
from rules.values.words import counted

GUIDE = "Creation guide"


def holds_traits(section: Section) -> bool:
    return any(isinstance(row, Dots | NewSkill) for row in section.rows)


def whole_sheet(own: Sequence[Section], sheet: Sheet, bears_on: str) -> tuple[Section, ...]:
    """`own` are the system's sections. The first is what changes in play."""
    first, *rest = (each for each in own if each != NOTES)
    first = (
        replace(first, rows=(*first.rows, *_tracks(sheet))) if not holds_traits(first) else first
    )
    tracks = [Section("Tracks", tuple(_tracks(sheet)))] if holds_traits(first) else []
    sections = [first, *tracks, _about(sheet), *rest]
    after = max(place for place, each in enumerate(sections) if holds_traits(each) or not place) + 1
    sections[after:after] = (*_specialities(sheet), _merits(sheet, bears_on))
    sections += (_inventory(sheet, bears_on), *(each for each in own if each == NOTES))
    sections = [_as_labelled(each, sheet) for each in sections]
    return tuple(_with_budget(_with_traits(sections, sheet, after), sheet))


def _tracks(sheet: Sheet) -> Iterator[Row]:
    for key, track in by_name(sheet.template.tracks):
        yield Boxes(track.name, ("tracks", key, "current"), *sheet.level(key), tone="magic")
        yield Input(("tracks", key, "max"), f"Most {track.name}", editing_only=True)


def _about(sheet: Sheet) -> Section:
    fields = by_name(sheet.template.fields)
    rows = (
        Input(("concept",), "Concept"),
        *(Input(("fields", key), field.name) for key, field in fields),
        Input(("description",), "Description"),
    )
    return Section("About", rows)


def _specialities(sheet: Sheet) -> Iterator[Section]:
    """Where they do nothing, those that are stored can still be read, changed and removed."""
    counted_here = sheet.uses_specialities
    entries = tuple(
        Entry(
            each.name,
            sheet.label_of(each.trait),
            ("specialities", key),
            ticks=("using", tick_value("specialities", key)) if counted_here else None,
        )
        for key, each in by_name(sheet.specialities)
    )
    rows = (
        Collection("speciality", ("specialities",), Speciality, entries, closed=not counted_here),
    )
    if entries or counted_here:
        yield Section("Specialities", rows, editing_only=not entries)


def _merits(sheet: Sheet, bears_on: str) -> Section:
    def entry(key: str, merit: Merit) -> Entry:
        kind = "Flaw" if merit.flaw else "Merit"
        points = counted(merit.points, "point") if merit.points else ""
        detail = ", ".join(filter(None, (kind, points, sheet.effect_of(merit, bears_on))))
        ticks = tick_of("merits", key, merit)
        return Entry(merit.name, detail, ("merits", key), ticks=ticks, text=merit.text)

    merits = sorted(by_name(sheet.merits), key=lambda each: each[1].flaw)
    rows = (
        Collection("merit or flaw", ("merits",), Merit, tuple(entry(*each) for each in merits)),
    )
    return Section("Merits and flaws", rows, editing_only=not merits)


def _inventory(sheet: Sheet, bears_on: str) -> Section:
    entries = tuple(
        Entry(
            each.name,
            sheet.effect_of(each, bears_on),
            ("inventory", key),
            ticks=tick_of("inventory", key, each),
            text=each.text,
            count=True,
        )
        for key, each in by_name(sheet.inventory)
    )
    rows = (
        Input(("money",), "Money", in_play=True),
        Collection("item", ("inventory",), Possession, entries),
    )
    return Section("Inventory", rows, collapsed=not (entries or sheet.money))


def _as_labelled(section: Section, sheet: Sheet) -> Section:
    """Without hidden traits, nor own skills that are drawn as the trait that they have joined."""
    template = sheet.template
    if not (template.traits or template.labels or template.hidden):
        return section
    ratings = sheet.ratings()
    gone = {*template.hidden, *(sheet.joined(trait.name) for trait in template.traits.values())}
    gone |= set(sheet.joined_by_label().values())

    def labelled(row: Row) -> Row:
        if not (isinstance(row, Dots) and row.trait in template.labels):
            return row
        value = ratings[row.trait] if row.trait in sheet.joined_by_label() else row.value
        return replace(
            row, label=row.label.replace(row.trait, template.label(row.trait)), value=value
        )

    rows = tuple(labelled(r) for r in section.rows if not (isinstance(r, Dots) and r.trait in gone))
    rows = _among(rows, ())
    emptied = rows != section.rows and all(isinstance(row, NewSkill) for row in rows)
    return replace(section, rows=rows, editing_only=section.editing_only or emptied)


def _with_traits(sections: list[Section], sheet: Sheet, place: int) -> list[Section]:
    """New groups go in at `place`."""
    ratings, titles = sheet.ratings(), {folded(each.title): at for at, each in enumerate(sections)}
    new = []
    for group, traits in sheet.template.groups().items():
        dots = tuple(
            Dots(
                trait.name,
                ("traits", key),
                ratings[trait.name],
                trait.name,
                most=max(trait.max, ratings[trait.name]),
                shown=min(trait.max, 10),
            )
            for key, trait in traits
        )
        if (at := titles.get(folded(group))) is None:
            new.append(Section(group, dots))
        else:
            rows = _among(sections[at].rows, dots)
            sections[at] = replace(sections[at], rows=rows, editing_only=False, collapsed=False)
    return [*sections[:place], *new, *sections[place:]]


def _among(rows: tuple[Row, ...], added: tuple[Dots, ...]) -> tuple[Row, ...]:
    """After the ratings that are there, or among them if those are in the order of their names."""
    last = max((at + 1 for at, row in enumerate(rows) if isinstance(row, Dots)), default=0)
    dots = [row for row in rows[:last] if isinstance(row, Dots)]
    names = ([sort_key(row.trait) for row in dots], [sort_key(row.label) for row in dots])
    if len(dots) == last and any(each == sorted(each) for each in names):
        return (*sorted([*dots, *added], key=lambda row: sort_key(row.label)), *rows[last:])
    return (*rows[:last], *added, *rows[last:])


def _dots_in(section: Section) -> int:
    return sum(row.value for row in section.rows if isinstance(row, Dots))


def _with_budget(sections: list[Section], sheet: Sheet) -> Iterator[Section]:
    """A group with starting dots counts them where they are tapped, and in the guide."""
    budgets = {folded(name): each.dots for name, each in sheet.template.budget.groups.items()}
    tallies = {
        section.title: f"{_dots_in(section)} of {dots}"
        for section in sections
        if (dots := budgets.get(folded(section.title))) and not section.tally
    }
    notes = tuple(Note(f"{title}: {tally}.", editing_only=True) for title, tally in tallies.items())
    if notes and all(section.title != GUIDE for section in sections):
        sections.insert(1, Section(GUIDE, (), editing_only=True))
    for section in sections:
        if section.title == GUIDE:
            yield replace(section, rows=(*section.rows[:-1], *notes, *section.rows[-1:]))
        elif section.title in tallies:
            yield replace(section, tally=f"{tallies[section.title]} starting dots")
        else:
            yield section
