"""A scene or the log as Markdown. Posts are Markdown already, and all other text is escaped."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from uuid import UUID

from django.utils import timezone

from accounts.models import User
from campaigns.access.viewers import viewer_of
from campaigns.log.reading import EventView, ShownLine
from characters.rolls.selectors import RollView
from rules.dice.rolls import Preview
from rules.values.model import Model
from scenes.models import Kind
from scenes.posts.answers import PlanAnswerView
from scenes.posts.projection import PostView
from scenes.selectors import scene_for
from transfer.downloads import Download
from transfer.reports.history import log_as_it_stands, whole_thread
from web.markdown.escaping import plain
from web.markdown.pictures import without_pictures

SPOKEN = ("chat", "whisper")


class LogPart(Model):
    encounter: UUID | None = None


def _quoted(markdown: str) -> str:
    """A quote ends whatever its post left open, such as a code fence."""
    # The table shows typed HTML and images as text, and so should whatever reads this.
    tamed = re.sub(r"\\.|<(?=[A-Za-z/!?])|!(?=\[)", _escaped, without_pictures(markdown))
    return "\n".join(f"> {line}" if line else ">" for line in re.split(r"\r\n?|\n", tamed.strip()))


def _escaped(found: re.Match[str]) -> str:
    return found[0] if found[0].startswith("\\") else f"\\{found[0]}"


def _download(title: str, blocks: Iterable[str]) -> Download:
    return Download(title, "md", ("\n\n".join(blocks) + "\n").encode())


def log_markdown(user: User, campaign_id: UUID, part: LogPart) -> Download:
    viewer = viewer_of(user, campaign_id)
    events = log_as_it_stands(viewer, **({"run_id": part.encounter} if part.encounter else {}))
    blocks = [
        f"# {plain(viewer.campaign.name)}",
        f"Times are in {timezone.get_current_timezone()}.",
    ]
    for day, of_the_day in groupby(events, key=lambda event: timezone.localtime(event.at).date()):
        blocks += (f"## {day}", "\n".join(map(_entry, of_the_day)))
    return _download(f"{viewer.campaign.name} log", blocks)


def _entry(event: EventView) -> str:
    # Of an undone verdict or Luck, the roll itself stands.
    told = [line for line in event.lines if not line.superseded]
    first, *rest = (_line(x) for x in told or event.lines)
    first = first if told else f"A change to “{first}”"
    who = f"**{plain(event.actor)}:** " if event.actor and event.kind in SPOKEN else ""
    notes = "".join(f" *({note})*" for note in ("undone", "redacted") if getattr(event, note))
    if event.kind == "reveal":
        notes = f" *(revealed by {plain(event.actor or 'a GM')})*{notes}"
    more = "".join(f"\\\n  · {line}" for line in rest)
    return f"- {timezone.localtime(event.at):%H:%M} {who}{first}{notes}{more}"


def _line(line: ShownLine) -> str:
    """With the terms and the marks that its card has."""
    notes = ["GM only"] * line.gm_only
    if isinstance(roll := line.attached, RollView) and not line.superseded:
        notes = [roll.against or "", "real dice" * bool(roll.typed), roll.secrecy]
    marks = ", ".join(filter(None, notes))
    return plain(without_pictures(line.in_words())) + f" *({plain(marks)})*" * bool(marks)


def scene_markdown(user: User, scene_id: UUID) -> Download:
    viewer, scene = scene_for(user, scene_id)
    blocks = [f"# {plain(scene.title)}"]
    story = (post for post in whole_thread(viewer, scene, talk=False) if not post.undone)
    for number, posts in groupby(story, key=lambda post: post.round):
        blocks += (f"## Round {number}", *(block for post in posts for block in _post(post)))
    if talk := [post for post in whole_thread(viewer, scene, talk=True) if not post.undone]:
        blocks += ("## Out of character", *(block for post in talk for block in _post(post)))
    return _download(scene.title, blocks)


def _post(post: PostView) -> Iterator[str]:
    notes = [
        post.audience,
        "outcome" if post.kind == Kind.OUTCOME else "",
        f"late, for round {post.written_for}" if post.written_for else "",
        "edited" if post.edited else "",
        "redacted" if post.redacted else "",
        f"{timezone.localtime(post.at):%Y-%m-%d %H:%M %Z}",
    ]
    yield f"**{plain(post.speaker)}** · {plain(' · '.join(filter(None, notes)))}"
    if post.text:
        yield _quoted(post.text)
    if post.rewrite:
        yield from ("*Instead, in the GM's words:*", _quoted(post.rewrite))
    facts = [
        *(f"Replaced: {_roll(roll)}" for roll in post.superseded),
        *(f"Roll: {_roll(roll)}" for roll in post.rolls),
        *(
            f"{each.call.view.headline}, {row.name}: {row.text}"
            for each in post.calls
            for row in each.call.view.rows
        ),
        *(
            f"{each.call.view.headline}: {each.call.view.progress.text}"
            for each in post.calls
            if each.call.view.progress
        ),
        *(
            ". ".join(filter(None, (f"Fight: {each.encounter.name}", each.result)))
            for each in post.fights
        ),
        *(f"Harm: {harm}" for harm in post.harm),
        *(
            f"Plan: {plan.text}" + (f" → {_answer(plan.answer)}" if plan.answer else "")
            for plan in post.plans
        ),
    ]
    if facts:
        yield "\n".join(f"- {plain(fact)}" for fact in facts)


def _answer(answer: PlanAnswerView) -> str:
    """Its label names only the traits, and the odds may count on more."""
    terms = Preview(label="", pool=answer.pool or ()).sum_in_words
    return f"{answer.text} ({terms})" if terms else answer.text


def _roll(roll: RollView) -> str:
    late = " (changed after the round ended)" * roll.amended_late
    return f"{', '.join(filter(None, (roll.label, roll.against)))}: {roll.text}{late}"
