"""Each size in docs/limits.md is passed by one, and the refusal names that page's figure."""

import io
import json
import re
import zipfile
from datetime import timedelta
from pathlib import Path
from uuid import uuid4

import pytest
from django.utils.timezone import now
from openpyxl import Workbook

from campaigns.log import patches
from scenes.models import Scene
from tests.campaigns.pictures.files import zipped
from tests.transfer.files import download, send
from transfer.archive import reading
from web.problems import MB

pytestmark = pytest.mark.slow
PAGE = (Path(__file__).parents[1] / "docs" / "limits.md").read_text()
SIZES = PAGE.partition("## Sizes")[2].partition("\n## ")[0]
ROWS = re.findall(r"^\| (.+?) \| ([\d,]+)( MB)? \|$", SIZES, re.MULTILINE)
FIGURES = {what: int(figure.replace(",", "")) for what, figure, _ in ROWS}


def entries(count):
    return {f"e{n}": {"name": f"Entry {n}"} for n in range(count)}


def excesses(table):
    """For each row, what makes the requests that hold `n` of it: a method, a path and a body."""
    hero = f"characters/{table.character(table.gm, 'Milya')}/"
    scene = table.gm.post(f"{table.path}scenes/", {"title": "The ford", "text": "Rain."})["id"]
    file = json.loads(download(table.gm, table.path))
    cast, posts = f"{table.path}characters/", f"scenes/{scene}/posts/"
    sheets, bestiary = f"{cast}import/", f"{table.path}bestiary/import/"

    def post(path, body):
        return [("POST", path, body)]

    def sheet(**fields):
        return [("PATCH", hero, {"sheet": {name: value}}) for name, value in fields.items()]

    def elsewhere(system, **fields):
        made = table.gm.post("campaigns/", {"name": "Elsewhere", "system": system})["id"]
        bodies = ({"name": "Ann", "sheet": {name: value}} for name, value in fields.items())
        return [("POST", f"campaigns/{made}/characters/", body) for body in bodies]

    def archive(**sections):
        return post("campaigns/import/", file | sections)

    def workbook(size):
        with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as book:
            book.writestr("xl/workbook.xml", bytes(size))
        return packed.getvalue()

    def wide(columns):
        book, saved = Workbook(), io.BytesIO()
        for line in grid(1, columns).splitlines():
            book.active.append(line.split(","))
        book.save(saved)
        return saved.getvalue()

    pages = f"{table.path}pages/"

    def folder(files, ending):
        return post(f"{pages}import/", zipped({f"{n}.{ending}": "" for n in range(files)}))

    def grid(rows, columns):
        titles = ",".join(["Name", "Wits", "Strength", *(f"Art{n}" for n in range(columns - 3))])
        return "\n".join([titles, *(f"Rat {n}" + ",1" * (columns - 1) for n in range(rows))])

    return {
        "Dice in a pool": lambda n: post(f"{table.path}rolls/", {"dice": n}),
        "Dice with re-rolls": lambda n: post(
            "systems/unknown/score/", {"dice": 1, "again": 10, "faces": [10] * n}
        ),
        "Boost dice": lambda n: post(
            "systems/challenges/odds/", {"difficulty": 7, "boost_dice": n}
        ),
        "Traits in a roll": lambda n: post(f"{hero}rolls/", {"traits": ["Wits"] * n}),
        "Characters of a typed roll": lambda n: post(
            f"{table.path}rolls/typed/", {"text": "x" * n}
        ),
        "Sides of a typed die": lambda n: post(f"{table.path}rolls/typed/", {"text": f"1d{n}"}),
        "Combatants": lambda n: post(
            f"{table.path}encounters/", {"foes": [{"name": "Goblin", "count": n}]}
        ),
        "Characters in a call or an award": lambda n: [
            *post(f"{table.path}calls/", {"characters": [str(uuid4())] * n}),
            *post(f"{table.path}awards/", {"points": 1, "characters": [str(uuid4())] * n}),
        ],
        "A long task's goal, and its tries unless they have no end": lambda n: [
            *post(f"{table.path}calls/", {"goal": n}),
            *post(f"{table.path}calls/", {"goal": 1, "tries": n}),
        ],
        "Targets of a spell, or victims of a trap": lambda n: [
            *sheet(spells={"a": {"name": "Blast", "targets": n}}),
            *post(f"{table.path}harm/", {"dice": 1, "characters": [str(uuid4())] * n}),
        ],
        "Points in an award": lambda n: post(f"{table.path}awards/", {"points": n}),
        "Specialities, merits or things in the inventory on a sheet": lambda n: sheet(
            specialities=entries(n), merits=entries(n), inventory=entries(n)
        ),
        "Traits, tracks or fields in a template": lambda n: [
            ("PATCH", f"{table.path}template/", {kind: entries(n)})
            for kind in ("traits", "tracks", "fields")
        ],
        "Rolls on a post": lambda n: post(posts, {"rolls": [{"dice": 1}] * n}),
        "Days to a round's deadline": lambda n: [
            ("PATCH", f"scenes/{scene}/", {"deadline": (now() + timedelta(n)).isoformat()})
        ],
        "Abilities or skills on a sheet": lambda n: [
            *sheet(abilities=dict.fromkeys(entries(n), 1)),
            *elsewhere("unknown", skills=dict.fromkeys(entries(n), 1)),
            *elsewhere("challenges", skills=dict.fromkeys(entries(n), 1)),
        ],
        "Weapons, spells, conditions or saved rolls on a sheet": lambda n: sheet(
            **dict.fromkeys(("weapons", "spells", "conditions", "saved_rolls"), entries(n))
        ),
        "Items, attacks or Strains on a sheet": lambda n: [
            *elsewhere("unknown", items=entries(n), attacks=entries(n)),
            *elsewhere("challenges", strains={key: {"label": "Tired"} for key in entries(n)}),
        ],
        "Weapons, armours or spells in a catalogue": lambda n: [
            ("PATCH", table.path, {"catalogue": {kind: entries(n)}})
            for kind in ("weapons", "armour", "spells")
        ],
        "Characters of a name, a title or a search": lambda n: [
            *post(cast, {"name": "x" * n}),
            *post(f"{table.path}scenes/", {"title": "x" * n, "text": "Rain."}),
            ("GET", f"{table.path}search/?q={'x' * n}", ""),
        ],
        "Characters of a post or a message": lambda n: [
            *post(posts, {"text": "x" * n}),
            *post(f"{table.path}chat/", {"text": "x" * n}),
        ],
        "Characters of notes, a sheet's or the GM's": lambda n: [
            *sheet(notes="x" * n),
            *(("PATCH", path, {"gm_notes": "x" * n}) for path in (hero, table.path)),
        ],
        "Characters of a journal page": lambda n: post(pages, {"title": "Inn", "text": "x" * n}),
        "Tags on a page": lambda n: post(pages, {"title": "Inn", "tags": list(entries(n))}),
        "A zipped folder of notes": lambda n: post(f"{pages}import/", bytes(n * MB)),
        "Files in it": lambda n: folder(n, "png"),
        "Notes in it": lambda n: folder(n, "md"),
        "Plans in a post": lambda n: post(posts, {"text": "Go", "plans": ["Swim"] * n}),
        "Characters of a plan": lambda n: post(posts, {"text": "Go", "plans": ["x" * n]}),
        "Asides in a post": lambda n: post(posts, {"asides": [{"text": "Psst"}] * n}),
        "Days that an invite lasts": lambda n: post(f"{table.path}invites/", {"days": n}),
        "Characters of a webhook's address": lambda n: post(
            f"{table.path}webhooks/", {"url": "x" * n}
        ),
        "Characters of a mail address": lambda n: [("PATCH", "me/mail/", {"address": "x" * n})],
        "Events undone at once": lambda n: post(f"{table.path}undo/", {"events": [table.id] * n}),
        "Results on a page of the API": lambda n: [("GET", f"{cast}?limit={n}", "")],
        "Levels of JSON": lambda n: post(cast, '{"a":' * n + "1" + "}" * n),
        "A request's body": lambda n: post(f"{table.path}chat/", " " * n * MB),
        "A campaign's file": lambda n: post("campaigns/import/", bytes(n * MB)),
        "A picture's file": lambda n: post(f"{table.path}pictures/", bytes(n * MB)),
        "Pictures added to a text at once": lambda n: post(
            posts, {"text": "".join(f"![](picture:{uuid4()})" for _ in range(n))}
        ),
        "One record in it": lambda n: archive(
            campaign={"gm_notes": "x" * n * MB} | {"id": table.id}
        ),
        "A number in it": lambda n: archive(campaign=file["campaign"] | {"house_rules": {"a": n}}),
        "People in it": lambda n: archive(
            people=[{"id": str(uuid4()), "name": "Ann"} for _ in range(n)]
        ),
        "Characters imported at once": lambda n: post(sheets, grid(n, 3)),
        "Lines and values in them": lambda n: post(sheets, "Name: Ann\n" + "Wits 1\n" * n),
        "Stat blocks imported at once": lambda n: post(bestiary, grid(n, 3)),
        "Values in them": lambda n: post(bestiary, grid(n // 50 + 1, 51)),
        "Rows of a spreadsheet": lambda n: post(bestiary, grid(n, 3)),
        "Columns of a spreadsheet": lambda n: post(bestiary, wide(n)),
        "Cells of a spreadsheet": lambda n: post(bestiary, grid(n // 100 + 1, 100)),
        "A workbook": lambda n: post(bestiary, bytes(n * MB)),
        "A workbook, unpacked and without its pictures": lambda n: post(bestiary, workbook(n * MB)),
        "Text, CSV or JSON of characters or stat blocks": lambda n: post(sheets, " " * n * MB),
        "Items of a Foundry actor": lambda n: post(
            sheets, {"type": "PC", "system": {"attributes": {}}, "items": [{}] * n}
        ),
    }


def test_each_size_in_the_manual_is_refused_by_its_figure(table, settings):
    settings.MAIL = True
    cases, wrong = excesses(table), []
    assert set(cases) == set(FIGURES)
    log = table.events(table.gm)
    for what, figure in FIGURES.items():
        for method, path, body in cases[what](figure + 1):
            data = json.dumps(body) if isinstance(body, dict) else body
            answer = table.gm.api.generic(method, f"/api/v1/{path}", data, "application/json")
            named = re.findall(r"\d+", answer.json().get("detail", "").replace(",", ""))
            if answer.status_code not in (400, 413) or str(figure) not in named:
                wrong.append(f"{what}: {answer.status_code} {answer.text[:200]}")
    assert wrong == []
    assert table.events(table.gm) == log


def test_a_token_lasts_ten_years_at_most(table):
    refused = table.gm.submit("/account/tokens/", {"label": "Bot", "days": 3651}, status=400)
    assert "3650" in refused.text.replace(",", "")


def test_a_search_gives_its_newest_200_hits(table):
    for number in range(201):
        Scene.objects.create(campaign=table.campaign, title=f"Ford {number}")
    assert len(table.gm.get(f"{table.path}search/?q=ford&limit=500")["results"]) == 200


@pytest.mark.parametrize("limit", [(reading, "LARGEST_UNPACKED"), (patches, "LARGEST_PATCH")])
def test_an_import_stops_unpacking_patches_at_its_limits(table, monkeypatch, limit):
    table.gm.post(f"{table.path}encounters/", {"foes": [{"name": "Goblin", "count": 99}]})
    fight = table.gm.get(f"{table.path}encounters/")["results"][0]["id"]
    table.gm.post(f"encounters/{fight}/actions/initiative/", {})
    file = download(table.gm, table.path)
    monkeypatch.setattr(*limit, 10)
    assert send(table.gm, "campaigns/import/", file, 400)["field"].endswith("patch")
