from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import render

from accounts.models import SignedIn
from campaigns.access.viewers import system_for
from characters.selectors import character_for, project_character
from characters.sheets import experience
from rules.values.model import Model
from web.bodies import form_data, read_form, with_types
from web.pages import done, submission


def ledger(request: SignedIn, character_id: UUID) -> HttpResponse:
    viewer, character = character_for(request.user, character_id)
    ledger = experience.ledger_of(viewer, character)
    affordable = [each for each in ledger.advances if each.cost <= ledger.balance]
    dearer = [each for each in ledger.advances if each.cost > ledger.balance]
    context = {
        "viewer": viewer,
        "tab": "cast",
        "character": project_character(viewer, character),
        "ledger": ledger,
        "affordable": experience.under_headings(viewer.campaign, character, affordable),
        "dearer": experience.under_headings(viewer.campaign, character, dearer),
        "new_skill_price": experience.price_of_a_new_skill(viewer.campaign),
        "terms": experience.terms_of(viewer.campaign),
    }
    return render(request, "characters/sheets/experience.html", context)


@submission
def set_terms(request: SignedIn, campaign_id: UUID) -> HttpResponse:
    fields = form_data(request.POST, keep_blanks=True)
    patch = with_types(experience.ExperienceTerms, {"approval": fields.pop("approval", None)})
    patch["prices"] = with_types(system_for(request.user, campaign_id).prices or Model, fields)
    experience.set_terms(request.user, campaign_id, patch)
    return done(request)


@submission
def award(request: SignedIn, campaign_id: UUID) -> HttpResponse:
    experience.award(request.user, campaign_id, read_form(request, experience.Award))
    return done(request)


@submission
def buy(request: SignedIn, character_id: UUID) -> HttpResponse:
    experience.buy(request.user, character_id, read_form(request, experience.Purchase))
    return done(request)


@submission
def decide(request: SignedIn, entry_id: UUID, approve: bool) -> HttpResponse:
    experience.decide(request.user, entry_id, approve=approve)
    return done(request)
