"""Spells and harm outside a fight. Each is a fight of one card, so it has the fight's own rules."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from typing import Any

from pydantic import Field

from rules.dice.rolls import Preview, RollResult, Spend
from rules.dice.throwing import Dice
from rules.procedures.effects import Effects, KnownSpell, TakeBack
from rules.procedures.judging import Judgement
from rules.procedures.protocol import GameState, MoveResult, Offer, Option, View
from rules.sheets.actions import Action, Line
from rules.sheets.pools import cost_in_words, paid, still_owed, ticks
from rules.sheets.sheet import CastMember
from rules.systems.storyteller.fight import answers, exchanges, rulings
from rules.systems.storyteller.fight.display.projection import open_roll, wounds_dealt
from rules.systems.storyteller.fight.draft import FightDraft
from rules.systems.storyteller.fight.effects.conditions import keep_conditions
from rules.systems.storyteller.fight.moves import OverrideCard
from rules.systems.storyteller.fight.on_turn import pick, spell_cost
from rules.systems.storyteller.fight.pools import spell_pool
from rules.systems.storyteller.fight.reader import Combatant, FightGame, FightReader
from rules.systems.storyteller.fight.resolution import luck_can_change
from rules.systems.storyteller.fight.state import NO_TURN, Effect, Exchange, Fight, Fighter
from rules.systems.storyteller.house import StorytellerHouseRules
from rules.systems.storyteller.magic import openings
from rules.systems.storyteller.magic.requests import StorytellerCast, StorytellerHazard
from rules.systems.storyteller.rolls.dice import Stakes
from rules.systems.storyteller.rolls.odds import preview_pool
from rules.systems.storyteller.rolls.pools import check_takes_willpower
from rules.systems.storyteller.rolls.rolling import spend_willpower
from rules.systems.storyteller.sheet import StorytellerSheet
from rules.values.folding import sort_key
from rules.values.model import Model
from rules.values.refusals import NotAllowed, NotNow
from rules.values.words import counted, dice_count, listed, successes_count
from rules.visibility import Permissions

HAZARD = "hazard"
"""A fall or a trap stands in the cast under this id, to roll its damage."""


class OneCard(Model):
    fight: Fight
    """It has no exchanges left once it is taken back."""
    hazard: str = ""
    cost: Spend = Field(default_factory=dict)


EffectGame = GameState[OneCard, StorytellerSheet, StorytellerHouseRules]
EffectResult = MoveResult[OneCard, StorytellerSheet]


def _as_fight(game: EffectGame) -> FightGame:
    cast = dict(game.cast)
    if name := game.state.hazard:
        cast[HAZARD] = CastMember(HAZARD, name, StorytellerSheet(), npc=True, open=True)
    return GameState(game.state.fight, cast, game.house, game.token)


class EffectDraft(FightDraft):
    def __init__(self, game: EffectGame, perms: Permissions, dice: Dice) -> None:
        super().__init__(_as_fight(game), perms, dice)
        self.state = game.state

    def mark(self, character: str, **changes: Any) -> None:
        """Nobody is waited for here, so one typed roll doesn't ask for the next."""
        super().mark(character, **changes | {"real_dice": False})

    def outcome(self) -> EffectResult:
        exchanges.retract(self)
        # Typed dice that it never came to might not fit after Luck, and can't be asked for again.
        self.record(exchanges=tuple(each.but(typed={}) for each in self.fight.exchanges))
        played = self.result()
        lines = tuple(map(self._without_hazard, played.lines))
        state = self.state.but(fight=played.state)
        return MoveResult(state, lines, played.sheets, played.redrawn)

    def _without_hazard(self, line: Line) -> Line:
        """It is no character, and players know of it only through a victim in their sight."""
        if line.about != HAZARD:
            return line
        victims = (self.cast[key] for key in self.fighters if key != HAZARD)
        unseen = not line.naming and all(each.hidden for each in victims)
        return replace(line, about=None, gm_only=unseen)


def _is_open(reader: FightReader) -> bool:
    return bool(reader.fight.exchanges) and all(map(reader.intact, reader.fight.exchanges))


def _reopened(game: EffectGame, perms: Permissions, dice: Dice) -> EffectDraft:
    draft = EffectDraft(game, perms, dice)
    if not _is_open(draft):
        raise NotNow("That was taken back, or somebody in it is gone, so it can't be changed.")
    draft.keep_wounds()
    keep_conditions(draft)
    return draft


