"""An example for every request body. Tests send each one to a server."""

from rules.values.model import Json

ID = "7b1e6c0a-52d4-4f8e-9a33-0c5d2e8f4b71"
GOBLINS = {"name": "Goblin", "count": 2}

# By the name of the model. One that adds fields, as in `…WithSecrecy`, takes its base's.
CHOSEN: dict[str, Json] = {
    "ProfilePatch": {"zone": "Europe/Paris"},
    "MailPatch": {"address": "pia@mail.example"},
    "NewCampaign": {"name": "The Darokin Road", "system": "storyteller"},
    "CampaignSettingsPatch": {"players_type_dice": False},
    "NewInvite": {"role": "player", "days": 7},
    "RoleChange": {"role": "spectator"},
    "NewCharacter": {"name": "Milya", "sheet": {"attributes": {"dexterity": 4, "wits": 2}}},
    "CharacterPatch": {"sheet": {"attributes": {"strength": 3}}},
    "Award": {"points": 30, "reason": "The ford is held"},
    "ExperienceTermsPatch": {"approval": True},
    "Ending": {"experience": {"points": 3}, "text": "The ford was held."},
    "TypedRoll": {"text": "5d10"},
    "StorytellerRollRequest": {"traits": ["Dexterity", "Melee"], "difficulty": 7},
    "UnknownRollRequest": {"traits": ["Wits"], "modifier": 1, "needed": 2},
    "ChallengesRollRequest": {"skill": 6, "difficulty": 7},
    "StorytellerScoreQuestion": {"dice": 4, "difficulty": 6, "faces": [3, 7, 5, 8]},
    "StorytellerOddsQuestion": {"dice": 5, "difficulty": 7, "willpower": True},
    "UnknownScoreQuestion": {"dice": 3, "again": 10, "faces": [10, 2, 8, 9]},
    "UnknownOddsQuestion": {"dice": 4, "needed": 2},
    "ChallengesScoreQuestion": {"skill": 6, "difficulty": 7, "boost_face": 4},
    "ChallengesOddsQuestion": {"skill": 6, "difficulty": 7, "boost_dice": 2},
    "StorytellerRollCallOpening": {"traits": ["Perception", "Alertness"], "difficulty": 7},
    "UnknownRollCallOpening": {"traits": ["Wits"], "needed": 2},
    "ChallengeOpening": {"aim": "Operate on the duke", "difficulty": 7, "hidden_difficulty": True},
    "ProposeSkill": {"skill": "Biology"},
    "AgreeToSkill": {"weak_match": 1},
    "Boost": {"dice": 2},
    "Hit": {"track": "health", "damage": 2},
    "Heal": {"track": "health", "points": 1},
    "UnknownRest": {"kind": "night"},
    "TakeStrain": {"label": "Broken ribs", "severity": 2},
    "NewStatBlock": {"name": "Goblin chief", "copy_of": "Goblin"},
    "NewEncounter": {"name": "Ambush at the ford", "party": True, "foes": [GOBLINS]},
    "LineupToForecast": {"party": True, "foes": [GOBLINS], "runs": 20, "seed": 7},
    "ForecastOptions": {"runs": 20, "chart": True},
    "Lineup": {"foes": [GOBLINS], "hidden": False},
    "AddOpponent": {"label": "The duke's champion"},
    "ChangeOpponent": {"defeated": True},
    "OtherRoll": {"traits": ["Dexterity", "Athletics"], "label": "Leap the ditch"},
    "StorytellerCast": {"spell": "Magic Missile", "targets": [ID]},
    "StorytellerHazard": {"label": "A fall", "dice": 4},
    "StorytellerAttackQuestion": {"dice": 7, "defence": 4, "damage": 6, "soak": 1},
    "OverrideCard": {"wounds": 1},
    "CorrectAttack": {"target": ID},
    "Keeping": {"characters": [ID]},
    "ConflictNotice": {"skill": "Alertness", "difficulty": 5},
    "NewScene": {
        "title": "At the ford",
        "text": "The river is high, and the far bank is *silent*.",
    },
    "ScenePatch": {"closed": True},
    "NewPost": {
        "text": "Milya wades in first.",
        "character": ID,
        "roll": {"traits": ["Wits"]},
        "plans": ["If arrows come, she dives."],
    },
    "PlanAnswer": {"note": "The current would carry her past the bend."},
    "Rewrite": {"text": "Milya waits on the bank."},
}

# For a required field that the above leaves out, by its name.
WORDS: Json = {
    **dict.fromkeys(("character", "target", "defender", "opponent"), ID),
    **{name: [ID] for name in ("attackers", "events")},
    "text": "We cross at dawn.",
    "trait": "Strength",
    "spell": "Magic Missile",
    "specialist": "Neurosurgery",
    "strain": "ribs",
    "difficulty": 7,
    **dict.fromkeys(("actions", "damage", "successes", "tick", "face"), 2),
}


def examples_of(models: list[str], components: Json) -> Json:
    return {model: {"value": _example(model, components)} for model in models}


def _example(model: str, components: Json) -> Json:
    schema = components[model]
    required = {
        name: _value(name, schema["properties"][name], components)
        for name in schema.get("required", ())
    }
    return required | CHOSEN.get(model.partition("With")[0].removesuffix("-Input"), {})


def _value(name: str, schema: Json, components: Json) -> object:
    schema = schema.get("anyOf", [schema])[0] | schema
    if "$ref" in schema:
        model = schema["$ref"].rpartition("/")[2]
        if "properties" in components[model]:
            return _example(model, components)
        schema = components[model]
    if listed := schema.get("examples") or schema.get("enum"):
        return listed[0]
    plain: Json = {
        "string": ID if schema.get("format") == "uuid" else name.capitalize(),
        "integer": max(1, schema.get("minimum", 1)),
        "boolean": True,
        "array": [],
        "object": {},
    }
    by_type = schema.get("const", plain.get(schema.get("type", "")))
    return WORDS[name] if type(WORDS.get(name)) is type(by_type) else by_type
