"""Spells and harm outside a fight."""

import pytest

from campaigns.access.viewers import viewer_of
from campaigns.log.cards import cards_of
from campaigns.log.reading import LogQuery, read_log
from campaigns.log.writing import CampaignWrite
from tests.cast import Table
from tests.rules.dice.scripted import scripted
from tests.transfer.files import download, imported

SPELLS = {
    "blast": {"name": "Blast", "effect": "damage", "dice": 3, "targets": 3},
    "wither": {"name": "Wither", "effect": "damage", "dice": 2, "resistible": True},
    "mend": {"name": "Mend", "effect": "healing", "dice": 2, "per_success": True},
    "bless": {"name": "Bless", "condition": "Blessed", "condition_dice": 1, "targets": 2},
}
MAGE = {"spellcasting": 3, "luck": {"permanent": 2}, "spells": SPELLS}


class Camp:
    def __init__(self, table, monkeypatch):
        self.table, self.gm, self.monkeypatch = table, table.gm, monkeypatch
        self.tom = table.character(table.player, "Tom", MAGE)
        self.milya = table.character(table.other, "Milya", {"armour": {"name": "Mail", "soak": 2}})
        self.orc = table.character(table.gm, "Orc", MAGE, npc=True)
        self.spy = table.character(table.gm, "Spy", MAGE, npc=True, hidden=True)

    def post(self, person, path, dice="", status=None, **body):
        source = scripted(dice)
        self.monkeypatch.setattr(CampaignWrite, "dice", source)
        answer = person.post(path, body, status=status)
        source.finish()
        return answer

    def cast(self, spell, *targets, by=None, **more):
        person = self.gm if by else self.table.player
        path = f"characters/{by or self.tom}/cast/"
        return self.post(person, path, spell=spell, targets=targets, **more)

    def harm(self, *victims, rolled="", **body):
        source = scripted(rolled)
        self.monkeypatch.setattr(CampaignWrite, "dice", source)
        status = body.pop("status", None)
        answer = self.gm.post(
            f"{self.table.path}harm/", {"characters": victims, **body}, status=status
        )
        source.finish()
        return answer

    def rule(self, event, action, **body):
        return self.post(self.gm, f"events/{event['id']}/effect/actions/{action}/", **body)

    def sheet(self, who):
        return self.gm.get(f"characters/{who}/")["sheet"]

    def wounds(self, *everyone):
        return [self.sheet(who)["wounds"] for who in everyone]

    def card(self, person):
        viewer = viewer_of(person.user, self.table.campaign.id)
        return [line.text for line in cards_of(read_log(viewer, LogQuery())[0])[0].lines]


@pytest.fixture
def camp(table, monkeypatch):
    return Camp(table, monkeypatch)


def test_a_healing_spell_heals_somebody_elses_character(camp, table):
    table.other.patch(f"characters/{camp.milya}/", {"sheet": {"wounds": 5}})
    event = camp.cast("Mend", camp.milya, dice="8 8 2  8 8 8 2")
    assert (camp.wounds(camp.milya), event["kind"]) == ([2], "effect")
    assert event["text"].startswith("Tom casts Mend on Milya")


def test_a_target_resists_and_one_undo_takes_the_wounds_back(camp, table):
    resisted = camp.cast("wither", camp.milya, dice="8 2 2  7")
    assert "Milya resists" in resisted["text"]
    event = camp.cast("wither", camp.milya, dice="8 8 2  7  8 8  2")
    assert camp.wounds(camp.milya) == [2]
    table.player.post(f"events/{event['id']}/undo/", status=403)
    table.gm.post(f"events/{event['id']}/undo/")
    assert camp.wounds(camp.milya) == [0]


