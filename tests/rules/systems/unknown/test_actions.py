import pytest

from rules.systems.unknown.house import UnknownHouseRules
from rules.systems.unknown.system import SYSTEM
from rules.values.refusals import BadInput, NotNow
from tests.rules.systems.unknown.cast import ACTIONS, act, down, rolls_of, sheet, status

STATES = {
    "health": ("conscious", "unconscious", "dead"),
    "sanity": ("in_control", "insane", "lost"),
}
UP, DOWN, GONE = range(3)


@pytest.fixture(params=list(STATES))
def track(request):
    return request.param


def at(track, value, rating=3, **rest):
    return sheet(constitution=rating, conviction=rating, **{track: value}, **rest)


def standing(made, track):
    now = getattr(status(made), track)
    return now.current, STATES[track].index(now.state)


@pytest.mark.parametrize(
    ("before", "damage", "after"),
    [
        (5, 0, (5, UP)),
        (3, 2, (1, UP)),
        (2, 2, (0, UP)),
        (5, 40, (-1, UP)),
        (1, 0, (1, DOWN)),
        (0, 0, (0, DOWN)),
        (0, 3, (-1, DOWN)),
    ],
)
def test_a_blow_is_judged_on_the_value_before_it(track, before, damage, after):
    done = act(at(track, before), "hit", track=track, damage=damage)
    assert standing(done.sheet, track) == after
    assert rolls_of(done) == []


@pytest.mark.parametrize(("damage", "after"), [(2, (1, UP)), (3, (0, DOWN))])
def test_a_house_rule_also_knocks_out_at_zero_after_the_blow(track, damage, after):
    house = UnknownHouseRules(knockout="after")
    done = act(at(track, 3), "hit", house=house, track=track, damage=damage)
    assert standing(done.sheet, track) == after


@pytest.mark.parametrize(
    ("damage", "dice", "state"),
    [(0, "8 2 2", DOWN), (0, "2 2 2", GONE), (2, "8 9 2", GONE), (2, "8 9 10", DOWN)],
)
def test_a_blow_at_the_floor_needs_one_success_more_than_its_damage(track, damage, dice, state):
    done = act(at(track, -1), "hit", dice, track=track, damage=damage)
    assert standing(done.sheet, track) == (-1, state)


def test_real_dice_are_for_a_survival_roll_and_for_no_other_hit():
    assert rolls_of(act(at("health", -1), "hit", damage=0, faces=[8, 2, 2]))[0].typed
    with pytest.raises(BadInput, match="needs 0 faces"):
        act(at("health", 3), "hit", damage=1, faces=[8, 2, 2])


def test_a_tracks_own_rolls_take_no_penalty_from_either(track):
    wren = down(sheet(constitution=3, conviction=3, health=1, sanity=1), track)
    assert rolls_of(act(wren, "wake", "8 2 2", track=track))[0].dice == 3


def test_a_house_rule_penalises_the_sanity_rolls_alone():
    house = UnknownHouseRules(sanity_rolls="penalised")
    wren = sheet(constitution=5, conviction=5, health=-1, sanity=-1)
    assert rolls_of(act(wren, "hit", "8 2", house, track="sanity", damage=0))[0].dice == 2
    assert rolls_of(act(wren, "hit", "8 2 2 2 2", house, damage=0))[0].dice == 5


def test_an_hour_at_the_floor_makes_a_roll_fall_due(track):
    done = act(at(track, -1), "hour", hours=2)
    assert "owes 2" in done.lines[-1].text
    (due,) = status(done.sheet).due
    survived = act(done.sheet, due.action, "8 1 1", **due.fields).sheet
    assert (standing(survived, track), len(status(survived).due)) == ((-1, UP), 1)
    gone = act(survived, due.action, "7 7 7", **due.fields).sheet
    assert (standing(gone, track), status(gone).due) == ((-1, GONE), ())


@pytest.mark.parametrize(
    ("spent", "awake", "tracks"),
    [
        ("active", True, ["health", "sanity"]),
        ("resting", True, ["sanity"]),
        ("asleep", True, []),
        ("active", False, ["health"]),
    ],
)
def test_rest_spares_the_health_roll_and_sleep_the_sanity_roll(spent, awake, tracks):
    wren = sheet(health=-1, sanity=-1)
    later = act(wren if awake else down(wren), "hour", spent=spent).sheet
    assert [due.fields["track"] for due in status(later).due] == tracks


