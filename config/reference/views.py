"""The odds page and the rules reference, which anyone may read."""

from dataclasses import replace
from types import NoneType
from typing import Any, get_args

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from config.reference.api import attack_of
from rules.dice.rolls import Question
from rules.display import charts
from rules.display.charts import OddsGuide
from rules.systems.registry import AnySystem, system_named, systems
from rules.values.model import Json, merged
from rules.values.refusals import BadInput, NotFound
from web.bodies import form_data, parse_form
from web.fields import FormField, form_fields
from web.odds_links import odds_link
from web.pages import public_link


def _guided() -> list[AnySystem]:
    return [system for system in systems().values() if system.guide]


@login_not_required
def any_odds(request: HttpRequest) -> HttpResponse:
    return redirect("odds", _guided()[0].key)


@login_not_required
def odds(request: HttpRequest, key: str, *, attack: bool = False) -> HttpResponse:
    system = system_named(key)
    model, guide = system.odds_question, system.guide
    if guide is None:
        raise NotFound(f"{system.name} has no odds page.")
    if attack:
        whole = attack_of(system)
        model, guide = whole.question, whole.guide
    usual = guide.opening | {"house_rules": system.house_rules().stored()}
    asked = _asked(request, model)
    # A link names only what differs, down to one cell of a table of house rules.
    values = (
        usual | asked | {"house_rules": merged(usual["house_rules"], asked.get("house_rules", {}))}
    )
    context: dict[str, Any] = {
        "system": system,
        "systems": _guided(),
        "guide": guide,
        "attack": attack,
    }
    try:
        question = parse_form(model, values)
        values = question.stored()
        context |= _answer(question, guide)
        context["link"] = public_link(request, odds_link(system, values, attack=attack))
    except BadInput as refusal:
        values["house_rules"] = usual["house_rules"]
        context["refusal"] = refusal.message
    fields = [field for field in form_fields(model, values) if "." not in field.name]
    labels = {field.name: field.label for field in fields}
    context |= {
        "fields": fields,
        "rule_fields": _rule_fields(system, guide, values["house_rules"]),
        "row_label": labels[guide.rows.field],
        "column_label": labels[guide.columns.field],
    }
    return render(request, "config/reference/odds.html", context)


def _rule_fields(system: AnySystem, guide: OddsGuide, house: Json) -> list[FormField]:
    """A part of a table goes without the table's name, and without its hint."""
    return [
        replace(
            field,
            name=f"house_rules.{field.name}",
            label=field.label.split(": ", 1)[-1],
            hint=field.hint if field.choices else "",
        )
        for field in form_fields(system.house_rules, house)
        if field.name.partition(".")[0] in guide.asked_rules
    ]


def _asked(request: HttpRequest, model: type[Question]) -> Json:
    """A blank is null where the field takes one. What a shared link picked up is ignored."""
    return {
        name: value
        for name, value in form_data(request.GET, keep_blanks=True).items()
        if (field := model.model_fields.get(name))
        if value is not None or NoneType in get_args(field.annotation)
    }


def _answer(question: Question, guide: OddsGuide) -> dict[str, Any]:
    odds, spread = charts.odds_of(question), guide.spread(question)
    return {
        "success": charts.success(odds, guide),
        "chances": charts.chances(odds, guide),
        "mean": odds.mean,
        "bars": charts.histogram(spread),
        "counted": spread.title,
        "columns": guide.columns.values,
        "rows": charts.odds_grid(question, guide),
    }


@login_not_required
def reference(request: HttpRequest, key: str) -> HttpResponse:
    context = {"system": system_named(key), "systems": systems().values()}
    return render(request, "config/reference/reference.html", context)
