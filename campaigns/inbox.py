from collections.abc import Sequence

from campaigns import registry
from campaigns.access.viewers import Viewer
from campaigns.registry import Waiting


def waiting_on(viewers: Sequence[Viewer]) -> list[Waiting]:
    """Everything that waits on one person, across their campaigns."""
    playing = [viewer for viewer in viewers if viewer.plays and not viewer.campaign.archived]
    return [each for provider in registry.inbox for each in provider(playing)]


def under_way(viewers: Sequence[Viewer]) -> list[Waiting]:
    """What goes on in one person's campaigns without waiting on them."""
    active = [viewer for viewer in viewers if not viewer.campaign.archived]
    return [each for provider in registry.under_way for each in provider(active)]
