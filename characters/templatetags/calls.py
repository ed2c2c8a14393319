from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Protocol
from uuid import UUID

from django.template import Context, Library
from django.urls import reverse

from characters.inbox import Banner, banner_for, calls_due
from characters.procedures.calls import CallDetail
from characters.rolls.selectors import RollView, newest_in_runs
from rules.display.layout import Dots
from rules.procedures.protocol import Offer
from rules.sheets.template import SheetTemplate
from rules.systems.plain_call import call_of
from rules.systems.plain_call.moves import MOST_GOAL
from rules.systems.registry import AnySystem
from rules.values.folding import sort_key
from web.fields import form_fields, offer_fields, split_quick, with_traits

register = Library()


class Askable(Protocol):
    id: UUID
    name: str
    traits: tuple[str, ...]


@register.simple_tag(takes_context=True)
def banner(context: Context) -> Banner:
    """It leaves out what the page itself shows."""
    page = context["request"].resolver_match.url_name
    if page in ("table", "call"):
        return Banner()
    viewer, in_fight = context["viewer"], page in ("encounter", "fight")
    # A fight holds the GM's eyes, and has no card for a call.
    if viewer.gm and in_fight:
        return calls_due(viewer)
    return banner_for(viewer, with_fights=not in_fight)


@register.simple_tag(takes_context=True)
def own_rolls(
    context: Context, calls: CallDetail | Sequence[CallDetail]
) -> dict[UUID, dict[str, RollView]]:
    """A player gets their dice, and Luck on them, where they answered. GMs have the log beside."""
    viewer, calls = context["viewer"], [calls] if isinstance(calls, CallDetail) else calls
    # A row that still offers a move has no result yet, unless it is a long task's.
    rows = (row for call in calls for row in call.view.rows if call.tally or not row.offers)
    mine = {UUID(row.character) for row in rows if row.mine}
    if viewer.gm or not mine:
        return {}
    return newest_in_runs(viewer, [call.id for call in calls], mine)


@register.filter
def at(rolls: object, key: object) -> object:
    return rolls.get(key) if isinstance(rolls, dict) else None


@register.inclusion_tag("characters/procedures/offer.html", takes_context=True)
def call_offer(
    context: Context, call: CallDetail, offer: Offer, row: str, place: int
) -> dict[str, Any]:
    """A button, or a form: unfolded if it is the first thing that its row offers."""
    viewer = context["viewer"]
    move = next(each for each in call_of(viewer.campaign.system).moves if each.name == offer.action)
    # A list can only be ticked from the options that come with it.
    fields = [field for field in offer_fields(move, offer) if field.kind != "list"]
    return {
        "call": call,
        "offer": offer,
        "preview": offer.preview,
        "id": f"call-{call.id}-{row}-{offer.action}-{place}",
        "unfolded": place == 1 and (offer.main or offer.preview),
        "reference": context.get("reference"),
        **split_quick(fields, real_dice=viewer.types_dice),
    }


def _placing(context: Context) -> dict[str, Any]:
    """A page that has set `ask_at` gets the form unfolded, and posting there."""
    viewer, elsewhere = context["viewer"], context.get("ask_at")
    return {
        "viewer": viewer,
        "action": elsewhere or reverse("start-call", args=[viewer.campaign.id]),
        "unfolded": bool(elsewhere),
        "first_asked": context.get("first_asked"),
    }


def _trait_groups(
    system: AnySystem, template: SheetTemplate, names: set[str]
) -> list[tuple[str, list[str]]]:
    """Under the sheet's own headings, and then whatever skills the characters have of their own."""
    groups = []
    for section in system.sections(system.sheet().under(template), system.house_rules()):
        shown = (template.label(row.trait) for row in section.rows if isinstance(row, Dots))
        groups.append((section.title, [name for name in shown if name in names]))
    own = names.difference(*(traits for _, traits in groups))
    return [each for each in (*groups, ("Their own", sorted(own, key=sort_key))) if each[1]]


@register.inclusion_tag("characters/procedures/ask.html", takes_context=True)
def roll_call_form(
    context: Context, askable: Askable | list[Askable], template: SheetTemplate
) -> dict[str, Any]:
    """The form that asks for a roll, a contest or a long task."""
    viewer = context["viewer"]
    system = viewer.campaign.system
    characters = askable if isinstance(askable, list) else [askable]
    fields = {each.name: each for each in form_fields(call_of(system).opening)}
    del fields["traits"]
    # Blank, or a default would seem to contradict what is typed.
    difficulty = fields.pop(system.difficulty_field)
    return {
        **_placing(context),
        "characters": characters,
        "groups": _trait_groups(system, template, {t for each in characters for t in each.traits}),
        "difficulty": difficulty,
        "blank": "Judge it later" if system.left_to_the_gm else difficulty.value,
        "fields": [fields.pop(name) for name in ("label", "hidden_difficulty")],
        "more": [
            replace(each, value=None) if each.kind == "number" else each for each in fields.values()
        ],
        "most": MOST_GOAL,
    }


@register.inclusion_tag("characters/procedures/start.html", takes_context=True)
def call_form(context: Context, askable: Askable | list[Askable]) -> dict[str, Any]:
    """The form that starts a call, for one character or for a choice among several."""
    viewer = context["viewer"]
    call = call_of(viewer.campaign.system)
    characters = askable if isinstance(askable, list) else [askable]
    traits = {name for each in characters for name in each.traits}
    fields = [f for f in form_fields(call.opening) if viewer.gm or f.name in call.request_fields]
    return {
        **_placing(context),
        "label": call.start_label if viewer.gm else f"Ask for {call.noun}",
        "characters": [{"id": each.id, "name": each.name} for each in characters],
        **split_quick(
            with_traits(fields, sorted(traits, key=sort_key)), real_dice=viewer.types_dice
        ),
    }
