"""The page on which the GM shapes every sheet, beside a preview."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any
from uuid import UUID

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import render
from django.urls import reverse

from accounts.models import SignedIn
from campaigns.access.viewers import viewer_of
from campaigns.models import Campaign
from characters.sheets import template as service
from rules.display.layout import Boxes, Dots, Input, Section
from rules.sheets.template import (
    KINDS,
    GroupBudget,
    Kind,
    SheetTemplate,
    TemplateField,
    TemplateTrack,
    TemplateTrait,
    by_name,
)
from rules.values.model import Json, Model, Name, nested
from rules.values.refusals import BadInput
from web.bodies import form_data, parse_form, read_form, with_types
from web.fields import form_fields
from web.pages import done, submission

PARTS: dict[Kind, type[Model]] = {
    "traits": TemplateTrait,
    "tracks": TemplateTrack,
    "fields": TemplateField,
}


class NewParts(Model):
    part: Kind
    names: tuple[Name, ...]


def editor(request: SignedIn, campaign_id: UUID) -> HttpResponse:
    viewer = viewer_of(request.user, campaign_id)
    viewer.require_gm(service.CHANGING)
    campaign = viewer.campaign
    system, template = campaign.system, campaign.template
    groups = dict.fromkeys([*system.groups, *template.groups()])
    context = {
        "viewer": viewer,
        "tab": "cast",
        "supplied": system.templates,
        "fresh": template == SheetTemplate(),
        "groups": groups,
        "traits": [
            (group, [_part("traits", *each) for each in traits])
            for group, traits in template.groups().items()
        ],
        "tracks": [_part("tracks", *each) for each in by_name(template.tracks)],
        "text_fields": [_part("fields", *each) for each in by_name(template.fields)],
        "removed": [
            (kind, part.name)
            for kind in KINDS
            for _, part in by_name(getattr(template.removed, kind))
        ],
        "built_in": [
            {
                "name": name,
                "label": template.labels.get(name, ""),
                "shown": name not in template.hidden,
            }
            for name in system.built_in
        ],
        "budget": template.budget if system.ranked_budget else None,
        "group_budgets": list(_group_budgets(campaign)),
        "preview": list(_preview(campaign)),
    }
    return render(request, "characters/template/editor.html", context)


def _part(kind: Kind, key: str, part: Any) -> Json:
    fields = form_fields(PARTS[kind], part.stored())
    return {"kind": kind, "key": key, "it": part, "fields": fields}


def _group_budgets(campaign: Campaign) -> Iterator[Json]:
    """Where the guide ranks the built-in groups, only the template's own need a figure."""
    system, template = campaign.system, campaign.template
    for group in dict.fromkeys([*system.groups, *template.groups()]):
        if not (system.ranked_budget and group in system.groups):
            values = template.budget.groups.get(group, GroupBudget()).stored()
            fields = form_fields(GroupBudget, values)
            yield {"name": group, "fields": fields if system.ranked_budget else fields[:1]}


def _preview(campaign: Campaign) -> Iterator[Section]:
    """A new character's sheet, down to the rows that a template bears on."""
    sheet = campaign.read_sheet(campaign.template.starting({}))
    for section in campaign.system.sections(sheet, campaign.house):
        rows = tuple(
            row
            for row in section.rows
            if isinstance(row, Dots | Boxes)
            or (isinstance(row, Input) and section.title == "About")
        )
        if rows:
            yield replace(section, rows=rows)


@submission
def add(request: SignedIn, campaign_id: UUID) -> HttpResponse:
    """Several names may share one form's terms. `_name` is a single one, commas and all."""
    terms = form_data(request.POST)
    names = request.POST.getlist("_name") or terms.pop("names", [])
    new = parse_form(NewParts, {"part": terms.pop("part", ""), "names": names})
    if not new.names:
        raise BadInput("Give it a name.", field="names")
    parts = [with_types(PARTS[new.part], terms | {"name": name}) for name in new.names]
    service.add_to_template(request.user, campaign_id, new.part, parts)
    return done(request)


@submission
def change(request: SignedIn, campaign_id: UUID) -> HttpResponse:
    """Saves the form's fields at the place that `_at` names, or with `_remove` takes it out."""
    form = request.POST
    values = None if "_remove" in form else form_data(form, keep_blanks=True)
    patch = with_types(SheetTemplate, nested(form.getlist("_at")[:3] or ["budget"], values))
    service.change_template(request.user, campaign_id, patch)
    return done(request)


@submission
def set_built_in(request: SignedIn, campaign_id: UUID) -> HttpResponse:
    service.set_built_in(request.user, campaign_id, read_form(request, service.BuiltIn))
    return done(request)


@submission
def load_supplied(request: SignedIn, campaign_id: UUID) -> HttpResponse:
    loaded = service.load_supplied(request.user, campaign_id, read_form(request, service.Supplied))
    return after_loading(request, campaign_id, loaded)


def after_loading(
    request: SignedIn, campaign_id: UUID, loaded: service.LoadedTemplate
) -> HttpResponse:
    """A message shows only on a page that is loaded anew."""
    warnings = list(loaded.warnings())
    for warning in warnings:
        messages.warning(request, warning)
    return done(request, reverse("template", args=[campaign_id]) if warnings else None)
