"""Posting: text, a roll, plans, asides and damage, in one move."""

from collections.abc import Sequence
from typing import Annotated
from uuid import UUID, uuid4

from django.db.models import Max
from pydantic import ConfigDict, Field, StringConstraints

from accounts.models import User
from campaigns.access.viewers import Viewer
from campaigns.embeds import embed
from campaigns.log.writing import CampaignWrite
from campaigns.talk.chat import refuse_hidden_name
from characters.models import Character, Place, Visibility
from characters.procedures.driver import sync_runs_of
from characters.selectors import character_in, controlled_in, visible_characters
from characters.sheets.actions import perform
from rules.dice.notation.inline import inline_rolls, with_results
from rules.values import limits
from rules.values.folding import named
from rules.values.model import Json, Model, Name, parse
from rules.values.refusals import BadInput, NotNow
from rules.values.words import listed
from rules.visibility import LogLine, Sight, narrowest, table_sight
from scenes.models import Kind, Plan, Post, Scene
from scenes.posts.mentions import Names, mark_seen, note_mentions
from scenes.posts.projection import ATTACHED, PostView, project_post
from scenes.posts.rolls import MOST_ROLLS, AnyPostRoll, refusals_within, roll_on
from scenes.selectors import thread, writing_scene
from web.api.shapes import per_system, with_fields

MOST_PLANS = 10
MOST_ASIDES = 20
LONGEST_PLAN = 1_000
CLOSED = "This scene is closed, so nothing was posted. A GM can reopen it."

Markdown = Annotated[str, StringConstraints(strip_whitespace=True, max_length=limits.TEXT)]
Written = Annotated[Markdown, StringConstraints(min_length=1)]
PlanText = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=LONGEST_PLAN)
]


class Aside(Model):
    text: Written
    to: UUID | None = Field(None, description="A member's user id. GMs read every aside.")


class Harm(Model):
    """Its other fields are those of the system's harmful action: `hit`, `wound` or `strain`."""

    model_config = ConfigDict(extra="allow")

    character: UUID


AnyHarm = Annotated[Harm, per_system(lambda system: system.harm and with_fields(system.harm, Harm))]


class NewPost(Model):
    text: Markdown = ""
    character: UUID | None = Field(
        None, description="Without one a GM narrates, and a player posts as their only character."
    )
    speaker: Name | None = Field(
        None, description="For a GM, in place of `character`: an NPC's name or a passing one."
    )
    roll: AnyPostRoll | None = Field(None, description="As for `posts/{id}/roll/`.")
    rolls: tuple[AnyPostRoll, ...] = Field(
        (), max_length=MOST_ROLLS, description="Several, made in this order after any `roll`."
    )
    plans: tuple[PlanText, ...] = Field((), max_length=MOST_PLANS)
    asides: tuple[Aside, ...] = Field(
        (),
        max_length=MOST_ASIDES,
        description="With no `text`, the first takes the roll and plans.",
    )
    round: int | None = Field(
        None, ge=1, description="The round it was written for. A late post is kept, and marked."
    )
    harm: tuple[AnyHarm, ...] = Field((), max_length=limits.COMBATANTS, description="For a GM.")
    outcome: bool = Field(False, description="For a GM: it ends the round and opens the next.")
    inline_rolls: bool = Field(
        False,
        description="Add each `[[2d6]]` or `[[/r wits]]` in `text` to `rolls`, as a page does.",
    )

    @property
    def all_rolls(self) -> tuple[Json, ...]:
        return self.rolls if self.roll is None else (self.roll, *self.rolls)


class Remark(Model):
    text: Written


def post(user: User, scene_id: UUID, new: NewPost) -> PostView:
    with writing_scene(user, scene_id) as (write, scene):
        write.viewer.require_player("post")
        first = add_posts(write, scene, new)
        title = f"The outcome of round {first.round}" if new.outcome else str(first)
        write.log("outcome" if new.outcome else "post", title=title)
        return project_post(write.viewer, first.id)


def talk(user: User, scene_id: UUID, remark: Remark) -> PostView:
    """Out of character. It goes on after the scene has closed."""
    with writing_scene(user, scene_id) as (write, scene):
        write.viewer.require_player("talk at the table")
        said = unsaved_post(write, scene, Kind.TALK, remark.text, None)
        store_posts(write, scene, [said])
        write.log("talk", title=str(said))
        return project_post(write.viewer, said.id)


