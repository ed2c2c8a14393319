"""The rules over the API, without login or storage."""

from django.urls import path
from pydantic import Field

from rules.dice.rolls import AttackChances, Odds
from rules.display.charts import Effect, WholeAttack, effects
from rules.systems.protocol import Rule
from rules.systems.registry import AnySystem, system_named, systems
from rules.values.model import Json, Model, parse
from rules.values.refusals import NotFound
from web.api.routes import Operation, any_of, resource


class SystemView(Model):
    key: str
    name: str
    summary: str
    house_rules: Json = Field(description="The JSON Schema of its house rules, with defaults.")
    sheet: Json = Field(description="The JSON Schema of its sheet.")
    reference: tuple[Rule, ...]
    house_rule_effects: tuple[Effect, ...] = Field(description="What each switch does to the odds.")


class SystemList(Model):
    results: tuple[SystemView, ...]
    next: None = None


def _view(system: AnySystem) -> SystemView:
    return SystemView(
        key=system.key,
        name=system.name,
        summary=system.summary,
        house_rules=system.house_rules.model_json_schema(),
        sheet=system.sheet.model_json_schema(),
        reference=system.reference,
        house_rule_effects=effects(system.guide, system.house_rules()),
    )


def list_systems() -> SystemList:
    """Every rule system, with its house rules, sheet and reference."""
    return SystemList(results=tuple(map(_view, systems().values())))


def get_system(system: str) -> SystemView:
    return _view(system_named(system))


def score(system: str, body: Json) -> Model:
    """Judge dice that have been rolled. The body's fields are the system's own."""
    return parse(system_named(system).score_question, body).answer()


def odds(system: str, body: Json) -> Model:
    """The exact odds of a roll: the fields of `score/`, without the dice's results."""
    return parse(system_named(system).odds_question, body).answer()


def attack_of(system: AnySystem) -> WholeAttack:
    if not (system.guide and system.guide.attack):
        raise NotFound(f"{system.name} has no odds for a whole attack.")
    return system.guide.attack


def attack_odds(system: str, body: Json) -> Model:
    """The exact odds of a whole attack: the roll, any defence, damage and soak."""
    return parse(attack_of(system_named(system)).question, body).answer()


_SCORES = [system.score_question for system in systems().values()]
SCORE = Operation(
    score,
    body=any_of("AnyScoreQuestion", _SCORES),
    answer=any_of("AnyScore", (question.answer.__annotations__["return"] for question in _SCORES)),
)
ODDS = Operation(
    odds,
    body=any_of("AnyOddsQuestion", (system.odds_question for system in systems().values())),
    answer=Odds,
)
_ATTACKS = (each.guide and each.guide.attack for each in systems().values())
ATTACK = Operation(
    attack_odds,
    body=any_of("AnyAttackQuestion", (each.question for each in _ATTACKS if each)),
    answer=AttackChances,
)

urlpatterns = [
    path("systems/", resource(public=True, get=list_systems), name="systems"),
    path("systems/<slug:system>/", resource(public=True, get=get_system), name="system"),
    path("systems/<slug:system>/score/", resource(public=True, post=SCORE), name="score"),
    path("systems/<slug:system>/odds/", resource(public=True, post=ODDS), name="odds"),
    path(
        "systems/<slug:system>/odds/attack/", resource(public=True, post=ATTACK), name="attack-odds"
    ),
]
