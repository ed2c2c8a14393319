"""Drives any procedure: a tick ladder, a board, a call for a roll."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar
from uuid import UUID, uuid4

from accounts.models import User
from campaigns.access.audience import to_gms
from campaigns.access.viewers import Viewer, campaign_of, found, viewer_of
from campaigns.log.writing import Move, moving
from campaigns.models import Tracked
from characters.models import Character, Play, PlayKind, Roll
from characters.procedures.loading import Laid, lay, live_plays, procedure_of, seat_of
from characters.recording import check_real_dice, roll_id, save_sheet, tell
from rules.procedures.protocol import Played, Seat
from rules.sheets.actions import Action
from rules.values.model import Json, Model, parse, suggestion
from rules.values.refusals import NotFound, NotNow
from web.problems import NOTHING_HERE

A = TypeVar("A", bound=Action)
STALE = "The table has moved on since you saw it, so nothing was done. Look again."


def action_named(actions: Sequence[type[A]], name: str, viewer: Viewer) -> type[A]:
    known = {action.name: action for action in actions}
    if name not in known:
        raise NotFound(f"There is no action “{name}” here.{suggestion(name, known)}")
    if known[name].gm_only:
        viewer.require_gm(f"use “{known[name].title}”")
    return known[name]


def play_in(viewer: Viewer, kind: PlayKind, play_id: UUID) -> Laid:
    play = found(viewer.campaign.plays.filter(id=play_id, kind=kind, deleted=False).first())
    (laid,) = lay([viewer.campaign], [play])
    if not laid.procedure.shown(laid.table(), laid.seat(viewer)):
        raise NotFound(NOTHING_HERE)
    return laid


def play_for(user: User, kind: PlayKind, play_id: UUID) -> tuple[Viewer, Laid]:
    viewer = viewer_of(user, campaign_of(Play, play_id))
    return viewer, play_in(viewer, kind, play_id)


@contextmanager
def moving_in(user: User, kind: PlayKind, play_id: UUID) -> Iterator[tuple[Move, Laid]]:
    with moving(user, campaign_of(Play, play_id)) as move:
        laid = play_in(move.viewer, kind, play_id)
        move.viewer.require_player("make a move")
        move.play_id = play_id
        yield move, laid


def start(
    move: Move, kind: PlayKind, name: str, opening: Model, characters: Sequence[Character]
) -> Laid:
    """The caller has checked who may start it with whom, and logs the move."""
    campaign = move.campaign
    procedure = procedure_of(campaign.system, kind)
    check_real_dice(move, opening)
    cast = {str(row.id): row.in_play(campaign.system) for row in characters}
    seat = seat_of(move.viewer, characters)
    played = procedure.start(opening, cast, campaign.house, seat, move.dice, move.id.hex)
    state = played.state
    play = Play(
        campaign=campaign, kind=kind, name=name, state=state.stored(), over=procedure.over(state)
    )
    move.add(play)
    move.play_id = play.id
    laid = Laid(campaign, play, procedure, state, list(characters))
    _record(move, laid, played)
    move.stirs |= procedure.shown(laid.table(), Seat())
    return laid


def make_move(
    user: User, kind: PlayKind, play_id: UUID, name: str, data: Json, *, strict: bool = True
) -> tuple[Move, Laid]:
    """`data` holds the action's fields, and may name the `step` that it answers."""
    with moving_in(user, kind, play_id) as (move, laid):
        fields = dict(data)
        step = fields.pop("step", None)
        action = parse(action_named(laid.procedure.moves, name, move.viewer), fields, strict=strict)
        if step is not None and step != str(laid.step(move.viewer)):
            raise NotNow(STALE, field="step")
        take_move(move, laid, action)
        return move, laid


def take_move(move: Move, laid: Laid, action: Action) -> None:
    """Make one of a procedure's moves, and log it."""
    check_real_dice(move, action)
    move.play_id = laid.play.id
    table, seat = laid.table(move.id.hex), laid.seat(move.viewer)
    played = laid.procedure.play(table, seat, action, move.dice)
    apply(move, laid, played, keeps_step=action.keeps_step)
    if not move.lines:
        # An event without a line would be in nobody's log, and so could not be undone.
        move.say(to_gms(action.title))
    move.log(laid.play.kind, title=action.title)


def apply(move: Move, laid: Laid, played: Played[Any, Any], *, keeps_step: bool = False) -> None:
    """Store what a move did. The players' step and pages follow only if they can tell."""
    said = len(move.lines)
    # Until it has settled, the state still names whoever has just been deleted.
    before = laid.table(with_deleted=True)
    _record(move, laid, played)
    move.stirs |= any(not line.gm_only for line in move.lines[said:]) or any(
        laid.procedure.view(before, seat) != laid.procedure.view(laid.table(), seat)
        for seat in _players_seats(laid)
    )
    if not keeps_step:
        _next_step(laid.play, for_players=move.stirs)


def _players_seats(laid: Laid) -> Iterator[Seat]:
    played = frozenset(str(row.id) for row in laid.characters if row.player_id)
    return (
        seat for seat in {Seat(), Seat(plays=played)} if laid.procedure.shown(laid.table(), seat)
    )


def _record(move: Move, laid: Laid, played: Played[Any, Any]) -> None:
    laid.state = played.state
    move.change(laid.play, state=played.state.stored(), over=laid.procedure.over(played.state))
    # Before the sheets: whoever played a character that is now lost still reads how.
    tell(move, played.lines, laid.characters, laid.play)
    for character in laid.characters:
        if str(character.id) in played.sheets:
            save_sheet(move, character, played.sheets[str(character.id)])
    move.redraws += played.redrawn
    for roll in Roll.objects.filter(id__in=[roll_id(move.campaign.id, k) for k in played.revealed]):
        move.change(roll, released=True)


def _next_step(play: Play, *, for_players: bool) -> None:
    """Steps stay out of the log, so an undo never brings one back."""
    play.gm_step = uuid4()
    if for_players:
        play.table_step = uuid4()
    play.save(update_fields=("gm_step", "table_step"))


def settle(move: Move, laid: Laid, newcomers: Sequence[Character] = ()) -> bool:
    """Let a play catch up with its cast, and say whether that changed it."""
    laid.characters += newcomers
    played = laid.procedure.settle(laid.table(move.id.hex), move.dice)
    if played.state == laid.state and not played.sheets:
        return False
    move.play_id = move.play_id or laid.play.id
    apply(move, laid, played)
    return True


def settle_around(move: Move, *characters: Character) -> bool:
    """After these characters changed from outside, every play that they are in follows."""
    changed = {change.row for change in move.changes} & {each.id for each in characters}
    plays = live_plays(move.campaign) if changed else []
    involved = (laid for laid in plays if changed & {row.id for row in laid.characters})
    followed = [settle(move, laid) for laid in involved]
    return any(followed)


def after_undo(move: Move, rows: Sequence[Tracked]) -> None:
    for row in rows:
        if isinstance(row, Play):
            _next_step(row, for_players=move.stirs)
    # Going back may put someone in a play who has been deleted, or take their creation back.
    for laid in live_plays(move.campaign):
        if any(row.deleted for row in laid.characters):
            said = len(move.lines)
            settle(move, laid)
            del move.lines[said:]
