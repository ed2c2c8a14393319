from selectolax.lexbor import LexborHTMLParser

from accounts.models import User
from accounts.services import new_account, open_account
from accounts.tokens import issue_token
from campaigns.models import Campaign
from config import demo
from tests.accounts.visitors import give_password, sign_in


def delete(person, status=None):
    return person.post("me/delete/", {"confirm": person.name.upper()}, status=status)


def test_the_log_still_reads_when_an_account_is_gone(table):
    pia = table.player
    give_password(pia)
    milya = table.character(pia, "Milya", {"attributes": {"dexterity": 3}})
    pia.post(f"characters/{milya}/rolls/", {"traits": ["Dexterity"], "faces": [7, 8, 2]})
    pia.post(f"{table.path}chat/", {"text": "Farewell"})
    before = table.log(table.other)
    pia.page("/")
    delete(pia)
    assert table.log(table.other) == f"{before}\nPia left the campaign."
    assert {event["actor"] for event in table.events(table.gm)} == {"Former player"}
    page = LexborHTMLParser(table.other.page(table.url))
    assert "Former player Farewell" in " ".join(page.css_first("main").text().split())
    assert "Milya" in table.gm.page(f"/characters/{milya}/")
    pia.get("me/", status=401)
    pia.page("/", status=302)
    assert sign_in("Pia").status_code == sign_in("Former player").status_code == 200
    assert not pia.user.tokens.exists()
    assert open_account(new_account("Pia")).id != pia.user.id


def test_a_gm_hands_the_character_on_and_can_undo_that(table):
    milya = f"characters/{table.character(table.player, 'Milya')}/"
    delete(table.player)
    table.gm.patch(milya, {"owner": table.other.id})
    table.other.patch(milya, {"name": "Mila"})
    table.undo()
    table.undo()
    table.other.patch(milya, {"name": "Mila"}, status=403)


def test_the_page_takes_the_accounts_name_and_signs_out(table):
    table.player.submit("/account/delete/", {"confirm": "Otto"}, status=400)
    table.player.submit("/account/delete/", {"confirm": "Pia"})
    assert "Your account is deleted" in table.player.page("/sign-in/")
    delete(table.other)
    assert {user.name for user in User.objects.all()} == {"Greta", "Sam", "Xan"}


def test_an_only_gm_first_hands_the_table_on_and_a_lone_campaign_goes(transactional_db, table):
    table.gm.post("campaigns/", {"name": "Alone", "system": "unknown"})
    assert "only GM of “The Darokin Road”" in delete(table.gm, status=409)["detail"]
    assert Campaign.objects.count() == 2
    table.gm.patch(f"{table.path}members/{table.other.id}/", {"role": "gm"})
    delete(table.gm)
    assert Campaign.objects.get() == table.campaign


def test_only_an_admin_deletes_another_account_and_the_last_admin_stays(table):
    url = f"/accounts/{table.player.id}/delete/"
    table.gm.submit(url, {"confirm": "Pia"}, status=403)
    User.objects.filter(id=table.outsider.id).update(is_admin=True)
    table.outsider.submit(f"/accounts/{table.player.id}/", {"is_active": "false"})
    assert url in table.outsider.page("/accounts/")
    table.outsider.submit(url, {"confirm": "Pia"})
    assert "Pia" not in table.outsider.page("/accounts/")
    assert "needs an admin" in delete(table.outsider, status=409)["detail"]


def test_a_token_for_one_campaign_cannot_delete_the_account(table):
    table.player.token = issue_token(table.player.user, "Bot", only_campaign=table.campaign.id)
    delete(table.player, status=403)


def test_the_demo_is_not_built_again_when_one_of_its_people_is_deleted(table):
    _, ann = demo.install()
    campaigns = Campaign.objects.count()
    table.player.token, table.player.name = issue_token(ann, "Ann's"), ann.name
    delete(table.player)
    assert demo.install() is None
    assert Campaign.objects.count() == campaigns
