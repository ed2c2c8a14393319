"""Forecasts on the ladder: against duels solved by arithmetic alone, and against real play."""

from collections import Counter, defaultdict
from dataclasses import replace
from functools import cache
from itertools import product

import pytest

from rules.procedures.encounters.forecast import MOST_TURNS, SeededDice
from rules.sheets.template import SheetTemplate
from rules.systems.storyteller.fight import moves
from rules.systems.storyteller.fight.reader import FightReader
from rules.systems.storyteller.system import SYSTEM
from rules.values.model import parse
from tests.rules.dice.scripted import scripted
from tests.rules.procedures.forecasts import after, fight, near, scenario, tally
from tests.rules.systems.storyteller.fight.test_random_fights import RandomFight

RUNS = 1200
TACTICS = SYSTEM.encounter.tactics()
GOBLIN = SYSTEM.starters["Goblin"].to_sheet().stored()
SWORD = {"name": "Sword", "damage": 4}
FIRE = {"name": "Fire", "level": 2, "effect": "damage", "dice": 8, "targets": 3}
TOM = {
    "attributes": {"strength": 3, "dexterity": 3, "stamina": 2, "wits": 2},
    "abilities": {"Melee": 3, "Dodge": 2},
    "weapons": {"sword": SWORD},
    "luck": {"permanent": 3},
}
MAGE = {"spellcasting": 5, "spells": {"fire": FIRE, "light": {"name": "Light"}}}


@cache
def net(dice, difficulty, tens=False):
    """The chances of hits less 1s, and whether there was any hit."""
    sums, due = Counter(), Counter({(0, False, dice): 1.0})
    while due:
        following = Counter()
        for (count, hit, left), chance in due.items():
            if not left:
                sums[count, hit] += chance
            elif chance > 1e-12:
                for face in range(1, 11):
                    good, again = face >= difficulty, tens and face == 10
                    following[count + good - (face == 1), hit or good, left - 1 + again] += (
                        chance / 10
                    )
        due = following
    return sums


def successes(dice, difficulty=6, tens=False, botch=0):
    chances = Counter()
    for (count, hit), chance in net(dice, difficulty, tens).items():
        chances[botch if count < 0 and not hit else max(0, count)] += chance
    return chances.items()


class Duellist:
    def __init__(self, wits, dexterity, melee, damage, stamina, levels, defends=False):
        self.wits, self.dice, self.damage, self.soak = wits, dexterity + melee, damage, stamina
        self.levels, self.defends = levels, defends
        self.sheet = {
            "attributes": {"wits": wits, "dexterity": dexterity, "stamina": stamina, "strength": 0},
            "abilities": {"Melee": melee},
            "weapons": {"axe": {"name": "Axe", "damage": damage}},
            "wound_levels": levels,
            "luck": {"permanent": 0},
            "orders": {"defence": None if defends else "never"},
        }


@cache
def strike(attacker, target, may_defend, carry_over):
    """The chances of the wounds dealt, and of whether the target spent their action to parry."""
    chances, parries = Counter(), may_defend and target.defends
    for (hits, p), (stopped, q) in product(
        successes(attacker.dice), successes(target.dice * parries)
    ):
        if hits <= stopped:
            chances[0, parries and hits > 0] += p * q
            continue
        damage = successes(attacker.damage + carry_over * (hits - stopped - 1), tens=True)
        for (dealt, r), (soaked, s) in product(damage, successes(target.soak, tens=True)):
            chances[min(target.levels, max(0, dealt - soaked)), parries] += p * q * r * s
    return chances.items()


def solved(hero, foe, carry_over=False, surprised=False):
    """The chances that the hero wins and falls, and the mean turns. On a tie the hero goes first,
    and a foe who falls still strikes."""
    order = Counter()
    for (mine, p), (theirs, q) in product(*(successes(x.wits, 4, botch=-1) for x in (hero, foe))):
        order[(mine > theirs) - (mine < theirs)] += p * q

    def turn(left, foe_left):
        for lead, p in order.items():
            first, second = (foe, hero) if lead < 0 else (hero, foe)
            ahead, behind = (foe_left, left) if lead < 0 else (left, foe_left)
            for (wounds, parried), q in strike(first, second, True, carry_over):
                answers = not parried and (behind > wounds or lead == 0)
                for (back, _), r in (
                    strike(second, first, False, carry_over) if answers else [((0, 0), 1)]
                ):
                    now = max(0, ahead - back), max(0, behind - wounds)
                    yield now[::-1] if lead < 0 else now, p * q * r

    def unanswered(left, foe_left):
        for (wounds, _), chance in strike(foe, hero, False, carry_over):
            yield (max(0, left - wounds), foe_left), chance

    going, wins, falls, turns = {(hero.levels, foe.levels): 1.0}, 0, 0, 0
    steps = cache(lambda *state: list(turn(*state)))
    for number in range(50):
        turns += sum(going.values())
        following = defaultdict(float)
        for state, chance in going.items():
            for later, p in (unanswered if surprised and not number else steps)(*state):
                following[later] += chance * p
        wins += sum(p for (left, foe_left), p in following.items() if left and not foe_left)
        falls += sum(p for (left, _), p in following.items() if not left)
        going = {state: p for state, p in following.items() if all(state)}
    return wins, falls, turns


