import re
import sys
from html import unescape
from uuid import uuid4

import pytest
from django.db import connection
from markdown_it.renderer import RendererHTML

from rules.values import limits
from tests.cast import Table
from web.markdown import rendering as markdown
from web.markdown.rendering import as_html, as_words, excerpt


@pytest.mark.parametrize(
    "text",
    [
        "<script>alert(1)</script>",
        '<img src=x onerror="alert(1)">',
        '<button hx-post="/sign-out/">Press</button>',
        "[press](javascript:alert(1))",
        "[press](JaVaScRiPt:alert(1))",
        "[press](&#106;avascript:alert(1))",
        "<javascript:alert(1)>",
        "[press](data:image/png;base64,AAAA)",
        "[Tom]: Run!",
    ],
)
def test_markup_and_script_links_stay_text(text):
    inside = as_html(text).strip().removeprefix("<p>").removesuffix("</p>")
    assert "<" not in inside
    assert inside.replace("&lt;", "<").replace("&gt;", ">") == text.replace("&#106;", "j")


def test_markdown_is_drawn_and_a_line_break_is_kept():
    html = as_html("# Dusk\n\n*One*\ntwo [map](https://example.com/)\n\na|b\n-|-\n1|2")
    for part in ("<h3>Dusk</h3>", "<em>One</em><br>", 'href="https://example.com/"', "<td>2</td>"):
        assert part in html


def test_a_picture_is_a_link_so_that_its_host_learns_of_no_reader():
    assert "<img" not in as_html("![map](https://example.com/map.png)")


def test_a_small_text_makes_no_vast_page():
    table = "|a" * 200 + "\n" + "|-" * 200 + "\n" + "x\n" * 200
    assert len(as_html(table)) < 5 * len(table)


def test_an_excerpt_is_plain_words():
    assert excerpt("# Dusk\n\nThe **mill**\nis `dark`.") == "Dusk The mill is dark."


def filled(unit, start=""):
    return start + unit * ((limits.TEXT - len(start)) // len(unit))


@pytest.mark.parametrize(
    "text",
    [
        filled("a\n", ">" * 19 + "a\n"),
        ">" * 15 + "a\n" * 900,
        filled(">" * 15 + "a\n\n"),
        filled("- " * 7 + "a\n"),
        ">" * 40 + "a",
        filled("[a"),
        filled("a", "[a](" * 32),
        filled("*a_ "),
        filled("<a@b.c>"),
        filled("&a"),
    ],
    ids=lambda text: text[:24],
)
def test_markup_that_would_cost_more_than_its_length_is_shown_as_typed(text):
    html = as_html(text)
    assert set(re.findall(r"<(\w+)", html)) <= {"p", "br"}
    assert unescape(re.sub(r"</?p>|<br>", "", html)).split() == text.split()
    assert as_words(text).split() == text.split()


@pytest.mark.parametrize(
    ("text", "tag"),
    [
        (filled("**Tom:** I *really* think that we should [leave](/away/) before dark.\n"), "<em>"),
        (filled("- a sword of some length, and a rope\n"), "<li>"),
        (filled("| Sword | 3 | a long blade, well kept and oiled |\n", "a|b|c\n-|-|-\n"), "<td>"),
        ("|a" * 10 + "\n" + "|-" * 10 + "\n" + ("|1" * 10 + "\n") * 100, "<td>"),
        (">" * 16 + "a", "<blockquote>"),
    ],
    ids=["speech", "list", "table", "figures", "quotes"],
)
def test_what_people_write_is_drawn_at_any_length(text, tag):
    assert tag in as_html(text)


def test_the_cache_is_bounded_in_bytes():
    for number in range(70):
        as_html(f"{number}🎲" + "<" * 49_000)
    kept = markdown._post_html.cache.values()
    assert markdown.CACHE_BYTES / 2 < sum(map(sys.getsizeof, kept)) <= markdown.CACHE_BYTES


def test_no_post_is_drawn_under_the_write_lock(transactional_db, monkeypatch):
    table, locked = Table(), []
    render = RendererHTML.render

    def watched(*arguments):
        locked.append(connection.in_atomic_block)
        return render(*arguments)

    def write(person, method, path, body):
        markdown._post_html.cache.clear()
        headers = {"Idempotency-Key": uuid4().hex} if keyed else {}
        if keyed and method == "PATCH":
            headers = {"If-Match": person.call("GET", path)["ETag"]}
            markdown._post_html.cache.clear()
        locked.clear()
        answer = person.call(method, path, body, headers=headers).json()
        assert set(locked) == {False}, path
        return answer

    monkeypatch.setattr(RendererHTML, "render", watched)
    table.character(table.player, "Milya")
    opened = table.gm.post(f"{table.path}scenes/", {"title": "The ford", "text": "Rain."})
    scene, roll = f"scenes/{opened['id']}/", {"traits": ["Dexterity"]}
    for keyed in (False, True):  # noqa: B007
        write(table.player, "POST", f"{scene}talk/", {"text": "Hello"})
        write(table.player, "POST", f"{scene}posts/", {"asides": [{"text": "Psst"}]})
        made = write(table.player, "POST", f"{scene}posts/", {"text": " Go ", "plans": ["Swim"]})
        post = f"posts/{made['id']}/"
        write(table.player, "PATCH", post, {"text": "Run"})
        write(table.gm, "POST", f"{post}rewrite/", {"text": "She falls"})
        write(table.player, "POST", f"{post}roll/", roll)
        write(table.gm, "POST", f"{post}supersede/", roll)
        write(table.gm, "POST", f"plans/{made['plans'][0]['id']}/answer/", {"note": "Easy"})
    table.player.submit(f"/{scene}say/", {"text": "Hi"}, headers={"Idempotency-Key": "1"})
    assert True not in locked
