"""The pages that a viewer may read, as a zipped folder that Obsidian opens."""

import re
import tempfile
import zipfile
from collections import Counter
from collections.abc import Iterable
from uuid import UUID

import yaml

from campaigns.access.viewers import Viewer
from campaigns.embeds import seen_among
from campaigns.models import PictureFile
from journal.links import Directory, as_read
from journal.models import Page
from journal.selectors import project_page, readable_pages
from rules.values.folding import caseless
from rules.values.model import Json
from transfer.downloads import LargeZip
from transfer.journal.notes import PROPERTIES, Reference, with_references
from web.markdown.links import LINK, link_key, link_name
from web.markdown.pictures import pictures_in

ATTACHMENTS = "Attachments"
# What Windows forbids in a name, and what would break one of Obsidian's links.
FORBIDDEN = re.compile(r'[<>:"/\\|?*#^\[\]\x00-\x1f]')
DEVICE = re.compile(r"(?i)(con|prn|aux|nul|com\d|lpt\d)(?=\.|$)")
LONGEST_NAME = 200
"""In bytes."""


def file_name(title: str) -> str:
    name = " ".join(FORBIDDEN.sub(" ", title).split())
    name = name.encode()[:LONGEST_NAME].decode(errors="ignore").strip(". ") or "Untitled"
    return f"_{name}" if DEVICE.match(name) else name


def _paths(pages: Iterable[Page]) -> dict[UUID, str]:
    """Without their endings. Two that differ only in case would be one file on most disks."""
    paths, taken = {}, set()
    for page in pages:
        wanted = "/".join(map(file_name, [*filter(None, page.folder.split("/")), page.title]))
        path, number = wanted, 1
        while caseless(path) in taken:
            path = f"{wanted} {(number := number + 1)}"
        taken.add(caseless(path))
        paths[page.id] = path
    return paths


class _Notes:
    def __init__(self, viewer: Viewer) -> None:
        self.pages, self.directory = readable_pages(viewer), Directory(viewer)
        seen = as_read(viewer, (project_page(viewer, page) for page in self.pages))
        self.texts = {page.id: page.text for page in seen}
        self.paths = _paths(self.pages)
        self.namesakes = Counter(caseless(path.rpartition("/")[2]) for path in self.paths.values())
        named = {each for text in self.texts.values() for each in pictures_in(text)}
        held = [each for each in viewer.campaign.pictures.all() if each.id in named]
        self.pictures = {f"picture:{each}": each for each in seen_among(viewer, held)}

    def note(self, page: Page) -> str:
        text = with_references(self.texts[page.id], lambda each: self._rewritten(page, each))
        renamed = self.paths[page.id].rpartition("/")[2] != page.title
        properties: Json = {"title": page.title} if renamed else {}
        properties |= {"tags": page.tags} if page.tags else {}
        properties |= {"aliases": names} if (names := self.directory.former_names(page.id)) else {}
        head = yaml.safe_dump(properties, allow_unicode=True, sort_keys=False) if properties else ""
        # A text that starts with a rule must not be taken for properties.
        return (f"---\n{head}---\n" if head or PROPERTIES.match(text) else "") + f"{text}\n"

    def _rewritten(self, page: Page, reference: Reference) -> str | None:
        words, bar = link_name(reference.words), reference.bar
        if picture := self.pictures.get(reference.target.lower()):
            return f"![{words}]({'../' * self.paths[page.id].count('/')}{_file(picture)})"
        if not reference.wiki or not LINK.fullmatch(f"[[{reference.target}]]"):
            return None
        key = link_key(reference.target)
        found = self.directory.find(key, in_prep=not page.by_player)
        if found not in self.paths:
            return None
        name = self.paths[found].rpartition("/")[2]
        name = name if self.namesakes[caseless(name)] == 1 else self.paths[found]
        if caseless(name) == caseless(reference.target.partition("#")[0]):
            return None
        words = words or link_name(self.directory.names[found])
        return f"[[{name}]]" if words == name else f"[[{name}{bar}{words}]]"


def _file(picture: UUID) -> str:
    return f"{ATTACHMENTS}/{picture}.webp"


def journal_download(viewer: Viewer) -> LargeZip:
    """It holds one picture at a time."""
    notes, top = _Notes(viewer), file_name(viewer.campaign.name)
    file = tempfile.TemporaryFile()  # noqa: SIM115 (The response closes it.)
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for page in notes.pages:
            archive.writestr(_entry(f"{top}/{notes.paths[page.id]}.md"), notes.note(page))
        for picture in sorted(notes.pictures.values()):
            for stored in PictureFile.objects.filter(picture=picture, size="full"):
                entry = _entry(f"{top}/{_file(picture)}")
                archive.writestr(entry, bytes(stored.data), zipfile.ZIP_STORED)
    file.seek(0)
    return LargeZip(f"{viewer.campaign.name} journal", file)


def _entry(name: str) -> zipfile.ZipInfo:
    entry = zipfile.ZipInfo(name)
    entry.compress_type, entry.external_attr = zipfile.ZIP_DEFLATED, 0o644 << 16
    return entry
