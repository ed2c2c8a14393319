import pytest
from django.urls import reverse


@pytest.fixture
def system():
    return "unknown"


@pytest.fixture
def scene(table):
    table.character(table.player, "Ann", {"attributes": {"wits": 3}})
    return table.gm.post(f"{table.path}scenes/", {"title": "The ford", "text": "Rain."})["id"]


@pytest.fixture
def posted(table, scene):
    def post(**roll):
        body = {"text": "I look.", "roll": {"traits": ["Wits"], **roll}}
        return table.player.post(f"scenes/{scene}/posts/", body)["id"]

    return post


def supersede(table, post, **fields):
    form = {"roll.typed": "wits", "roll.needed": "", "roll.visibility": "public"} | fields
    table.gm.submit(reverse("supersede", args=[post]), form)
    return table.gm.get(f"posts/{post}/")["roll"]


@pytest.mark.parametrize("visibility", ["gm", "blind"])
def test_the_new_roll_is_as_secret_as_the_first(table, posted, visibility):
    post = posted(visibility=visibility)
    roll = supersede(table, post)
    assert roll["visibility"] == visibility
    assert table.player.get(f"posts/{post}/")["roll"]["id"] == roll["id"]
    assert "replace" not in table.log(table.other)
    assert 'value="public"' not in table.gm.page(
        reverse("post-tool", args=[post]) + "?tool=supersede"
    )


def test_a_roll_without_a_character_stays_its_rollers(table, scene):
    body = {"roll": {"typed": "2d6", "visibility": "gm"}}
    post = table.other.post(f"scenes/{scene}/posts/", body)["id"]
    roll = supersede(table, post, **{"roll.typed": "2d6"})
    assert table.other.get(f"posts/{post}/")["roll"]["id"] == roll["id"]
    assert table.player.get(f"posts/{post}/")["roll"] is None


@pytest.mark.parametrize(
    ("fields", "need"), [({}, 2), ({"roll.needed": "1"}, 1), ({"roll.typed": "wits 3"}, 3)]
)
def test_it_needs_what_the_first_did_unless_the_gm_says_otherwise(table, posted, fields, need):
    assert supersede(table, posted(needed=2), **fields)["against"] == f"needs {need}"


def test_the_odds_beforehand_use_that_need_and_only_for_a_gm(table, posted):
    post = posted(needed=4)
    ann = table.gm.get(f"posts/{post}/")["character"]
    query = {"roll.typed": "wits", "_character": ann, "_supersedes": post}
    url = reverse("preview-post-roll", args=[table.id], query=query)
    assert "needs 4" in table.gm.page(url)
    assert "needs 4" not in table.player.page(url)


def test_a_hidden_need_stays_hidden(table, scene):
    post = table.player.post(f"scenes/{scene}/posts/", {"text": "I look."})["id"]
    table.gm.post(f"posts/{post}/roll/", {"traits": ["Wits"], "hidden_difficulty": 4})
    assert supersede(table, post)["against"] == "needs 4"
    assert table.player.get(f"posts/{post}/")["roll"].keys().isdisjoint({"against", "outcome"})


def test_the_old_card_in_the_log_says_that_it_is_replaced(table, posted):
    post = posted()
    old = table.gm.get(f"posts/{post}/")["roll"]["id"].replace("-", "")
    supersede(table, post)
    card = table.other.page(table.url).partition(f'id="card-{old}"')[2].partition("</article>")[0]
    assert "is replaced" in card


def test_redacting_a_post_takes_the_rolls_made_on_it_since(table, posted):
    post = posted()
    roll = supersede(table, post)
    table.gm.post(f"events/{table.gm.get(f'posts/{post}/')['event']}/redact/")
    table.player.get(f"rolls/{roll['id']}/", status=404)
    assert "Ann's post" not in table.log(table.player)


def test_a_remembered_audience_alone_asks_for_no_roll(table, scene):
    table.player.submit(reverse("post", args=[scene]), {"text": "Hm.", "roll.visibility": "gm"})
    assert "Hm." in table.log(table.other)
