"""The shape of a board as one viewer sees it."""

from operator import not_

from pydantic import Field

from rules.procedures.encounters.state import Side
from rules.procedures.protocol import Offer, View
from rules.sheets.sheet import Gauge
from rules.values.model import Model, Tone


class BoardTag(Model):
    label: str
    tone: Tone = "plain"


class BoardRow(Model):
    id: str
    name: str
    side: Side
    character: str | None = Field(None, description="Its sheet, if this viewer may read one.")
    acted: bool | None = Field(None, description="Null for something that takes no turns.")
    out: bool = False
    bested: bool = Field(False, exclude_if=not_, description="Beaten, but not yet ruled out.")
    hidden: bool = Field(False, exclude_if=not_, description="The table has yet to see them.")
    tags: tuple[BoardTag, ...] = ()
    gauges: tuple[Gauge, ...] = ()
    offers: tuple[Offer, ...] = Field((), description="What this viewer can do with this row.")

    @property
    def major_offers(self) -> list[Offer]:
        return [offer for offer in self.offers if not offer.minor]

    @property
    def minor_offers(self) -> list[Offer]:
        return [offer for offer in self.offers if offer.minor]


class BoardPrompt(Model):
    """A question that this viewer can answer now."""

    id: str
    text: str
    offers: tuple[Offer, ...]
    note: str = Field("", description="The rule that matters to the answer.")
    standing_in: bool = Field(
        False, exclude_if=not_, description="It is a player's, which a GM may answer for them."
    )


class BoardView(View):
    round: int
    rows: tuple[BoardRow, ...]
    prompts: tuple[BoardPrompt, ...] = ()

    def all_offers(self) -> tuple[Offer, ...]:
        parts: tuple[BoardPrompt | BoardRow, ...] = (*self.prompts, *self.rows)
        return (*(offer for part in parts for offer in part.offers), *self.offers)

    def own_prompt(self) -> BoardPrompt | None:
        return next((prompt for prompt in self.prompts if not prompt.standing_in), None)

    def sides(self) -> list[tuple[str, str, list[BoardRow]]]:
        """Each side's key, title and rows."""
        titles = {"foes": "Foes", "party": "The party", "neutral": "Neutral"}
        sides = [(k, titles[k], [row for row in self.rows if row.side == k]) for k in titles]
        return [each for each in sides if each[2] or each[0] != "neutral"]
