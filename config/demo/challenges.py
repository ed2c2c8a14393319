"""A court in a fever: Challenges finished and waiting, and a conflict under way."""

from typing import Any
from uuid import UUID

from accounts.models import User
from campaigns.talk import chat
from characters.procedures import asking, calls
from characters.sheets.services import NewCharacter, create_character
from combat import services as combat
from combat.lineups import NewEncounter
from config.demo import Demo, pictures, stories
from config.demo.playing import make_move
from rules.systems.plain_call import call_of
from rules.values.model import parse

NAME = "The Fever at Court"

PARTY = {
    "Doctor Ilse Varga": {
        "skills": {"Biology": 6, "Neurosurgery": 3, "Herbs": 5, "Observation": 4, "Etiquette": 2},
        "willpower": 7,
        "strains": {"sleep": {"label": "Two nights awake", "severity": 1, "impairment": True}},
        "notes": "The duke paid for my schooling. Nobody here knows.",
    },
    "Captain Oren Dace": {
        "skills": {"Fencing": 7, "Command": 5, "Riding": 4, "Observation": 3},
        "strains": {"arm": {"label": "A cut sword arm", "severity": 2}},
    },
    "Wren": {
        "skills": {"Stealth": 6, "Locks": 5, "Gossip": 5, "Observation": 6, "Lying": 4},
        "willpower": 8,
    },
}


def build(demo: Demo) -> None:
    campaign, gm = demo.campaign.id, demo.gm
    ilses, orens, wrens = demo.players
    pictures.cover(demo, pictures.DAWN)

    def character(maker: User, name: str, sheet: object, **flags: bool) -> str:
        new = parse(NewCharacter, {"name": name, "sheet": sheet, **flags})
        new = new.but(portrait=pictures.portrait(demo, name, maker))
        return str(create_character(maker, campaign, new).id)

    def start(user: User, *characters: str, **terms: Any) -> UUID:
        opening = parse(call_of(demo.campaign.system).opening, terms)
        asked = asking.AskedCall(opening, [UUID(each) for each in characters])
        return asking.start_call(user, campaign, asked).id

    def answer(user: User, call: UUID, action: str, who: str, **fields: Any) -> None:
        make_move(user, call, action, {"character": who, **fields}, calls.CALL)

    ilse, oren, wren = (
        character(player, name, sheet)
        for player, (name, sheet) in zip(demo.players, PARTY.items(), strict=True)
    )
    character(gm, "The Chamberlain", {"skills": {"Intrigue": 8, "Poisons": 5}}, npc=True)

    stories.the_supper(demo)
    chat.say(gm, campaign, chat.Message(text="The duke has not woken. The gates are shut."))
    start(gm, aim="Notice the second cup", skill="Observation", difficulty=5, secret=True)

    study = start(wrens, wren, aim="Get into the Chamberlain's study", skill="Locks")
    answer(gm, study, "agree", wren, difficulty=7)
    answer(wrens, study, "boost", wren, dice=2, faces=[6, 2])
    answer(wrens, study, "choose", wren, face=6)

    _hold_the_stair(demo, oren, [ilse, oren, wren])
    chat.say(orens, campaign, chat.Message(text="The stair is ours for now. Doctor, be quick."))

    hidden = {"difficulty": 7, "hidden_difficulty": True, "specialisation": True}
    operation = start(gm, ilse, aim="Operate on the duke", **hidden)
    answer(ilses, operation, "propose", ilse, skill="Biology", specialist="Neurosurgery")
    answer(gm, operation, "agree", ilse)


def _hold_the_stair(demo: Demo, captain: str, party: list[str]) -> None:
    new = parse(NewEncounter, {"name": "Hold the sickroom stair", "characters": party})
    conflict = combat.start_encounter(demo.gm, demo.campaign.id, new).id

    def move(user: User, action: str, **fields: Any) -> None:
        make_move(user, conflict, action, fields)

    move(demo.gm, "add_opponent", label="The gate guards", difficulty=5)
    move(demo.gm, "add_opponent", label="A hired duellist", difficulty=8, hidden_difficulty=True)
    move(demo.gm, "add_opponent", label="The frightened crowd", difficulty=4)
    move(demo.gm, "challenge", character=captain, opponent="opponent-1", skill="Fencing")
    move(demo.players[1], "stand", character=captain)
    move(demo.gm, "change_opponent", opponent="opponent-1", defeated=True)
