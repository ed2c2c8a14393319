import pytest

from campaigns.templatetags.pictures import initials, portrait
from web.markdown.pictures import pictures_in, without_pictures
from web.markdown.rendering import as_html, excerpt

ID = "0b0e7a52-7d0c-4c58-9c1e-5d0f6a7b8c9d"


def test_a_picture_is_drawn_at_page_size_and_links_to_the_whole():
    html = as_html(f'See ![the "old" \\[map\\] <b>](picture:{ID.upper()} "title").')
    assert f'href="/pictures/{ID}/"' in html
    assert f'src="/pictures/{ID}/?size=page"' in html
    assert 'alt="the &quot;old&quot; [map] &lt;b&gt;"' in html


def test_a_picture_inside_a_link_keeps_that_link():
    html = as_html(f"[![map](picture:{ID})](https://example.org/)")
    assert (html.count("<a "), html.count("<img")) == (1, 1)
    assert 'href="https://example.org/"' in html


@pytest.mark.parametrize(
    "text",
    [
        "![x](https://example.org/x.png)",
        "![x](//example.org/x.png)",
        f"![x](/pictures/{ID}/)",
        "![x](data:image/png;base64,AAAA)",
        f"![x](picture:{ID}/../x)",
        f"[x](picture:{ID})",
        f'<img src="/pictures/{ID}/">',
    ],
)
def test_nothing_else_is_drawn_or_counts_as_a_picture(text):
    assert "<img" not in as_html(text)
    assert pictures_in(text) == set()


def test_where_none_can_be_shown_its_words_stand_for_it():
    text = f"Look: ![a *map*](picture:{ID}) ![picture](picture:{ID})"
    assert excerpt(text) == without_pictures(text) == "Look: [picture: a *map*] [picture]"


@pytest.mark.parametrize(
    ("name", "letters"),
    [
        *(("Milya", "M"), ("tom the Red", "TR"), ("Goblin 12", "G12"), ("Zoë O'Hare", "ZO")),
        *(("李明", "李"), ("Ann (copy)", "A"), ("“Éel”", "É"), ("🐺", "🐺"), ("Unit 7341", "U7")),
    ],
)
def test_initials(name, letters):
    assert initials(name) == letters


def test_a_name_stays_text_in_a_portrait():
    assert 'data-initials="&quot;"' in portrait('"')
