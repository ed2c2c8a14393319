from typing import Any

from django.template import Context, Library
from django.urls import reverse
from django.utils.html import format_html

from rules.procedures.protocol import Offer
from web.fields import offer_fields, split_quick

register = Library()
SHORT_FORM = 6


@register.simple_tag(takes_context=True)
def move_url(context: Context, action: str) -> str:
    return reverse("encounter-move", args=[context["encounter"]["id"], action])


@register.simple_tag(takes_context=True)
def step(context: Context) -> str:
    """Makes a form's move stale once the encounter has gone on without it."""
    return format_html('<input type="hidden" name="step" value="{}">', context["encounter"]["step"])


@register.inclusion_tag("combat/offer.html", takes_context=True)
def offer_form(
    context: Context, offer: Offer, *id_parts: object, unfolded: bool = False
) -> dict[str, Any]:
    """A button, which unfolds into a form if the offer asks for anything."""
    move = context["moves"][offer.action]
    return {
        "encounter": context["encounter"],
        "reference": context.get("reference"),
        "offer": offer,
        "id": "-".join(map(str, ("offer", offer.action, *id_parts))),
        "confirm": move.confirm,
        "move": move,
        "unfolded": unfolded,
        **split_quick(offer_fields(move, offer), keep=SHORT_FORM),
    }
