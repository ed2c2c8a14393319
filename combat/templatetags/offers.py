from dataclasses import replace
from typing import Any

from django.template import Context, Library
from django.urls import reverse
from django.utils.html import format_html

from config.http.fields import FormField, form_fields
from rules.procedures import Offer

register = Library()
SHORT_FORM = 6


@register.simple_tag(takes_context=True)
def move_url(context: Context, action: str) -> str:
    return reverse("encounter-move", args=[context["encounter"].id, action])


@register.simple_tag(takes_context=True)
def step(context: Context) -> str:
    """Makes a form's move stale once the encounter has gone on without it."""
    return format_html('<input type="hidden" name="step" value="{}">', context["encounter"].step)


@register.inclusion_tag("combat/offer.html", takes_context=True)
def offer_form(context: Context, offer: Offer, *id_parts: object) -> dict[str, Any]:
    """A button, which unfolds into a form if the offer asks for anything."""
    move = context["moves"][offer.action]
    fields = form_fields(move, offer.fields, unlisted=True) if offer.asks else []
    asked = [
        _with_options(field, offer)
        for name in offer.asks
        for field in fields
        if field.name.partition(".")[0] == name and offer.options.get(name) != ()
    ]
    # A long form shows its quick fields, and keeps the others under More.
    first = [each for each in asked if each.quick or each.required]
    if len(asked) <= SHORT_FORM or not first:
        first = asked
    return {
        "encounter": context["encounter"],
        "reference": context.get("reference"),
        "offer": offer,
        "id": "-".join(map(str, ("offer", offer.action, *id_parts))),
        "confirm": move.confirm,
        "move": move,
        "fields": first,
        "more": [each for each in asked if each not in first],
    }


def _with_options(field: FormField, offer: Offer) -> FormField:
    if field.name not in offer.options:
        return field
    choices = tuple((option.value, option.label) for option in offer.options[field.name])
    kind = "choices" if field.kind in ("list", "choices") else "choice"
    if kind == "choice" and field.value is None and not field.required:
        choices = (("", "Default"), *choices)
    return replace(field, kind=kind, choices=choices)