def _open_to_luck(reader: FightReader) -> dict[str, tuple[str, RollResult]]:
    """No next move closes it here. A change to any target's wounds does."""
    moved_on = not _is_open(reader) or any(map(reader.wounds_were_set, reader.fight.exchanges))
    return {} if moved_on else answers.open_rolls(reader)


def _dealt(exchange: Exchange) -> int:
    before, after = exchange.target_wounds or (0, 0)
    return after - before


def _override(draft: EffectDraft, move: OverrideCard) -> None:
    """A ruling on wounds may come long after, so it counts from the wounds as they are by then."""

    def recount(dealt: Callable[[Exchange, int], int]) -> None:
        def anew(each: Exchange) -> Exchange:
            if not (each.target and each.wounds_stand):
                return each
            now = draft.sheet(each.target).wounds
            return each.but(target_wounds=(now - dealt(each, now), now))

        draft.record(exchanges=tuple(map(anew, draft.fight.exchanges)))

    recount(lambda each, now: _dealt(each))
    rulings.override(draft, move)
    recount(lambda each, now: now - (each.target_wounds or (now,))[0])


def _take_back(draft: EffectDraft) -> None:
    """By differences, so that whatever has happened to anyone since then stays."""
    if not (played := draft.fight.exchanges):
        raise NotNow("That is already taken back.")
    actor, what = played[0].actor, _title(draft, draft.state)
    known = actor if actor in draft.fighters else None
    vague = f"The GM takes back {draft.name(actor)}'s spell" if known else None
    for exchange in (each for each in played if each.drawn_on == each.card):
        draft.redrawn.append(exchange.card)
        naming = (exchange.target,) if exchange.share else ()
        details = {"naming": naming, "vague": vague, "gm_only": not known, "tone": "gold"}
        draft.say(f"The GM takes back {what}", known, card=exchange.card, **details)
    for exchange in reversed(played):
        for effect in (each for each in exchange.effects if each.character in draft.fighters):
            borne = draft.sheet(effect.character).conditions
            if not effect.condition or effect.condition.key in borne:
                draft.apply(effect, -1)
        if (target := exchange.target) in draft.fighters and exchange.wounds_stand:
            draft.apply(Effect(character=target, wounds=_dealt(exchange)), -1)
    for track, points in draft.state.cost.items() if known else ():
        sheet = draft.sheet(actor)
        if track in sheet.template.tracks:
            now, most = sheet.level(track)
            draft.write(actor, sheet.at_level(track, min(most, now + points)))
    draft.record(exchanges=())


def _title(reader: FightReader, state: OneCard) -> str:
    first = next(iter(reader.fight.exchanges), None)
    if state.hazard:
        return f"“{state.hazard}”"
    if not (first and first.casting and first.actor in reader.fighters):
        return "a spell"
    return f"{reader.name(first.actor)}'s {first.casting.spell.name}"


def _as_it_stands(exchange: Exchange) -> str:
    rolls = (open_roll(exchange, step) for step in exchange.counted)
    now = [
        f"{each.roll} {dice_count(each.dice or 0)} at difficulty {each.difficulty}, "
        f"{successes_count(each.successes or 0)}"
        for each in rolls
    ]
    if (wounds := wounds_dealt(exchange)) is not None:
        now.append(counted(wounds, "Wound Level"))
    return f"Now: {'; '.join(now)}. Fill in only what is to change."


def _overrides(reader: FightReader) -> Iterator[Offer]:
    for exchange in reader.fight.exchanges:
        steps = exchange.counted
        asks: tuple[str, ...] = ("roll", "dice", "difficulty", "successes") if steps else ()
        asks += ("wounds",) if rulings.deals_wounds(exchange) else ()
        what = "the damage" if exchange.hazard else "the spell"
        if exchange.share and exchange.target:
            what = f"it for {reader.name(exchange.target)}"
        if asks:
            yield Offer(
                action=OverrideCard.name,
                label=f"Change {what}",
                hint=_as_it_stands(exchange),
                fields={"card": exchange.card} | ({"roll": steps[0]} if steps else {}),
                asks=asks,
                options={"roll": tuple(Option(value=step, label=step.title()) for step in steps)},
            )


