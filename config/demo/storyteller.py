"""A journey that has just been ambushed: it is turn 2, and Milya has a second swing to make."""

from uuid import UUID

from accounts.models import User
from campaigns.talk.chat import Message, say
from characters.models import Place
from characters.sheets.experience import Award, award
from characters.sheets.services import (
    CharacterPatch,
    NewCharacter,
    create_character,
    edit_character,
)
from combat import bestiary, prepared, services
from combat.lineups import FoeGroup, Lineup, NewEncounter
from config.demo import Demo, dice_showing, journal, pictures, stories
from config.demo.playing import make_move, roll_character
from rules.values.model import Json

NAME = "The Darokin Road"

ATTRIBUTES = (
    *("strength", "dexterity", "stamina"),
    *("charisma", "manipulation", "appearance"),
    *("perception", "intelligence", "wits"),
)
WEB = {"name": "Web", "level": 2, "resistible": True}
MEND = {"name": "Mend", "level": 2, "trait": "Faith", "effect": "healing", "dice": 3}
ASSASSIN = {"dexterity": 4, "wits": 3, "alertness": 2, "dodge": 3, "melee": 3, "weapon": "Knife"}


def build(demo: Demo) -> None:
    pictures.cover(demo, pictures.DUSK)
    party = _party(demo)
    journal.the_road(demo)
    stories.the_ferry_house(demo)
    _the_road(demo, party)
    later = NewEncounter(
        name="The toll bridge",
        party=True,
        foes=(FoeGroup(name="Bandit", count=4), FoeGroup(name="Ogre")),
    )
    prepared.prepare(demo.gm, demo.campaign.id, later)
    _the_ambush(demo, party)


def _party(demo: Demo) -> dict[str, UUID]:
    gear = demo.campaign.gear.stored()

    def make(player: User, name: str, dots: str, **sheet: object) -> tuple[str, UUID]:
        sheet["attributes"] = dict(zip(ATTRIBUTES, map(int, dots.split()), strict=True))
        new = NewCharacter(name=name, sheet=sheet, portrait=pictures.portrait(demo, name, player))
        return name, create_character(player, demo.campaign.id, new).id

    def pick(kind: str, *keys: str) -> Json:
        return {key: gear[kind][key] for key in keys}

    milya = make(
        demo.players[0],
        "Milya",
        "3 4 2  2 2 3  2 2 2",
        abilities={"Alertness": 2, "Athletics": 2, "Dodge": 2, "Melee": 3, "Ride": 2, "Stealth": 1},
        willpower={"permanent": 4, "temporary": 3},
        luck={"permanent": 3},
        weapons=pick("weapons", "sabre"),
        armour=gear["armour"]["leather"],
        notes="Owes the ferryman at Ardelphia eleven silver, and means to keep owing it.",
    )
    tom = make(
        demo.players[1],
        "Tom",
        "1 2 2  2 3 2  3 4 3",
        abilities={"Alertness": 2, "Dodge": 1, "Linguistics": 2, "Magic Lore": 3, "Subterfuge": 3},
        spellcasting=4,
        willpower={"permanent": 5},
        luck={"permanent": 2},
        weapons=pick("weapons", "quarterstaff"),
        spells={**pick("spells", "magic-missile"), "web": WEB},
    )
    bill = make(
        demo.players[2],
        "Bill",
        "3 3 3  3 1 2  2 3 2",
        abilities={"Alertness": 1, "Empathy": 2, "Medicine": 3, "Melee": 2, "Theology": 3},
        faith=3,
        willpower={"permanent": 4},
        luck={"permanent": 1},
        weapons=pick("weapons", "mace"),
        armour=gear["armour"]["scale"],
        spells={**pick("spells", "cure-disease"), "mend": MEND},
    )
    return dict([milya, tom, bill])


def _the_road(demo: Demo, party: dict[str, UUID]) -> None:
    ann, ben, _ = demo.players
    table = demo.campaign.id
    award(demo.gm, table, Award(points=6, reason="Getting the caravan out of Ardelphia"))
    say(demo.gm, table, Message(text="The ford is running high, and the birds have gone quiet."))
    say(ann, table, Message(text="I get down and lead the horse. Is anything in those reeds?"))
    with dice_showing("8 3 6 2"):
        looking = {"traits": ["Perception", "Alertness"], "label": "Watching the reeds"}
        roll_character(ann, party["Milya"], looking)
    with dice_showing("1 4 8 9 2 5"):
        reading = {"traits": ["Intelligence", "Linguistics"], "label": "The marks on the waystone"}
        roll_character(ben, party["Tom"], {**reading, "difficulty": 8, "willpower": True})
    say(demo.gm, table, Message(text="The marks say TOLL. Then the reeds stand up."))


def _the_ambush(demo: Demo, party: dict[str, UUID]) -> None:
    gm, (ann, ben, cleo) = demo.gm, demo.players
    assassin = bestiary.add_stat_block(
        gm, demo.campaign.id, bestiary.NewStatBlock(name="Assassin", stat_block=ASSASSIN)
    )
    pictures.hood(demo, UUID(assassin.id))
    goblins = (FoeGroup(name="Goblin", count=4),)
    new = NewEncounter(name="Ambush at the ford", party=True, foes=goblins, hidden=False)
    fight = services.start_encounter(gm, demo.campaign.id, new).id
    services.add_combatants(gm, fight, Lineup(foes=(FoeGroup(name="Assassin"),)))
    ids = {row.name: str(row.id) for row in demo.campaign.characters.exclude(place=Place.BESTIARY)}

    def move(who: User, action: str, dice: str = "", target: str = "", **fields: object) -> None:
        with dice_showing(dice):
            aimed = {"target": ids[target]} if target else {}
            make_move(who, fight, action, {**fields, **aimed})

    move(gm, "initiative", "7 5 2 9  2 3 6 8 1  4 2 3  6 5 2  9 2 3  2 3 3  3 2 2  2 2 3 3 2")
    move(ann, "attack", "3 7 5 8 2 4 1  6 7 9 2", "Goblin 2")
    move(gm, "attack", "8 6 3  7 9 2 6 4  8 3 2", "Milya")
    move(ben, "pass", label="drags the horses into the shallows")
    move(cleo, "attack", "9 6 2 3  2 3 4 5  8 6 2 3 4  7", "Goblin 3")
    move(gm, "attack", "2 4 5", "Bill")
    move(gm, "hold")
    soaked = {"name": "Soaked", "dice": -1, "turns": 2}
    edit_character(gm, party["Bill"], CharacterPatch(sheet={"conditions": {"soaked": soaked}}))

    move(ann, "declare", actions=2)
    move(gm, "initiative", "7 9 6 2  5 8 6 4 2  4 5  3 2 2  2 3 3  9 6 2  1 2 3  8 4 7 10 3")
    move(ben, "cast", spell="Web", target="Goblin 3")
    move(gm, "hold")
    move(ann, "attack", "7 8 2 9 4  6 3 2 4  10 4 1 7 8 6 2 4  4", "Goblin 1")
