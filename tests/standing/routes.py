"""Every route, who may use it, and a request that works in a `World`."""

import json
from dataclasses import dataclass, field

from django.test import Client
from django.urls import get_resolver, reverse

from notify.models import Mailbox
from tests.standing import areas

GM = {"gm"}
AUTHOR = {"player"}
OWNER = GM | AUTHOR
PLAYERS = OWNER | {"other"}
MEMBERS = PLAYERS | {"spectator"}
SIGNED_IN = MEMBERS | {"outsider"}
ANYONE = SIGNED_IN | {"nobody"}
ADMIN = set()
METHODS = ("get", "post", "patch", "put", "delete")

ONLY_IN_A_BROWSER = {
    "A token must not make accounts, passwords or other tokens.": (
        "sign_in sign_out sign_up join first_run set_password enter_demo forgot_password tokens "
        "revoke_token confirm_address unsubscribe"
    ),
    "Running the server is no part of playing.": (
        "healthz accounts allow_sign_up change_status delete_account"
    ),
    "A program uses that member's own token.": "view_as view_as_myself",
    "A program sends the same request again, with the same key.": "lost-answer",
    "It draws a form.": "post-tool post-traits preview-post-text newcomers characters-in "
    "bestiary-in",
}


def named_routes(patterns=None, prefix=""):
    for each in get_resolver().url_patterns if patterns is None else patterns:
        if hasattr(each, "url_patterns"):
            inner = f"{each.namespace}:" if each.namespace else prefix
            yield from named_routes(each.url_patterns, inner)
        else:
            yield prefix + each.name, each


def api_operations():
    """Each as its method and its route's name."""
    for name, route in named_routes():
        view = getattr(route.callback, "cls", None)
        methods = (each.upper() for each in METHODS if hasattr(view, each))
        yield from (f"{each} {name.removeprefix('api:')}" for each in methods)


def address(name, ids):
    route = [each for known, each in named_routes() if known == name][-1]
    return reverse(name, kwargs={key: ids[key] for key in route.pattern.converters})


def as_form(body, prefix=""):
    form = {}
    for name, value in body.items():
        if isinstance(value, dict):
            form |= as_form(value, f"{prefix}{name}.")
        else:
            form[f"{prefix}{name}{'[]' * isinstance(value, list)}"] = value
    return form


@dataclass
class Deed:
    """`api` and `page` are a method and a route's name. The page sends `form`, or else `body`."""

    who: set
    api: str = ""
    page: str = ""
    body: dict | str | None = None
    form: dict | None = None
    ids: dict = field(default_factory=dict)
    of_an_account: bool = False
    """It is about nothing in a campaign, so an outsider may be told why it is refused."""

    def by_api(self, world, person):
        method, name = self.api.split()
        url = address(f"api:{name}", world.ids | self.ids)
        client = person.api if person else Client()
        if method == "GET":
            return client.get(url, self.body, headers={"Last-Event-ID": "start"})
        data = self.body if isinstance(self.body, str) else json.dumps(self.body or {})
        return client.generic(method, url, data, "application/json")

    def by_page(self, world, person):
        method, name = self.page.split()
        url, client = address(name, world.ids | self.ids), Client()
        if person:  # On a copy, which it does no harm to sign out.
            client.cookies["sessionid"] = person.browser.cookies["sessionid"].value
        form = as_form(self.body or {}) if self.form is None else self.form
        return client.get(url, form) if method == "GET" else client.post(url, form)

    def ways(self):
        ways = {f"API {self.api}": self.by_api} if self.api else {}
        return ways | ({f"page {self.page}": self.by_page} if self.page else {})


