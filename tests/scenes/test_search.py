"""Search reads words as people type them, and its index follows every change."""

from importlib import import_module
from types import SimpleNamespace
from urllib.parse import quote

import pytest
from django.apps import apps
from django.db import connection

from campaigns.deletion import purge
from campaigns.models import Event
from characters.models import Character
from scenes.models import Plan, Post, Scene
from scenes.search import index, results
from scenes.search.terms import SearchTerms
from tests.transfer.files import download, imported

LOCK = "Zoë tries the rusty **padlock**, twice. 剣術"


def found(person, path, typed):
    return [hit["kind"] for hit in person.get(f"{path}search/?q={quote(typed)}")["results"]]


def indexed(table, model, word):
    """What the index itself says."""
    return index.candidates(model, table.campaign.id, [word])


@pytest.mark.parametrize(
    ("typed", "holds"),
    [
        *((each, True) for each in ("zoe", "ZOË", "padlock,", "twice, zoe?", "adlo", "剣術", "z")),
        *((each, True) for each in ('"rusty padlock"', "“padlock twice” zoe", '"rusty pad', "**")),
        *((each, False) for each in ('"padlock rusty"', "zoe dragon", "r_sty", "a%k", 'NOT "')),
    ],
)
def test_words_and_phrases_are_read_as_typed(typed, holds):
    assert SearchTerms(typed).within(LOCK) == holds


def test_every_kind_of_text_is_found_as_people_type_it(table, week):
    week.gm.post(f"{table.path}scenes/", {"title": LOCK, "text": "Rain."})
    week.post(week.pia, LOCK)
    week.post(week.otto, "I wait.", plans=[LOCK])
    week.gm.post(f"{table.path}chat/", {"text": LOCK})
    for typed in ("zoe", '"rusty padlock"', "padlock, twice", "adlo", "剣術", "zo padlock"):
        kinds = found(week.pia, table.path, typed)
        assert (kinds.count("action"), set(kinds)) == (2, {"scene", "action", "log"}), typed
    for typed in ('"padlock rusty"', "r_sty", '"', "a\x01b", "zoe* OR NEAR(x"):
        assert found(week.pia, table.path, typed) == [], typed
    assert "<mark>Zoë</mark> tries" in week.pia.page(f"{table.url}search/?q=zoe")


def test_the_snippet_holds_the_match_though_folding_shortens_the_text():
    terms = SearchTerms("ספר")
    pieces = list(terms.marked(terms.snippet("שָׁלוֹם " * 200 + "סֵפֶר " + "עוֹד " * 200)))
    assert [piece for piece, matches in pieces if matches] == ["סֵפֶר"]


def test_words_may_be_spread_over_a_post_its_plan_and_the_answer(table, week):
    post = week.post(week.pia, "Lantern", plans=["Ferry"])
    answer = {"roll": {"typed": "stealth 8"}, "odds": "words", "note": "Sluice"}
    week.gm.post(f"plans/{post['plans'][0]['id']}/answer/", answer)
    assert found(week.pia, table.path, "lantern ferry sluice stealth") == ["action"]
    assert "action" in found(week.gm, table.path, "difficulty")
    assert found(week.pia, table.path, "difficulty") == []


def test_the_index_follows_an_edit_its_undoing_an_import_and_a_deletion(table, week):
    post = week.post(week.pia, "Lantern", plans=["Ferry"])
    week.pia.patch(f"posts/{post['id']}/", {"text": "Candle"})
    assert (indexed(table, Post, "lantern"), len(indexed(table, Post, "candle"))) == ([], 1)
    table.undo()
    assert (indexed(table, Post, "candle"), len(indexed(table, Post, "lantern"))) == ([], 1)
    week.gm.post(f"{table.path}chat/", {"text": "Lantern"})
    copy = imported(week.gm, download(week.gm, table.path))
    purge(table.campaign.id)
    assert [indexed(table, model, "lantern") for model in (Post, Event)] == [[], []]
    assert found(week.gm, copy, "lantern") == ["log", "action"]
    assert found(week.gm, copy, "ferry") == ["action"]
    assert "scene" in found(week.gm, copy, "mill")


