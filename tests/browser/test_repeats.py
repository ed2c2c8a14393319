"""Every button that spends, rolls or joins acts once: tapped twice, or with its answer lost."""

from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import count

import pytest
from playwright.sync_api import expect

from accounts.models import Site, User
from campaigns.log.writing import CampaignWrite
from campaigns.models import Event
from tests.browser.connection import losing_an_answer, reconnect
from tests.browser.screen import PHONE
from tests.rules.dice.scripted import SeededDice
from tests.standing.routes import address, doings
from tests.standing.world import World

pytestmark = pytest.mark.slow

NEITHER_SPEND_ROLL_NOR_JOIN = {
    "It sets a value, which a repeat sets again.": (
        "set_reminders mail allow_sign_up change_status change_campaign save_entry change_role "
        "view_as view_as_myself edit-character set-value experience-terms change-scene edit-post "
        "rewrite answer-plan mark-read save-draft delete-draft"
    ),
    "It changes only the template, to the same end each time.": (
        "add-to-template change-template set-built-in supplied-template import-template"
    ),
    "It changes only the journal.": (
        "create-page save-page share-page show-page show-picture delete-page restore-page "
        "revert-page import-pages preview-page"
    ),
    "It is about one browser's pushes, and a repeat does the same.": (
        "start_push stop_push test_push"
    ),
    "A repeat finds it done.": (
        "sign_out delete_own_account revoke_token delete_account delete_campaign remove_member "
        "revoke_invite redact remove_webhook delete-character restore decline delete-prepared "
        "reveal reveal-combatants undo-events nudge hand-over add-skill pin unpin end-evening "
        "delete-picture offer-character withdraw-character claim-character rename-skill "
        "judge resist keep-combatants"
    ),
    "It adds something that is no part of play yet.": (
        "create_campaign invite add_webhook test_webhook save-entry add-stat-block open-scene talk "
        "add-picture import import-characters import-bestiary"
    ),
    "It sets what a card did, or a catalogue's entries.": "effect-move add_supplied",
    "It changes nothing.": (
        "preview-post-text preview-characters preview-bestiary forecast encounter-forecast"
    ),
}

NEW_ACCOUNTS = ("join", "sign_up")
TOOL = "#post-{post_id} a[href$='tool=%s']"

NOTE_THE_SPOT = """addEventListener("pointerdown", ({ clientX, clientY }) => {
  sessionStorage.spot = JSON.stringify([clientX, clientY]);
}, { capture: true, once: true })"""
# Unfolds the form or button that posts to an address, fills it in, and gives its button.
REACH = """(source, values) => {
  for (let part = source; (part = part.parentElement.closest("details")); ) part.open = true;
  for (const [name, value] of Object.entries(values)) {
    const field = [...source.elements].find((each) => each.name === name
      && (each.type !== "checkbox" || each.value.includes(value)));
    Object.assign(field, field.type === "checkbox" ? { checked: true } : { value });
  }
  const buttons = source.matches("form") ? [...source.elements] : [source];
  return buttons.find((each) => each === source || each.type === "submit");
}"""


@dataclass
class Button:
    """`before` makes it appear, and gives any ids that are new. `opener` draws its form."""

    who: str
    page: str
    values: dict = field(default_factory=dict)
    ids: dict = field(default_factory=dict)
    before: Callable[[], dict] = dict
    opener: str = ""
    query: str = ""


