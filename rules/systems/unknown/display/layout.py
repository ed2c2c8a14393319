"""The sheet from top to bottom. What changes in play comes first, for a phone."""

from collections.abc import Iterator
from itertools import groupby

from rules.display.layout import (
    NOTES,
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
    conditions_section,
    tick_of,
)
from rules.systems.unknown import harm
from rules.systems.unknown.actions import (
    EndState,
    Heal,
    Hit,
    PassHours,
    Spare,
    UnknownRest,
    VirtueOrVice,
    Wake,
)
from rules.systems.unknown.attributes import ATTRIBUTES, GROUPS, Attribute, Group
from rules.systems.unknown.display import reminders
from rules.systems.unknown.gear import UnknownAttack, UnknownItem
from rules.systems.unknown.house import UnknownHouseRules
from rules.systems.unknown.sheet import UnknownOrders, UnknownSheet
from rules.systems.unknown.tracks import FLOOR, HEALTH, SANITY, TRACKS, UNSTEADY, Track
from rules.values.folding import sort_key
from rules.values.model import Json, suggestion
from rules.values.words import signed


def layout(sheet: UnknownSheet, house: UnknownHouseRules) -> tuple[Section, ...]:
    shifted = any(modifier for _, modifier in sheet.temporary)
    virtue_and_vice = Section("Virtue and Vice", tuple(_virtue_and_vice(sheet)))
    insane = reminders.is_insane(sheet)
    return (
        Section("Health and Sanity", tuple(_tracks(sheet, house))),
        *([virtue_and_vice] if insane else []),
        *(Section(group, tuple(_group(sheet, group))) for group in GROUPS),
        Section("Skills", tuple(_skills(sheet))),
        Section("Items and abilities", (_items(sheet),)),
        *([] if insane else [virtue_and_vice]),
        Section("Fighting", tuple(_fighting(sheet))),
        Section("Temporary modifiers", tuple(_modifiers(sheet)), collapsed=not shifted),
        conditions_section(sheet, unit="round"),
        NOTES,
    )


def _tracks(sheet: UnknownSheet, house: UnknownHouseRules) -> Iterator[Row]:
    for track in TRACKS.values():
        yield _boxes(sheet, track, house)
        yield from _state_rows(sheet, track, house)
    if not HEALTH.is_gone(sheet):
        yield from (Button(action.name, action.title) for action in (Hit, Heal, UnknownRest))
    if any(harm.calls_for_survival(sheet, track) for track in TRACKS.values()):
        yield Button(PassHours.name, "Hours pass")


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


def _state_rows(sheet: UnknownSheet, track: Track, house: UnknownHouseRules) -> Iterator[Row]:
    """What state a track has put its owner in, and the ways out."""
    state, fields = track.state(sheet), {"track": track.key}
    if harm.may_rally(sheet, track):
        hopeless = harm.why_hopeless(harm.rally_roll(sheet, track, house))
        way_back = hopeless or f"Each turn, 2 successes on {track.attribute} end it."
        yield Note(f"{state.capitalize()}. {way_back}", "bad", "waking")
        if hopeless:
            yield Button(Wake.name, f"Roll to {track.rally} with a bonus", fields)
    elif state == track.down:
        yield Note(f"{state.capitalize()}. {harm.why_no_rally(sheet, track)}", "bad", "waking")
    elif state == track.gone:
        yield Note(f"{state.capitalize()}.", "bad", "survival" if track is HEALTH else "lost")
    elif track.current(sheet) <= UNSTEADY:
        yield Note(reminders.unsteady(track), "gold", "hits")
    if harm.calls_for_survival(sheet, track):
        yield Note(reminders.at_the_floor(track), "bad", "survival")
    if harm.hours_owed(sheet, track):
        yield Button(Spare.name, f"Waive the roll to {track.survive}", fields)
    if state != track.up:
        yield Button(EndState.name, f"No longer {state}", fields)


def _group(sheet: UnknownSheet, group: Group) -> Iterator[Row]:
    for attribute in ATTRIBUTES.values():
        if attribute.group == group:
            yield _attribute(sheet, attribute)
            if not sheet.rating(attribute.name):
                yield Note(reminders.at_zero(attribute), "bad", "attributes")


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
    for name in sorted(sheet.skills, key=sort_key):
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
            ticks=tick_of("items", key, item),
        )
        for key, item in sorted(sheet.items.items(), key=lambda pair: sort_key(pair[1].name))
    )
    return Collection("item or ability", ("items",), UnknownItem, tuple(entries))


def _virtue_and_vice(sheet: UnknownSheet) -> Iterator[Row]:
    yield Input(("virtue",), "Virtue")
    yield Input(("vice",), "Vice")
    if reminders.is_insane(sheet):
        yield Note(f"Insane: {reminders.only_goals(sheet)}", "bad", "insane")
    elif not harm.beyond_harm(sheet, SANITY):
        yield Button(VirtueOrVice.name, "Activate Virtue", {"side": "virtue"})
        yield Button(VirtueOrVice.name, "Resist Vice", {"side": "vice"})


def _fighting(sheet: UnknownSheet) -> Iterator[Row]:
    attacks = sorted(sheet.attacks.items(), key=lambda pair: sort_key(pair[1].name))
    entries = (
        Entry(attack.name, attack.summary, ("attacks", key), _attack_roll(sheet, attack))
        for key, attack in attacks
    )
    yield Collection("attack", ("attacks",), UnknownAttack, tuple(entries))
    for _, attack in attacks:
        yield from _unknown_skill(sheet, attack.skill, attack.name)
    yield Input(("orders", "skill"), in_play=True)
    if sheet.orders.skill != UnknownOrders().skill:
        yield from _unknown_skill(sheet, sheet.orders.skill, "the usual defence")
    yield Input(("orders", "defence"), in_play=True)
    yield Input(("minion",), "Minion")


def _attack_roll(sheet: UnknownSheet, attack: UnknownAttack) -> Json:
    traits = [attack.attribute, *filter(None, [sheet.skill_named(attack.skill)])]
    return {"label": attack.name, "traits": traits, "open_ended": True}


def _unknown_skill(sheet: UnknownSheet, skill: str, use: str) -> Iterator[Row]:
    """Lacking a skill is allowed, so a slip in its name would cost dice in silence."""
    if skill and not sheet.skill_named(skill):
        text = f"This sheet has no skill “{skill}”, so {use} rolls without one."
        yield Note(text + suggestion(skill, sheet.every_skill()), "gold")
