"""Experience: the GM's awards, purchases at the listed prices, and the ledger of both."""

from collections.abc import Sequence
from datetime import datetime
from typing import Annotated
from uuid import UUID

from django.db.models import Sum
from pydantic import Field

from accounts.models import User
from campaigns import snapshots
from campaigns.access.viewers import Viewer, campaign_of, found
from campaigns.log.reading import EventView, project_event
from campaigns.log.writing import CampaignWrite, campaign_write
from campaigns.models import Campaign
from characters.models import Character, ExperienceRules, LedgerEntry, Standing
from characters.procedures.driver import sync_runs_of
from characters.recording import record_news
from characters.selectors import (
    character_in,
    party_of,
    require_control,
    whole_party,
    writing_character,
)
from characters.sheets.services import edit_sheet
from rules.display.layout import Dots
from rules.sheets.experience import Advance, Prices
from rules.systems.registry import systems
from rules.values.folding import spelling
from rules.values.model import Json, Label, Model, Name, merged, nested, parse, suggestion
from rules.values.refusals import BadInput, NotFound, NotNow
from rules.values.words import listed
from rules.visibility import Sight, sight, to_all
from web.api.shapes import Shapes


def _price_lists() -> list[type[Model]]:
    """The empty one is part of the released schema."""
    return [*(each.prices for each in systems().values() if each.prices), Model]


class ExperienceTerms(Model):
    approval: bool = Field(False, title="The GM approves each purchase")
    prices: Annotated[Json, Shapes(_price_lists)] = Field(
        default_factory=dict, description="The system's price list."
    )


class Award(Model):
    points: int = Field(ge=-1000, le=1000, description="Negative takes points back.")
    reason: Label = Field("", title="What for")
    characters: tuple[UUID, ...] = Field((), max_length=200, description="None is the whole party.")


class Purchase(Model):
    trait: Name
    new: bool = Field(False, description="It is a skill that the sheet doesn't have yet.")
    cost: int | None = Field(None, description="The price expected. At any other it is refused.")


class LedgerLine(Model):
    id: UUID
    at: datetime
    points: int
    reason: str
    standing: Standing


class Ledger(Model):
    balance: int = Field(description="What can be spent. Pending purchases are already taken off.")
    earned: int
    entries: tuple[LedgerLine, ...]
    advances: tuple[Advance, ...] = Field(description="What each trait's next dot costs.")


def _price_list(campaign: Campaign) -> type[Prices]:
    if campaign.system.prices is None:
        raise NotFound(f"{campaign.system.name} has no experience.")
    return campaign.system.prices


def terms_of(campaign: Campaign) -> ExperienceTerms:
    rules = ExperienceRules.objects.filter(campaign=campaign).first() or ExperienceRules()
    prices = _price_list(campaign).model_validate(rules.prices)
    return ExperienceTerms(approval=rules.approval, prices=prices.stored())


def _prices(campaign: Campaign) -> Prices:
    return _price_list(campaign).model_validate(terms_of(campaign).prices)


def price_of_a_new_skill(campaign: Campaign) -> int:
    return _prices(campaign).new_skill("").cost


def shows_experience(viewer: Viewer, character: Character) -> bool:
    """Whether its sheet leads to the ledger."""
    prices = viewer.campaign.system.prices
    if prices is None or sight(viewer, character) < Sight.OWN:
        return False
    return prices.in_the_book or viewer.gm or character.id in _with_ledgers(viewer.campaign)


def unspent(viewer: Viewer) -> list[tuple[UUID, str, int]]:
    """Each character that this player has in the party, with what it has to spend."""
    entries = LedgerEntry.objects.filter(campaign=viewer.campaign, deleted=False)
    party = [each.id for each in party_of(viewer) if each.player_id == viewer.user.id]
    own = entries.filter(character__in=party).exclude(standing=Standing.DECLINED)
    totals = own.values_list("character", "character__name").annotate(left=Sum("points"))
    return sorted(totals.filter(left__gt=0))


def _with_ledgers(campaign: Campaign) -> set[UUID]:
    entries = LedgerEntry.objects.filter(campaign=campaign, deleted=False)
    characters = entries.values_list("character", flat=True).distinct()
    return snapshots.shared(campaign, "ledgers", lambda: set(characters))


def ledger_of(viewer: Viewer, character: Character) -> Ledger:
    require_control(viewer, character)
    entries = list(character.ledger.filter(deleted=False).order_by("-at"))
    return Ledger(
        balance=character.experience(),
        earned=sum(entry.points for entry in entries if entry.advance is None),
        entries=tuple(LedgerLine.model_validate(each, from_attributes=True) for each in entries),
        advances=_prices(viewer.campaign).on_offer(character.read_sheet(viewer.campaign)),
    )


def under_headings(
    campaign: Campaign, character: Character, advances: Sequence[Advance]
) -> list[tuple[str, list[Advance]]]:
    """As on the sheet, so that a trait is found where its player knows it to be."""
    left = {each.path: each for each in advances}
    groups = []
    for section in campaign.system.sections(character.read_sheet(campaign), campaign.house):
        paths = (row.path for row in section.rows if isinstance(row, Dots))
        groups.append((section.title, [left.pop(path) for path in paths if path in left]))
    return [each for each in (*groups, ("Other traits", [*left.values()])) if each[1]]


