"""Every roll that a viewer may see, as a table. What they may not see of one is left blank."""

from collections.abc import Iterator, Sequence
from uuid import UUID

from django.db.models import prefetch_related_objects
from django.utils import timezone

from accounts.models import User
from campaigns.access.viewers import Viewer, viewer_of
from campaigns.log.retelling import left_unused
from characters.models import Roll
from characters.rolls.selectors import RollView, project_rolls, rolls_in
from rules.visibility import sight
from transfer.cells import as_csv
from transfer.downloads import Download
from transfer.reports.history import batches

COLUMNS = (
    *("Character", "Roll", "Dice", "Pool", "Against", "Faces", "Successes", "Rating", "Outcome"),
    *("Spent", "Real dice", "Visibility", "Undone"),
)


def rolls_csv(user: User, campaign_id: UUID) -> Download:
    viewer = viewer_of(user, campaign_id)
    return Download(f"{viewer.campaign.name} rolls", "csv", as_csv(_rows(viewer)))


def _rows(viewer: Viewer) -> Iterator[Sequence[object]]:
    yield (f"Time ({timezone.get_current_timezone()})", *COLUMNS)
    every = viewer.campaign.rolls.order_by("event__number", "at").values_list("id", flat=True)
    unused = left_unused(viewer)
    for ids in batches(list(every)):
        rolls = {roll.id: roll for roll in rolls_in(viewer, ids)}
        prefetch_related_objects(list(rolls.values()), "character")
        for view in project_rolls(viewer, [rolls[each] for each in ids if each in rolls]):
            yield _row(viewer, rolls[view.id], view, unused=view.id in unused)


def _row(viewer: Viewer, roll: Roll, view: RollView, *, unused: bool) -> Sequence[object]:
    # Someone who has been hidden since may have a name that is a secret.
    seen = roll.character and sight(viewer, roll.character)
    return (
        f"{timezone.localtime(roll.at):%Y-%m-%d %H:%M:%S}",
        roll.character.name if roll.character and seen else None,
        view.label,
        view.dice,
        ", ".join(term.in_words(term.dice) for term in view.pool or ()),
        view.against,
        " ".join(map(str, view.faces or ())),
        view.successes,
        view.rating,
        view.outcome,
        ", ".join(view.spent or ()),
        view.typed,
        view.visibility.value,
        view.undone or unused,
    )
