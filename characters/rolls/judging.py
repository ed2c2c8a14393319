"""The GM's verdict on a roll that waits for one, and judging the same dice anew."""

from collections.abc import Iterable
from uuid import UUID

from django.db.models import Q

from accounts.models import User
from campaigns.access.viewers import Viewer, campaign_of, found, spectator_of, viewer_of
from campaigns.log.writing import CampaignWrite
from characters.models import Roll, RunKind, Visibility
from characters.procedures import driver, effects
from characters.procedures.loading import LoadedRun
from characters.rolls.selectors import RollView, load_rolls, rolls_in
from characters.rolls.services import follow_casting, line_showing, run_of, writing_roll
from rules.dice.rolls import RollResult
from rules.procedures.calls import Call, MadeRoll
from rules.procedures.effects import Effects
from rules.procedures.judging import PENDING, Judgement
from rules.sheets.actions import Action
from rules.values.model import Json
from rules.values.refusals import NotFound, NotNow
from rules.visibility import LogLine, confined, parts_shown

TITLE = "Judging a roll"


def rolls_awaiting_verdict(viewer: Viewer, among: Iterable[UUID] | None = None) -> list[RollView]:
    """Oldest first. One in a call or a fight that is under way is waited for there instead.

    `among` may be a query of ids. Without it, all of the campaign's rolls are gone through.
    """
    rolls = viewer.campaign.rolls if among is None else Roll.objects.filter(id__in=among)
    waiting = rolls.filter(Q(run=None) | Q(run__over=True), undone=False, result__outcome=PENDING)
    ids = list(waiting.order_by("at").values_list("id", flat=True))
    seen = load_rolls(viewer, ids)
    return [seen[each] for each in ids if each in seen and seen[each].outcome == PENDING]


def judgement_for(user: User, roll_id: UUID) -> type[Judgement]:
    """The model that a request to judge this roll is read as."""
    viewer = viewer_of(user, campaign_of(Roll, roll_id))
    found(next(iter(rolls_in(viewer, [roll_id])), None))
    viewer.require_gm("judge a roll")
    system = viewer.campaign.system
    if system.judgement is None:
        raise NotFound(f"{system.name} has no way to judge a roll anew.")
    return system.judgement


def judge_roll(user: User, roll_id: UUID, judgement: Judgement) -> RollView:
    with writing_roll(user, roll_id) as (write, roll):
        write.viewer.require_gm("judge a roll")
        run, write.redacted = run_of(write, roll), roll.redacted
        if run and (move := _move_that_judges(run, roll, judgement)):
            _check(roll, judgement)
            follow_casting(write, roll, judgement.of(roll.rolled))
            take = effects.take_ruling if run.row.kind == RunKind.EFFECT else driver.take_move
            take(write, run, move)
        elif judge(write, roll, judgement):
            write.log("judge", title=TITLE)
        return load_rolls(write.viewer, [roll_id])[roll_id]


def judge(write: CampaignWrite, roll: Roll, judgement: Judgement) -> bool:
    """Says whether anything changed. The caller has checked for a GM, and logs the move."""
    _check(roll, judgement)
    before, shown, run = roll.rolled, _shown_to_players(write, roll), run_of(write, roll)
    if run and isinstance(run.procedure, Call):
        card, with_consequences = _judge_in_call(write, run, roll, judgement), False
    else:
        card, with_consequences = _judge_alone(write, roll, judgement), _did_something(roll)
    if card is None:
        return False
    roll.refresh_from_db(fields=["result"])
    follow_casting(write, roll, roll.rolled)
    lines = _verdicts(write, roll, judgement, before, shown)
    if with_consequences:
        lines.append(_for_those_who_know(write, roll, "What has already come of it stands."))
    write.say(*(line.but(card=card) for line in lines))
    if not shown.get("outcome"):
        # Whoever may not know the result isn't told that it changed.
        write.lines[:] = (confined(line) if line.card == card else line for line in write.lines)
    return True


