"""The Rules tab: each house rule with its example and its effect on the odds."""

from dataclasses import dataclass, replace
from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import render

from accounts.models import SignedIn
from campaigns.access.viewers import viewer_of
from campaigns.models import Campaign
from rules.display.charts import Effect, effects
from web.fields import FormField, form_fields
from web.odds_links import odds_link


@dataclass(frozen=True)
class HouseRule:
    key: str
    title: str
    example: str
    value: str
    default: str
    fields: list[FormField]
    """One choice if it is a switch, or else the parts of a table."""
    effect: Effect | None


def house_rules(request: SignedIn, campaign_id: UUID) -> HttpResponse:
    viewer = viewer_of(request.user, campaign_id)
    campaign = viewer.campaign
    context = {
        "viewer": viewer,
        "house_rules": _house_rules(campaign),
        "editable": viewer.gm and not campaign.archived,
        "odds": odds_link(campaign.system, {"house_rules": campaign.house.stored()}),
    }
    return render(request, "campaigns/house_rules.html", context)


def _house_rules(campaign: Campaign) -> list[HouseRule]:
    model, house = campaign.system.house_rules, campaign.house
    fields = form_fields(model, house.stored(), unlisted=True)
    by_rule = {effect.rule: effect for effect in effects(campaign.system.guide, house)}
    return [
        HouseRule(
            key=key,
            title=info.title or key,
            example=info.description or "",
            value=str(getattr(house, key)),
            default=str(info.default),
            fields=[_part(field, info.title or key) for field in fields if _rule_of(field) == key],
            effect=by_rule.get(key),
        )
        for key, info in model.model_fields.items()
    ]


def _rule_of(field: FormField) -> str:
    return field.name.partition(".")[0]


def _part(field: FormField, title: str) -> FormField:
    """Named as a campaign's patch has it, and labelled without the heading that it stands under."""
    label = field.label.removeprefix(f"{title}: ")
    return replace(field, name=f"house_rules.{field.name}", label=label, hint="")