def test_a_word_too_common_for_the_index_is_found_all_the_same(table, week, monkeypatch):
    for person in (week.pia, week.otto):
        week.post(person, "Lantern")
        person.post(f"{table.path}chat/", {"text": "Lantern"})
    monkeypatch.setattr(index, "MOST_CANDIDATES", 1)
    assert indexed(table, Post, "lantern") is None
    assert found(week.pia, table.path, "lantern") == ["log", "action"] * 2


def test_an_upgrade_folds_what_was_stored_and_mends_its_names(table, week):
    week.post(week.pia, "Zoë", plans=["Déjà vu"])
    week.gm.post(f"{table.path}chat/", {"text": "Zoë"})
    Event.objects.filter(kind="chat").update(words="zoë")
    for model in (Scene, Post, Plan):
        model.objects.update(words="")
    Character.objects.filter(name="Tom").update(name="\u202eTom")
    import_module("scenes.migrations.0002_words").mend(apps, SimpleNamespace(connection=connection))
    assert found(week.pia, table.path, "zoe") == ["log", "action"]
    assert found(week.pia, table.path, "deja") == ["action"]
    assert "scene" in found(week.pia, table.path, "mill")
    assert Character.objects.filter(name="Tom").exists()


@pytest.mark.only_on("sqlite")
def test_an_index_that_has_lost_a_trigger_is_passed_over_until_it_is_rebuilt(table):
    connection.cursor().execute("DROP TRIGGER search_campaigns_event_insert")
    table.gm.post(f"{table.path}chat/", {"text": "Lantern"})
    assert indexed(table, Event, "lantern") is None
    assert found(table.player, table.path, "lantern") == ["log"]
    index.install()
    assert indexed(table, Event, "lantern") == [Event.objects.get().id]


@pytest.mark.only_on("postgresql")
def test_postgresql_can_answer_from_the_index(db):
    connection.cursor().execute("SET LOCAL enable_seqscan = off")
    for model in index.TAGS:
        plan = model.objects.filter(index.holding(["lantern"])).explain()
        assert f"search_{model._meta.db_table}" in plan


@pytest.mark.only_on("postgresql")
def test_a_role_that_may_not_create_the_extension_goes_without(table, caplog):
    cursor = connection.cursor()
    cursor.execute("DROP EXTENSION pg_trgm CASCADE; CREATE ROLE modest")
    cursor.execute("GRANT SELECT ON scenes_post TO modest; SET LOCAL ROLE modest")
    index.install()
    assert 'permission denied to create extension "pg_trgm"' in caplog.text
    cursor.execute("RESET ROLE")
    table.gm.post(f"{table.path}chat/", {"text": "Lantern"})
    assert found(table.player, table.path, "anter") == ["log"]


@pytest.mark.only_on("sqlite")
def test_sqlites_index_knows_words_of_one_and_two_letters_wherever_they_stand(table):
    for text in ("剣術を使う", "李明の剣術", "Elsewhere"):
        table.gm.post(f"{table.path}chat/", {"text": text})
    counts = [len(set(indexed(table, Event, word))) for word in ("剣術", "術", "李", "龍")]
    assert counts == [2, 2, 1, 0]
    assert found(table.player, table.path, "術 明") == ["log"]


def test_a_hit_is_found_behind_any_number_of_near_misses(table, monkeypatch):
    for text in ("Rusty padlock", *["Padlock, rusty"] * 4):
        table.gm.post(f"{table.path}chat/", {"text": text})
    monkeypatch.setattr(results, "MOST_HITS", 2)
    assert found(table.player, table.path, '"rusty padlock"') == ["log"]


def test_an_undone_entry_is_found_marked_as_such(table):
    table.gm.post(f"{table.path}rolls/", {"dice": 2, "label": "Padlock"})
    table.undo()
    (hit,) = table.player.get(f"{table.path}search/?q=padlock")["results"]
    assert hit["undone"]
    assert ">undone<" in table.player.page(f"{table.url}search/?q=padlock")


def test_a_roll_is_found_by_its_roller_or_label_as_the_empty_page_says(table, week):
    roll = {"traits": ["Dexterity"], "label": "Pick the lock", "faces": [1, 1]}
    week.pia.post(f"characters/{week.ids['Milya']}/rolls/", roll)
    assert found(week.otto, table.path, "milya lock") == ["log"]
    assert "a roll's dice or result" in week.otto.page(f"{table.url}search/?q=botch")
