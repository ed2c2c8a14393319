"""An untrusted zip of a folder. Nothing is unpacked to disk, and no file past its limit."""

import posixpath
import unicodedata
import zipfile
from collections import defaultdict
from contextlib import suppress
from io import BytesIO
from urllib.parse import unquote

from rules.values.folding import caseless
from rules.values.refusals import BadInput
from transfer.zips import BOUNDED_METHODS, DAMAGE
from web.problems import MB

LARGEST_ZIP = 100 * MB
MOST_FILES = 10_000
NOTES = (".md", ".markdown")
UTF8_NAME = 0x800
NO_ZIP = "That is no whole zip file. Zip the folder of Markdown files, and send that."


def is_note(path: str) -> bool:
    return path.lower().endswith(NOTES)


def without_ending(path: str) -> str:
    return posixpath.splitext(path)[0] if is_note(path) else path


def zip_of(name: str, data: bytes) -> bytes:
    """For a single note that is sent by itself."""
    packed = BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr(name, data)
    return packed.getvalue()


def _path(entry: zipfile.ZipInfo) -> list[str]:
    name = entry.filename
    if not entry.flag_bits & UTF8_NAME:
        with suppress(UnicodeError):  # macOS writes UTF-8 without saying so.
            name = name.encode("cp437").decode()
    parts = unicodedata.normalize("NFC", name).replace("\\", "/").split("/")
    return [each for each in parts if each not in ("", ".", "..")]


class Folder:
    """Its files by path, without the folder's own name, its settings or its trash."""

    def __init__(self, data: bytes) -> None:
        if data.count(b"PK\x01\x02") > 2 * MOST_FILES:  # Before its index is read into memory.
            raise BadInput(f"A folder has at most {MOST_FILES:,} files. Send a part of it.")
        try:
            self._zip = zipfile.ZipFile(BytesIO(data))
        except DAMAGE:
            raise BadInput(NO_ZIP, field="file") from None
        entries = [
            (parts, entry)
            for entry in self._zip.infolist()
            if (parts := _path(entry))
            and not entry.filename.endswith(("/", "\\"))
            and not any(each.startswith(".") or each == "__MACOSX" for each in parts)
        ]
        if len(entries) > MOST_FILES:
            raise BadInput(f"A folder has at most {MOST_FILES:,} files. Send a part of it.")
        wrapped = len({parts[0] for parts, _ in entries}) == 1
        wrapped &= all(len(parts) > 1 for parts, _ in entries)
        self.files = {"/".join(parts[wrapped:]): entry for parts, entry in entries}
        self._by_name: defaultdict[str, dict[str, str]] = defaultdict(dict)
        for path in sorted(self.files, key=lambda path: (path.count("/"), path)):
            key = caseless(without_ending(path))
            self._by_name[posixpath.basename(key)].setdefault(key, path)

    def read(self, path: str, largest: int) -> bytes:
        entry = self.files[path]
        if entry.file_size > largest:
            raise BadInput("It is too large.")
        if entry.flag_bits & 1:
            raise BadInput("It has a password.")
        if entry.compress_type not in BOUNDED_METHODS:
            raise BadInput("It is packed in an unusual way. Zip it again with the usual settings.")
        try:
            with self._zip.open(entry) as file:
                return file.read(largest + 1)
        except DAMAGE:
            raise BadInput("It is damaged in the zip.") from None

    def find(self, named: str, beside: str) -> str | None:
        """As Obsidian does: from the top, from the note's own folder, or else by how it ends."""
        for name in dict.fromkeys((named, unquote(named))):
            wanted = caseless(without_ending(name.strip()))
            near = posixpath.normpath(posixpath.join(caseless(posixpath.dirname(beside)), wanted))
            paths = self._by_name.get(posixpath.basename(wanted), {})
            ending = (path for key, path in paths.items() if f"/{key}".endswith(f"/{wanted}"))
            if path := paths.get(wanted.lstrip("/")) or paths.get(near) or next(ending, None):
                return path
        return None
