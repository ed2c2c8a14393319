from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from tests.standing.areas.pictures import Download
from tests.standing.random_campaigns import NAMES, deed
from tests.standing.routes import GM, MEMBERS, OWNER, PLAYERS, Deed, address
from transfer.journal.folder import zip_of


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
    world.torn_out = table.player.post(pages, {"title": secret("Torn", "player")})["id"]
    table.player.delete(f"pages/{world.torn_out}/")


ONLY_IN_A_BROWSER = {"It draws a form.": "new-page page-editor preview-page import-pages"}
BESIDE = {"_beside": ""}
NOTE = zip_of("Rumours.md", b"Many.")


def readings():
    return [
        Deed(MEMBERS, "GET pages", "GET journal"),
        Deed(MEMBERS, "GET pages", "GET journal", form={"q": "hush"} | BESIDE),
        Deed(MEMBERS, "GET pages", "GET journal", {"deleted": "true"}),
        Deed(MEMBERS, "GET page", "GET page"),
        Deed(MEMBERS, "GET page-links", "GET page", form=BESIDE),
        Deed(OWNER, "GET page-history", "GET page-revisions"),
        Deed(MEMBERS, "GET link-targets", "GET link-targets"),
        Deed(OWNER, page="GET page-editor"),
        Deed(PLAYERS, page="GET new-page"),
        Deed(GM, page="GET import-pages"),
        Download(MEMBERS, "GET export-pages", "GET export-pages"),
    ]


class Upload(Deed):
    def by_api(self, world, person):
        client = person.api if person else Client()
        return client.post(address("api:import-pages", world.ids), NOTE, "application/zip")

    def by_page(self, world, person):
        self.form = {"file": SimpleUploadedFile("notes.zip", NOTE)}
        return super().by_page(world, person)


def doings(world):
    other = world.table.other.id
    return [
        Deed(PLAYERS, "POST pages", "POST create-page", {"title": "Rumours", "text": "Many."}),
        Deed(OWNER, "PATCH page", "POST save-page", {"text": "Cold."}),
        Deed(OWNER, "PATCH page", "POST share-page", {"shown_to": [other]}, {"_readers": other}),
        Deed(OWNER, "PATCH page", "POST revert-page", {"text": "As it was."}),
        Deed(OWNER, "DELETE page", "POST delete-page"),
        Deed(OWNER, "POST restore-page", "POST restore-page", ids={"page_id": world.torn_out}),
        Deed(GM, "POST show-page", "POST show-page", {"to": [other]}, {"to": other}),
        Deed(GM, "POST show-picture", "POST show-picture"),
        Deed(MEMBERS, page="POST preview-page", form={"text": "[[The inn]]"}),
        Upload(GM, "POST import-pages", "POST import-pages"),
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


@deed("DELETE page", 0.3, leads_to=("POST restore-page",))
def delete_a_page(play):
    return *_a_page(play), {}


@deed("POST restore-page", 0.3)
def restore_a_page(play):
    return *_a_page(play, deleted=True), {}


@deed("POST show-page", 0.5)
def show_a_page(play):
    return play.gm, _a_page(play)[1], {"to": play.pick(("all", [play.table.player.id]))}


@deed("POST show-picture", 0.2)
def show_a_picture(play):
    picture = play.pick(play.campaign.pictures.order_by("created", "id"))
    return play.gm, {"picture_id": picture.id}, {"to": [play.table.other.id]}


@deed("POST import-pages", 0.2)
def bring_in_a_note(play):
    return play.gm, {}, zip_of(f"Note {play.moves}.md", b"---\naliases: Milya\n---\n%%Hush%%")