def add_posts(write: CampaignWrite, scene: Scene, new: NewPost) -> Post:
    """Gives the first of the posts that it makes. The caller logs the move."""
    new = with_inline_rolls(write.viewer, new) if new.inline_rolls else new
    _check(write, scene, new)
    character = _speaker(write, new)
    posts = [_aside(write, scene, character, aside) for aside in new.asides]
    if new.text or new.outcome or new.harm or not posts:
        posts.insert(0, _main_post(write, scene, character, new))
    if new.speaker and not character:
        if not all(each.private for each in posts):
            refuse_hidden_name(write.viewer, new.speaker)
        for each in posts:
            each.speaker = " ".join(new.speaker.split())
    store_posts(write, scene, posts)
    first = posts[0]
    Plan.objects.bulk_create(
        Plan(post=first, place=place, text=text) for place, text in enumerate(new.plans)
    )
    for wanted in new.all_rolls:
        try:
            roll_on(write, first, wanted)
        except BadInput as refusal:
            if not character or first.character:
                raise
            why = (
                f"{character.name} is hidden, so an aside alone is yours and has no sheet. To roll "
                "from one, write something in the post itself."
            )
            raise BadInput(f"{why} {refusal}", field=refusal.field) from refusal
    _deal(write, new.harm)
    if new.outcome:
        write.change(scene, round=scene.round + 1, nudged=[], deadline=None, reminder=None)
    return first


def with_inline_rolls(viewer: Viewer, new: NewPost, visibility: str = Visibility.PUBLIC) -> NewPost:
    """The text keeps no brackets, so that nothing rolls again, and nothing of a secret roll."""
    found = inline_rolls(new.text)
    rolls = [
        {"typed": each.typed, "visibility": visibility, **viewer.campaign.system.left_to_the_gm}
        for each in found
    ]
    told = (
        f"`{each.bare}`" if narrowest(visibility, each.visibility) == Visibility.PUBLIC else "…"
        for each in found
    )
    text = with_results(new.text, found, list(told))
    return new.but(text=text, rolls=(*new.rolls, *rolls), inline_rolls=False)


def _check(write: CampaignWrite, scene: Scene, new: NewPost) -> None:
    if new.outcome or new.harm:
        write.viewer.require_gm("post an outcome" if new.outcome else "deal damage")
    if not (new.text or new.roll or new.rolls or new.plans or new.asides or new.harm):
        raise BadInput("Write something first.", field="text")
    if len(new.all_rolls) > MOST_ROLLS:
        raise BadInput(f"A post holds at most {MOST_ROLLS} rolls.", field="rolls")
    if new.speaker:
        write.viewer.require_gm("post under another name")
    if new.speaker and new.character:
        raise BadInput("Give a character or a passing name, not both.", field="speaker")
    if (new.character or new.speaker) and (new.outcome or new.harm):
        field = "character" if new.character else "speaker"
        raise BadInput("Outcomes and damage come from the narrator.", field=field)
    if new.round and new.round > scene.round and not _was_reached(scene, new.round):
        raise BadInput(f"The scene is only in round {scene.round}.", field="round")
    if scene.closed:
        raise NotNow(CLOSED)
    if new.outcome and new.round not in (None, scene.round):
        raise NotNow(
            f"That is the outcome of round {new.round}, and the scene is in round {scene.round}.",
            field="round",
        )


def date_post(scene: Scene, post: Post, meant: int | None) -> None:
    """Marks it as late, if the round that it was written for has ended."""
    if meant and meant < scene.round:
        post.written_for = meant


def _was_reached(scene: Scene, number: int) -> bool:
    """A post that was begun before an outcome was undone goes into the round that is open again."""
    return scene.posts.filter(kind=Kind.OUTCOME, round=number - 1).exists()