@pytest.mark.parametrize(
    ("hero", "foe", "carry_over", "surprised"),
    [
        pytest.param(Duellist(1, 4, 4, 8, 0, 1), Duellist(1, 4, 4, 8, 0, 1), 0, 0, id="both fall"),
        pytest.param(Duellist(3, 2, 2, 5, 2, 3), Duellist(2, 2, 1, 6, 1, 4), 0, 0, id="soak"),
        pytest.param(
            Duellist(4, 3, 3, 3, 1, 2, True), Duellist(2, 2, 2, 6, 1, 3, True), 1, 0, id="parries"
        ),
        pytest.param(
            Duellist(4, 3, 3, 6, 1, 3, True), Duellist(1, 2, 2, 6, 1, 2), 0, 1, id="surprise"
        ),
    ],
)
def test_a_duel_comes_out_as_it_is_solved(hero, foe, carry_over, surprised):
    house, caught = {"carry_over": "on" if carry_over else "off"}, "party" if surprised else None
    game = fight(SYSTEM, {"Hero": hero.sheet}, {"Foe": foe.sheet}, house, surprised=caught)
    played, (wins, falls, turns) = (
        tally(SYSTEM, game, RUNS),
        solved(hero, foe, carry_over, surprised),
    )
    assert 0.2 < wins < 0.8
    assert near(played.wins, RUNS, wins)
    assert near(played.down["Hero"], RUNS, falls)
    assert played.turns / RUNS == pytest.approx(turns, rel=0.06)


class Following(FightReader):
    def follow(self, game):
        self.__init__(game)


@pytest.mark.parametrize(
    "house", [{}, {"wound_penalties": "classic", "carry_over": "on", "botch": "more_ones"}]
)
def test_a_run_ends_as_the_same_moves_and_dice_do_at_a_table(house):
    dazing = FIRE | {"dice": 3, "resistible": True, "condition": "Dazed", "condition_dice": -2}
    shaman = {"spellcasting": 4, "spells": {"daze": dazing | {"condition_turns": 2}}}
    foes = {"Shaman": shaman} | {f"Goblin{n}": GOBLIN for n in range(4)}
    start = scenario(
        SYSTEM, fight(SYSTEM, {"Tom": TOM, "Mage": MAGE, "Ann": TOM}, foes, house)
    ).game
    for seed in range(8):
        game, dice, reader = replace(start, told=True), SeededDice(seed), Following(start)
        for move in TACTICS.moves(reader, dice, 50):
            game = after(SYSTEM, game, move, dice)
            reader.follow(game)
        turns, cast = TACTICS.play_out(start, SeededDice(seed))
        assert (turns, cast) == (SYSTEM.encounter.turns(game), game.cast)


def first_move(sheet, foes=None, **more):
    """Of a hero who is up."""
    game = scenario(SYSTEM, fight(SYSTEM, {"Hero": sheet}, foes or {"G": GOBLIN}, **more)).game
    game = after(SYSTEM, game, moves.RollInitiative(), SeededDice(1))
    game = after(SYSTEM, game, moves.SetTick(character="Hero", tick=20), scripted())
    return next(TACTICS.moves(FightReader(game), SeededDice(1), 1))


def test_the_weapon_is_the_one_expected_to_wound_most_and_not_the_heaviest():
    maul = {"name": "Maul", "damage": 6, "difficulty": 10}
    assert first_move(TOM | {"weapons": {"maul": maul, "sword": SWORD}}).weapon == "sword"
    assert (
        first_move(TOM | {"weapons": {"maul": maul}, "abilities": {"Brawl": 5}}).weapon == "brawl"
    )


def test_the_weapon_suits_the_targets_armour():
    weapons = {"sword": SWORD, "torch": {"name": "Torch", "damage": 2, "kind": "fire"}}
    knight = {"Knight": {"armour": {"soak": 8}}}
    assert first_move(TOM | {"weapons": weapons}).weapon == "sword"
    assert first_move(TOM | {"weapons": weapons}, knight).weapon == "torch"


def test_a_spell_takes_as_many_standing_enemies_as_it_can():
    foes = {"A": GOBLIN, "B": GOBLIN, "Fallen": GOBLIN | {"wounds": 3}}
    move = first_move(MAGE, foes)
    assert (move.spell, sorted(move.targets)) == ("fire", ["A", "B"])
    assert first_move(TOM | MAGE | {"spells": {"fire": FIRE | {"dice": 1}}}).weapon == "sword"


