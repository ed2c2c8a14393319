"""Links to the public odds page."""

from django.urls import reverse

from rules.systems.registry import AnySystem
from rules.values.model import Json
from web.fields import form_fields


def odds_link(system: AnySystem, question: Json, *, attack: bool = False) -> str:
    """It spells out what the page would open with, and of the rest only what is not the default."""
    if system.guide is None:
        return ""
    model, opening, route = system.odds_question, system.guide.opening, "odds"
    if attack and (whole := system.guide.attack):
        model, opening, route = whole.question, whole.guide.opening, "attack_odds"
    usual = form_fields(model, opening | {"house_rules": system.house_rules().stored()})
    query = {
        field.name: "" if field.value is None else str(field.value).lower()
        for field in form_fields(model, opening | question)
        if field.name in opening or field not in usual
    }
    return reverse(route, args=[system.key], query=query)