def test_luck_reworks_every_target_and_the_gm_still_takes_it_back_in_one_step(camp, table):
    event = camp.cast("blast", camp.milya, camp.orc, dice="8 2 2  8 8 1  2  2", willpower=True)
    damage = event["data"]["rolls"][1]["id"]
    table.other.post(f"rolls/{damage}/luck/", status=403)
    camp.post(table.player, f"rolls/{damage}/luck/")
    assert camp.wounds(camp.milya, camp.orc) == [2, 2]
    camp.harm(camp.milya, dice=1, rolled="8  2 2 2")
    undone = camp.rule(event, "take_back")
    tom = camp.sheet(camp.tom)
    assert camp.wounds(camp.milya, camp.orc) == [1, 0]
    assert (tom["luck"]["temporary"], tom["willpower"]["temporary"]) == (2, 1)
    assert camp.card(table.other) == ["The GM takes back Tom's Blast"]
    camp.rule(event, "take_back", status=409)
    table.player.post(f"rolls/{damage}/luck/", status=409)
    table.gm.post(f"events/{undone['id']}/undo/")
    assert camp.wounds(camp.milya, camp.orc) == [3, 2]


def test_the_gm_overrules_one_target(camp, table):
    event = camp.cast("blast", camp.milya, camp.orc, dice="8 2 2  8 8 2  2  2")
    table.player.get(f"events/{event['id']}/effect/", status=403)
    offers = table.gm.get(f"events/{event['id']}/effect/")["offers"]
    orc = next(each for each in offers if each["label"] == "Change it for Orc")
    assert orc["hint"].startswith("Now: ")
    camp.rule(event, "override", card=orc["fields"]["card"], wounds=5)
    assert camp.wounds(camp.milya, camp.orc) == [2, 5]
    assert "5" not in table.log(table.player)


def test_judging_a_roll_anew_works_out_again_what_followed(camp, table):
    event = camp.cast("blast", camp.milya, camp.orc, dice="7 2 2  8 8 2  2  2")
    camp.post(table.gm, f"rolls/{event['data']['rolls'][0]['id']}/judge/", difficulty=8)
    assert camp.wounds(camp.milya, camp.orc) == [0, 0]


def test_later_wounds_close_luck_and_outlast_any_ruling(camp, table):
    event = camp.cast("blast", camp.milya, camp.orc, dice="8 2 2  8 8 1  2  2")
    camp.harm(camp.milya, dice=2, kind="fire", rolled="8 8  2")
    table.player.post(f"rolls/{event['data']['rolls'][1]['id']}/luck/", status=409)
    card = table.gm.get(f"events/{event['id']}/effect/")["offers"][1]["fields"]["card"]
    for ruled, wounds in ((3, 5), (0, 2), (2, 4)):
        camp.rule(event, "override", card=card, wounds=ruled)
        assert camp.wounds(camp.milya, camp.orc) == [wounds, 1]
    camp.rule(event, "take_back")
    assert camp.wounds(camp.milya, camp.orc) == [2, 0]


@pytest.mark.parametrize("order", [1, -1])
def test_a_redaction_hides_the_rulings_before_it_and_after(camp, table, order):
    event = camp.cast("blast", camp.milya, dice="8 2 2  8 8 2  2")
    for step in ("redact", "effect/actions/take_back")[::order]:
        table.gm.post(f"events/{event['id']}/{step}/")
    assert "Blast" not in table.log(table.other)
    redaction = next(each for each in table.events(table.gm) if each["kind"] == "redaction")
    table.gm.post(f"events/{redaction['id']}/undo/")
    assert [each["kind"] for each in table.events(table.other)].count("effect") == 2


def test_a_spell_is_paid_for_and_refunded(camp, table):
    table.gm.patch(f"{table.path}template/", {"tracks": {"mana": {"name": "Mana", "max": 3}}})
    table.player.patch(
        f"characters/{camp.tom}/", {"sheet": {"spells": {"bless": {"spend": {"mana": 2}}}}}
    )
    event = camp.cast("bless", camp.tom, camp.milya, dice="8 2 2")
    assert camp.sheet(camp.tom)["tracks"]["mana"]["current"] == 1
    assert [each["name"] for each in camp.sheet(camp.milya)["conditions"].values()] == ["Blessed"]
    camp.cast("bless", camp.tom, status=409)
    camp.rule(event, "take_back")
    assert camp.sheet(camp.tom)["tracks"]["mana"]["current"] == 3
    assert camp.sheet(camp.milya)["conditions"] == {}


