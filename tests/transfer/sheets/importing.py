"""Previewing and saving an import, in tests."""

import io
import json
from urllib.parse import urlencode

import openpyxl

from tests.transfer.files import send

VAMPIRES = {
    "traits": {
        "cel": {"name": "Celerity", "group": "Disciplines"},
        "hum": {"name": "Humanity", "group": "Virtues", "max": 10},
    },
    "tracks": {"blood": {"name": "Blood Pool", "max": 10}},
    "fields": {"clan": {"name": "Clan"}},
    "labels": {"Missile Weapon": "Firearms"},
    "hidden": ["Ride"],
}


def _query(options):
    return urlencode({k: v if isinstance(v, str) else json.dumps(v) for k, v in options.items()})


def preview(table, data, person=None, status=None, into="characters", **options):
    path = f"{table.path}{into}/import/preview/?{_query(options)}"
    return send(person or table.gm, path, data, status)


def save(table, data, person=None, status=201, into="characters", **options):
    return send(person or table.gm, f"{table.path}{into}/import/?{_query(options)}", data, status)


def told(read):
    """By name, what was understood of each."""
    return {
        draft["name"]: {each["label"]: each["value"] for each in draft["understood"]}
        for draft in read["drafts"]
    }


def unread(read):
    return {each["text"]: each["reason"] for each in read["unread"]}


def workbook(**tabs):
    book, data = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for title, rows in tabs.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(data)
    return data.getvalue()
