"""Pictures for tests. `added` skips the child process, which takes a tenth of a second."""

import io
import zipfile
from functools import cache

from PIL import Image

from campaigns.pictures.encoding import encode
from campaigns.pictures.services import add_picture
from tests.cast import checked


def drawn(kind="PNG", size=(40, 30), colour="red", mode="RGB", **options):
    return saved(Image.new(mode, size, colour), kind, **options)


def saved(image, kind, **options):
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


def opened(data):
    return Image.open(io.BytesIO(data))


@cache
def _files():
    return encode(drawn())


def added(table, person):
    return str(add_picture(person.user, table.campaign.id, _files()).id)


def upload(person, path, data, status=None, headers=None):
    answer = person.api.post(f"/api/v1/{path}pictures/", data, "image/png", headers=headers)
    return checked(answer, status).json()


def embedded(picture, words="a map"):
    return f"![{words}](picture:{picture})"


def archive(person, path):
    return person.call("GET", f"{path}archive/").getvalue()


def unzipped(data):
    with zipfile.ZipFile(io.BytesIO(data)) as file:
        return {name: file.read(name) for name in file.namelist()}


def zipped(files, method=zipfile.ZIP_DEFLATED):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", method) as file:
        for name, content in files.items():
            file.writestr(name, content)
    return data.getvalue()