def test_a_spell_is_cast_only_while_the_templates_track_can_pay_for_it():
    template = parse(SheetTemplate, {"tracks": {"mana": {"name": "Mana", "max": 3}}})
    mage = MAGE | {"spells": {"fire": FIRE | {"spend": {"mana": 2}}}}
    assert first_move(mage, template=template).spell == "fire"
    assert first_move(mage | {"tracks": {"mana": {"current": 1}}}, template=template).weapon
    game = fight(SYSTEM, {"Mage": mage}, {"Ogre": {"wound_levels": 30}}, template=template)
    _, cast = TACTICS.play_out(scenario(SYSTEM, game).game, SeededDice(1))
    assert cast["Mage"].sheet.level("mana") == (1, 3)


def test_a_weapon_is_rolled_with_the_templates_trait():
    traits = {"guns": {"name": "Firearms", "group": "Skills", "max": 5}}
    template = parse(SheetTemplate, {"traits": traits, "labels": {"Dexterity": "Grace"}})
    gun = {"name": "Gun", "damage": 4, "other_trait": "Firearms", "ability": "Missile Weapon"}
    armed = TOM | {"abilities": {"Melee": 1}, "weapons": {"sword": SWORD, "zgun": gun}}
    assert first_move(armed, template=template).weapon == "sword"
    assert first_move(armed | {"traits": {"guns": 5}}, template=template).weapon == "zgun"


def test_whoever_is_pinned_by_armour_passes():
    assert first_move(TOM | {"armour": {"penalty": 5}}).name == "pass"


def test_ask_counts_as_always_and_never_is_obeyed():
    def played(order):
        tom = TOM | {"orders": {"defence": order, "luck": order}}
        return tally(SYSTEM, fight(SYSTEM, {"Tom": tom}, {"A": GOBLIN, "B": GOBLIN}), 15)

    assert played("ask") == played(None) == played("always") != played("never")


def test_it_goes_on_from_a_question_in_mid_turn_and_spends_no_willpower():
    tom = TOM | {"willpower": {"permanent": 5}}
    game = fight(SYSTEM, {"Tom": tom}, {"G": GOBLIN})
    for move in (
        moves.ArmWillpower(character="Tom", roll="attack"),
        moves.RollInitiative(faces={"Tom": (2, 2), "G": (9, 9, 9)}),
        moves.LadderAttack(character="G", target="Tom", faces=(9, 9, 9)),
    ):
        game = after(SYSTEM, game, move, scripted())
    assert FightReader(game).pending[1].kind == "defence"
    ready = scenario(SYSTEM, game)
    ends = [TACTICS.play_out(ready.game, SeededDice(seed)) for seed in range(10)]
    assert all(TACTICS.decided(game.state, cast) for _, cast in ends)
    assert {cast["Tom"].sheet.willpower.temporary for _, cast in ends} == {5}
    assert all(other.run(1, 0).turns for other in ready.by_number(["G"]).values())


def test_a_held_action_is_used_and_not_wasted():
    game = fight(SYSTEM, {"Tom": TOM}, {"G": GOBLIN})
    for move in (moves.RollInitiative(faces={"Tom": (9, 9), "G": (2, 2, 2)}), moves.HoldAction()):
        game = after(SYSTEM, game, move, scripted())
    move = next(TACTICS.moves(FightReader(scenario(SYSTEM, game).game), SeededDice(1), 1))
    assert (move.character, move.target) == ("Tom", "G")


def test_a_fight_that_is_already_won_takes_no_turns():
    game = fight(SYSTEM, {"Tom": TOM}, {"G": GOBLIN | {"wounds": 3}})
    hidden = replace(game, cast=game.cast | {"G": replace(game.cast["G"], hidden=True)})
    assert scenario(SYSTEM, hidden).run(1, 0) == (True, 0, ())


class ForecastAtEachMove(RandomFight):
    def check(self, before):
        if self.state.over or not self.cast:
            return
        game = self.table
        aside = game.state.taking_sides([(self.cast[self.anyone()], "neutral")])
        ready = scenario(SYSTEM, replace(game, state=aside) if self.moves % 3 else game)
        foes = list(TACTICS.standing(game.state, ready.game.cast, "foes"))
        others = list(ready.by_number(foes).values()) if foes else [ready]
        turns, cast = TACTICS.play_out(self.rng.choice(others).game, SeededDice(self.moves))
        assert turns == MOST_TURNS or TACTICS.decided(game.state, cast)
        assert all(0 <= who.sheet.wounds <= who.sheet.wound_levels for who in cast.values())


def test_it_plays_to_an_end_from_any_moment_of_a_fight():
    for seed in range(10):
        ForecastAtEachMove(seed, watched=True).run()
