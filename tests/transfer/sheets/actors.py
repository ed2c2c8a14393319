"""Actors in the shapes that Foundry's `worldofdarkness` system exports."""

ATTRIBUTES = {"strength": 3, "dexterity": 4, "stamina": 2, "charisma": 2, "manipulation": 3}
ATTRIBUTES |= {"appearance": 2, "perception": 3, "intelligence": 2, "wits": 3, "composure": 1}
LEVELS = ("bruised", "hurt", "injured", "wounded", "mauled", "crippled", "incapacitated")


def item(kind, name, sort="", **system):
    return {"name": name, "type": kind, "system": {"type": sort and f"wod.types.{sort}", **system}}


def ability(name, key, value, *, visible=True, speciality=""):
    system = {"id": key, "label": f"wod.abilities.{key}", "value": value, "total": value + 2}
    system |= {"type": "wod.abilities.skill", "max": 5, "speciality": speciality}
    return {
        "name": name,
        "type": "Ability",
        "system": {**system, "settings": {"isvisible": visible}},
    }


def advantage(name, label, permanent=None, temporary=None, most=10, group=""):
    uses = {"usepermanent": permanent is not None, "usetemporary": temporary is not None}
    return item(
        "Advantage",
        name,
        label=f"wod.advantages.{label}",
        permanent=permanent or 0,
        temporary=temporary or 0,
        max=most,
        group=group,
        settings={"isvisible": True, **uses},
    )


def weapon(kind, name, used, bonus, attribute=""):
    attack = {"attribute": "dexterity", "ability": used, "accuracy": 0}
    damage = {"attribute": attribute, "bonus": bonus, "type": "lethal"}
    return item(f"{kind} Weapon", name, attack=attack, damage=damage, difficulty=7)


def armour(name, *, worn):
    soak = {"bashing": 2, "lethal": 2, "aggravated": 0}
    return item("Armor", name, soak=soak, dexpenalty=-1, isequipped=worn)


def _actor(kind, system, items):
    attributes = {
        key: {"value": value, "total": value + 1, "speciality": "", "isvisible": key != "composure"}
        for key, value in ATTRIBUTES.items()
    }
    health = {level: {"value": 1, "total": 1} for level in LEVELS}
    health["damage"] = {"bashing": 1, "lethal": 2, "aggravated": 0, "woundpenalty": -1}
    return {
        "name": "Ilse Marr",
        "type": kind,
        "system": {"attributes": attributes, "health": health, **system},
        "items": items,
        "_stats": {"systemId": "worldofdarkness"},
    }


def _belongings():
    return [
        weapon("Ranged", "Revolver", "firearms", 4),
        weapon("Melee", "Cane", "melee", 1, "strength"),
        armour("Riot gear", worn=False),
        armour("Heavy coat", worn=True),
        item("Power", "Celerity", "discipline", value=2, level="0", max=5),
        item("Power", "Dominate", "discipline", value=0, level="0", max=5),
        item("Feature", "Night Owl", "merit", level="2", description="<p>Up &amp; about.</p>"),
        item("Item", "Lockpicks"),
        item("Experience", "The heist", "expgained", amount=9),
        item("Experience", "Melee", "expspent", amount=4, isspent=True),
        item("Experience", "Wished for", "expspent", amount=3, isspent=False),
    ]


BIOGRAPHY = {
    "concept": "Night courier",
    "nature": "",
    "appearance": "<p>Tall.</p><p>Rain-soaked.</p>",
    "background": "<p>Owes the Prince.</p>",
}


def pc():
    clan = {"label": "wod.bio.vampire.clan", "value": "wod.bio.vampire.brujah", "isvisible": True}
    items = [
        ability("Pelea con armas", "melee", 2, speciality="Canes"),
        ability("Firearms", "firearms", 3),
        ability("Craft", "craft", 1),
        ability("Drive", "drive", 2),
        ability("Science", "science", 0),
        ability("Occult", "occult", 4, visible=False),
        advantage("Willpower", "willpower", 6, 4),
        advantage("Bloodpool [10]", "bloodpool", temporary=8, most=11),
        advantage("Path - Humanity", "path.humanity", 7),
        advantage("Rage", "rage", 0, 0),
        *_belongings(),
    ]
    return _actor("PC", {"bio": BIOGRAPHY | {"splatfields": {"clan": clan}}}, items)


def older(*, grouped):
    abilities = {
        each["id"]: {
            **each,
            "type": "skill",
            "altlabel": "",
            "isvisible": each.pop("settings")["isvisible"],
        }
        for each in (item["system"] for item in pc()["items"] if item["type"] == "Ability")
    }
    path = {"permanent": 7, "value": 0, "max": 10, "label": "wod.advantages.path.humanity"}
    advantages = {
        "willpower": {"permanent": 6, "temporary": 4, "max": 10},
        "bloodpool": {"temporary": 8, "max": 11, "perturn": 1},
        "nightmare": {"temporary": 0, "max": 10},
        "path": path,
    }
    system = {
        "abilities": {"skill": abilities} if grouped else abilities,
        "advantages": advantages,
        "settings": {"hasnightmare": False, "hasbloodpool": True},
        "path": path | {"permanent": 5},
        "clan": "Brujah",
        **BIOGRAPHY,
    }
    return _actor("Vampire", system, _belongings())
