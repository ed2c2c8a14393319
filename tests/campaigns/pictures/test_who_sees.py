"""A picture is for the GMs, its uploader, and whoever may read something that holds it."""

from uuid import uuid4

import pytest

from tests.campaigns.pictures.files import added, archive, embedded, unzipped

EVERYONE = {"gm", "player", "other", "spectator"}


def seers(table, picture):
    """Every way to a picture must agree."""
    roles = set()
    for role in EVERYONE:
        person = getattr(table, role)
        ways = {
            person.api.get(f"/api/v1/pictures/{picture}/").status_code == 200,
            person.browser.get(f"/pictures/{picture}/?size=thumb").status_code == 200,
            picture in str(person.get(f"{table.path}pictures/")),
            f"pictures/{picture}.webp" in unzipped(archive(person, table.path)),
        }
        assert len(ways) == 1, role
        roles |= {role} if ways == {True} else set()
    table.outsider.call("GET", f"pictures/{picture}/", status=404)
    return roles


@pytest.fixture
def picture(table):
    return added(table, table.gm)


@pytest.fixture
def posts(table):
    scene = table.gm.post(f"{table.path}scenes/", {"title": "The ford", "text": "Rain."})
    return f"scenes/{scene['id']}/posts/"


def test_one_that_nothing_holds_is_the_uploaders_and_the_gms(table):
    assert seers(table, added(table, table.player)) == {"gm", "player"}


def test_a_whisper_shows_it_to_its_reader_until_it_is_redacted(table, picture):
    whisper = {"text": embedded(picture), "whisper_to": table.other.id}
    event = table.gm.post(f"{table.path}chat/", whisper)["id"]
    assert seers(table, picture) == {"gm", "other"}
    etag = table.other.call("GET", f"pictures/{picture}/")["ETag"]
    cached = {"If-None-Match": etag}
    fresh = table.other.call("GET", f"pictures/{picture}/", status=304, headers=cached)
    assert fresh["Cache-Control"] == "private, no-cache"
    table.gm.post(f"events/{event}/redact/")
    table.other.call("GET", f"pictures/{picture}/", status=404, headers=cached)
    assert seers(table, picture) == {"gm"}


def test_a_post_shows_it_while_it_can_be_read(table, picture, posts):
    post = table.gm.post(posts, {"text": embedded(picture)})
    assert f'src="/pictures/{picture}/?size=page"' in post["html"]
    table.gm.post(f"events/{post['event']}/undo/")
    assert seers(table, picture) == EVERYONE
    table.gm.post(f"events/{post['event']}/redact/")
    assert seers(table, picture) == {"gm"}


def test_an_aside_and_a_hidden_characters_post_keep_theirs(table, picture, posts):
    spy = table.character(table.gm, "Spy", npc=True, hidden=True)
    table.gm.post(posts, {"text": embedded(picture), "character": spy})
    assert seers(table, picture) == {"gm"}
    aside = {"text": embedded(picture), "to": table.player.id}
    table.gm.post(posts, {"text": "Nothing stirs.", "asides": [aside]})
    assert seers(table, picture) == {"gm", "player"}


def test_what_is_edited_out_is_left_to_the_author_who_still_reads_it(table, picture, posts):
    whisper = {"text": embedded(picture), "whisper_to": table.player.id}
    event = table.gm.post(f"{table.path}chat/", whisper)["id"]
    post = table.player.post(posts, {"text": embedded(picture)})["id"]
    table.gm.post(f"events/{event}/redact/")
    table.player.patch(f"posts/{post}/", {"text": "Never mind."})
    assert seers(table, picture) == {"gm", "player"}
    table.undo()
    assert seers(table, picture) == EVERYONE


def test_a_rewrite_shows_its_own(table, picture, posts):
    post = table.player.post(posts, {"text": "I leap."})["id"]
    table.gm.post(f"posts/{post}/rewrite/", {"text": embedded(picture)})
    assert seers(table, picture) == EVERYONE
    table.gm.post(f"posts/{post}/rewrite/", {"text": ""})
    assert seers(table, picture) == {"gm"}


def test_notes_show_it_to_the_owner_and_the_gms_notes_to_nobody(table, picture):
    milya = f"characters/{table.character(table.player, 'Milya')}/"
    table.gm.patch(milya, {"gm_notes": embedded(picture)})
    assert seers(table, picture) == {"gm"}
    table.gm.patch(milya, {"sheet": {"notes": embedded(picture)}})
    table.player.post(f"{milya}duplicate/")
    table.gm.patch(milya, {"owner": table.other.id})
    assert seers(table, picture) == {"gm", "player", "other"}