def _move_that_judges(run: LoadedRun, roll: Roll, judgement: Judgement) -> Action | None:
    """A fight under way, or a spell, plays out what follows from a roll that it still holds."""
    if isinstance(run.procedure, Effects):
        return run.procedure.ruling_for(run.game(), judgement, roll.key)
    under_way = run.row.kind == RunKind.ENCOUNTER and not run.row.over
    return judgement.fight_move(run.game(), roll.key) if under_way else None


def _check(roll: Roll, judgement: Judgement) -> None:
    if roll.undone:
        raise NotNow("That roll was undone.")
    if reason := judgement.obstacle(roll.rolled):
        raise NotNow(reason)


def _did_something(roll: Roll) -> bool:
    """One of a fight, or of a sheet's action, and not a roll for its own sake or to resist one."""
    return bool(roll.run_id) or (roll.request is None and not roll.key)


def _judge_alone(write: CampaignWrite, roll: Roll, judgement: Judgement) -> str | None:
    """Gives the card that it is on, unless nothing changed."""
    judged = judgement.of(roll.rolled)
    if judged == roll.rolled:
        return None
    write.change(roll, result=judged.stored())
    # Again would tell a blind roll's number to its roller.
    if roll.request is not None and roll.visibility != Visibility.BLIND:
        write.change(roll, request=roll.request | judgement.request_fields())
    write.run_id = roll.run_id
    write.say(line := line_showing(write, roll))
    return line.card


def _judge_in_call(
    write: CampaignWrite, run: LoadedRun, roll: Roll, judgement: Judgement
) -> str | None:
    game, who = run.game(write.id.hex), str(roll.character_id)
    assert isinstance(run.procedure, Call)
    if who not in game.cast:
        raise NotNow(f"{roll.character} is no longer in that call.")
    result = run.procedure.judge(game, MadeRoll(roll.key, who, roll.rolled), judgement)
    rolls = [line.roll for line in result.lines if line.roll_key == roll.key]
    if result.state == run.state and rolls in ([], [roll.rolled]):
        return None
    write.run_id = roll.run_id
    driver.apply(write, run, result, keeps_step=True)
    card: str = run.state.card
    return card


def _shown_to_players(write: CampaignWrite, roll: Roll) -> Json:
    """The same for all who know of it."""
    campaign = write.campaign
    return parts_shown(spectator_of(campaign), roll, campaign.system.partial_result)


def _verdicts(
    write: CampaignWrite, roll: Roll, judgement: Judgement, before: RollResult, shown: Json
) -> list[LogLine]:
    """The log shows a roll as it is now, so these lines are where its first verdict stays."""
    subject = f"{roll.character or roll.player or 'Someone'}'s roll “{roll}”"
    now, shown_now = roll.rolled, _shown_to_players(write, roll)
    if now.against:
        for_gms = _told(subject, dict(before), dict(now))
    else:
        # A Challenge's roll holds no hidden Difficulty.
        ((name, number),) = judgement
        judged = judgement.of(before).but(against=f"{name.title()} {number}")
        for_gms = _told(subject, dict(before), dict(judged))
    told = _told(subject, shown, shown_now) if shown_now.get("outcome") else ""
    if not told or shown_now["outcome"] == PENDING:
        return [confined(_for_those_who_know(write, roll, for_gms))]
    line = _for_those_who_know(write, roll, told)
    return (
        [line] if told == for_gms else [line, confined(_for_those_who_know(write, roll, for_gms))]
    )


def _told(subject: str, before: Json, now: Json) -> str:
    def verdict(parts: Json) -> str:
        return (
            f"{parts['verdict']} ({parts['against']})" if parts.get("against") else parts["verdict"]
        )

    if before.get("outcome", PENDING) == PENDING:
        return f"The GM judges {subject}: {verdict(now)}."
    return f"The GM judges {subject} anew: {verdict(before)} → {verdict(now)}."


def _for_those_who_know(write: CampaignWrite, roll: Roll, text: str) -> LogLine:
    line = line_showing(write, roll)
    return line.but(text=text, public=line.public and text, attached=None)