def readings():
    """Those that work in every system."""
    return [
        Deed(ANYONE, "GET schema", "GET api:docs"),
        Deed(ANYONE, "GET campaign-format"),
        Deed(ANYONE, "GET systems"),
        Deed(ANYONE, "GET system", "GET reference"),
        Deed(SIGNED_IN, "GET me", "GET profile"),
        Deed(SIGNED_IN, "GET campaigns", "GET home"),
        Deed(SIGNED_IN, "GET inbox"),
        Deed(MEMBERS, "GET campaign", "GET catalogue"),
        Deed(MEMBERS, "GET house-rules", "GET house_rules"),
        Deed(MEMBERS, "GET members", "GET settings"),
        Deed(GM, "GET invites"),
        Deed(MEMBERS, "GET events", "GET table"),
        Deed(MEMBERS, "GET events", "GET history"),
        Deed(MEMBERS, "GET stream", "GET live"),
        Deed(MEMBERS, "GET characters", "GET cast"),
        Deed(MEMBERS, "GET character", "GET sheet"),
        Deed(MEMBERS, "GET character", "GET sheet", form={"edit": 1}),
        Deed(MEMBERS, "GET roll"),
        Deed(MEMBERS, "GET calls"),
        Deed(MEMBERS, "GET call", "GET call"),
        Deed(MEMBERS, "GET experience-terms"),
        Deed(OWNER, "GET experience", "GET experience"),
        Deed(MEMBERS, "GET encounters", "GET fights"),
        Deed(MEMBERS, "GET encounter", "GET encounter"),
        Deed(MEMBERS, "GET encounter", "GET fight"),
        Deed(GM, "GET bestiary", "GET bestiary"),
        Deed(GM, "GET prepared"),
        Deed(MEMBERS, "GET scenes", "GET scenes"),
        Deed(MEMBERS, "GET scene", "GET scene-talk"),
        Deed(MEMBERS, "GET posts", "GET scene"),
        Deed(MEMBERS, "GET post"),
        Deed(MEMBERS, "GET search", "GET search", {"q": "hush"}),
        Deed(MEMBERS, "GET export", "GET export"),
        Deed(MEMBERS, "GET export-character", "GET export-character"),
        Deed(MEMBERS, "GET export-log", "GET export-log"),
        Deed(MEMBERS, "GET export-rolls", "GET export-rolls"),
        Deed(MEMBERS, "GET export-scene", "GET export-scene"),
        Deed(GM, "GET export-bestiary", "GET export-bestiary"),
        Deed(GM, "GET stand-ins"),
        Deed(GM, "GET webhooks"),
        Deed(GM, "GET webhook"),
        Deed(PLAYERS, page="GET characters-in"),
        Deed(GM, page="GET bestiary-in"),
        Deed(GM, page="GET newcomers"),
        Deed(PLAYERS, page="GET post-traits"),
        *(deed for readings in areas.parts("readings") for deed in readings()),
    ]


def doings(world):
    """In a Storyteller campaign."""
    groups = (_accounts, _campaigns, _sheets, _rolls, _fights, _posts, _files)
    return [deed for group in (*groups, *areas.parts("doings")) for deed in group(world)]


def _accounts(world):
    name, me = world.table.outsider.name, {"user_id": world.table.outsider.id}
    token = world.table.player.user.tokens.get().id
    for role in SIGNED_IN:
        Mailbox.objects.create(user=getattr(world.table, role).user, address=f"{role}@example.org")
    return [
        Deed(ANYONE, page="GET healthz"),
        Deed(ANYONE, page="GET sign_in"),
        Deed(ANYONE, page="POST sign_out"),
        Deed(SIGNED_IN, "PATCH me", body={"zone": "Europe/Paris"}),
        Deed({"outsider"}, "POST delete-me", "POST delete_own_account", {"confirm": name}),
        Deed(SIGNED_IN, page="GET tokens"),
        Deed(SIGNED_IN, page="GET lost-answer"),
        Deed(AUTHOR, page="POST revoke_token", ids={"token_id": token}),
        Deed(SIGNED_IN, "GET mail"),
        Deed(SIGNED_IN, "PATCH mail", "POST set_reminders", {"reminders": False}),
        Deed(SIGNED_IN, "PATCH mail", "POST mail", {"address": ""}),
        Deed(ANYONE, page="GET forgot_password"),
        Deed(ADMIN, page="GET accounts"),
        Deed(ADMIN, page="POST allow_sign_up", form={"open": True}),
        Deed(ADMIN, page="POST change_status", form={"is_admin": True}, ids=me),
        Deed(ADMIN, page="POST delete_account", ids=me),
        # Each takes a code that was made for it, and sign-up is closed.
        *(
            Deed(set(), page=f"GET {name}")
            for name in [
                "sign_up",
                "first_run",
                "set_password",
                "enter_demo",
                "confirm_address",
                "unsubscribe",
            ]
        ),
    ]


