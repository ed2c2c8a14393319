"""Forecasts, of a line-up and of a fight."""

from tests.standing.routes import GM, Deed

NOT_PLAY = {"It stores nothing.": "POST forecast, POST encounter-forecast"}


def doings(world):
    lineup = {"characters": [world.milya, world.ferryman]}
    return [
        Deed(GM, "POST forecast", "POST forecast", lineup | {"runs": 1}, lineup),
        Deed(GM, "POST encounter-forecast", "POST encounter-forecast", {"runs": 1}, {}),
    ]
