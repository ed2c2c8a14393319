from rules.sheets.sheet import CastMember
from rules.systems.challenges.challenge.procedure import CHALLENGE
from rules.systems.challenges.house import ChallengesHouseRules
from rules.systems.challenges.sheet import ChallengesSheet, Strain
from tests.rules.procedures.calls import GM, Run

HOUSE = ChallengesHouseRules()
RIBS = {"ribs": Strain(label="Broken ribs", severity=2, impairment=True)}


def surgeon(**sheet):
    return ChallengesSheet(**{"skills": {"Biology": 6, "Neurosurgery": 3}, **sheet})


def ann(**sheet):
    return CastMember("ann", "Ann", surgeon(**sheet))


def someone(name, skills=None, **flags):
    return CastMember(name.lower(), name, ChallengesSheet(skills=skills or {"Biology": 2}), **flags)


def challenge(*cast, perms=GM, house=HOUSE, **opening):
    return Run(CHALLENGE, house, cast or [ann()], perms, **opening)