def _campaigns(world):
    new, spell = {"name": "Another", "system": "unknown"}, {"name": "Light", "level": 1}
    return [
        Deed(SIGNED_IN, "POST campaigns", "POST create_campaign", new),
        Deed(GM, "PATCH campaign", "POST change_campaign", {"name": "The Long Road"}),
        Deed(
            GM,
            "PATCH campaign",
            "POST save_entry",
            {"catalogue": {"spells": {"light": spell}}},
            {"_shelf": "spells", **spell},
        ),
        Deed(GM, "DELETE campaign", "POST delete_campaign", form={"confirm": "The Darokin Road"}),
        Deed(GM, "PATCH member", "POST change_role", {"role": "spectator"}),
        Deed(GM | {"other"}, "DELETE member", "POST remove_member"),
        Deed(GM, page="POST view_as"),
        Deed(SIGNED_IN, page="POST view_as_myself"),
        Deed(GM, "POST invites", "POST invite", {"role": "gm"}),
        Deed(GM, "DELETE invite", "POST revoke_invite"),
        Deed(SIGNED_IN, "POST accept_invite"),
        Deed(ANYONE, page="POST join"),
        Deed(PLAYERS, "POST chat", "POST say", {"text": "Hello."}),
        Deed(OWNER, "POST undo", "POST undo"),
        Deed(OWNER, "POST undo-events", "POST undo-events", {"events": [world.ids["event_id"]]}),
        Deed(GM, "POST redact", "POST redact"),
        Deed(GM, "POST webhooks", "POST add_webhook", {"url": "https://bot.example/two"}),
        Deed(GM, "POST test_webhook", "POST test_webhook"),
        Deed(GM, "DELETE webhook", "POST remove_webhook"),
    ]


def _sheets(world):
    def edit(page, patch, **form):
        return Deed(OWNER, "PATCH character", page, {"sheet": patch}, form)

    refill = {"body": {"pool": "luck"}, "ids": {"action": "refill"}}
    pray, sabre = {"action": "divine_intervention"}, {"name": "Sabre"}
    return [
        Deed(PLAYERS, "POST characters", "POST new-character", {"name": "Ann"}),
        Deed(OWNER, "PATCH character", "POST edit-character", {"name": "Mill"}),
        Deed(GM, "PATCH character", "POST edit-character", {"hidden": True}),
        edit("POST set-value", {"wounds": 2}, _path='["wounds"]', value=2),
        edit("POST add-skill", {"abilities": {"Lore": 1}}, _path='["abilities"]', name="Lore"),
        edit("POST save-entry", {"weapons": {"a": sabre}}, _path='["weapons", "a"]', **sabre),
        Deed(OWNER, "POST duplicate", "POST duplicate"),
        Deed(OWNER, "DELETE character", "POST delete-character"),
        Deed(GM, "POST restore", "POST restore", ids={"character_id": world.gone}),
        Deed(OWNER, "POST act", "POST act", ids=pray),
        Deed(OWNER, "POST action_odds", "GET action-odds", ids=pray),
        Deed(GM, "POST party", "POST party", **refill),
        Deed(GM, "PATCH experience-terms", "POST experience-terms", {"approval": False}),
        Deed(GM, "POST award", "POST award", {"points": 3}),
        Deed(OWNER, "POST buy", "POST buy", {"trait": "Dodge"}),
        Deed(GM, "POST approve", "POST approve"),
        Deed(GM, "POST decline", "POST decline"),
    ]


