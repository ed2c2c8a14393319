"""Resisting a spell from its caster's card."""

from dataclasses import replace
from uuid import UUID

from pydantic import Field

from accounts.models import User
from campaigns.access.viewers import spectator_of
from characters.models import Visibility
from characters.recording import check_real_dice, new_roll, roll_id
from characters.rolls.history import card_of, resistance_key, resistances_to
from characters.rolls.selectors import RollView, open_to_resistance
from characters.rolls.services import log_roll, writing_roll
from characters.selectors import controlled_in
from rules.dice.throwing import Faces
from rules.values.model import Model
from rules.values.refusals import NotFound, NotNow
from rules.visibility import Source, addressed, kept, knows_of, parts_shown


class Resisting(Model):
    character: UUID = Field(title="Who resists")
    faces: Faces | None = Field(None, title="Real dice")


def resist(user: User, casting_id: UUID, asked: Resisting) -> RollView:
    with writing_roll(user, casting_id) as (write, casting):
        viewer, campaign, system = write.viewer, write.campaign, write.campaign.system
        if system.resistance is None:
            raise NotFound(f"{system.name} has no spells to resist.")
        character = controlled_in(viewer, asked.character)
        check_real_dice(write, asked)
        if not open_to_resistance(viewer, [casting]):
            raise NotNow("There is no spell to resist on that roll, or none whose result is out.")
        if character.id == casting.character_id:
            raise NotNow(f"{character.name} cast that spell.", field="character")
        earlier = resistances_to(campaign.id, [casting.id]).filter(
            character=character, undone=False
        )
        if any(knows_of(viewer, each) for each in earlier):
            raise NotNow(f"{character.name} has already rolled against it.", field="character")
        who, key = character.in_play(campaign), resistance_key(casting.id, write.id)
        line = system.resistance.roll(who, casting.rolled, campaign.house, write.dice, asked.faces)
        line = replace(line, roll_key=key, card=card_of(casting))
        # Its verdict tells the caster's successes.
        told = parts_shown(spectator_of(campaign), casting, system.partial_result).get("outcome")
        widest = Visibility.PUBLIC if told else Visibility.SECRET
        said, seen = kept(addressed(line, {who.id: character}), widest, Source.of_roll(casting))
        roll = new_roll(write, line, said, character, roll_id(campaign.id, key), seen)
        write.add(roll)
        write.say(said.but(attached=("rolls", roll.id)))
        return log_roll(write, roll)
