"""Judging the same dice anew, and resisting a roll that casts a spell."""

from tests.standing.random_campaigns import deed
from tests.standing.routes import GM, OWNER, Deed


def doings(world):
    spell = {"traits": ["Spellcasting"], "faces": [9] * 3}
    casting = {"roll_id": world.roll(world.table.other, world.tom, **spell)}
    return [
        Deed(GM, "POST judge", "POST judge", {world.system.difficulty_field: 9}),
        Deed(OWNER, "POST resist", "POST resist", {"character": world.milya}, ids=casting),
    ]


@deed("POST judge")
def judge(play):
    number = {play.system.difficulty_field: play.chance.randint(2, 9)}
    return play.gm, {"roll_id": play.pick(play.newest_rolls()).id}, number


@deed("POST resist", 0.5, needs=lambda system: system.resistance)
def resist(play):
    rules = play.system.resistance
    casting = play.pick(each for each in play.newest_rolls() if rules.is_casting(each.rolled))
    return play.gm, {"roll_id": casting.id}, {"character": play.pick(play.characters()).id}
