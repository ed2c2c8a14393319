"""The forecast's panel. Its page asks again and again, and each answer is a little sharper."""

from collections.abc import Callable
from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST

from accounts.models import SignedIn
from campaigns.access.viewers import Viewer, campaign_of, viewer_of
from characters.models import ProcedureRun
from combat.forecast import scenarios
from combat.forecast.services import Forecasting, ForecastOptions
from combat.lineups import NewEncounter
from combat.views.lineup_form import read_lineup
from rules.procedures.encounters.forecast import Scenario
from rules.values.refusals import BadInput, NotNow

ON_A_PAGE = ForecastOptions(seed=0, chart=True)
"""With one seed, the same line-up always shows the same figure."""
FIRST_SECONDS = 0.25
LATER_SECONDS = 0.75
NAMED_IN_A_SENTENCE = 12
ENOUGH_FOR_A_BAR = 10


@require_POST
def of_lineup(request: SignedIn, campaign_id: UUID) -> HttpResponse:
    viewer = viewer_of(request.user, campaign_id)

    def scenario() -> Scenario:
        scenarios.tactics_for(viewer)
        new = read_lineup(request.POST, NewEncounter, viewer.campaign.system)
        return scenarios.of_lineup(viewer, new)

    return _figures(request, viewer, scenario, "")


@require_POST
def of_encounter(request: SignedIn, encounter_id: UUID) -> HttpResponse:
    viewer = viewer_of(request.user, campaign_of(ProcedureRun, encounter_id))
    return _figures(
        request, viewer, lambda: scenarios.of_encounter(request.user, encounter_id), "more "
    )


def _figures(
    request: SignedIn, viewer: Viewer, scenario: Callable[[], Scenario], more: str
) -> HttpResponse:
    try:
        forecasting = Forecasting(scenario(), ON_A_PAGE)
    except (BadInput, NotNow) as refusal:
        return render(request, "combat/forecast.html#figures", {"refusal": refusal.message})
    forecasting.resume(request.POST.get("_progress", ""))
    seconds = LATER_SECONDS if forecasting.seconds else FIRST_SECONDS
    forecasting.play(seconds, asker=(request.user.id, request.POST.get("_page")))
    forecast = forecasting.so_far()
    noun = getattr(viewer.campaign.system.encounter, "turn_noun", "turn")
    at_risk = sorted((each for each in forecast.characters if each.down), key=lambda x: -x.down)
    context = {
        "forecast": forecast,
        "margin": max(1, round(100 * forecast.margin)),
        "turns": round(forecast.turns),
        "turn_noun": f"{more}{noun}",
        "at_risk": at_risk[:NAMED_IN_A_SENTENCE],
        "others_at_risk": len(at_risk[NAMED_IN_A_SENTENCE:]),
        "enough": ENOUGH_FOR_A_BAR,
        "progress": forecasting.progress(),
        "sharpening": bool(forecasting.still_to_play()),
    }
    return render(request, "combat/forecast.html#figures", context)
