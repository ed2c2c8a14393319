"""Refilling the template's tracks, which every system offers."""

from typing import Any, ClassVar

from pydantic import Field

from rules.dice.throwing import Dice
from rules.sheets.actions import Done, Line, SheetAction
from rules.sheets.sheet import CastMember
from rules.sheets.template import MOST, SheetTemplate
from rules.values.model import Key
from rules.values.refusals import NotNow


class RefillTrack(SheetAction):
    """Give back points of a track in the campaign's template, up to its maximum."""

    name: ClassVar = "refill_track"
    title: ClassVar = "Refill"
    gm_only: ClassVar = True
    party: ClassVar = (("Refill every pool", {}),)

    track: Key | None = Field(None, description="Its id. Left out, every pool.")
    points: int | None = Field(None, ge=1, le=MOST, description="Blank fills it.")

    @classmethod
    def party_orders(cls, template: SheetTemplate) -> tuple[tuple[str, dict[str, Any]], ...]:
        return tuple((f"Refill {each.name}", {"track": k}) for k, each in template.pools.items())

    def apply(self, who: CastMember[Any], house: Any, dice: Dice) -> Done[Any]:
        sheet, lines = who.sheet, []
        if self.track:
            sheet.template.require("tracks", self.track, "track")
        elif not sheet.template.pools:
            raise NotNow("This campaign's sheet has no pool to refill.", field="track")
        for key in [self.track] if self.track else sheet.template.pools:
            name, (before, most) = sheet.template.tracks[key].name, sheet.level(key)
            now = min(most, before + (self.points or most))
            text = f"{who.name}'s {name} is already full."
            if now > before:
                text = f"{who.name} regains {now - before} {name}, and has {now} of {most}."
                sheet = sheet.at_level(key, now)
            lines.append(Line(text, about=who.id, vague=""))
        return Done(sheet, tuple(lines))
