from rules.sheets.sheet import Gauge, Status
from rules.systems.challenges.sheet import MOST_WILLPOWER, ChallengesSheet


class ChallengesStatus(Status):
    impaired: bool


def status(sheet: ChallengesSheet) -> ChallengesStatus:
    return ChallengesStatus(
        condition="Impaired" if sheet.impaired else "Strained" if sheet.strains else "Well",
        tone="bad" if sheet.impaired else "gold" if sheet.strains else "good",
        gauges=(Gauge(label="Willpower", value=sheet.willpower, most=MOST_WILLPOWER, tone="gold"),),
        impaired=sheet.impaired,
    )