def buttons(world):
    table, ids = world.table, world.ids
    gm, player, path = table.gm, table.player, table.path
    milya, posts = f"characters/{world.milya}/", f"scenes/{ids['scene_id']}/posts/"
    dex = {"roll.typed": "dex"}

    def botch():
        return {"roll_id": world.roll(player, world.milya, faces=[1] * 7)}

    def purchase():
        ledger = player.post(f"{milya}purchases/", {"trait": next(traits)})
        return {"entry_id": next(e["id"] for e in ledger["entries"] if e["standing"] == "pending")}

    def no_approval():
        gm.patch(f"{path}experience/", {"approval": False})
        return {}

    def call():
        asked = {"characters": [world.milya], "traits": ["Wits"]}
        return {"call_id": gm.post(f"{path}calls/", asked)["id"]}

    def ended_call():
        ids = call()
        gm.post(f"calls/{ids['call_id']}/actions/cancel/")
        return ids

    def edit():
        player.patch(milya, {"sheet": {"notes": next(traits)}})
        return {"event_id": table.events(player)[0]["id"]}

    def harmless():
        spells = {"a": {"name": "Alarm"}}
        gm.patch(f"characters/{world.spy}/", {"sheet": {"spells": spells, "wounds": 0}})
        return {}

    def fight():
        return {"encounter_id": gm.post(f"{path}encounters/", {"party": True})["id"]}

    def prepared():
        return {"prepared_id": gm.post(f"{path}prepared/", {"name": "Later", "party": True})["id"]}

    def post(**fields):
        return lambda: {
            "post_id": player.post(posts, {"text": "I run.", "character": world.milya, **fields})[
                "id"
            ]
        }

    def plan():
        (planned,) = player.post(
            posts, {"text": "I wait.", "character": world.milya, "plans": ["Swim"]}
        )["plans"]
        gm.post(f"plans/{planned['id']}/answer/", {"roll": {"typed": "dex"}})
        return {"plan_id": planned["id"]}

    traits = iter(("Charisma", "Perception", "Stamina", "Intelligence"))
    return {
        "roll": Button("player", "sheet", {"traits[]": "Dexterity", "willpower": "true"}),
        "again": Button("player", "sheet"),
        "amend": Button("player", "sheet", ids={"amendment": "luck"}, before=botch),
        "act": Button("player", "sheet", ids={"action": "divine_intervention"}),
        "duplicate": Button("player", "sheet", query="?edit=1"),
        "say": Button("player", "table", {"text": "Hello [[2d6]]"}),
        "undo": Button("player", "table", before=edit),
        "call-move": Button("player", "call", ids={"action": "roll"}, before=call),
        "approve": Button("gm", "experience", before=purchase),
        "buy": Button("player", "experience", before=no_approval),
        "award": Button("gm", "experience", {"points": "2"}),
        "harm": Button("gm", "table", {"dice": "1", "characters[]": world.spy}),
        "cast-spell": Button("gm", "casting", ids={"character_id": world.spy}, before=harmless),
        "party": Button("gm", "table", ids={"action": "refill"}),
        "ask-again": Button("gm", "call", before=ended_call),
        "start-call": Button("gm", "table", {"traits[]": "Wits"}),
        "new-character": Button("player", "cast", {"name": "Ann"}),
        "add-combatants": Button("gm", "encounter", {"_foes": ""}, opener="#add > summary"),
        "encounter-move": Button("gm", "encounter", ids={"action": "initiative"}, before=fight),
        "start-encounter": Button("gm", "fights"),
        "start-prepared": Button("gm", "fights", before=prepared),
        "post": Button("player", "scene", {"text": "I creep in.", "character": world.milya, **dex}),
        "roll-on-post": Button(
            "player", "scene", dex, before=post(character=world.milya), opener=TOOL % "roll"
        ),
        "supersede": Button(
            "gm",
            "post-tool",
            dex,
            before=post(character=world.milya, roll={"typed": "dex"}),
            query="?tool=supersede",
        ),
        "do-plan": Button("player", "scene", before=plan, opener="#plan-{plan_id} a"),
        "call-from-post": Button("gm", "scene", before=post(), opener=TOOL % "call"),
        "fight-from-post": Button("gm", "post-tool", before=post(), query="?tool=fight"),
    }


@pytest.fixture
def world(table, monkeypatch):
    monkeypatch.setattr(CampaignWrite, "dice", SeededDice(0))
    return World(table)


def test_no_route_is_left_out(world):
    posted = {deed.page.split()[1] for deed in doings(world) if deed.page.startswith("POST")}
    excused = " ".join(NEITHER_SPEND_ROLL_NOR_JOIN.values()).split()
    assert sorted(posted | {"sign_up"}) == sorted([*buttons(world), *NEW_ACCOUNTS, *excused])


