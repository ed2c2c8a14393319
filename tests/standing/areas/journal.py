from tests.standing.random_campaigns import NAMES, deed
from tests.standing.routes import MEMBERS, OWNER, PLAYERS, Deed


def furnish(world):
    table, ids, secret = world.table, world.ids, world.secret
    gm, pages = table.gm, f"{table.path}pages/"
    clue = {name: secret(f"Clue{name}", "other") for name in ("title", "folder")}
    clue |= {"tags": [secret("Cluetag", "other")], "shown_to": [table.other.id]}
    gm.post(pages, clue | {"text": f"[[The inn]] {secret('Cluetext', 'other')}"})
    gm.post(pages, {"title": secret("Lair"), "text": "Under [[The inn]]."})
    inn = {"title": "The inn", "text": "Warm.", "shown_to": "all"}
    ids["page_id"] = table.player.post(pages, inn)["id"]
    text = f"Warm. [[Ferryman]]\n\n:::gm\n{secret('Cellar')} [[HushLair]]\n:::"
    gm.patch(f"pages/{ids['page_id']}/", {"text": text})


def readings():
    return [
        Deed(MEMBERS, "GET pages"),
        Deed(MEMBERS, "GET page", "GET page"),
    ]


def doings(world):
    return [
        Deed(PLAYERS, "POST pages", body={"title": "Rumours", "text": "Many."}),
        Deed(OWNER, "PATCH page", body={"text": "Cold."}),
        Deed(OWNER, "DELETE page"),
    ]


def _audience(play):
    return play.pick(("gm", "all", [play.table.player.id], [play.table.other.id]))


def _a_page(play, **only):
    pages = play.campaign.pages.filter(**{"deleted": False, **only}).order_by("created", "id")
    page = play.pick(pages)
    return play.pick((play.gm, play.person(page.author_id))), {"page_id": page.id}


def _text(play, person):
    block = f"\n\n:::gm\n{play.pick(NAMES)}\n:::" if person is play.gm and play.often() else ""
    return f"{play.prose()} [[{play.pick(NAMES)}]]{block}"


@deed("POST pages", leads_to=("PATCH page", "DELETE page"))
def write_a_page(play):
    person = play.pick((play.gm, play.table.player))
    page = {"title": play.pick(NAMES), "folder": play.pick(("", "Places/大理")), "tags": ["clue"]}
    return person, {}, page | {"text": _text(play, person), "shown_to": _audience(play)}


@deed("PATCH page")
def edit_a_page(play):
    person, ids = _a_page(play)
    edit = {"title": play.pick(NAMES), "text": _text(play, person), "shown_to": _audience(play)}
    return person, ids, edit


@deed("DELETE page", 0.3)
def delete_a_page(play):
    return *_a_page(play), {}
