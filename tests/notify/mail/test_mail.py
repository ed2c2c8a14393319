import pytest
from django.conf import global_settings
from django.core.exceptions import ImproperlyConfigured
from django.test import Client
from django.utils import timezone

from accounts.tokens import issue_token
from campaigns import registry
from config.hosting.smtp import mail_settings
from notify import worker
from notify.models import Mailbox, QueuedMail
from tests.notify.receivers import eventually, mail_server, run_jobs, workers

ADDRESS = "pia@mail.example"
PASSWORD = "seven of swords"


@pytest.fixture
def smtp(settings):
    with mail_server(settings) as smtp:
        yield smtp


@pytest.fixture
def pia(table, smtp):
    """The player, with a confirmed address."""
    table.player.user.set_password(PASSWORD)
    table.player.user.save()
    Mailbox.objects.create(user=table.player.user, address=ADDRESS, confirmed=True)
    return table.player


@pytest.fixture
def waits(table, monkeypatch):
    """Texts that wait on everyone, by way of the inbox's registry."""
    texts = []

    def provider(viewers):
        return [
            registry.Waiting(
                id=text,
                campaign=each.campaign.id,
                campaign_name=each.campaign.name,
                text=text,
                url=table.url,
            )
            for each in viewers
            for text in texts
        ]

    monkeypatch.setattr(registry, "inbox", [provider])
    return texts


def look(times=1):
    for _ in range(times):
        Mailbox.objects.update(next_look=timezone.now())
        run_jobs()
        run_jobs()


def test_an_address_gets_only_its_link_until_the_password_confirms_it(pia, smtp, waits):
    waits.append("Your move")
    assert not pia.patch("me/mail/", {"address": "new@mail.example"})["confirmed"]
    Client().post("/forgot/", {"who": "Pia"})
    look(2)
    [message] = smtp.received
    assert message.recipients == ["new@mail.example"]
    assert message["From"] == "Tenfold <tenfold@table.example>"
    [link] = smtp.links()
    assert b"not this account" in Client().post(link, {"password": "a guess"}).content
    assert not pia.get("me/mail/")["confirmed"]
    Client().post(link, {"password": PASSWORD})
    assert pia.get("me/mail/")["confirmed"]
    pia.patch("me/mail/", {"address": "third@mail.example"})
    assert Client().post(link, {"password": PASSWORD}).status_code == 404


def test_what_waits_comes_in_one_message_and_only_once(pia, smtp, waits):
    waits += ["Milya's <move>", "李明 has a roll to make"]
    look()
    assert smtp.received == []
    look()
    [message] = smtp.received
    assert message["Subject"] == "Waiting on you in The Darokin Road"
    assert all(f"- {text}" in message.get_content() for text in waits)
    assert (Mailbox.objects.get().next_look - timezone.now()).total_seconds() > 3500
    look(2)
    assert len(smtp.received) == 1
    waits.append("A new scene")
    look(2)
    assert "A new scene" in smtp.received[1].get_content()


def test_what_is_answered_between_two_looks_sends_nothing(pia, smtp, waits):
    for turn in range(3):
        waits[:] = [f"Turn {turn}"]
        look()
    assert smtp.received == []


@pytest.mark.parametrize("system", ["unknown"])
def test_a_real_fight_is_told_of_without_its_hidden_foe(table, pia, smtp):
    ann = table.character(pia, "Ann")
    lurker = table.character(table.gm, "Lurker", npc=True, hidden=True)
    fight = table.gm.post(f"{table.path}encounters/", {"characters": [ann, lurker]})
    look(2)
    assert fight["id"] in smtp.links()[0]
    assert b"Lurker" not in smtp.received[0].raw


def test_the_link_unsubscribes_by_a_post_and_not_by_being_fetched(pia, smtp, waits):
    waits.append("Your move")
    look(2)
    link, stranger = smtp.links()[-1], Client(enforce_csrf_checks=True)
    assert f"<https://table.example{link}>".encode() in smtp.received[0].raw.split(b"\r\n\r\n")[0]
    assert smtp.received[0]["List-Unsubscribe-Post"] == "List-Unsubscribe=One-Click"
    assert stranger.get(link).status_code == 200
    assert stranger.post(link[:-3] + "/").status_code == 404
    assert pia.get("me/mail/")["reminders"]
    stranger.post(link, {"List-Unsubscribe": "One-Click"})
    assert not pia.get("me/mail/")["reminders"]
    waits.append("Another")
    look(2)
    assert len(smtp.received) == 1


def test_a_campaigns_name_cannot_add_a_header(table, pia, smtp, waits):
    table.gm.patch(table.path, {"name": "Дорога\r\nBcc: x@mail.example"})
    waits.append("Your move")
    look(2)
    [message] = smtp.received
    assert message["Subject"].strip() == "Waiting on you in Дорога Bcc: x@mail.example"
    assert (message["Bcc"], message.recipients) == (None, [ADDRESS])


@pytest.mark.parametrize("who", ["pia", "PIA@mail.example"])
def test_a_reset_link_comes_by_mail_and_works_once(pia, smtp, who):
    Client().post("/forgot/", {"who": who}, headers={"Host": "elsewhere.example"})
    run_jobs()
    [link] = smtp.links()
    assert Client().post(link, {"password": "knight of cups"}).status_code == 302
    pia.user.refresh_from_db()
    assert pia.user.check_password("knight of cups")
    assert Client().get(link).status_code == 404


