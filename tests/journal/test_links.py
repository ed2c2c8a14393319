import io
import re
import zipfile

import pytest

from tests.transfer.files import download
from tests.transfer.test_journal import taken_out
from web.markdown.links import Link
from web.markdown.rendering import as_html, as_words


def links(person, path):
    text = person.page(f"/{path}").split("<article")[1].split("</article")[0]
    return re.findall(r'class="linked" href="/([^"]+)">([^<]+)', text)


@pytest.mark.parametrize(
    "text",
    ["[[2d6]]", "[[ d20+3]]", "[[/r 5d10]]", "[[{3d6}>4]]", "`[[Inn]]`", "\\[[Inn]]", "[[ ]]"],
)
def test_dice_and_code_are_no_link(text):
    everywhere = dict.fromkeys(("2d6", "d20+3", "/r 5d10", "inn", ""), Link("/x/"))
    html = as_html(text, everywhere)
    assert "<a" not in html
    assert "[[" in html


def test_a_links_words_stay_text():
    html = as_html('[[A & "b"|<i>]] [[<b>]]', {'a & "b"': Link("/x/")})
    assert html == '<p><a class="linked" href="/x/">&lt;i&gt;</a> &lt;b&gt;</p>\n'
    assert as_words("To [[Inn|the inn]].") == "To the inn."


def test_a_link_to_what_one_cannot_see_reads_like_one_to_nothing(table, write):
    inn = write("Inn", "[[lair]], [[Spy]], [[zoe|her]]", shown_to="all")
    zoe = table.character(table.player, "Zoë")
    before = table.player.page(f"/{inn}")
    lair, spy = write("Lair"), table.character(table.gm, "Spy", npc=True, hidden=True)
    assert table.player.page(f"/{inn}").split("<main")[1] == before.split("<main")[1]
    assert "lair, Spy, <a" in before
    sheets = [(f"characters/{spy}/", "Spy"), (f"characters/{zoe}/", "her")]
    assert links(table.gm, inn) == [(lair, "lair"), *sheets]
    offered = table.player.get(f"{table.path}link-targets/?q=")["results"]
    assert [each["link"] for each in offered] == ["[[Inn]]", "[[Zoë]]"]


def test_links_survive_a_rename_and_tell_no_secret_name(table, write):
    inn, lair = write("Inn", "[[Lair]] [[Mila]]", shown_to="all"), write("Lair")
    mila = table.character(table.player, "Mila")
    table.gm.patch(lair, {"title": "Crypt"})
    table.player.patch(f"characters/{mila}/", {"name": "Milya"})
    assert "Crypt" not in table.player.page(f"/{inn}")
    table.gm.post(f"{lair}show/")
    assert links(table.player, inn) == [(lair, "Crypt"), (f"characters/{mila}/", "Milya")]
    assert "Inn" in table.player.page(f"/characters/{mila}/")


def test_a_player_cannot_guess_what_a_hidden_character_was_called(table, write):
    lich = table.character(table.gm, "The lich", npc=True, hidden=True)
    table.gm.patch(f"characters/{lich}/", {"name": "Old man", "hidden": False})
    guess = write("Guess", "[[The lich]]", by=table.player)
    table.player.post(f"{table.path}chat/", {"text": "[[The lich]]"})
    assert links(table.player, guess) == []
    assert 'class="linked"' not in table.player.page(table.url)


def test_what_links_back_is_only_what_the_reader_can_read(table, write):
    inn = write("Inn", shown_to="all")
    write("Road", "To the [[inn#Rooms]].", shown_to="all")
    write("Yard", "Mud.\n:::gm\nA tunnel to the [[Inn]].\n:::", shown_to="all")
    write("Manual", "Write `[[Inn]]`.", shown_to="all")
    write("Lair", "[[Inn]]")

    def back(person):
        return [each["title"] for each in person.get(f"{inn}links/")["linked_from"]]

    assert (back(table.gm), back(table.player)) == (["Lair", "Road", "Yard"], ["Road"])


