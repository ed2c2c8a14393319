"""Every form opens with its present values, so saving it untouched changes nothing.

The pages are found by following links. A browser says what each form would send, and that is then
sent and taken back, so that no form sees what another did.
"""

from contextlib import suppress
from urllib.parse import parse_qs, urlsplit

import pytest
from django.apps import apps
from django.db import connection
from django.urls import Resolver404, resolve

from campaigns.log.writing import CampaignWrite
from rules.display.layout import Collection
from rules.systems.registry import systems
from rules.values.model import nested
from tests.rules.dice.scripted import SeededDice
from tests.standing.world import World, taken_back
from web.bodies import FRAMEWORK_FIELDS
from web.fields import form_fields

pytestmark = pytest.mark.slow

# By route, or by route and action. Any other form that has a field must leave all as it is.
DO_SOMETHING_NEW = {
    "They roll, or make a move.": (
        "roll act start-call roll-on-post supersede do-plan call-from-post "
        "fight-from-post call-move/roll call-move/answer "
        "call-move/propose "
        "encounter-move/attack encounter-move/cast encounter-move/other_roll "
        "cast-spell encounter-move/challenge encounter-move/strike party"
    ),
    "It opens with an earlier text, to go back to.": "revert-page",
    "They add or remove something.": (
        "create_campaign invite start-encounter add-combatants post "
        "save-entry/new save_entry/new remove_member end-evening"
    ),
}
ASK_FOR_A_CHANGE = ("effect-move/override", "encounter-move/correct", "encounter-move/override")
MUST_BE_FOUND = {
    "gm": "answer-plan rewrite change-scene change_campaign edit-character set-value save-entry",
    "player": "edit-post edit-character set-value save-entry profile",
}
NOT_PAGES = (
    "export",
    "archive",
    "picture",
    "api:",
    "reference",
    "odds",
    "any_odds",
    "attack_odds",
    "join",
    "sign_in",
)
NO_PART_OF_THE_GAME = {"http.answer", "sessions.session", "scenes.bookmark"}

UNFOLD = """async () => {
  for (const part of document.querySelectorAll("details")) part.open = true;
  await new Promise(requestAnimationFrame);
}"""
# Parsing a page costs a fraction of opening it, and shows whether it has a form that is new.
PARSE = """async (address) => {
  const response = await fetch(address);
  if (!response.ok) throw new Error(`${response.status} for ${address}`);
  window.parsed = new DOMParser().parseFromString(await response.text(), "text/html");
  const here = new URL(response.url);
  return [...parsed.querySelectorAll("a[href]:not([download]), [data-query]")]
    .map((each) => new URL(each.getAttribute("href") ?? each.dataset.query, here))
    .filter((url) => url.origin === here.origin).map((url) => url.pathname + url.search);
}"""
# A form with a blank that must be filled in, or with nothing but a button, can't be left untouched.
# Among several buttons, the one that is pressed stands for the present value.
FORMS = """(path) => [...(window.parsed ?? document).forms].flatMap((f) => {
  if (!f.matches("[hx-post], [method=post]")) return [];
  const having = (selector) => [...f.elements].filter((each) => each.matches(selector));
  const fields = having("select, textarea, input:not([type=hidden])");
  const buttons = having("button:not([type=button], [type=reset])");
  const chosen = buttons.filter((each) => each.matches("[aria-pressed=true]"));
  const pressed = chosen.find((each) => buttons.length > 1 || !each.name);
  const blank = fields.some((each) => each.validity.valueMissing || each.type === "file");
  return blank || !(fields.length || pressed) ? [] : {
    address: f.getAttribute("hx-post") ?? f.getAttribute("action") ?? path,
    sends: [...new FormData(f, pressed ?? buttons[0])],
    invalid: fields.filter((each) => !each.validity.valid).map((each) => each.name),
  };
})"""


def unusual(model):
    """A value for each field that isn't its default, which a form could show by accident."""
    values = {}
    for field in form_fields(model):
        others = [value for value, _ in field.choices if value not in ("", field.value)]
        number = field.value if isinstance(field.value, int) else field.least or 1
        value = {
            "flag": not field.value,
            "number": min(number + 1, field.most or 100),
            "choice": others[-1] if others else None,
            "choices": others[:1],
            "list": ["Dexterity"],
        }.get(field.kind, "Odd, “one”")
        if "." not in field.name:
            values[field.name] = value
    return values


