"""The sheet from top to bottom. What changes in play comes first, for a phone."""

from collections.abc import Iterator
from itertools import groupby

from rules.layout import (
    Band,
    Boxes,
    Button,
    Caution,
    Collection,
    Dots,
    Entry,
    Input,
    NewSkill,
    Note,
    Row,
    Section,
)
from rules.sheets import Condition
from rules.unknown import harm
from rules.unknown.actions import EndState, Heal, Hit, Spare, UnknownRest, VirtueOrVice, Wake
from rules.unknown.attributes import ATTRIBUTES, GROUPS, Attribute, Group
from rules.unknown.gear import UnknownAttack, UnknownItem
from rules.unknown.house import UnknownHouseRules
from rules.unknown.sheet import UnknownSheet
from rules.unknown.tracks import FLOOR, HEALTH, SANITY, TRACKS, Track
from rules.words import counted, signed


def layout(sheet: UnknownSheet, house: UnknownHouseRules) -> tuple[Section, ...]:
    shifted = any(modifier for _, modifier in sheet.temporary)
    nature = Section("Virtue and Vice", tuple(_nature(sheet)))
    insane = SANITY.state(sheet) == SANITY.down
    return (
        Section("Health and Sanity", tuple(_tracks(sheet, house))),
        *([nature] if insane else []),
        *(Section(group, tuple(_group(sheet, group))) for group in GROUPS),
        Section("Skills", tuple(_skills(sheet))),
        Section("Items and abilities", (_items(sheet),)),
        *([] if insane else [nature]),
        Section("Fighting", tuple(_fighting(sheet))),
        Section("Temporary modifiers", tuple(_modifiers(sheet)), folded=not shifted),
        Section("Conditions", (_conditions(sheet),), folded=not sheet.conditions),
        Section("Notes", (Input(("notes",), "Notes", in_play=True),)),
    )


def _tracks(sheet: UnknownSheet, house: UnknownHouseRules) -> Iterator[Row]:
    for track in TRACKS.values():
        yield _boxes(sheet, track, house)
        yield from _predicament(sheet, track, house)
    if not HEALTH.is_gone(sheet):
        yield from (Button(action.name, action.title) for action in (Hit, Heal, UnknownRest))


def _boxes(sheet: UnknownSheet, track: Track, house: UnknownHouseRules) -> Boxes:
    most, band = track.maximum(sheet), track.band(sheet, house)
    runs = groupby(track.band_at(value, most, house).name for value in range(1, most + 1))
    return Boxes(
        track.name,
        (track.key, "damage"),
        track.current(sheet),
        most,
        least=FLOOR,
        counts_loss=True,
        tone="good" if track is HEALTH else "magic",
        bands=tuple(Band(name, len(list(boxes))) for name, boxes in runs),
        tag=f"{band.name}: {band.cost}" if band.cost else band.name,
        tag_tone="bad" if band.cost else "plain",
        hint=band.reminder,
    )


def _predicament(sheet: UnknownSheet, track: Track, house: UnknownHouseRules) -> Iterator[Row]:
    """What state a track has put its owner in, and the ways out."""
    state, fields = track.state(sheet), {"track": track.key}
    if harm.may_rally(sheet, track):
        hopeless = harm.hopelessness(harm.rally_attempt(sheet, track, house))
        way_back = hopeless or f"Each turn, 2 successes on {track.attribute} end it."
        yield Note(f"{state.capitalize()}. {way_back}", "bad", "waking")
        if hopeless:
            yield Button(Wake.name, f"Roll to {track.rally} with an edge", fields)
    elif state == track.down:
        yield Note(f"{state.capitalize()}. {harm.bar_to_rallying(sheet, track)}", "bad", "waking")
    elif state == track.gone:
        yield Note(f"{state.capitalize()}.", "bad", "survival" if track is HEALTH else "lost")
    elif track.current(sheet) <= harm.UNSTEADY:
        warning = f"Any {track.blow} now leaves you {track.down}, even for no damage."
        yield Note(warning, "gold", "hits")
    if harm.calls_for_survival(sheet, track):
        text = f"At −1, each {track.blow} and each hour takes a {track.attribute} roll."
        yield Note(text, "bad", "survival")
    if harm.hours_owed(sheet, track):
        yield Button(Spare.name, Spare.title, fields)
    if state != track.up:
        yield Button(EndState.name, f"No longer {state}", fields)