def test_real_dice_cast_it_and_a_wrong_count_changes_nothing(camp, table):
    wrong = camp.cast("blast", camp.orc, faces=[8, 2, 2], effect_faces=[8], status=400)
    assert (wrong["field"], "3" in wrong["detail"]) == ("effect_faces", True)
    camp.cast("mend", camp.orc, effect_faces=[8, 8], status=400)
    camp.cast("blast", camp.orc, faces=[8, 2, 2], effect_faces=[8, 8, 8], dice="8")
    assert camp.wounds(camp.orc) == [2]


def test_a_hidden_character_is_no_target_for_a_player_and_leaves_no_trace_for_the_gms(camp, table):
    camp.cast("blast", camp.spy, status=404)
    event = camp.cast("blast", camp.spy, camp.milya, by=camp.orc, dice="8 2 2  8 8 2  2  2")
    assert camp.wounds(camp.spy, camp.milya) == [2, 2]
    seen = table.events(table.other)[0]
    assert seen["text"].startswith("Orc casts a spell on Milya")
    assert ["faces" in roll for roll in seen["data"]["rolls"]] == [False, False, True]
    camp.rule(event, "take_back")
    assert not {"Spy", "Blast"} & set(table.log(table.other).replace(":", " ").split())


def test_a_hidden_casters_victim_learns_only_of_an_unseen_spell(camp, table):
    event = camp.cast("blast", camp.milya, by=camp.spy, dice="8 2 2  8 8 2  2")
    assert camp.card(table.other)[0] == "An unseen spell comes at Milya"
    camp.rule(event, "take_back")
    assert camp.card(table.other) == ["The unseen spell does not touch Milya after all"]


def test_nobody_casts_from_a_sheet_in_a_fight_or_while_down(camp, table):
    table.gm.patch(f"characters/{camp.orc}/", {"sheet": {"wounds": 7}})
    assert "is down" in camp.cast("mend", camp.orc, by=camp.orc, status=409)["detail"]
    table.gm.post(f"{table.path}encounters/", {"party": True, "foes": [{"name": "Goblin"}]})
    assert "in a fight" in camp.cast("mend", camp.tom, status=409)["detail"]


def test_an_ambush_that_has_not_been_sprung_stops_no_spell(camp, table):
    ambush = {"party": True, "foes": [{"name": "Goblin"}], "ambush": True}
    table.gm.post(f"{table.path}encounters/", ambush)
    assert "is in a fight" not in table.player.page(f"/characters/{camp.tom}/spells/")
    assert "Blessed" in camp.cast("bless", camp.tom, dice="8 2 2")["text"]


def test_a_fall_is_rolled_once_for_the_party_and_each_soaks_alone(camp, table):
    event = camp.harm(label="A fall", dice=3, rolled="10 8 8 8  2  8 8 2")
    assert camp.wounds(camp.tom, camp.milya, camp.orc) == [4, 2, 0]
    assert camp.card(table.spectator)[:3] == ["A fall: Tom and Milya", "Damage", "Tom: Soak"]
    camp.rule(event, "override", roll="damage", successes=1)
    assert camp.wounds(camp.tom, camp.milya) == [1, 0]


@pytest.mark.parametrize(("soak", "offered"), [("1 2", False), ("1 8", True)])
def test_luck_is_offered_on_a_soak_only_if_it_would_soak_more(camp, table, soak, offered):
    table.player.patch(f"characters/{camp.tom}/", {"sheet": {"attributes": {"stamina": 2}}})
    roll = camp.harm(camp.tom, dice=2, rolled=f"8 8  {soak}")["data"]["rolls"][1]
    assert bool(table.player.get(f"rolls/{roll['id']}/")["amendments"]) == offered


