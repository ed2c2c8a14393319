"""The shape of a board as one viewer sees it."""

from typing import Literal

from pydantic import Field

from rules.procedures.protocol import Offer, View
from rules.sheets.sheet import Gauge
from rules.values.model import Model, Tone


class BoardTag(Model):
    label: str
    tone: Tone = "plain"


class BoardRow(Model):
    id: str
    name: str
    side: Literal["party", "foes"]
    character: str | None = Field(None, description="Its sheet, if this viewer may read one.")
    acted: bool | None = Field(None, description="Null for something that takes no turns.")
    out: bool = False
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


class BoardView(View):
    round: int
    rows: tuple[BoardRow, ...]
    prompts: tuple[BoardPrompt, ...] = ()

    def all_offers(self) -> tuple[Offer, ...]:
        parts: tuple[BoardPrompt | BoardRow, ...] = (*self.prompts, *self.rows)
        return (*(offer for part in parts for offer in part.offers), *self.offers)

    def sides(self) -> list[tuple[str, str, list[BoardRow]]]:
        """Each side's key, title and rows."""
        return [
            (side, title, [row for row in self.rows if row.side == side])
            for side, title in (("foes", "Foes"), ("party", "The party"))
        ]