def test_namesakes_are_told_apart_by_their_folders(table, write):
    first, second = write("Inn", folder="North"), write("Inn", folder="South")
    offered = table.gm.get(f"{table.path}link-targets/?q=in")["results"]
    both = write("Road", " ".join(each["link"] for each in offered))
    assert links(table.gm, both) == [(first, "Inn"), (second, "South/Inn")]


def test_posts_talk_and_notes_link_for_those_who_may_follow(table, write):
    clue, said = write("Clue", shown_to=[table.player.id]), "**See** [[Clue]]"
    scene = table.gm.post(f"{table.path}scenes/", {"title": "Ford", "text": said})["id"]
    table.gm.post(f"{table.path}chat/", {"text": said})
    mila = table.character(table.player, "Mila", {"notes": said})
    for url in (table.url, f"/scenes/{scene}/", f"/characters/{mila}/"):
        assert f'<strong>See</strong> <a class="linked" href="/{clue}">' in table.player.page(url)
        assert clue not in table.other.page(url)
    assert "<strong>See</strong> Clue" in table.other.page(table.url)


def handed_out(table, person, page):
    """Every form in which a page's Markdown leaves."""
    with zipfile.ZipFile(io.BytesIO(taken_out(person, table.path))) as folder:
        notes = [folder.read(name).decode() for name in folder.namelist()]
    paths = (page, f"{table.path}pages/", f"{table.path}export/")
    return [" ".join(notes), *(person.call("GET", path).text for path in paths)]


def test_a_pages_source_names_nothing_that_reading_it_does_not(table, write):
    write("Forgery", shown_to=[table.player.id])
    lich = table.character(table.gm, "Lich", npc=True, hidden=True)
    text = "[[Forgery|A *note*]] from [[Lich]], [[Nothing|unsigned]]. `[[a|b]]`"
    inn = write("Inn", text, shown_to="all")
    table.gm.patch(f"characters/{lich}/", {"name": "Old man", "hidden": False})
    assert table.other.get(inn)["text"] == r"A \*note\* from [[Old man]], unsigned. `[[a|b]]`"
    for each in handed_out(table, table.other, inn):
        assert ("unsigned" in each, "Forgery" in each, "Lich" in each) == (True, False, False)
    assert table.other.get(f"{table.path}search/?q=forgery")["results"] == []
    assert all("[[Forgery|" in each for each in handed_out(table, table.player, inn))
    assert table.gm.get(inn)["text"] == text


def test_a_worded_link_in_talk_or_a_post_names_a_page_only_to_its_readers(table, write):
    write("The forgery", shown_to=[table.player.id])
    text = "See [[The forgery|a *note]]."
    table.gm.post(f"{table.path}chat/", {"text": text})
    scene = table.gm.post(f"{table.path}scenes/", {"title": "The mill", "text": text})["id"]
    paths = [f"scenes/{scene}/{each}/" for each in ("posts", "export")]
    paths += [table.path + each for each in ("events/", "events/export/")]

    for path in paths:
        assert "forgery" not in table.other.call("GET", path).text
    assert "[[The forgery|" in table.player.call("GET", paths[0]).text
    assert table.other.get(f"{table.path}search/?q=forgery")["results"] == []
    assert "See a *note." in table.other.get(paths[0])["results"][0]["html"]


def test_the_heading_that_a_worded_link_leads_to_is_in_nothing_that_a_player_gets(table):
    link = "Ask [[Keeper#is the murderer|the keeper]] in [[Room #3|his room]]."
    for title in ("Keeper", "Room", "Room #3", "Inn"):
        made = table.gm.post(
            f"{table.path}pages/", {"title": title, "text": link, "shown_to": "all"}
        )
    table.gm.post(f"{table.path}chat/", {"text": link})
    told = "Ask [[Keeper|the keeper]] in [[Room #3|his room]]."
    assert table.player.get(f"pages/{made['id']}/")["text"] == told
    assert table.events(table.player)[0]["text"] == told
    assert table.player.page(table.url).count(">the keeper</a>") == 1
    assert "murderer" not in download(table.player, table.path).decode()
