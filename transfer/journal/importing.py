"""A folder's notes as pages for the GM alone. What can't come in is listed, with the cause.

It is stored in short writes, so that play goes on. Sent again, it adds only what is still missing.
"""

import re
from collections import Counter
from collections.abc import Iterator
from uuid import UUID

from pydantic import Field

from accounts.models import User
from campaigns.access.viewers import Viewer, viewer_of
from campaigns.deletion import taking_turns
from campaigns.log.writing import ARCHIVED, campaign_write
from campaigns.pictures.conversion import LARGEST_PICTURE
from campaigns.pictures.services import add_picture, prepare_picture
from journal.models import FormerName
from journal.selectors import PageSummary, readable_pages, summary
from journal.services import MOST_PAGES, MOST_TAGS, NewPage, add_pages, require_room
from rules.values import limits
from rules.values.folding import folded
from rules.values.model import Model, parse
from rules.values.refusals import BadInput, NotNow, Refusal
from rules.values.words import counted
from rules.visibility import to_gms
from transfer.journal.folder import Folder, is_note
from transfer.journal.notes import Note, Reference, read_note, with_references
from web.markdown.links import link_key, link_name
from web.problems import MB

LARGEST_NOTE = 5 * limits.TEXT
"""In bytes."""
MOST_TEXT = 20 * MB
MOST_PICTURES = 200
BATCH_PAGES, BATCH_CHARACTERS = 200, 300_000
PICTURES = (".jpg", ".jpeg", ".png", ".webp", ".gif")
SIZE = re.compile(r"(?:^|\|)\s*\d+(?:x\d+)?\s*$")
NOT_TAKEN = "It is no note, nor a JPEG, PNG, WebP or GIF picture."
TOO_LONG = f"A page has at most {limits.TEXT:,} characters. Split it."


class LeftOut(Model):
    file: str
    reason: str


class FolderImport(Model):
    pages: list[PageSummary] = Field(description="The new ones, which only GMs read so far.")
    pictures: int
    left_out: list[LeftOut]


def import_folder(user: User, campaign_id: UUID, data: bytes) -> FolderImport:
    viewer = viewer_of(user, campaign_id)
    viewer.require_own_eyes()
    viewer.require_gm("bring in a folder")
    if viewer.campaign.archived:
        raise NotNow(ARCHIVED)
    return _Import(viewer, Folder(data)).run()


