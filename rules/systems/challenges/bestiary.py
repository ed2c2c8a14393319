"""Short stat blocks, for NPCs who face Challenges of their own."""

from pydantic import Field, field_validator

from rules.dice.rolls import QUICK
from rules.sheets.rated import rated
from rules.systems.challenges.sheet import MOST_WILLPOWER, ChallengesSheet
from rules.systems.protocol import StatBlock
from rules.values.model import Json, parse
from rules.values.refusals import BadInput


def read_skills(text: str) -> dict[str, int]:
    skills = {}
    for name, rating in rated(text):
        if rating is None:
            raise ValueError(f"“{name[:40]}” needs a name and a rating, like Fencing 4")
        skills[name] = rating
    try:
        return parse(ChallengesSheet, {"skills": skills}).skills
    except BadInput as refusal:
        raise ValueError(refusal.message) from None


class ChallengesStatBlock(StatBlock):
    skills: str = Field(
        "", max_length=2000, description="Like Fencing 4, Intrigue 6.", json_schema_extra=QUICK
    )
    willpower: int = Field(3, ge=0, le=MOST_WILLPOWER, json_schema_extra=QUICK)

    @field_validator("skills")
    @classmethod
    def _readable(cls, skills: str) -> str:
        read_skills(skills)
        return skills

    def to_sheet(self) -> ChallengesSheet:
        return ChallengesSheet(skills=read_skills(self.skills), willpower=self.willpower)

    @classmethod
    def values_of(cls, sheet: ChallengesSheet) -> Json:
        """A table reads and writes Skills as it does any sheet's traits."""
        return {"willpower": sheet.willpower}


STARTERS = {
    name: ChallengesStatBlock(skills=skills, willpower=willpower)
    for name, skills, willpower in [
        ("Assassin", "Stealth 8, Knives 7, Poisons 5", 6),
        ("Bandit", "Ambush 4, Brawling 3, Intimidation 3", 2),
        ("Courtier", "Etiquette 7, Intrigue 6, Gossip 5", 4),
        ("Duellist", "Fencing 8, Bravado 5", 6),
        ("Guard", "Halberd 4, Vigilance 3", 2),
        ("Hound", "Tracking 7, Biting 4", 1),
        ("Inquisitor", "Interrogation 8, Law 6, Theology 6", 8),
        ("Merchant", "Haggling 6, Appraisal 5", 3),
        ("Physician", "Medicine 6, Surgery 4, Herbs 3", 4),
        ("Pickpocket", "Sleight of Hand 6, Running 4", 2),
        ("Scholar", "History 7, Languages 6, Ciphers 4", 3),
        ("Smuggler", "Sailing 5, Lying 5, Contacts 4", 4),
    ]
}
