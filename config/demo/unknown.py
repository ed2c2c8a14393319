"""Hollow Town: three strangers, a night's misadventures, and a fight at the well."""

from uuid import UUID

from accounts.models import User
from characters.sheets.services import NewCharacter, create_character
from combat.lineups import FoeGroup, Lineup, NewEncounter
from combat.services import add_combatants, start_encounter
from config.demo import Demo, pictures, stories
from config.demo.playing import act, act_on_party, make_move, roll_character
from rules.values.model import Json

NAME = "Hollow Town"


def _attributes(ratings: str) -> Json:
    names = "strength dexterity constitution intelligence wits conviction charisma guile presence"
    return dict(zip(names.split(), map(int, ratings.split()), strict=True))


WREN = {
    "attributes": _attributes("2 3 3  2 4 2  2 3 2"),
    "skills": {"Shoot": 2, "Dodge": 2, "Search": 2, "Arcana:Curses": 1},
    "virtue": "Curiosity",
    "vice": "Pride",
    "items": {
        "spyglass": {"name": "Brass spyglass", "dice": 1},
        "sight": {"name": "Second sight", "again": 10, "note": "Only at dusk"},
    },
    "attacks": {"rifle": {"name": "Rifle", "skill": "Shoot", "damage_dice": 5}},
    "notes": "Came looking for her brother, whose letters stopped in autumn.",
}
ODO = {
    "attributes": _attributes("4 2 4  1 2 3  2 1 3"),
    "skills": {"Fisticuffs": 3, "Dodge": 1, "Haul": 2},
    "virtue": "Loyalty",
    "vice": "Gluttony",
    "items": {"coat": {"name": "Drover's coat", "health": 1}},
    "attacks": {"fists": {"name": "Fists", "skill": "Fisticuffs"}},
    "orders": {"defence": "always", "skill": "Fisticuffs"},
}
MARIT = {
    "attributes": _attributes("1 2 2  4 3 4  3 2 2"),
    "skills": {"Meditate": 2, "Empathy": 3, "Lore:Wells": 2, "Dodge": 1},
    "virtue": "Patience",
    "vice": "Secrecy",
    "items": {"beads": {"name": "Rowan beads", "target": 7, "sanity": 1}},
    "attacks": {"cane": {"name": "Cane", "damage_dice": 3}},
}


def build(demo: Demo) -> None:
    pictures.cover(demo, pictures.NIGHT)
    ann, ben, cleo = demo.players
    wren = _character(demo, ann, "Wren Ashby", WREN)
    odo = _character(demo, ben, "Odo Finch", ODO)
    marit = _character(demo, cleo, "Marit Vale", MARIT)

    stories.the_mill(demo)
    door = {"traits": ["Strength", "Haul"], "needed": 2, "label": "the mill's door"}
    roll_character(ben, odo, {**door, "faces": [9, 8, 3, 10, 8, 5]})
    ledger = {"traits": ["Intelligence", "Lore:Wells"], "needed": 3, "label": "the miller's ledger"}
    roll_character(cleo, marit, {**ledger, "faces": [1, 4, 6, 1, 2, 7]})
    act(demo.gm, marit, "hit", {"track": "sanity", "damage": 4})
    act(demo.gm, wren, "hit", {"track": "health", "damage": 3})
    act_on_party(demo.gm, demo.campaign.id, "rest", {"kind": "night"})
    tracks = {"traits": ["Wits", "Search"], "using": ["sight"], "label": "tracks to the well"}
    roll_character(ann, wren, {**tracks, "needed": 2, "faces": [10, 4, 8, 2, 6, 1, 10, 3]})
    _fight(demo, str(wren), str(odo))


def _character(demo: Demo, player: User, name: str, sheet: Json) -> UUID:
    new = NewCharacter(name=name, sheet=sheet, portrait=pictures.portrait(demo, name, player))
    return create_character(player, demo.campaign.id, new).id


def _fight(demo: Demo, wren: str, odo: str) -> None:
    """It stops with a defence due from the first player, and a horror still hidden."""
    foes = (FoeGroup(name="Masked reveller", count=2), FoeGroup(name="Ditch hound"))
    new = NewEncounter(name="At the old well", party=True, foes=foes, hidden=False)
    fight = start_encounter(demo.gm, demo.campaign.id, new)
    add_combatants(demo.gm, fight.id, Lineup(foes=(FoeGroup(name="Voice in the well"),)))
    ids = {each.name: str(each.id) for each in demo.campaign.characters.all()}
    punch = {"faces": [8, 9, 4, 2, 10], "defence_faces": [8, 3, 5], "damage_faces": [8, 9, 10, 2]}
    bite = {"faces": [9, 3, 6, 1, 4, 2], "damage_faces": [8, 2, 5]}
    strikes = (
        {"attackers": [odo], "defender": ids["Masked reveller 1"], **punch},
        {"attackers": [ids["Ditch hound"]], "defender": wren, **bite},
    )
    for strike in strikes:
        make_move(demo.gm, fight.id, "strike", strike)