class Hand:
    """Taps by a clock of its own, so that a slow machine doesn't stretch the gap between two."""

    def __init__(self, screen):
        self.screen, self.page, self.seconds = screen, screen.page, count(1_900_000_000, 100)
        self.sent = []
        self.page.on("request", lambda it: it.method == "POST" and self.sent.append(it.url))
        self.page.on("dialog", lambda dialog: dialog.accept())

    def rest(self):
        self.now = next(self.seconds)
        self.page.clock.set_fixed_time(self.now)

    def tap(self, button):
        self.rest()
        self.sent.clear()
        self.page.evaluate(NOTE_THE_SPOT)
        button.click()

    def tap_twice(self, button):
        with self.page.expect_response(lambda it: it.request.method == "POST") as answer:
            self.tap(button)
        assert answer.value.status < 400, answer.value.text()
        headers = answer.value.headers
        if leads_to := headers.get("hx-redirect") or headers.get("location"):
            self.page.wait_for_url(lambda url: url.endswith(leads_to))
        self.screen.settled()
        self.page.clock.set_fixed_time(self.now + 0.9)
        self.page.evaluate("addEventListener('click', () => { window.tappedAgain = true })")
        self.page.mouse.click(*self.page.evaluate("JSON.parse(sessionStorage.spot)"))
        assert not self.page.evaluate("window.tappedAgain")
        assert len(self.sent) == 1


def reach(hand, world, route, button):
    ids = world.ids | button.ids | button.before()
    hand.rest()
    page = address(button.page, ids) + button.query
    if button.before is not dict or not hand.page.url.endswith(page):
        hand.screen.go(page)
    if button.opener:
        hand.page.locator(button.opener.format(**ids)).click()
        hand.screen.settled()
    source = hand.page.locator(f'[hx-post="{address(route, ids)}"]').first
    for name in button.values:
        hand.page.locator(f'[name="{name}"]').first.wait_for(state="attached")
    return source.evaluate_handle(REACH, button.values).as_element()


def test_every_button_acts_once(world, screen, subtests):
    hands = {
        who: Hand(screen(getattr(world.table, who), "/healthz", hasty=True))
        for who in ("gm", "player")
    }
    for route, button in buttons(world).items():
        hand = hands[button.who]
        with subtests.test(route, fault="a second tap"):
            found = reach(hand, world, route, button)
            events = Event.objects.count()
            hand.tap_twice(found)
            assert Event.objects.count() == events + 1
        with subtests.test(route, fault="a lost answer"):
            found = reach(hand, world, route, button)
            events = Event.objects.count()
            with losing_an_answer(hand.screen):
                hand.tap(found)
                hand.screen.sees("try again")
                found.evaluate("button => button.click()")
                hand.screen.settled()
            reconnect(hand.screen)
            expect(hand.page.get_by_text("try again").filter(visible=True)).to_have_count(0)
            assert Event.objects.count() == events + 1
        hand.screen.go("about:blank")  # Or it would fetch what the other does.


@pytest.mark.parametrize("route", NEW_ACCOUNTS)
def test_a_new_account_is_made_once(table, screen, route):
    Site.objects.update_or_create({"open_sign_up": True}, id=Site.current().id)
    url = address(route, table.gm.post(f"{table.path}invites/", {}))
    people = User.objects.count()

    def fill_in(name):
        hand = Hand(screen(None, url, PHONE, hasty=True))
        hand.page.get_by_label("Name").fill(name)
        hand.page.get_by_label("Password").fill("a long road home")
        return hand, hand.page.locator("button.go")

    hand, button = fill_in("Ann")
    hand.tap_twice(button)
    hand.screen.sees("Your campaigns" if route == "sign_up" else "Ann joined")

    hand, button = fill_in("Bea")
    cookies = hand.screen.context.cookies()
    with losing_an_answer(hand.screen), hand.page.expect_event("requestfailed"):
        hand.tap(button)
    hand.screen.context.clear_cookies()
    hand.screen.context.add_cookies(cookies)
    hand.page.wait_for_url("chrome-error://**")
    hand.page.reload()
    hand.screen.sees("Your campaigns" if route == "sign_up" else "Bea joined")
    assert User.objects.count() == people + 2