class _Import:
    def __init__(self, viewer: Viewer, folder: Folder) -> None:
        self.viewer, self.folder = viewer, folder
        self.left_out: dict[str, str] = {}
        self.pictures: dict[str, UUID | None] = {}
        self.notes = {note.path: note for note in self._read()}
        self.namesakes = Counter(link_key(note.title) for note in self.notes.values())
        self.aliases = {link_key(name) for note in self.notes.values() for name in note.aliases}

    def _read(self) -> Iterator[Note]:
        paths = sorted(filter(is_note, self.folder.files))
        if not paths:
            raise BadInput("There is no Markdown file (.md) in it.", field="file")
        sizes = [min(self.folder.files[path].file_size, LARGEST_NOTE) for path in paths]
        if len(paths) > MOST_PAGES or sum(sizes) > MOST_TEXT:
            most = f"{MOST_PAGES:,} notes and {MOST_TEXT // MB} MB of text"
            raise BadInput(f"A folder has at most {most}. Send a part of it.", field="file")
        for path in paths:
            try:
                yield self._note(path)
            except BadInput as refusal:
                self.left_out[path] = refusal.message

    def _note(self, path: str) -> Note:
        if path.lower().endswith(".excalidraw.md"):
            raise BadInput("It is a drawing. Export it as a PNG, and embed that.")
        if self.folder.files[path].file_size > LARGEST_NOTE:
            raise BadInput(TOO_LONG)
        return read_note(path, self.folder.read(path, LARGEST_NOTE))

    def run(self) -> FolderImport:
        here = {
            (folded(page.folder), folded(page.title))
            for page in readable_pages(self.viewer, texts=False)
        }
        fresh = []
        for note in self.notes.values():
            if (folded(note.folder), folded(note.title)) in here:
                self.left_out[note.path] = "A page of that title is already in that folder."
            else:
                fresh.append(note)
        require_room(self.viewer, len(fresh))
        pages = [page for batch in self._batches(fresh) for page in self._store(batch)]
        for path in self.folder.files.keys() - self.notes.keys() - self.pictures.keys():
            unused = "No new note embeds it." if _is_picture(path) else NOT_TAKEN
            self.left_out.setdefault(path, unused)
        return FolderImport(
            pages=pages,
            pictures=sum(map(bool, self.pictures.values())),
            left_out=[LeftOut(file=k, reason=v) for k, v in sorted(self.left_out.items())],
        )

    def _batches(self, notes: list[Note]) -> Iterator[list[tuple[Note, NewPage]]]:
        batch: list[tuple[Note, NewPage]] = []
        for note in notes:
            try:
                batch.append((note, self._page(note)))
            except BadInput as refusal:
                self.left_out[note.path] = refusal.message
            held = sum(len(page.text) for _, page in batch)
            if len(batch) >= BATCH_PAGES or held >= BATCH_CHARACTERS:
                yield batch
                batch = []
        if batch:
            yield batch

    def _page(self, note: Note) -> NewPage:
        if len(note.text) > limits.TEXT:
            raise BadInput(TOO_LONG)
        parts = (part.strip() for tag in note.tags for part in tag.split(","))
        tags = list({folded(tag.lstrip("#")): tag for tag in parts if tag}.values())
        if len(tags) > MOST_TAGS:
            self.left_out[f"{note.path}#tags"] = f"A page keeps its first {MOST_TAGS} tags."
        fields = {"title": note.title, "folder": note.folder, "tags": tags[:MOST_TAGS]}
        parse(NewPage, fields)  # Before its pictures take any room.
        text = with_references(note.text, lambda reference: self._rewritten(note, reference))
        return parse(NewPage, fields | {"text": text})

    def _store(self, batch: list[tuple[Note, NewPage]]) -> list[PageSummary]:
        with taking_turns(), campaign_write(self.viewer.user, self.viewer.campaign.id) as write:
            write.viewer.require_gm("bring in a folder")
            pages = add_pages(write, [new for _, new in batch], brought_in=True)
            aliases = [
                FormerName(campaign=write.campaign, target=page.id, name=name)
                for page, (note, _) in zip(pages, batch, strict=True)
                for name in note.aliases[:MOST_TAGS]
                if len(name) <= limits.NAME and folded(name) and name.isprintable()
            ]
            if aliases:
                write.add(*aliases)
            write.say(to_gms(f"Brought {counted(len(pages), 'page')} into the journal."))
            write.log("import", title="Bringing in pages")
            return [summary(write.viewer, page) for page in pages]

    def _rewritten(self, note: Note, reference: Reference) -> str | None:
        name, mark, heading = reference.target.partition("#")
        path = self.folder.find(name, note.path) if name.strip() else None
        if path is None:
            if reference.embedded and _is_picture(name):
                remote = "It is on another site, from which pages load nothing."
                self.left_out[name] = remote if "://" in name else "It is not in the folder."
            elif reference.wiki and not reference.words and link_key(name) in self.aliases:
                # Without words it would read as the page's title, which may be who they really are.
                return f"[[{reference.target}{reference.bar}{name.strip()}]]"
            return None
        if other := self.notes.get(path):
            alone = self.namesakes[link_key(other.title)] == 1 or not other.folder
            title = link_name(other.title if alone else f"{other.folder}/{other.title}")
            words = link_name(reference.words) or ("" if alone else link_name(other.title))
            words = "" if words == title else words
            if not words and not mark and link_key(name) == link_key(title):
                title = name.strip()  # As its sentence spells it.
            return f"[[{title}{mark}{link_name(heading)}{reference.bar * bool(words)}{words}]]"
        if reference.embedded and _is_picture(path) and (picture := self._picture(path)):
            # A file's name may give a secret away, so it doesn't stand in for missing words.
            words = link_name(SIZE.sub("", reference.words)).replace("\\", "") or "picture"
            return f"![{words}](picture:{picture})"
        return None

    def _picture(self, path: str) -> UUID | None:
        if path in self.pictures:
            return self.pictures[path]
        user, campaign = self.viewer.user, self.viewer.campaign.id
        self.pictures[path] = None
        try:
            if len(self.pictures) > MOST_PICTURES:
                raise BadInput(f"One folder brings at most {MOST_PICTURES} pictures.")
            files = prepare_picture(user, campaign, self.folder.read(path, LARGEST_PICTURE))
            self.pictures[path] = add_picture(user, campaign, files).id
        except Refusal as refusal:
            self.left_out[path] = str(refusal)
        return self.pictures[path]


def _is_picture(path: str) -> bool:
    return path.lower().endswith(PICTURES)