def test_armour_is_no_help_against_fire_and_luck_mends_a_soak(camp, table):
    camp.harm(camp.milya, dice=2, kind="fire", faces=[8, 8], soak_faces=[2])
    assert camp.wounds(camp.milya) == [2]
    table.player.patch(f"characters/{camp.tom}/", {"sheet": {"attributes": {"stamina": 2}}})
    event = camp.harm(camp.tom, dice=2, rolled="8 8  8 1")
    camp.post(table.player, f"rolls/{event['data']['rolls'][1]['id']}/luck/")
    assert camp.wounds(camp.tom) == [1]
    camp.harm(dice=1, soak_faces=[2], status=400)


def test_harm_to_the_hidden_alone_is_secret(camp, table):
    before = table.events(table.player)
    event = camp.harm(camp.spy, label="A pit", dice=1, rolled="8 2")
    camp.rule(event, "override", roll="damage", successes=3)
    camp.rule(event, "take_back")
    assert table.events(table.player) == before


def test_what_a_deleted_character_was_in_is_closed_but_can_be_taken_back(camp, table):
    event = camp.cast("blast", camp.milya, camp.orc, dice="8 2 2  8 8 1  2  2")
    table.gm.delete(f"characters/{camp.orc}/")
    table.player.post(f"rolls/{event['data']['rolls'][1]['id']}/luck/", status=409)
    camp.rule(event, "take_back")
    assert camp.wounds(camp.milya) == [0]


def test_an_imported_copy_can_still_take_a_spell_back(camp, table):
    camp.cast("blast", camp.milya, camp.orc, dice="8 2 2  8 8 2  2  2")
    copy = imported(table.gm, download(table.gm, table.path))
    event = table.gm.get(f"{copy}events/?kind=effect")["results"][0]
    camp.rule(event, "take_back")
    assert {e["sheet"]["wounds"] for e in table.gm.get(f"{copy}characters/")["results"]} == {0}
    assert camp.wounds(camp.milya, camp.orc) == [2, 2]


def test_the_pages_offer_it(camp, table):
    sheet = table.player.page(f"/characters/{camp.tom}/")
    assert f"/characters/{camp.tom}/spells/?spell=mend" in sheet
    casting = table.player.page(f"/characters/{camp.tom}/spells/?spell=mend")
    assert (camp.orc in casting, camp.spy in casting) == (True, False)
    event = camp.harm(dice=1, rolled="2")
    tools = f"/events/{event['id']}/effect/"
    assert (tools in table.gm.page(table.url), tools in table.player.page(table.url)) == (
        True,
        False,
    )


@pytest.mark.django_db
def test_another_system_says_that_it_has_none():
    table = Table("unknown")
    assert "no spells" in table.gm.post(f"{table.path}harm/", {"dice": 1}, status=400)["detail"]


def test_a_spells_odds_count_on_no_willpower_that_the_caster_lacks(camp, table):
    table.player.patch(f"characters/{camp.tom}/", {"sheet": {"willpower": {"temporary": 0}}})
    asked = {"spell": "mend", "targets": [camp.tom], "willpower": True}
    refusal = table.player.post(f"characters/{camp.tom}/cast/preview/", asked, status=409)
    assert refusal["field"] == "willpower"


def test_luck_on_a_spell_is_told_and_undone_without_the_spell(camp, table):
    event = camp.cast("blast", camp.milya, dice="8 2 2  1 8 2")
    camp.post(table.player, f"rolls/{event['data']['rolls'][1]['id']}/luck/", dice="2")
    log = download(table.other, f"{table.path}events/").decode()
    assert (log.count("casts Blast"), "unharmed" in log) == (1, False)
    assert "*(difficulty 6" in log
    assert table.other.get(f"{table.path}search/?q=unharmed")["results"] == []
    table.undo()
    assert table.events(table.other)[0]["text"] == "Undone: Tom spends 1 Luck."
