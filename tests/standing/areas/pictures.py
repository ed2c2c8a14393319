"""Pictures, and the archive that holds them."""

from dataclasses import dataclass

from django.http import HttpResponse
from django.test import Client

from tests.campaigns.pictures.files import added, drawn, embedded, unzipped
from tests.standing.random_campaigns import deed
from tests.standing.routes import GM, MEMBERS, OWNER, PLAYERS, Deed, address


class Download(Deed):
    """Its answer is a file, which gives way to a text that tells what is in it."""

    def by_api(self, world, person):
        return _in_words(super().by_api(world, person))

    def by_page(self, world, person):
        return _in_words(super().by_page(world, person))


def _in_words(answer):
    match answer.get("Content-Type"):
        case "image/webp":
            return HttpResponse(answer["ETag"])
        case "application/zip":
            files = unzipped(answer.getvalue())
            texts = [data.decode() for name, data in files.items() if not name.endswith(".webp")]
            return HttpResponse("\n".join([*texts, *files]))
    return answer


@dataclass
class Upload(Deed):
    def by_api(self, world, person):
        client = person.api if person else Client()
        return client.post(address("api:pictures", world.ids), drawn(), "image/png")

    def by_page(self, world, person):
        client = person.browser if person else Client()
        return client.post(address("add-picture", world.ids), drawn(), "image/png")


def furnish(world):
    table, gm = world.table, world.table.gm
    face = world.ids["picture_id"] = added(table, table.player)
    table.player.patch(f"characters/{world.milya}/", {"portrait": face})
    unused, spy, clue = (added(table, gm) for _ in range(3))
    gm.patch(f"characters/{world.spy}/", {"portrait": spy})
    aside = {"text": embedded(clue), "to": table.other.id}
    gm.post(f"scenes/{world.ids['scene_id']}/posts/", {"asides": [aside]})
    world.secrets |= {unused: {"gm"}, spy: {"gm"}, clue: {"gm", "other"}}


def readings():
    return [
        Deed(MEMBERS, "GET pictures", "GET pictures"),
        Download(MEMBERS, "GET picture", "GET picture"),
        Download(MEMBERS, "GET archive", "GET archive"),
    ]


def doings(world):
    return [
        Upload(PLAYERS, "POST pictures", "POST add-picture"),
        Deed(OWNER, "DELETE picture", "POST delete-picture"),
        Deed(GM, "PATCH campaign", "POST change_campaign", {"cover": world.ids["picture_id"]}),
    ]


@deed("POST pictures", 0.1, lasting=True)
def add_a_picture(play):
    """Another is put to use on the way, so that there is something to export."""
    picture, (_, ids) = added(play.table, play.gm), play.someone()
    changes = {"portrait": picture, "sheet": {"notes": embedded(picture)}}
    play.gm.api.patch(address("api:character", ids), changes, "application/json")
    play.gm.api.patch(f"/api/v1/{play.path}", {"cover": picture}, "application/json")
    return play.pick((play.gm, play.table.player)), {}, drawn()


@deed("DELETE picture", 0.1, lasting=True)
def delete_a_picture(play):
    return play.gm, {"picture_id": added(play.table, play.table.player)}, {}