class StorytellerEffects(Effects[OneCard, StorytellerSheet, StorytellerHouseRules]):
    state = OneCard
    casting = StorytellerCast
    hazard = StorytellerHazard
    moves = (OverrideCard, TakeBack)

    def start(
        self,
        opening: StorytellerCast | StorytellerHazard,
        cast: Mapping[str, Combatant],
        house: StorytellerHouseRules,
        perms: Permissions,
        dice: Dice,
        token: str,
    ) -> EffectResult:
        hazard = (opening.label or opening.title) if isinstance(opening, StorytellerHazard) else ""
        fighters = tuple(Fighter(id=each) for each in (*cast, *([HAZARD] if hazard else [])))
        state = OneCard(fight=Fight(turn=NO_TURN, tick=0, fighters=fighters), hazard=hazard)
        draft = EffectDraft(GameState(state, cast, house, token), perms, dice)
        if isinstance(opening, StorytellerHazard):
            openings.befall(draft, HAZARD, opening)
        else:
            cost = openings.cast(draft, draft.mover(next(iter(cast))), opening)
            draft.state = state.but(cost=cost)
        return draft.outcome()

    def play(self, game: EffectGame, perms: Permissions, move: Action, dice: Dice) -> EffectResult:
        if not perms.gm:
            raise NotAllowed("Only the GM can do that.")
        if isinstance(move, OverrideCard):
            draft = _reopened(game, perms, dice)
            _override(draft, move)
        else:
            draft = EffectDraft(game, perms, dice)
            _take_back(draft)
        return draft.outcome()

    def amendments(self, game: EffectGame, perms: Permissions) -> Mapping[str, tuple[str, ...]]:
        reader = FightReader(_as_fight(game))
        return {
            key: ("luck",)
            for key, (who, roll) in _open_to_luck(reader).items()
            if who != HAZARD
            and perms.controls(who)
            and luck_can_change(reader.sheet(who), key, roll)
        }

    def amend(
        self, game: EffectGame, perms: Permissions, name: str, roll_key: str, dice: Dice
    ) -> EffectResult:
        draft = _reopened(game, perms, dice)
        if name != "luck" or roll_key not in _open_to_luck(draft):
            raise NotNow("What came of that roll is settled, so Luck can no longer change it.")
        answers.luck_on(draft, roll_key)
        return draft.outcome()

    def ruling_for(self, game: EffectGame, judgement: Judgement, roll_key: str) -> Action | None:
        return judgement.fight_move(_as_fight(game), roll_key)

    def view(self, game: EffectGame, perms: Permissions) -> View:
        reader = FightReader(_as_fight(game))
        if not (perms.gm and reader.fight.exchanges):
            return View(headline="Taken back" if perms.gm else "", over=True)
        offers = (*(_overrides(reader) if _is_open(reader) else ()), Offer.of(TakeBack))
        return View(headline=f"Changing {_title(reader, game.state)}", over=True, offers=offers)

    def members(self, state: OneCard) -> tuple[str, ...]:
        return tuple(each.id for each in state.fight.fighters if each.id != HAZARD)

    def spells(
        self, sheet: StorytellerSheet, house: StorytellerHouseRules
    ) -> tuple[KnownSpell, ...]:
        return tuple(
            KnownSpell(
                key=key,
                name=spell.name,
                effects=", ".join(spell.effects),
                description=spell.description,
                cost=listed(cost_in_words(sheet, still_owed(sheet, spell.spend))),
                most_targets=spell.targets,
                needs_target=spell.needs_target,
                ticks=ticks(sheet, spell_pool(sheet, spell, house)),
            )
            for key, spell in sorted(sheet.spells.items(), key=lambda each: sort_key(each[1].name))
        )

    def preview_cast(
        self, who: Combatant, house: StorytellerHouseRules, cast: StorytellerCast
    ) -> Preview:
        sheet = who.sheet
        spell = pick(sheet.spells, cast.spell, "spell")
        pool = openings.casting_pool(sheet, spell, cast, house)
        paid(sheet, spell_cost(sheet, spell, cast.spend))
        if cast.willpower:
            check_takes_willpower(pool)
            spend_willpower(sheet)  # It refuses a point that isn't there.
        stakes = Stakes(difficulty=spell.difficulty, willpower=cast.willpower, house_rules=house)
        willpower, luck = sheet.willpower.temporary, sheet.luck_on_offer
        return preview_pool(spell.name, pool, stakes.on(pool), willpower=willpower, luck=luck)


EFFECTS = StorytellerEffects()
