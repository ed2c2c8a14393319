"""Pictures in the journal: which pages hold one, and showing one by itself."""

from collections.abc import Collection, Iterator
from uuid import UUID

from django.db.models import Q
from pydantic import Field

from accounts.models import User
from campaigns.access.viewers import Viewer, campaign_of
from campaigns.log.writing import campaign_write
from campaigns.models import Picture
from campaigns.pictures.selectors import picture_in
from journal import services
from journal.selectors import PageView, readable_pages
from rules.values.model import Name
from rules.visibility import page_text
from web.markdown.links import link_name

FOLDER = "Handouts"


class PictureShowing(services.Showing):
    title: Name = Field("A picture", description="Of the page that will hold it.")


def texts_of_pages(viewer: Viewer, rows: Collection[UUID]) -> Iterator[tuple[UUID, str]]:
    """As they are now and as this viewer reads them: no GM block, and no earlier version."""
    for page in readable_pages(viewer, Q(id__in=rows)):
        yield page.id, page_text(viewer, page.text)


def show_picture(user: User, picture_id: UUID, showing: PictureShowing) -> PageView:
    """It gets a page of its own, where the players find it again and the GM can take it back."""
    with campaign_write(user, campaign_of(Picture, picture_id)) as write:
        picture_in(write.viewer, picture_id)
        write.viewer.require_gm("show a picture to the table")
        words = link_name(showing.title).replace("\\", "")
        new = services.NewPage(
            title=showing.title, text=f"![{words}](picture:{picture_id})", folder=FOLDER
        )
        earlier = write.campaign.pages.filter(
            title=new.title, text=new.text, folder=FOLDER, by_player=False, deleted=False
        )
        page = earlier.order_by("created").first() or services.add_page(write, new)
        return services.show(write, page, showing)