def _group(sheet: UnknownSheet, group: Group) -> Iterator[Row]:
    for attribute in ATTRIBUTES.values():
        if attribute.group == group:
            yield _attribute(sheet, attribute)
            if not sheet.rating(attribute.name):
                yield Note(f"{attribute.name} 0. {attribute.at_zero}", "bad", "attributes")


def _attribute(sheet: UnknownSheet, attribute: Attribute) -> Dots:
    base, rating = sheet.base(attribute.name), sheet.rating(attribute.name)
    return Dots(
        attribute.name,
        ("attributes", attribute.key),
        base,
        attribute.name,
        hint=attribute.meaning,
        tag=f"{signed(rating - base)}: now {rating}" if rating != base else "",
        caution=_deadly(attribute, -getattr(sheet.temporary, attribute.key)),
    )


def _deadly(attribute: Attribute, at_most: int) -> Caution | None:
    if attribute.name != HEALTH.attribute:
        return None
    return Caution(at_most, "Constitution 0 is death. Go on?")


def _modifiers(sheet: UnknownSheet) -> Iterator[Row]:
    for name, attribute in ATTRIBUTES.items():
        caution = _deadly(attribute, -sheet.base(name))
        yield Input(("temporary", attribute.key), name, in_play=True, caution=caution)


def _skills(sheet: UnknownSheet) -> Iterator[Row]:
    for name in sorted(sheet.skills, key=str.casefold):
        yield Dots(name, ("skills", name), sheet.skills[name], name, removable=True)
    if not sheet.skills:
        yield Note("Any name will do, also with a subject, as in Arcana:Curses.", rule="pool")
    yield NewSkill("New skill", ("skills",))


def _items(sheet: UnknownSheet) -> Collection:
    entries = (
        Entry(
            item.name,
            item.summary,
            ("items", key),
            ticks=("using", key) if item.bears_on_rolls else None,
        )
        for key, item in sorted(sheet.items.items(), key=lambda pair: pair[1].name.casefold())
    )
    return Collection("item or ability", ("items",), UnknownItem, tuple(entries))


def _nature(sheet: UnknownSheet) -> Iterator[Row]:
    yield Input(("virtue",), "Virtue")
    yield Input(("vice",), "Vice")
    if SANITY.state(sheet) == SANITY.down:
        goals = " and ".join(filter(None, (sheet.virtue, sheet.vice))) or "Virtue and Vice"
        text = f"Insane: {goals} are your only goals. They give nothing, and can't be resisted."
        yield Note(text, "bad", "insane")
    elif not harm.beyond_harm(sheet, SANITY):
        yield Button(VirtueOrVice.name, "Activate Virtue", {"side": "virtue"})
        yield Button(VirtueOrVice.name, "Resist Vice", {"side": "vice"})


def _fighting(sheet: UnknownSheet) -> Iterator[Row]:
    entries = (
        Entry(attack.name, attack.summary, ("attacks", key))
        for key, attack in sorted(sheet.attacks.items(), key=lambda pair: pair[1].name.casefold())
    )
    yield Collection("attack", ("attacks",), UnknownAttack, tuple(entries))
    yield Input(("orders", "skill"), in_play=True)
    yield Input(("orders", "defence"), in_play=True)
    yield Input(("minion",), "Minion")


def _conditions(sheet: UnknownSheet) -> Collection:
    def detail(condition: Condition) -> str:
        dice = f"{signed(condition.dice)} to pools" if condition.dice else ""
        turns = f"{counted(condition.turns, 'round')} left" if condition.turns else ""
        return ", ".join(filter(None, (dice, turns)))

    entries = tuple(
        Entry(condition.name, detail(condition), ("conditions", key))
        for key, condition in sorted(sheet.conditions.items())
    )
    return Collection("condition", ("conditions",), Condition, entries)
