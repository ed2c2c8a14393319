"""Names are matched, sorted and shown as people type and read them."""

import pytest

from accounts.models import User
from accounts.services import change_profile, new_account, open_account
from campaigns.models import Event
from rules.values.refusals import BadInput
from tests.transfer.files import download, send

SKILLS = {"storyteller": "abilities", "unknown": "skills", "challenges": "skills"}
every_system = pytest.mark.parametrize("system", SKILLS)


def rating_rolled(table, character, typed):
    challenge = table.campaign.system_key == "challenges"
    body = {"traits": [typed], "difficulty": 3} if challenge else {"traits": ["Wits", typed]}
    roll = table.player.post(f"characters/{character}/rolls/", body)
    return max(each["dice"] for each in roll.get("rating_terms") or roll["pool"])


@every_system
def test_a_trait_is_one_trait_however_it_is_typed(table, system):
    field = SKILLS[system]
    milya = table.character(table.player, "Milya", {field: {"Thieves' Cant": 3}})
    edit = {"sheet": {field: {"THIÉVES’ cant": 4}}}
    assert table.player.patch(f"characters/{milya}/", edit)["sheet"][field] == {"Thieves' Cant": 4}
    assert rating_rolled(table, milya, "thieves’ cant") == 4


@every_system
def test_a_sheet_with_two_skills_that_fold_alike_keeps_rolls_and_edits_both(table, system):
    field = SKILLS[system]
    milya = table.character(table.player, "Milya", {field: {"Resume": 3, "Résumé": 4}})
    edited = table.player.patch(f"characters/{milya}/", {"sheet": {field: {"résumé": 5}}})
    assert edited["sheet"][field] == {"Resume": 3, "Résumé": 5}
    assert [rating_rolled(table, milya, typed) for typed in ("resume", "RÉSUMÉ")] == [3, 5]


def test_a_skill_can_be_given_its_accent(table):
    milya = table.character(table.player, "Milya", {"abilities": {"Epee": 3}})
    edit = {"sheet": {"abilities": {"Epee": None, "Épée": 3}}}
    assert table.player.patch(f"characters/{milya}/", edit)["sheet"]["abilities"] == {"Épée": 3}


def test_the_bestiary_is_in_dictionary_order_and_takes_its_own_export_back(table):
    for name in ("Zombie", "ash wraith", "Éel", "Eel"):
        table.gm.post(f"{table.path}bestiary/", {"name": name, "copy_of": "göblin"})
    entries = table.gm.get(f"{table.path}bestiary/")["results"]
    assert [each["name"] for each in entries[:4]] == ["ash wraith", "Eel", "Éel", "Zombie"]
    file = download(table.gm, f"{table.path}bestiary/")
    read = send(table.gm, f"{table.path}bestiary/import/preview/", file)
    assert (read["unread"], {each["effect"] for each in read["drafts"]}) == ([], {"unchanged"})


def test_members_are_in_dictionary_order(table):
    for name in ("Émile", "abe"):
        table.seat(name, "player")
    names = [each["name"] for each in table.gm.get(f"{table.path}members/")["results"]]
    assert names == ["Greta", "abe", "Émile", "Otto", "Pia", "Sam"]


def test_accounts_that_fold_alike_stay_apart_but_no_new_one_joins_them(db):
    plain, accented = (User.objects.create(name=name) for name in ("Zoe", "Zoë"))
    change_profile(accented, "ZOË", "Europe/Paris")
    assert [User.objects.named(name).get() for name in ("zoe", "zoë")] == [plain, accented]
    with pytest.raises(BadInput, match="taken"):
        open_account(new_account("Zoé"))


def test_no_name_keeps_a_character_that_turns_text_round(table):
    sheet = {"abilities": {"\u202eLaw": 2}, "conditions": {"a": {"name": "\u2067Ill", "dice": -1}}}
    bob = table.character(table.player, "\u202eBob", sheet)
    table.gm.patch(table.path, {"name": "\u202bRoad"})
    table.player.post(f"characters/{bob}/rolls/", {"traits": ["law"], "label": "\u202eTrial"})
    table.gm.post(f"{table.path}awards/", {"points": 12, "reason": "\u202eWit"})
    shown = table.gm.page(table.url) + table.player.page(f"/characters/{bob}/")
    assert "Bob rolls Trial" in shown
    assert not set(shown) & set("\u202b\u202e\u2067")


def test_an_old_line_is_shown_without_it_and_talk_is_left_as_typed(table):
    table.character(table.player, "Bob")
    Event.objects.update(lines=[{"text": "\u202eBob earns 12", "public": "\u202eBob earns 12"}])
    table.player.post(f"{table.path}chat/", {"text": "\u2067שלום\u2069"})
    assert table.log(table.other) == "Bob earns 12\n\u2067שלום\u2069"


def test_numbers_keep_their_order_after_a_hebrew_name(table):
    david = table.character(table.player, "דוד", {"abilities": {"כוח": 2}})
    table.player.patch(f"characters/{david}/", {"sheet": {"abilities": {"כוח": 3}}})
    assert "דוד: כוח\u200e 2 → 3" in table.other.page(table.url)