def test_an_hour_above_the_floor_asks_nothing(track):
    wren = at(track, 0)
    assert act(wren, "hour").sheet == wren
    with pytest.raises(NotNow, match="owes no roll"):
        act(wren, "endure", track=track)


def test_an_hours_roll_can_be_waived_and_lapses_above_the_floor():
    owing = act(at("health", -1), "hour").sheet
    assert act(owing, "spare").sheet.health.hours == 0
    assert act(owing, "heal").sheet.health.hours == 0
    assert SYSTEM.revise(owing, {"health": {"damage": 2}}).health.hours == 0


@pytest.mark.parametrize(("dice", "state"), [("8 7 2", DOWN), ("8 8 2", UP)])
def test_coming_back_needs_two_successes(track, dice, state):
    wren = down(at(track, 1), track)
    (due,) = status(wren).due
    assert standing(act(wren, due.action, dice, **due.fields).sheet, track) == (1, state)


@pytest.mark.parametrize("value", [0, -1])
def test_there_is_no_coming_back_below_one(track, value):
    wren = down(at(track, value), track)
    assert status(wren).due == ()
    with pytest.raises(NotNow, match="is 1 or more"):
        act(wren, "wake", track=track)


def test_one_die_can_come_back_only_with_advantage_or_the_gms_word(track):
    wren = down(at(track, 3, rating=1), track)
    with pytest.raises(NotNow, match="can never"):
        act(wren, "wake", track=track)
    assert standing(act(wren, "wake", "10 8", track=track, advantage=True).sheet, track)[1] == UP
    assert standing(act(wren, "end_state", track=track).sheet, track)[1] == UP


def test_a_coma_ends_only_when_intelligence_rises():
    for action in ("wake", "end_state"):
        with pytest.raises(NotNow, match="until Intelligence rises"):
            act(sheet(constitution=3, intelligence=0), action)


def test_healing_alone_wakes_nobody_and_stops_at_the_maximum(track):
    healed = act(down(at(track, 0), track), "heal", track=track, points=9).sheet
    assert standing(healed, track) == (5, DOWN)


@pytest.mark.parametrize(("kind", "health"), [("night", 0), ("bed_rest", 1)])
def test_a_night_gives_one_and_a_day_in_bed_two_on_both_tracks(kind, health):
    wren = sheet(constitution=3, conviction=3, health=-1, sanity=4)
    rested = status(act(wren, "rest", kind=kind).sheet)
    assert (rested.health.current, rested.sanity.current) == (health, 5)


def test_rest_lists_the_roll_to_wake_that_it_makes_possible():
    assert act(down(at("health", 0)), "rest").lines[-1].text == "Wren may roll to wake."


def test_time_passes_for_the_whole_party_though_one_is_dead():
    dead = act(at("health", -1), "hit", "2 2 2", damage=0).sheet
    orders = {name: action.party_orders(dead.template) for name, action in ACTIONS.items()}
    party = [(name, *each) for name in orders for each in orders[name]]
    assert {"A night passes", "A day in bed", "An hour passes"} <= {label for _, label, _ in party}
    for name, _, fields in party:
        assert act(dead, name, **fields).sheet == dead
    with pytest.raises(NotNow, match="Wren is dead"):
        act(dead, "heal")


def test_the_lost_pass_to_the_gm_who_can_give_them_back():
    lost = act(at("sanity", -1), "hit", "2 2 2", track="sanity", damage=0).sheet
    assert (status(lost).forfeit, status(lost).condition) == (True, "Lost")
    assert status(act(lost, "hit", damage=1).sheet).health.current == 4
    assert not status(act(lost, "end_state", track="sanity").sheet).forfeit


def test_a_minion_is_out_at_zero_and_never_rolls_to_survive(track):
    felled = act(at(track, 3, minion=True), "hit", track=track, damage=3).sheet
    assert status(felled).out
    floored = act(felled, "hit", track=track, damage=3).sheet
    assert rolls_of(act(floored, "hit", track=track, damage=3)) == []
    assert status(act(floored, "hour").sheet).due == ()