def leave_no_default(world):
    table, system, ids = world.table, world.system, world.ids
    gm, milya = table.gm, f"characters/{world.milya}/"
    layout = system.sections(system.sheet(), system.house_rules())
    for row in (row for section in layout for row in section.rows if isinstance(row, Collection)):
        path = row.path if row.single else (*row.path, "odd")
        values = unusual(row.model)
        named = {"traits": ["Juggling"], "other_trait": "Juggling"}
        named |= {"trait": "Juggling"} if row.path == ("specialities",) else {}
        values |= {name: trait for name, trait in named.items() if name in values}
        gm.patch(milya, {"sheet": nested(path, values)})
    choices = {field.name for field in form_fields(system.house_rules) if field.choices}
    house = {name: value for name, value in unusual(system.house_rules).items() if name in choices}
    gm.patch(table.path, {"house_rules": house})
    if system.prices:
        gm.patch(f"{table.path}experience/", {"prices": unusual(system.prices)})
    gm.patch(f"scenes/{ids['scene_id']}/", {"elsewhere": [world.tom]})
    answer = {"roll": world.ways["roll"], "odds": "words", "note": "It is deep."}
    gm.post(f"plans/{ids['plan_id']}/answer/", answer)
    gm.post(f"posts/{ids['post_id']}/rewrite/", {"text": "She sinks.\n\nSlowly."})
    table.player.patch("me/", {"zone": "Europe/Paris"})
    if system.key == "storyteller":
        moves = f"encounters/{ids['encounter_id']}/actions/"
        gm.post(f"{moves}initiative/")
        gm.post(f"{moves}use_held/", {"character": world.milya, "force": True})
        gm.post(f"{moves}attack/", {"target": world.ferryman, "weapon": "odd"})


def kind_of(address):
    """Of pages that differ only in what they are about, one is enough."""
    parts = urlsplit(address)
    query = parse_qs(parts.query)
    with suppress(Resolver404):
        name = resolve(parts.path).view_name
        if not name.startswith(NOT_PAGES):
            return name, frozenset(query.keys() - {"at", "cursor"}), *query.get("tool", ())
    return None


def forms_on(screen, address):
    """Those that should change nothing, by where they post and what they send."""
    new = " ".join(DO_SOMETHING_NEW.values()).split()
    forms = {}
    for form in screen.page.evaluate(FORMS, urlsplit(address).path):
        sends = tuple(tuple(each) for each in form["sends"] if each[0] not in FRAMEWORK_FIELDS)
        if name_of(form["address"], sends) not in new:
            forms[form["address"], sends] = form["invalid"]
    return forms


def crawl(screen, first):
    waiting, seen, forms = list(first), {None}, {}
    for address in waiting:
        if kind_of(address) in seen:
            continue
        seen.add(kind_of(address))
        waiting += screen.page.evaluate(PARSE, address)
        if forms_on(screen, address).keys() - forms.keys():
            screen.go(address)
            screen.page.evaluate(UNFOLD)
            screen.settled()
            forms |= forms_on(screen, address)
    screen.go("about:blank")
    return forms


def name_of(address, sends):
    route, fields = resolve(urlsplit(address).path), dict(sends).keys()
    adds = {"save-entry": {"_new", "_preset"} & fields, "save_entry": "_entry" not in fields}
    if route.url_name in ("call-move", "encounter-move"):
        return f"{route.url_name}/{route.kwargs['action']}"
    return f"{route.url_name}/new" if adds.get(route.url_name) else route.url_name


def everything():
    models = (
        each for each in apps.get_models() if each._meta.label_lower not in NO_PART_OF_THE_GAME
    )
    return {each._meta.label: list(each._base_manager.order_by("pk").values()) for each in models}


def harm_of(person, address, sends, before):
    writes, data = [], {}

    def watch(execute, sql, *rest):
        writes.append(sql.startswith(("INSERT", "UPDATE", "DELETE")))
        return execute(sql, *rest)

    for name, value in sends:
        data.setdefault(name, []).append(value.replace("\n", "\r\n"))
    with taken_back(), connection.execute_wrapper(watch):
        response = person.browser.post(address, data, headers={"HX-Request": "true"})
        asks = "changes nothing" in response.text or name_of(address, sends) in ASK_FOR_A_CHANGE
        if response.status_code >= 400 and not asks:
            return f"is refused: {response.text}"
        after = everything() if any(writes) else before
    changed = [model for model in before if after[model] != before[model]]
    return changed and f"changes {changed}"


@pytest.mark.parametrize("system", systems())
def test_saving_any_form_untouched_changes_nothing(table, screen, monkeypatch):
    monkeypatch.setattr(CampaignWrite, "dice", SeededDice(0))
    world = World(table)
    leave_no_default(world)
    faults = []
    for role, tool in (("gm", "rewrite"), ("player", "edit")):
        post = f"/posts/{world.ids['post_id']}/tool/?tool={tool}"
        person = getattr(table, role)
        first = [f"/characters/{world.milya}/", f"/characters/{world.milya}/?edit=1", post, "/"]
        forms = crawl(screen(person, "/"), first)
        assert {name_of(*form) for form in forms} >= set(MUST_BE_FOUND[role].split())
        before = everything()
        for (address, sends), invalid in forms.items():
            name = name_of(address, sends)
            if invalid:
                faults.append(f"The {role}'s {name} opens with a wrong {invalid}")
            elif harm := harm_of(person, address, sends, before):
                faults.append(f"The {role}'s {name} {harm}: {dict(sends)}")
    assert not faults, "\n".join(faults)