def _rolls(world):
    roll, typed, pool = {"traits": ["Dexterity"]}, {"text": "5d10>6f1"}, {"dice": 3}
    botch = world.roll(world.table.player, world.milya, faces=[1] * 7, visibility="gm")
    botched, answer = {"roll_id": botch, "amendment": "luck"}, {"character": world.milya}
    return [
        Deed(ANYONE, "POST score", body={"dice": 1, "faces": [7]}),
        Deed(ANYONE, "POST odds", "GET odds", pool),
        Deed(ANYONE, "POST odds", "GET any_odds", pool),
        Deed(OWNER, "POST rolls", "POST roll", roll),
        Deed(OWNER, "POST preview", "GET preview", roll),
        Deed(AUTHOR, "POST again", "POST again"),
        Deed(PLAYERS, "POST bare-rolls", body=pool),
        Deed(
            PLAYERS,
            "POST typed-rolls",
            "POST say",
            typed,
            typed | {"_roll": 1, "roll.character": ""},
        ),
        Deed(PLAYERS, "POST typed-preview", "GET typed-reading", typed),
        Deed(PLAYERS, "POST typed-preview", "GET preview-post-roll", typed, {"roll.typed": "d6"}),
        Deed(OWNER, "POST amend", "POST amend", ids=botched),
        Deed(GM, "POST reveal", "POST reveal", ids=botched),
        Deed(GM, "POST calls", "POST start-call", roll),
        Deed(OWNER, "POST preview-call", "GET preview-call", answer),
        Deed(OWNER, "POST call_move", "POST call-move", answer, ids={"action": "roll"}),
    ]


def _fights(world):
    declare = {"body": {"character": world.milya, "actions": 2}, "ids": {"action": "declare"}}
    aim = {
        "body": {"character": world.milya, "target": world.ferryman},
        "ids": {"action": "attack"},
    }
    party, later = {"party": True}, {"name": "Later", "party": True}
    return [
        Deed(GM, "POST encounters", "POST start-encounter", party),
        Deed(GM, "POST prepared", "POST start-encounter", later, later | {"_later": 1}),
        Deed(GM, "POST start-prepared", "POST start-prepared"),
        Deed(GM, "DELETE delete-prepared", "POST delete-prepared"),
        Deed(GM, "POST bestiary", "POST add-stat-block", {"name": "Imp", "stat_block": {}}),
        Deed(GM, "POST combatants", "POST add-combatants", {"characters": [world.spy]}),
        Deed(GM, "POST reveal-combatants", "POST reveal-combatants"),
        Deed(OWNER, "POST encounter_move", "POST encounter-move", **declare),
        Deed(GM, "POST encounter_move", "POST encounter-move", ids={"action": "initiative"}),
        Deed(OWNER, "POST encounter_odds", "GET encounter-odds", **aim),
    ]


def _posts(world):
    text, roll = {"text": "We cross."}, ({"typed": "dex 6"}, {"roll.typed": "dex 6"})
    return [
        Deed(GM, "POST scenes", "POST open-scene", {"title": "The mill", **text}),
        Deed(GM, "PATCH scene", "POST change-scene", {"closed": True}),
        Deed(GM, "POST nudge", "POST nudge"),
        Deed(PLAYERS, "POST posts", "POST post", text),
        Deed(PLAYERS, "POST talk", "POST talk", text),
        Deed(MEMBERS, page="POST preview-post-text", body=text),
        Deed(MEMBERS, "POST read", "POST mark-read"),
        Deed(AUTHOR, "PATCH post", "POST edit-post", text),
        Deed(AUTHOR, page="GET post-tool", form={"tool": "edit"}),
        Deed(GM, "POST rewrite", "POST rewrite", text),
        Deed(OWNER, "POST post-roll", "POST roll-on-post", *roll),
        Deed(GM, "POST supersede", "POST supersede", *roll, ids={"post_id": world.rolled_post}),
        Deed(
            GM, "POST answer-plan", "POST answer-plan", {"note": "Easy."}, {"_note_text": "Easy."}
        ),
    ]


def _files(world):
    def both(who, name, text):
        return Deed(who, f"POST {name}", f"POST {name}", text, {"text": text})

    campaign = {"id": world.table.id, "name": "Brought in", "system": "unknown"}
    file = json.dumps({"format": "tenfold-campaign", "version": 1, "campaign": campaign})
    sheet, foes = "Name: Ann\nStrength 3", "Name,Strength\nImp,3"
    return [
        both(SIGNED_IN, "import", file),
        Deed(GM, "POST hand-over", "POST hand-over", {"to": world.table.other.id}),
        both(PLAYERS, "preview-characters", sheet),
        both(PLAYERS, "import-characters", sheet),
        both(GM, "preview-bestiary", foes),
        both(GM, "import-bestiary", foes),
    ]
