"""Ending the evening: rest, experience and the recap, as one event that one undo takes back."""

from uuid import UUID

from pydantic import Field

from accounts.models import User
from campaigns.access.viewers import viewer_of
from campaigns.log.kinds import EVENING
from campaigns.log.reading import EventView, project_events
from campaigns.log.writing import CampaignWrite, campaign_write
from campaigns.models import Campaign
from characters.sheets.actions import perform_on_party
from characters.sheets.experience import Award, give_award
from journal.evenings.recap import RecapQuery, chosen_evening, draft_recap, open_evenings
from journal.mentions import mention
from journal.selectors import PageView, project_page
from journal.services import NewPage, add_page
from rules.sheets.actions import SheetAction
from rules.values.model import Json, Key, Model, Name, Prose, parse, suggestion
from rules.values.refusals import BadInput
from rules.visibility import to_all

FOLDER = "Recaps"
MOST_STEPS = 50


class PartyStep(Model):
    action: Key = Field(description="One of those under `party/actions/`.")
    fields: Json = Field(default_factory=dict, description="The body that it takes there.")


class Ending(RecapQuery):
    party: tuple[PartyStep, ...] = Field(
        (), max_length=MOST_STEPS, description="What the whole party does, in this order."
    )
    experience: Award | None = None
    title: Name | None = Field(None, description="The recap's. By default, the draft's.")
    text: Prose | None = Field(None, description="By default, the draft. Empty makes no recap.")


class Ended(Model):
    event: EventView
    recap: PageView | None


def end_evening(user: User, campaign_id: UUID, ending: Ending) -> Ended:
    viewer = viewer_of(user, campaign_id)
    viewer.require_gm("end the evening")
    title, text = ending.title, ending.text
    if title is None or text is None:
        # It reads the whole evening, so not under the lock.
        draft = draft_recap(viewer, ending)
        title, text = title or draft.title, draft.text if text is None else text
    with campaign_write(user, campaign_id) as write:
        write.viewer.require_gm("end the evening")
        chosen_evening(open_evenings(write.viewer), ending.since)
        write.say(to_all("The evening ends.", "gold"))
        for place, step in enumerate(ending.party):
            _perform(write, _action(write.campaign, step, f"party.{place}"))
        if ending.experience and write.campaign.system.prices is None:
            raise BadInput(f"{write.campaign.system.name} has no experience.", field="experience")
        if ending.experience:
            give_award(write, ending.experience)
        page = None
        if text.strip():
            page = add_page(write, NewPage(title=title, text=text, shown_to="all", folder=FOLDER))
            write.say(mention(page, "The recap", None))
        event = write.log(EVENING, title="Ending the evening")
        (seen,) = project_events(write.viewer, [event])
        return Ended(event=seen, recap=project_page(write.viewer, page) if page else None)


def _perform(write: CampaignWrite, action: SheetAction) -> None:
    """Or the card would be mostly of those who had nothing to heal or to refill."""
    said, made = len(write.lines), len(write.changes)
    perform_on_party(write, action)
    changed = {change.row for change in write.changes[made:]}
    write.lines[said:] = (
        line
        for line in write.lines[said:]
        if line.attached or not line.about or changed.intersection(line.about)
    )


def _action(campaign: Campaign, step: PartyStep, place: str) -> SheetAction:
    known = {each.name: each for each in campaign.system.actions if each.party}
    if step.action not in known:
        hint = suggestion(step.action, known)
        raise BadInput(f"The party has no action “{step.action}”.{hint}", field=f"{place}.action")
    return parse(known[step.action], step.fields, within=f"{place}.fields")