def test_asking_for_a_reset_tells_nothing_and_cannot_flood(pia, smtp):
    answers = set()
    for who in ["Nobody", "Greta", *["Pia"] * 7]:
        answer = Client().post("/forgot/", {"who": who}, follow=True)
        answers.add(tuple(map(str, answer.context["messages"])))
        run_jobs()
    assert len(answers) == 1
    assert len(smtp.received) == 5


def test_an_account_cannot_flood_other_peoples_addresses(pia):
    for number in range(5):
        pia.patch("me/mail/", {"address": f"n{number}@mail.example"})
        pia.patch("me/mail/", {"address": None})
    assert "5 such" in pia.patch("me/mail/", {"address": ADDRESS}, status=409)["detail"]


def test_a_message_waits_out_a_busy_mail_server(pia, smtp, caplog):
    smtp.busy = True
    Client().post("/forgot/", {"who": "Pia"})
    run_jobs()
    assert "Try again later" in caplog.text
    smtp.busy = False
    run_jobs()
    assert smtp.received == []
    QueuedMail.objects.update(due=timezone.now())
    run_jobs()
    assert len(smtp.received) == 1


def test_mail_is_given_up_after_its_last_try(pia, smtp, caplog):
    smtp.busy = True
    Client().post("/forgot/", {"who": "Pia"})
    for _ in range(7):
        QueuedMail.objects.update(due=timezone.now())
        run_jobs()
    assert caplog.text.count("Try again later") == 5
    assert "given up" in caplog.text


def test_one_click_unsubscribing_is_not_offered_over_http(pia, smtp, waits, settings):
    settings.PUBLIC_URL = "http://table.example"
    waits.append("Your move")
    look(2)
    [message] = smtp.received
    assert b"<http://table.example/unsubscribe/" in message.raw.split(b"\r\n\r\n")[0]
    assert message["List-Unsubscribe-Post"] is None


@pytest.mark.parametrize(
    ("site", "sender"),
    [
        ("http://192.0.2.7:8000", "tenfold@[192.0.2.7]"),
        ("http://[2001:db8::7]:8000", "tenfold@[IPv6:2001:db8::7]"),
    ],
)
def test_a_sender_at_an_ip_address_has_it_in_brackets(pia, smtp, settings, site, sender):
    settings.DEFAULT_FROM_EMAIL = mail_settings("smtp://127.0.0.1", "", site)["DEFAULT_FROM_EMAIL"]
    Client().post("/forgot/", {"who": "Pia"})
    run_jobs()
    [message] = smtp.received
    assert message.sender == message["From"] == sender


@pytest.mark.django_db(transaction=True)
def test_several_workers_send_one_message(pia, smtp, waits, monkeypatch):
    monkeypatch.setattr(worker, "POLL_SECONDS", 0.01)
    waits.append("Your move")
    look()
    Mailbox.objects.update(next_look=timezone.now())
    with workers(4):
        eventually(lambda: smtp.received)
    assert len(smtp.received) == QueuedMail.objects.count() == 1


@pytest.mark.parametrize("address", ["pia", "a@b.example, c@d.example", "a@b.example\nBcc: c"])
def test_a_bad_address_is_refused(pia, address):
    assert pia.patch("me/mail/", {"address": address}, status=400)["field"] == "address"


def test_a_token_for_one_campaign_does_not_reach_the_address(table, pia):
    token = issue_token(pia.user, "bot", only_campaign=table.campaign.id)
    pia.get("me/mail/", status=403, headers={"Authorization": f"Bearer {token}"})


def test_without_a_mail_server_nothing_offers_mail(table):
    assert not table.player.get("me/mail/")["available"]
    problem = table.player.patch("me/mail/", {"address": ADDRESS}, status=409)
    assert "TENFOLD_SMTP_URL" in problem["detail"]
    assert "E-mail" not in table.player.page("/account/")
    assert b"Forgot" not in Client().get("/sign-in/").content


def test_the_smtp_url_is_read_or_refused_with_its_form():
    read = mail_settings("smtp+tls://a%40b:p%2Fw@smtp.example", "", "https://table.example")
    assert (read["EMAIL_HOST_USER"], read["EMAIL_HOST_PASSWORD"]) == ("a@b", "p/w")
    for url in (
        "smtp.example",
        "consolemail://x",
        "smtps://x",
        "imap://smtp.example:1",
        "smtp://smtp.example:x",
        "smtp://",
    ):
        with pytest.raises(ImproperlyConfigured, match="looks like"):
            mail_settings(url, "", "https://table.example")
    with pytest.raises(ImproperlyConfigured, match="needs TENFOLD_URL"):
        mail_settings("smtp://smtp.example", "", "")


@pytest.mark.parametrize(
    ("url", "port", "tls", "ssl"),
    [
        ("smtp://smtp.example", 25, False, False),
        ("smtp+tls://smtp.example", 587, True, False),
        ("smtp+ssl://smtp.example/", 465, False, True),
        ("smtp+tls://smtp.example:2525?email_use_tls=0", 2525, True, False),
    ],
)
def test_the_scheme_alone_chooses_the_security_and_the_usual_port(url, port, tls, ssl):
    read = vars(global_settings) | mail_settings(url, "", "https://table.example")
    assert (read["EMAIL_PORT"], read["EMAIL_USE_TLS"], read["EMAIL_USE_SSL"]) == (port, tls, ssl)
    assert (read["EMAIL_HOST"], read["EMAIL_HOST_USER"]) == ("smtp.example", "")