def set_terms(user: User, campaign_id: UUID, patch: Json) -> ExperienceTerms:
    with campaign_write(user, campaign_id) as write:
        write.viewer.require_gm("set the prices")
        before = terms_of(write.campaign)
        terms = parse(ExperienceTerms, merged(before.stored(), patch))
        prices = parse(_price_list(write.campaign), terms.prices, within="prices")
        rules, _ = ExperienceRules.objects.get_or_create(
            campaign=write.campaign, defaults={"prices": before.prices}
        )
        write.change(rules, approval=terms.approval, prices=prices.stored())
        if write.changes:
            write.say(to_all("The terms for spending experience have changed."))
            write.log("campaign", title="Experience prices")
        return terms.but(prices=prices.stored())


def award(user: User, campaign_id: UUID, award: Award) -> EventView:
    with campaign_write(user, campaign_id) as write:
        write.viewer.require_gm("award experience")
        awarded = give_award(write, award)
        title = f"Award to {listed([character.name for character in awarded])}"
        return project_event(write.viewer, write.log("experience", title=title))


def give_award(write: CampaignWrite, award: Award) -> list[Character]:
    """The caller has checked who may, and logs the move."""
    _price_list(write.campaign)
    if not award.points:
        raise BadInput("An award needs some points.", field="points")
    named = [character_in(write.viewer, each) for each in dict.fromkeys(award.characters)]
    awarded = named or whole_party(write.viewer)
    verb, why = "earns" if award.points > 0 else "loses", award.reason and f": {award.reason}"
    for character in awarded:
        _enter(write, character, award.points, award.reason).verify()
        _say_privately(write, character, f"{verb} {abs(award.points)} experience{why or '.'}")
    return awarded


def buy(user: User, character_id: UUID, purchase: Purchase) -> Ledger:
    with writing_character(user, character_id) as (write, character):
        advance, balance = _advance(write, character, purchase), character.experience()
        dot = f"{advance.trait} {advance.to}"
        if purchase.cost not in (None, advance.cost):
            raise NotNow(
                f"{dot} costs {advance.cost}, not {purchase.cost}. Nothing was bought.",
                field="trait",
            )
        if advance.cost > balance:
            raise NotNow(
                f"{dot} costs {advance.cost}, and {character} has {balance}.", field="trait"
            )
        if character.ledger.filter(deleted=False, standing=Standing.PENDING, reason=dot).exists():
            raise NotNow(f"{dot} already waits for the GM.", field="trait")
        waits = terms_of(write.campaign).approval and not write.viewer.gm
        standing = Standing.PENDING if waits else Standing.DONE
        _enter(write, character, -advance.cost, dot, advance=advance.stored(), standing=standing)
        verb = "asks to buy" if waits else "buys"
        _say_privately(write, character, f"{verb} {dot} for {advance.cost} experience.")
        if not waits:
            edit_sheet(write, character, nested(advance.path, advance.to))
            sync_runs_of(write, character)
        write.log("experience", title=f"Buying {dot}")
        return ledger_of(write.viewer, character)


def decide(user: User, entry_id: UUID, *, approve: bool) -> Ledger:
    with campaign_write(user, campaign_of(LedgerEntry, entry_id)) as write:
        entry = found(LedgerEntry.objects.filter(id=entry_id, deleted=False).first())
        character = character_in(write.viewer, entry.character_id)
        write.viewer.require_gm("decide on a purchase")
        if entry.standing != Standing.PENDING:
            raise NotNow("That purchase is already decided.")
        write.change(entry, standing=(Standing.DONE if approve else Standing.DECLINED).value)
        _say_privately(write, character, f"may {'' if approve else 'not '}buy {entry.reason}.")
        if approve:
            asked = Advance.model_validate(entry.advance)
            now = _advance(write, character, Purchase(trait=asked.trait, new=True))
            if now.to != asked.to:
                raise NotNow(f"{asked.trait} has changed since this was asked for. Decline it.")
            edit_sheet(write, character, nested(asked.path, asked.to))
            sync_runs_of(write, character)
        write.log("experience", title=f"Deciding on {entry.reason}")
        return ledger_of(write.viewer, character)


def _advance(write: CampaignWrite, character: Character, purchase: Purchase) -> Advance:
    prices = _prices(write.campaign)
    sheet = character.read_sheet(write.campaign)
    advances = {each.trait: each for each in prices.on_offer(sheet)}
    wanted = spelling(purchase.trait, [*advances, *sheet.trait_names()])
    if (hidden := sheet.trait_named(purchase.trait)) in sheet.template.hidden:
        label = sheet.template.label(hidden or "")
        raise NotNow(f"This campaign's sheet hides {label}.", field="trait")
    wanted = wanted if wanted in advances else sheet.template.label(wanted)
    if wanted in advances:
        return advances[wanted]
    if wanted:
        raise NotNow(f"{purchase.trait} can rise no further.", field="trait")
    if not purchase.new:
        hint = suggestion(purchase.trait, (each.trait for each in advances.values()))
        raise BadInput(f"“{purchase.trait}” is not on the price list.{hint}", field="trait")
    return prices.new_skill(purchase.trait)


def _enter(
    write: CampaignWrite, character: Character, points: int, reason: str, **more: object
) -> LedgerEntry:
    entry = LedgerEntry(
        campaign=write.campaign, character=character, points=points, reason=reason, **more
    )
    write.add(entry)
    return entry


def _say_privately(write: CampaignWrite, character: Character, news: str) -> None:
    record_news(write, character, f"{character} {news}", private=True)
