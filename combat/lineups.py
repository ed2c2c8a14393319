"""Who is to fight: characters that exist, and foes still to be made from stat blocks."""

from collections.abc import Sequence
from typing import NamedTuple
from uuid import UUID

from pydantic import Field

from campaigns.log.writing import CampaignWrite
from campaigns.models import Campaign
from characters.models import Character, Place
from characters.procedures import foe_numbers
from characters.procedures.foe_numbers import Numbers
from combat import bestiary
from rules.procedures.encounters.state import Side
from rules.values import limits
from rules.values.model import Label, Model, Name
from rules.values.refusals import BadInput, NotFound
from web.api.shapes import AnyStatBlock

NOBODY_PICKED = "Pick who fights: the party, characters or foes."


class FoeGroup(Model):
    name: Name = Field(description="A bestiary entry's name or id, or a name for `stat_block`.")
    count: int = Field(1, ge=1, le=limits.COMBATANTS)
    stat_block: AnyStatBlock | None = Field(
        None, description="A new kind of foe. The bestiary keeps it."
    )
    side: Side = "foes"


class Lineup(Model):
    party: bool = Field(False, description="Every player character.")
    characters: tuple[UUID, ...] = Field((), max_length=limits.COMBATANTS)
    foes: tuple[FoeGroup, ...] = Field((), max_length=limits.COMBATANTS)
    hidden: bool = Field(True, description="Whether the new foes are hidden until revealed.")
    sides: dict[UUID, Side] = Field(
        default_factory=dict,
        max_length=limits.COMBATANTS,
        description="By character. Player characters start with the party, NPCs with the foes.",
    )


class NewEncounter(Lineup):
    name: Label = Field("", description="Players read it, so leave surprises out.")
    ambush: bool = Field(False, description="No player knows of it until the GM's `spring`.")
    surprised: Side | None = Field(None, description="The side that loses the first turn.")


class Newcomers(NamedTuple):
    characters: list[Character]
    numbers: Numbers
    """Those that the players will then have seen."""
    sides: dict[str, Side]
    lurking: tuple[str, ...]
    """The foes who come into sight when the ambush is sprung."""


def check_size(size: int) -> None:
    if size > limits.COMBATANTS:
        most = limits.COMBATANTS
        raise BadInput(f"A fight holds at most {most} combatants, not {size}.", field="foes")


def characters_in(campaign: Campaign, lineup: Lineup) -> list[Character]:
    living = campaign.characters.filter(deleted=False).exclude(place=Place.BESTIARY)
    named = living.in_bulk(lineup.characters)
    if len(named) < len(set(lineup.characters)):
        raise NotFound("There is no such character in this campaign.", field="characters")
    party = living.filter(npc=False).order_by("created") if lineup.party else ()
    return list(dict.fromkeys([*party, *(named[each] for each in lineup.characters)]))


def stat_blocks_in(
    write: CampaignWrite, lineup: Lineup
) -> list[tuple[bestiary.BestiaryEntry, FoeGroup]]:
    """Each group after its entry. A new stat block goes into the bestiary on the way."""
    check_size(sum(group.count for group in lineup.foes))
    known = bestiary.bestiary_of(write.viewer)
    groups = []
    for group in lineup.foes:
        if group.stat_block is None:
            entry = bestiary.entry_named(known, group.name, "foes")
        else:
            sheet = bestiary.sheet_from(write.campaign, group.stat_block)
            same = (each for each in known if (each.name, each.sheet) == (group.name, sheet))
            entry = next(same, None) or bestiary.keep(write, group.name, sheet)
            known.append(entry)
        groups.append((entry, group))
    return groups


def chosen_sides(lineup: Lineup, joining: Sequence[Character]) -> dict[str, Side]:
    if not lineup.sides.keys() <= {each.id for each in joining}:
        raise BadInput("A side is given for somebody who isn't joining.", field="sides")
    return {str(key): side for key, side in lineup.sides.items()}


def new_combatants(
    write: CampaignWrite,
    lineup: Lineup,
    present: Sequence[Character],
    seen: Numbers,
    *,
    in_ambush: bool,
) -> Newcomers:
    """Those of the lineup who aren't present yet, with its foes newly made."""
    joining = [each for each in characters_in(write.campaign, lineup) if each not in present]
    sides = chosen_sides(lineup, joining)
    groups = stat_blocks_in(write, lineup)
    check_size(len(present) + len(joining) + sum(group.count for group in lineup.foes))
    kinds = {foe_numbers.kind_of(entry.name): 0 for entry, _ in groups}
    seen = foe_numbers.kinds_among(joining) | kinds | seen
    seen = foe_numbers.counting(seen, (each.name for each in present if not each.hidden))
    foes: list[Character] = []
    for entry, group in groups:
        taken = foe_numbers.counting(seen, (each.name for each in (*present, *joining, *foes)))
        foes += [
            Character(
                campaign=write.campaign,
                name=name,
                sheet=entry.sheet,
                portrait=entry.portrait,
                npc=True,
                hidden=lineup.hidden or in_ambush,
                place=Place.FOE,
            )
            for name in foe_numbers.numbered(
                entry.name, group.count, taken[foe_numbers.kind_of(entry.name)]
            )
        ]
        sides |= {str(foe.id): group.side for foe in foes[-group.count :]}
    if foes:
        write.add(*foes)
    newcomers = joining + foes
    in_sight = [each for each in newcomers if not each.hidden]
    numbers = foe_numbers.number_arrivals(write, seen, [*present, *newcomers], in_sight)
    lurking = tuple(str(foe.id) for foe in foes if foe.hidden and not lineup.hidden)
    return Newcomers(newcomers, numbers, sides, lurking)
