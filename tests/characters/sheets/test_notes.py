import pytest
from django.urls import reverse

from rules.values import limits


@pytest.fixture(params=["sheet", "character", "campaign"])
def notes(request, table):
    """How a page saves one of the long texts, and how it is read."""
    milya = f"characters/{table.character(table.player, 'Milya')}/"
    url, name, path = {
        "sheet": (f"/{milya}set/", "value", milya),
        "character": (f"/{milya}edit/", "gm_notes", milya),
        "campaign": (reverse("change_campaign", args=[table.id]), "gm_notes", table.path),
    }[request.param]

    def save(base, text, unanswered=(), status=None):
        form = {name: text, f"_from.{name}": base, f"_unanswered.{name}": list(unanswered)}
        table.gm.submit(url, {"_path": '["notes"]', **form}, status)
        seen = table.gm.get(path)
        return seen["sheet"]["notes"] if name == "value" else seen["gm_notes"]

    return save


def test_a_later_save_keeps_what_was_saved_meanwhile(notes):
    notes("", "Owes ten.")
    assert notes("", "Cursed") == "Owes ten.\nCursed"
    assert notes("", "Cursed") == "Owes ten.\nCursed"
    assert notes("Cursed", "Cursed by") == "Owes ten.\nCursed by"
    assert notes("Cursed", "Cursed by Ost.", ["Cursed by"]) == "Owes ten.\nCursed by Ost."
    assert notes("Owes ten.\r\nCursed by Ost.", "") == ""


def test_texts_too_long_together_are_refused(notes):
    long = "a" * (limits.TEXT - 1)
    notes("", long)
    assert notes("", "Cursed", status=400) == long


def test_a_patch_replaces_the_notes(table):
    milya = f"characters/{table.character(table.player, 'Milya', {'notes': 'Owes ten.'})}/"
    assert table.gm.patch(milya, {"sheet": {"notes": "Cursed"}})["sheet"]["notes"] == "Cursed"
