"""Judging the same dice anew."""

from tests.standing.random_campaigns import deed
from tests.standing.routes import GM, Deed


def doings(world):
    return [Deed(GM, "POST judge", "POST judge", {world.system.difficulty_field: 9})]


@deed("POST judge")
def judge(play):
    number = {play.system.difficulty_field: play.chance.randint(2, 9)}
    return play.gm, {"roll_id": play.pick(play.newest_rolls()).id}, number
