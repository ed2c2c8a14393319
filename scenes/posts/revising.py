"""What is done to a post after it is made. None of it touches a roll that is there."""

from collections.abc import Iterator
from contextlib import contextmanager
from uuid import UUID

from django.utils.text import Truncator
from pydantic import Field

from accounts.models import User
from campaigns.access.viewers import Viewer, campaign_of, found
from campaigns.embeds import embed
from campaigns.log.writing import CampaignWrite, campaign_write
from characters.models import Roll
from characters.selectors import require_control
from rules.values.model import Json, Model
from rules.values.refusals import BadInput, NotAllowed, NotNow
from rules.visibility import LogLine, closed_on_post, confined
from scenes.models import Kind, Plan, Post
from scenes.posts import rolls
from scenes.posts.answers import Odds, StoredAnswer
from scenes.posts.mentions import note_mentions
from scenes.posts.projection import PostView, project_post
from scenes.posts.rolls import AnyPostRoll
from scenes.posts.writing import Markdown, PlanText, Written, mention
from scenes.selectors import post_in
from web.markdown.rendering import as_words

PLAN_QUOTED = 60


class PostEdit(Model):
    text: Written


class Rewrite(Model):
    text: Markdown = Field("", description="Blank takes the rewrite away.")


class PlanAnswer(Model):
    roll: AnyPostRoll | None = Field(
        None, description="What would be rolled, as for `posts/{id}/roll/`."
    )
    odds: Odds = Field("figure", description="`words` keeps the difficulty and figure to the GMs.")
    note: PlanText | None = None


@contextmanager
def writing_post(user: User, post_id: UUID) -> Iterator[tuple[CampaignWrite, Post]]:
    with campaign_write(user, campaign_of(Post, post_id)) as write:
        post = post_in(write.viewer, post_id)
        write.viewer.require_player("change a post")
        if post.undone:
            raise NotNow("That post was undone.")
        yield write, post


def _mention(post: Post, text: str) -> LogLine:
    line = mention(post, text)
    return confined(line) if post.event.redacted else line


def _all_texts(post: Post) -> str:
    """Its author and the GMs read them all."""
    return "\n".join((post.text, post.first_text, post.rewrite))


def edit(user: User, post_id: UUID, change: PostEdit) -> PostView:
    with writing_post(user, post_id) as (write, post):
        if post.author_id != user.id:
            raise NotAllowed("Only its author can edit a post. A GM can rewrite an action.")
        if change.text != post.text:
            embed(write.viewer, post.id, change.text, before=_all_texts(post))
            first = post.first_text if post.edited else post.text
            write.change(post, text=change.text, first_text=first, edited=True)
            note_mentions(write.viewer, [post])
            write.say(_mention(post, f"{user.name} edits {post} in “{post.scene}”"))
            # A player's undo would take the mark of the edit away, so they edit again instead.
            write.log("post_edit", title=f"Editing {post}")
        return project_post(write.viewer, post_id)


def rewrite(user: User, post_id: UUID, change: Rewrite) -> PostView:
    with writing_post(user, post_id) as (write, post):
        write.viewer.require_gm("rewrite an action")
        if post.kind != Kind.ACTION:
            raise NotNow("Only a character's action can be rewritten.")
        if change.text != post.rewrite:
            embed(write.viewer, post.id, change.text, before=_all_texts(post))
            write.change(post, rewrite=change.text)
            note_mentions(write.viewer, [post])
            verb = "rewrites" if change.text else "restores"
            write.say(_mention(post, f"{user.name} {verb} {post} in “{post.scene}”"))
            write.log("rewrite", title=f"Rewriting {post}")
        return project_post(write.viewer, post_id)


def require_roller(viewer: Viewer, post: Post, doing: str) -> None:
    """Whoever controls its character, or without one its author or a GM."""
    if post.character:
        require_control(viewer, post.character)
    elif post.author_id != viewer.user.id:
        viewer.require_gm(doing)


