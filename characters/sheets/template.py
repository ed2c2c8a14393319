"""The campaign's template, which its GM changes and every sheet follows."""

from collections.abc import Callable, Iterator, Sequence
from uuid import UUID

from pydantic import Field

from accounts.models import User
from campaigns.access.viewers import viewer_of
from campaigns.log.writing import CampaignWrite, campaign_write
from characters.recording import save_sheet
from rules.sheets import template_changes
from rules.sheets.editing import renamed, renamings
from rules.sheets.template import Kind, SheetTemplate
from rules.values.model import Json, Label, Model, Name, suggestion
from rules.values.refusals import BadInput
from rules.values.words import listed
from rules.visibility import to_all

CHANGING = "change the sheet for everyone"


class Supplied(Model):
    key: Name = Field(description="In Storyteller, `mortals` or `vampires`.")


class LoadedTemplate(Model):
    template: SheetTemplate
    unread: tuple[str, ...] = Field(description="Traits to rename or hide that this system lacks.")
    clashes: tuple[str, ...] = Field(
        (), description="Names that were left out, as they already mean another trait."
    )

    def warnings(self) -> Iterator[str]:
        if self.clashes:
            yield f"Left out, as this sheet already has a trait so named: {listed(self.clashes)}."
        if self.unread:
            yield f"Not renamed or hidden, as this game has none: {listed(self.unread)}."


class BuiltIn(Model):
    trait: Name
    label: Label = ""
    shown: bool = True


def change(write: CampaignWrite, patch: Json) -> SheetTemplate:
    """Merge a patch into the template. The caller logs the move."""
    write.viewer.require_gm(CHANGING)
    campaign, system = write.campaign, write.campaign.system
    before = campaign.template
    after = template_changes.revised(before, patch, system.built_in, system.groups)
    if after == before:
        return before
    # With the defaults spelled out, only what differs counts as changed and can block an undo.
    campaign.sheet_template = before.stored()
    write.change(campaign, sheet_template=after.stored())
    if names := renamings(before, after):
        for character in campaign.characters.order_by("created"):
            save_sheet(write, character, renamed(character.read_sheet(campaign), names))
    write.say(*map(to_all, template_changes.in_words(before, after)))
    return after


def _logged(user: User, campaign_id: UUID, patch: Callable[[SheetTemplate], Json]) -> SheetTemplate:
    with campaign_write(user, campaign_id) as write:
        write.viewer.require_gm(CHANGING)
        return _log(write, patch(write.campaign.template))


def _log(write: CampaignWrite, patch: Json) -> SheetTemplate:
    template = change(write, patch)
    if write.changes:
        write.log("template", title="Changing the sheet")
    return template


def change_template(user: User, campaign_id: UUID, patch: Json) -> SheetTemplate:
    return _logged(user, campaign_id, lambda _: patch)


def add_to_template(
    user: User, campaign_id: UUID, kind: Kind, parts: Sequence[Json]
) -> SheetTemplate:
    return _logged(user, campaign_id, lambda now: template_changes.adding(now, kind, parts))


def set_built_in(user: User, campaign_id: UUID, wanted: BuiltIn) -> SheetTemplate:
    """One trait, so that a form which has been open for long leaves the others as they are."""

    def patch(now: SheetTemplate) -> Json:
        hidden = [name for name in now.hidden if name != wanted.trait]
        hidden += [] if wanted.shown else [wanted.trait]
        return {"labels": {wanted.trait: wanted.label or None}, "hidden": hidden}

    return _logged(user, campaign_id, patch)


def load_template(user: User, campaign_id: UUID, other: SheetTemplate) -> LoadedTemplate:
    """Add another template to the campaign's. It takes nothing out."""
    with campaign_write(user, campaign_id) as write:
        write.viewer.require_gm(CHANGING)
        campaign = write.campaign
        loading = template_changes.loading(campaign.template, other, campaign.system.built_in)
        template = _log(write, loading.patch)
    return LoadedTemplate(template=template, unread=loading.foreign, clashes=loading.clashes)


def load_supplied(user: User, campaign_id: UUID, supplied: Supplied) -> LoadedTemplate:
    viewer = viewer_of(user, campaign_id)
    viewer.require_gm(CHANGING)
    system = viewer.campaign.system
    if supplied.key not in system.templates:
        hint = suggestion(supplied.key, system.templates)
        raise BadInput(f"{system.name} comes with no template “{supplied.key}”.{hint}", field="key")
    return load_template(user, campaign_id, system.templates[supplied.key].template)
