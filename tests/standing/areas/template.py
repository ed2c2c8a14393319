import json

from tests.standing.random_campaigns import deed
from tests.standing.routes import GM, MEMBERS, OWNER, Deed

PARTS = {
    "traits": {"auspex": {"name": "Auspex", "group": "Disciplines"}},
    "tracks": {"blood": {"name": "Blood Pool"}},
    "fields": {"clan": {"name": "Clan"}},
}
FILE = json.dumps(
    {
        "format": "tenfold-template",
        "version": 1,
        "system": "unknown",
        "template": {"tracks": {"mana": {"name": "Mana", "max": 4}}},
    }
)
EXTRAS = {
    "concept": "Night nurse",
    "specialities": {"s": {"name": "Sabres"}},
    "merits": {"m": {"name": "Keen", "dice": 1, "ticked": True, "text": "Sharp eyes."}},
    "inventory": {"r": {"name": "Rope", "quantity": 2}},
}


def furnish(world):
    table, skills = world.table, world.ways["skills"]
    table.gm.patch(f"{table.path}template/", PARTS)
    sheet = EXTRAS | {"traits": {"auspex": 2}, "fields": {"clan": "Toreador"}}
    table.gm.patch(f"characters/{world.milya}/", {"sheet": sheet | {skills: {"Juggling": 1}}})
    closed = {"fields": {"clan": world.secret("Clan")}, "concept": world.secret("Concept")}
    closed["merits"] = {"m": {"name": world.secret("Merit"), "dice": 1}}
    table.gm.patch(f"characters/{world.ferryman}/", {"sheet": closed})


def readings():
    return [
        Deed(MEMBERS, "GET template"),
        Deed(MEMBERS, "GET export-template", "GET export-template"),
    ]


def doings(world):
    def patch(page, body, form):
        return Deed(GM, "PATCH template", f"POST {page}", body, form)

    return [
        Deed(GM, "PATCH template", "GET template", {}),
        patch(
            "add-to-template",
            {"fields": {"sire": {"name": "Sire"}}},
            {"part": "fields", "names[,]": "Sire"},
        ),
        patch(
            "change-template",
            {"tracks": {"blood": {"max": 15}}},
            {"_at": ["tracks", "blood"], "max": 15},
        ),
        patch("set-built-in", {"labels": {"Ride": "Drive"}}, {"trait": "Ride", "label": "Drive"}),
        Deed(GM, "POST supplied-template", "POST supplied-template", {"key": "mortals"}),
        Deed(GM, "POST import-template", "POST import-template", FILE, {"text": FILE}),
        Deed(
            OWNER, "POST rename-skill", "POST rename-skill", {"skill": "Juggling", "name": "Mime"}
        ),
    ]


@deed("PATCH template", 1)
def change_template(play):
    built_in = play.system.built_in
    patches = [
        PARTS,
        PARTS,
        {"traits": {"auspex": None}},
        {"traits": {"joined": {"name": play.pick(("Скрытность", "Stalking")), "group": "Skills"}}},
        *([{"labels": {built_in[1]: play.pick(("Agility", None))}}] if built_in else []),
    ]
    return play.gm, {}, play.pick(patches)


@deed("POST supplied-template", 0.1, needs=lambda system: system.templates)
def load_supplied(play):
    return play.gm, {}, {"key": "mortals"}  # The other hides Luck, which play must reach.


@deed("POST import-template", 0.2)
def load_file(play):
    return play.gm, {}, FILE


@deed("POST rename-skill", 0.3)
def rename_skill(play):
    character = play.pick(play.characters())
    skill = play.pick(sorted(set(character.sheet[play.ways["skills"]]) - {"Melee", "Dodge"}))
    # Rolls in this play name these skills, so only the letter case changes.
    return play.gm, {"character_id": character.id}, {"skill": skill, "name": skill.swapcase()}
