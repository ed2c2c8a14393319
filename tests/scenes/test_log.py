"""What the log tells of a post that was edited, rewritten or answered."""

import pytest

SECRET = "The miller did it."


def revise(week, post, how):
    match how:
        case "edit":
            week.gm.patch(f"posts/{post['id']}/", {"text": SECRET})
        case "rewrite":
            week.gm.post(f"posts/{post['id']}/rewrite/", {"text": SECRET})
        case "answer":
            week.gm.post(f"plans/{post['plans'][0]['id']}/answer/", {"note": SECRET})
    return week.table.events(week.gm)[0]["id"]


def redacted(week):
    return {event["id"] for event in week.table.events(week.gm) if event["redacted"]}


@pytest.mark.parametrize("pressed", ["revision", "post"])
@pytest.mark.parametrize("how", ["edit", "rewrite", "answer"])
def test_a_post_and_its_revision_are_redacted_and_brought_back_together(week, table, how, pressed):
    post = week.post(week.gm, character=week.ids["Milya"], plans=["Listen"])
    events = {"post": post["event"], "revision": revise(week, post, how)}
    week.gm.post(f"events/{events[pressed]}/redact/")
    assert redacted(week) == set(events.values())
    assert SECRET not in week.pia.page(week.url) + table.log(week.pia)
    assert week.search(week.pia, "miller") == []

    table.undo()
    assert redacted(week) == set()
    assert SECRET in week.pia.page(week.url)
    assert week.search(week.pia, "miller")


def test_the_log_keeps_a_players_words_and_marks_a_rewrite_as_the_gms(week, table):
    post = week.post(week.pia, "I follow him out.")
    week.gm.post(f"posts/{post['id']}/rewrite/", {"text": "Milya freezes."})
    (hers,) = (each for each in table.events(week.pia) if each["id"] == post["event"])
    exported = week.pia.call("GET", f"{table.path}events/export/").text
    for told in (hers["text"], exported, week.pia.page(table.url)):
        assert "I follow him out." in told
        assert told.count("Milya freezes.") == told.count("words: Milya freezes.") > 0
