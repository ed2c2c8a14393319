import pytest

from web.markdown import as_html, excerpt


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