def test_a_portrait_is_as_hidden_as_its_character(table, picture, posts):
    spy = table.character(table.gm, "Spy", npc=True, hidden=True, portrait=picture)
    assert seers(table, picture) == {"gm"}
    table.gm.patch(f"characters/{spy}/", {"hidden": False})
    assert table.player.get(f"characters/{spy}/")["portrait"] == picture
    assert seers(table, picture) == EVERYONE
    scene = table.gm.post(posts, {"text": "Psst.", "character": spy})["scene"]
    table.gm.post(f"characters/{spy}/rolls/", {"traits": ["Wits"]})
    pages = (table.url, f"/scenes/{scene}/")
    assert picture in table.player.page(pages[1])

    unmasked = added(table, table.gm)
    table.gm.patch(f"characters/{spy}/", {"hidden": True, "portrait": unmasked})
    assert seers(table, picture) == seers(table, unmasked) == {"gm"}
    assert not any(unmasked in table.player.page(page) for page in pages)
    assert "portrait" not in table.log(table.player)


@pytest.mark.parametrize("system", ["storyteller", "unknown", "challenges"])
def test_a_stat_block_passes_its_portrait_to_foes_who_show_it_once_revealed(table, picture):
    table.character(table.player, "Milya")
    entry = table.gm.post(f"{table.path}bestiary/", {"name": "Wight"})["id"]
    table.gm.patch(f"characters/{entry}/", {"portrait": picture})
    copy = table.gm.post(f"{table.path}bestiary/", {"name": "Elder", "copy_of": entry})
    lineup = {"party": True, "foes": [{"name": copy["id"], "count": 2}], "hidden": True}
    fight = table.gm.post(f"{table.path}encounters/", lineup)
    page = f"/encounters/{fight['id']}/"
    assert table.gm.page(page).count(f"{picture}/?size=thumb") >= 2
    assert picture not in table.player.page(page)
    assert seers(table, picture) == {"gm"}
    table.gm.patch(f"characters/{fight['hidden'][0]}/", {"hidden": False})
    assert picture in table.player.page(page)
    assert seers(table, picture) == EVERYONE


def test_a_cover_is_everyones_until_it_is_undone(table, picture):
    table.player.patch(table.path, {"cover": picture}, status=403)
    assert table.gm.patch(table.path, {"cover": picture})["cover"] == picture
    assert all(picture in table.spectator.page(page) for page in ("/", table.url))
    table.gm.patch(table.path, {"name": "Another name"})
    assert seers(table, picture) == EVERYONE
    table.gm.post(f"events/{table.events(table.gm)[1]['id']}/undo/")
    assert seers(table, picture) == {"gm"}


def test_a_guessed_id_is_refused_like_one_that_names_nothing(table, picture, posts):
    player = table.player
    milya = f"characters/{table.character(player, 'Milya')}/"
    post = f"posts/{player.post(posts, {'text': 'I wait.'})['id']}/"

    def refusals(guess):
        text = embedded(guess)
        tries = (
            ("POST", f"{table.path}chat/", {"text": text}),
            ("POST", posts, {"text": f"`{embedded(guess.upper())}`"}),
            ("POST", posts, {"asides": [{"text": text}]}),
            ("POST", posts.replace("posts", "talk"), {"text": text}),
            ("PATCH", post, {"text": text}),
            ("PATCH", milya, {"sheet": {"notes": text}}),
            ("PATCH", milya, {"portrait": guess}),
            ("POST", f"{table.path}characters/", {"name": "Thief", "portrait": guess}),
        )
        return [player.call(*each, status=400).text.replace(guess, "") for each in tries]

    assert refusals(picture) == refusals(str(uuid4()))
    assert seers(table, picture) == {"gm"}


def test_an_id_that_gets_into_a_text_unchecked_opens_nothing(table, picture):
    thief = table.character(table.player, "Thief", {"notes": embedded(picture)})
    table.gm.patch(f"characters/{thief}/", {"sheet": {"notes": f"{embedded(picture)} Seen."}})
    table.gm.post(f"characters/{thief}/duplicate/")
    table.player.patch(f"characters/{thief}/", {"name": embedded(picture)})
    assert seers(table, picture) == {"gm"}


def test_what_was_taken_back_cannot_be_typed_in_again(table, picture):
    milya = f"characters/{table.character(table.player, 'Milya')}/"
    notes = {"sheet": {"notes": embedded(picture)}}
    table.gm.patch(milya, notes)
    table.undo()
    table.player.patch(milya, notes, status=400)


def test_a_picture_stays_in_its_own_campaign(table, picture):
    own = f"campaigns/{table.gm.post('campaigns/', {'name': 'Own', 'system': 'unknown'})['id']}/"
    table.gm.post(f"{own}chat/", {"text": embedded(picture)}, status=400)
    table.gm.patch(own, {"cover": picture}, status=400)


def test_viewing_as_a_player_hides_it_and_leaving_ends_even_an_uploaders_sight(table, picture):
    table.gm.submit(f"{table.url}members/{table.player.id}/view-as/")
    table.gm.page(f"/pictures/{picture}/", 404)
    own = added(table, table.player)
    table.player.delete(f"{table.path}members/{table.player.id}/")
    table.player.call("GET", f"pictures/{own}/", status=404)