@pytest.mark.parametrize("side", ["virtue", "vice"])
def test_virtue_and_vice_are_conviction_rolls_that_the_insane_cannot_make(side):
    wren = at("sanity", 3)
    (rolled,) = rolls_of(act(wren, "virtue_or_vice", "8 2", side=side))
    assert [term.label for term in rolled.pool] == ["Conviction", "Unstable"]
    assert not status(down(wren, "sanity")).out
    with pytest.raises(NotNow, match="While Insane"):
        act(down(wren, "sanity"), "virtue_or_vice", side=side)


def test_what_players_read_of_a_closed_foe_holds_no_exact_value():
    done = act(at("health", -1), "hit", "8 8 8", damage=1)
    told = [line.text if line.vague is None else line.vague for line in done.lines]
    assert list(filter(None, told)) == [
        "Wren takes 1 damage and is Wounded.",
        "Wren is unconscious.",
    ]


@pytest.mark.parametrize(
    ("track", "before", "damage", "news"),
    [
        ("health", 5, 2, "Rolls take −1 physical. Strenuous acts may need a roll."),
        ("health", 2, 1, "slow walk needs a roll. Any hit now means unconscious"),
        ("health", 1, 1, "There is no roll to wake until Health is 1 or more."),
        ("health", 0, 1, "each hit and each hour not at rest takes a Constitution roll."),
        ("sanity", 2, 1, "more than five words"),
        ("sanity", 1, 0, "Charity and Envy are now the only goals."),
    ],
)
def test_a_blow_tells_which_rules_now_hold(track, before, damage, news):
    wren = at(track, before, virtue="Charity", vice="Envy")
    last = act(wren, "hit", track=track, damage=damage).lines[-1]
    assert news in last.text
    assert last.vague == ""


def test_a_blow_repeats_no_rule_that_held_before():
    assert len(act(at("health", 3), "hit", damage=1).lines) == 1


@pytest.mark.parametrize("action", ["rest", "heal"])
def test_rolls_that_healing_cancels_are_told(action):
    owing = act(at("health", -1), "hour", hours=2).sheet
    assert "never made 2 rolls to stay alive" in act(owing, action).lines[-1].text


def test_a_day_in_bed_at_the_floor_of_sanity_recalls_the_waking_hours():
    assert "any hour spent awake" in act(at("sanity", -1), "rest", kind="bed_rest").lines[-1].text
    assert len(act(at("sanity", -1), "rest", kind="night").lines) == 1


def test_rest_promises_no_roll_that_one_die_cannot_make():
    assert "needs Advantage" in act(down(at("health", 0, rating=1)), "rest").lines[-1].text


def test_a_roll_that_is_due_shows_its_pool_and_odds():
    assert status(act(at("health", -1), "hour").sheet).due[0].hint == "3 dice, needs 1: 66%"
    assert status(down(at("health", 1))).due[0].hint == "3 dice, needs 2: 22%"


def test_a_roll_with_a_card_of_its_own_says_whose_it_is():
    done = (
        act(act(at("health", -1), "hour").sheet, "endure", "8 2 2"),
        act(down(at("sanity", 1), "sanity"), "wake", "8 2 2", track="sanity"),
        act(sheet(), "virtue_or_vice", "8", side="virtue"),
        act(sheet(vice="Pride"), "virtue_or_vice", "8", side="vice"),
    )
    assert [each.lines[0].text for each in done] == [
        "Wren rolls to stay alive",
        "Wren rolls to regain control",
        "Wren rolls to activate Virtue",
        "Wren rolls to resist Pride",
    ]
    assert "Pride" not in done[-1].lines[0].vague


def test_each_hourly_roll_pays_off_one_hour():
    owing = act(at("health", -1), "hour", hours=2).sheet
    assert act(owing, "endure", "8 2 2").sheet.health.hours == 1


def test_a_virtue_and_a_vice_are_rolled_under_their_own_names():
    done = (act(sheet(), "virtue_or_vice", "8", side=side) for side in ("virtue", "vice"))
    assert [rolls_of(each)[0].label for each in done] == ["Activate Virtue", "Resist Vice"]
