import pytest

from web.markdown.rendering import as_html, as_words, excerpt, mentions_drawn
from web.markdown.spoilers import CLOSE, OPEN


def drawn(text, **options):
    html = as_html(text, **options).replace(OPEN, "[").replace(CLOSE, "]")
    return html.replace("<p>", "").replace("</p>", "").strip()


@pytest.mark.parametrize(
    ("text", "html"),
    [
        ("It was ||the *miller*||.", "It was [the <em>miller</em>]."),
        ("||a|| b ||c|| d || e", "[a] b [c] d || e"),
        ("||one\n\ntwo|| three", "[one]\n[two] three"),
        ("*a ||b* c||", "<em>a [b]</em>[ c]"),
        ("||a *b|| c*", "[a <em>b c</em>]"),
        (r"\||a|\| `||b||`", "||a|| <code>||b||</code>"),
        ("||<b>||", "[&lt;b&gt;]"),
    ],
)
def test_a_spoiler_hides_all_between_its_marks(text, html):
    assert drawn(text) == html


def test_a_spoiler_stays_hidden_in_a_text_that_is_shown_as_typed():
    assert drawn(">" * 40 + " ||the miller||").endswith("&gt; [the miller]")


def test_no_excerpt_gives_a_spoiler_away():
    assert "miller" not in as_words("Type `||`. It was ||the miller||.")
    assert as_words("It was ||the\n\nmiller||.") == "It was (spoiler)."
    assert excerpt(f"It was ||{'the miller ' * 200}||.") == "It was (spoiler)."


@pytest.mark.parametrize(
    ("text", "keys"),
    [
        ("@Pia's turn, (@ZOË) and _@Old_Tom_.", {"pia", "zoe", "oldtom"}),
        ("@Jean-Luc… @李明。", {"jeanluc", "李明"}),
        (r"pia@example.org https://example.org/@pia \@Pia `@Pia` @ Pia", set()),
        ("> @Pia said\nso\n\n@Otto", {"otto"}),
    ],
)
def test_a_mention_is_a_name_after_an_at_sign_outside_code_and_quotes(text, keys):
    assert mentions_drawn(text) == keys


def test_only_a_name_that_means_someone_is_marked():
    assert drawn("@Pia @Nobody", mentioned={"pia"}) == '<b class="mention">@Pia</b> @Nobody'