def _speaker(write: CampaignWrite, new: NewPost) -> Character | None:
    viewer = write.viewer
    if new.character:
        return controlled_in(viewer, new.character)
    if new.speaker:
        met = (each for each in visible_characters(viewer) if each.npc and table_sight(each))
        return named(new.speaker, {each.name: each for each in met})
    if viewer.gm:
        return None
    own = [each for each in visible_characters(viewer) if each.player_id == viewer.user.id]
    if len(own) > 1:
        names = listed([each.name for each in own])
        raise BadInput(f"You play {names}. Say which one posts.", field="character")
    return next(iter(own), None)


def unsaved_post(
    write: CampaignWrite, scene: Scene, kind: Kind, text: str, character: Character | None
) -> Post:
    return Post(
        campaign=write.campaign,
        scene=scene,
        event_id=write.id,
        round=scene.round,
        kind=kind,
        author=write.viewer.user,
        character=character,
        speaker=character.name if character else write.viewer.user.name,
        text=text,
    )


def _main_post(
    write: CampaignWrite, scene: Scene, character: Character | None, new: NewPost
) -> Post:
    narrated = Kind.OUTCOME if new.outcome else Kind.NARRATION
    kind = narrated if write.viewer.gm and not (character or new.speaker) else Kind.ACTION
    main = unsaved_post(write, scene, kind, new.text, character)
    main.harms = bool(new.harm)
    date_post(scene, main, new.round)
    if character and table_sight(character) == Sight.NOTHING:
        main.private, main.to_id = True, character.player_id
    # A post that holds nothing but secret rolls would tell that one was made.
    bare = not (new.text or new.plans or new.harm or new.outcome)
    if bare and all(roll.get("visibility") == Visibility.SECRET for roll in new.all_rolls):
        main.private, main.to_id = True, None
    return main


def require_reader(write: CampaignWrite, aside: Aside) -> None:
    if aside.to and not write.campaign.current_members().filter(user=aside.to).exists():
        raise BadInput("Nobody at this table has that id.", field="asides.to")


def _aside(write: CampaignWrite, scene: Scene, character: Character | None, aside: Aside) -> Post:
    require_reader(write, aside)
    # Its reader must not learn of a hidden character from the name on it.
    in_sight = character if character and table_sight(character) else None
    private = unsaved_post(write, scene, Kind.ASIDE, aside.text, in_sight)
    private.private, private.to_id = True, aside.to
    return private


def store_posts(write: CampaignWrite, scene: Scene, posts: Sequence[Post]) -> None:
    last = scene.posts.aggregate(last=Max("number", default=0))["last"]
    for number, each in enumerate(posts, last + 1):
        each.number = number
        embed(
            write.viewer, each.id, each.text, field="asides" if each.kind == Kind.ASIDE else "text"
        )
        write.say(mention(each, _announcement(write.viewer, each)))
    write.add(*posts)
    # Whoever writes in a thread has answered those who called them to it.
    mark_seen(write.viewer, thread(write.viewer, scene, talk=posts[0].kind == Kind.TALK))
    note_mentions(write.viewer, posts)


def _announcement(writer: Viewer, post: Post) -> str:
    where = f"“{post.scene}”"
    match post.kind:
        case Kind.OUTCOME:
            return f"{post.speaker} ends round {post.round} of {where}"
        case Kind.ASIDE:
            return f"{post.speaker}, {Names(writer).audience_of(post)}, in {where}"
        case Kind.TALK:
            return f"{post.speaker}, out of character, on {where}"
    return f"{post.speaker} posts in {where}"


def mention(post: Post, text: str) -> LogLine:
    """A line about a post, for those who read the post. A redaction takes both away."""
    return LogLine(
        text=text,
        public=None if post.private else text,
        readers=post.readers if post.private else (),
        about=(post.character_id,) if post.character_id else (),
        card=uuid4().hex if post.kind == Kind.ASIDE else "",
        attached=(ATTACHED, post.id),
    )


def _deal(write: CampaignWrite, harms: Sequence[Harm]) -> None:
    action = write.campaign.system.harm
    for harm in harms:
        if action is None:
            raise BadInput(f"{write.campaign.system.name} has no damage to deal.", field="harm")
        target = character_in(write.viewer, harm.character)
        if target.place == Place.BESTIARY:
            raise BadInput(f"{target.name} is a stat block, and can't be hurt.", field="harm")
        with refusals_within(f"harm.{target.id}"):
            perform(write, target, parse(action, harm.model_extra))
        sync_runs_of(write, target)