def roll(user: User, post_id: UUID, wanted: Json, *, another: bool = False) -> PostView:
    """On a post that has none, unless `another` is meant."""
    with writing_post(user, post_id) as (write, post):
        viewer = write.viewer
        require_roller(viewer, post, "roll on someone else's post")
        if post.scene.closed:
            viewer.require_gm("roll in a closed scene")
        made = project_post(viewer, post_id).rolls
        if made and not another:
            raise NotNow("That post already has a roll. Add another, or have a GM replace it.")
        if len(made) >= rolls.MOST_ROLLS:
            raise NotNow(f"A post holds at most {rolls.MOST_ROLLS} rolls. Write another post.")
        return _roll(write, post, wanted, None)


def supersede(user: User, post_id: UUID, wanted: Json, roll_id: UUID | None = None) -> PostView:
    """Without `roll_id`, the first of the post's rolls is replaced."""
    with writing_post(user, post_id) as (write, post):
        write.viewer.require_gm("replace a roll")
        old = rolls.standing_roll(post, roll_id)
        if old is None and roll_id:
            raise NotNow("That roll is not on this post, or has been replaced or undone.")
        if old is None:
            raise NotNow("That post has no roll to replace.")
        return _roll(write, post, wanted, old)


def _roll(write: CampaignWrite, post: Post, wanted: Json, old: Roll | None) -> PostView:
    if post.kind == Kind.TALK:
        raise NotNow("Out-of-character talk takes no roll.")
    if post.character and post.character.deleted:
        raise NotNow(f"{post.speaker} has been deleted.")
    made = rolls.roll_on(write, post, wanted, old)
    rolled = next(line for line in write.lines if line.attached == ("rolls", made.id))

    def beside(card: str, text: str) -> LogLine:
        return rolled.but(text=text, public=rolled.public and text, attached=None, card=card)

    where = f"{post} in “{post.scene}”"
    if old:
        write.lines.insert(0, beside(old.id.hex, f"The earlier roll on {where} is replaced."))
    write.say(beside(rolled.card, f"It replaces the roll on {where}." if old else f"For {where}."))
    write.log("supersede" if old else "roll", title=str(made))
    return project_post(write.viewer, post.id)


def post_of_plan(plan_id: UUID) -> UUID:
    return found(Plan.objects.filter(id=plan_id).values_list("post_id", flat=True).first())


def answer(user: User, plan_id: UUID, given: PlanAnswer, *, keep_roll: bool = False) -> PostView:
    """Nothing is rolled. A second answer replaces the first, or with `keep_roll` only its words."""
    with writing_post(user, post_of_plan(plan_id)) as (write, post):
        write.viewer.require_gm("answer a plan")
        plan, character = post.plans.get(id=plan_id), post.character
        before = StoredAnswer.model_validate(plan.answer)
        closed = bool(character and closed_on_post(character, private=post.private))
        after = before if keep_roll and before.preview else StoredAnswer(closed=closed)
        after = after.but(note=given.note or "", odds=given.odds)
        if given.roll and not after.preview:
            reading = rolls.understand(write.viewer, character, given.roll)
            if (preview := reading.preview) is None:
                raise BadInput("Only the system's own rolls have odds.", field="roll.typed")
            if not (preview.pool or preview.rating_terms or preview.chances):
                raise BadInput(preview.warning or "Pick what would be rolled.", field="roll.traits")
            after = after.but(preview=preview, roll=reading.request)
        if not (after.preview or after.note):
            raise BadInput("Give the roll that the plan would take, or a note.", field="roll.typed")
        if keep_roll and after == before:
            return project_post(write.viewer, post.id)
        write.change(plan, answer=after.stored())
        which = Truncator(as_words(plan.text)).chars(PLAN_QUOTED)
        text = f"{user.name} answers {post.speaker}'s plan “{which}” in “{post.scene}”"
        write.say(_mention(post, f"{text}. {post.speaker} had written"))
        write.log("plan_answer", title=f"Answering {post.speaker}'s plan")
        return project_post(write.viewer, post.id)
