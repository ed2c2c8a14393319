"""An archive: a zip of an export and its pictures. Only one picture is in memory at a time."""

import tempfile
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import IO
from uuid import UUID

from campaigns.models import Picture, PictureFile
from campaigns.pictures import webp
from campaigns.pictures.conversion import LARGEST_PICTURE
from campaigns.pictures.selectors import MOST_PICTURES, SIZES, quota
from rules.values.refusals import BadInput
from transfer.archive.reading import LARGEST_FILE
from transfer.zips import BOUNDED_METHODS, DAMAGE
from web.disk import has_room
from web.problems import MB, NoRoom, TooLarge

LARGEST_ARCHIVE = 1024 * MB
LARGEST_DIRECTORY = 16 * MB
"""A zip's list of files, which is read whole."""
LONGEST_SIDE, PAGE_SIDE = 4096, 1280
JSON_NAME = "campaign.json"
ZIP_MARK = b"PK"
DAMAGED = "The archive is damaged or cut short. Download it again."


def _name(picture_id: UUID, size: str) -> str:
    return f"pictures/{picture_id}{'' if size == 'full' else f'.{size}'}.webp"


def write_archive(export: bytes, pictures: Sequence[Picture]) -> IO[bytes]:
    """A temporary file, which goes as it is closed."""
    # The answer is spooled once more on its way out.
    if not has_room(tempfile.gettempdir(), 2 * sum(each.bytes for each in pictures)):
        raise NoRoom("The server's disk has no room to make the archive. Tell its host.")
    file = tempfile.TemporaryFile()  # noqa: SIM115
    try:
        with zipfile.ZipFile(file, "w") as archive:
            archive.writestr(JSON_NAME, export, zipfile.ZIP_DEFLATED, 3)
            for picture in pictures:
                for size, data in picture.files.order_by("size").values_list("size", "data"):
                    archive.writestr(_name(picture.id, size), bytes(data))
    except BaseException:
        file.close()
        raise
    file.seek(0)
    return file


@contextmanager
def _undamaged() -> Iterator[None]:
    try:
        yield
    except DAMAGE:
        raise BadInput(DAMAGED) from None


class _BoundedReads:
    """A file that refuses one vast read, which is how `zipfile` would load a vast directory."""

    def __init__(self, file: IO[bytes]) -> None:
        self.file = file
        self.seek, self.tell, self.seekable = file.seek, file.tell, file.seekable

    def read(self, size: int = -1) -> bytes:
        if size > LARGEST_DIRECTORY:
            raise TooLarge("The archive lists too many files.")
        return self.file.read(size)


class Archive:
    """An untrusted one. Files are only ever asked for by name, and none is written to disk."""

    def __init__(self, file: IO[bytes]) -> None:
        with _undamaged():
            self._zip = zipfile.ZipFile(_BoundedReads(file))
        self._files = {each.filename: each for each in self._zip.infolist()}
        # Whoever unpacks it and zips it again gets a folder around it.
        found = [name for name in self._files if name.rpartition("/")[2] == JSON_NAME]
        if len(found) != 1:
            raise BadInput(f"This zip is no campaign's archive, which has one “{JSON_NAME}”.")
        self._folder = found[0].removesuffix(JSON_NAME)

    def _entry(self, name: str) -> zipfile.ZipInfo | None:
        return self._files.get(self._folder + name)

    def _read(self, name: str, most: int) -> bytes:
        entry = self._entry(name)
        if entry is None:
            raise BadInput(f"The archive lacks “{name}”.")
        if entry.file_size > most:
            raise TooLarge(f"“{name}” may hold at most {most // MB} MB.")
        if entry.flag_bits & 1:
            raise BadInput("The archive has a password. Zip it again without one.")
        if entry.compress_type not in BOUNDED_METHODS:
            raise BadInput("The archive is packed in an unusual way. Zip it again with deflate.")
        with _undamaged(), self._zip.open(entry) as file:
            return b"".join(iter(lambda: file.read(MB), b""))

    def export(self) -> bytes:
        return self._read(JSON_NAME, LARGEST_FILE)

    def bytes_of(self, picture_ids: Sequence[UUID]) -> int:
        """It refuses pictures that no campaign here has room for, before any is read."""
        if len(picture_ids) > MOST_PICTURES:
            raise TooLarge(f"A campaign holds at most {MOST_PICTURES:,} pictures.")
        entries = (self._entry(_name(each, size)) for each in picture_ids for size in SIZES)
        total = sum(entry.file_size for entry in entries if entry)
        if total > LARGEST_ARCHIVE:
            raise TooLarge(f"An archive's pictures may hold at most {LARGEST_ARCHIVE // MB:,} MB.")
        if total > quota():
            raise TooLarge(
                f"The archive has {total / MB:,.1f} MB of pictures, and a campaign here has room "
                f"for {quota() // MB:,} MB. Ask the server's host for more, or import only its "
                f"“{JSON_NAME}”."
            )
        return total

    def files_for(self, picture: Picture, old_id: UUID) -> list[PictureFile]:
        """They are kept as they are, so that no copy is worse than the last. It fills `picture`."""
        files = []
        for size in SIZES:
            name = _name(old_id, size)
            if size == "page" and max(picture.width, picture.height) <= PAGE_SIDE:
                continue
            data = self._read(name, LARGEST_PICTURE)
            sides = webp.measure(data)
            if not (sides and min(sides) > 0 and max(sides) <= LONGEST_SIDE):
                raise BadInput(
                    f"“{name}” is not as an archive has it: whole WebP without metadata, of at "
                    f"most {LONGEST_SIDE:,} pixels a side."
                )
            if size == "full":
                picture.width, picture.height = sides
            files.append(PictureFile(picture=picture, size=size, data=data))
        picture.bytes = sum(len(each.data) for each in files)
        return files
