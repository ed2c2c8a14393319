"""Answers that a browser saves as a file."""

from dataclasses import dataclass
from typing import IO

from django.http import FileResponse, HttpResponse
from django.utils.http import content_disposition_header
from django.utils.text import slugify

from web.problems import MB

MEDIA_TYPES = {"json": "application/json", "md": "text/markdown", "csv": "text/csv"}


@dataclass(frozen=True)
class Download:
    title: str
    extension: str
    content: bytes

    def response(self) -> HttpResponse:
        headers = _headers(self.title, self.extension)
        charset = "" if self.extension == "json" else "; charset=utf-8"
        return HttpResponse(self.content, MEDIA_TYPES[self.extension] + charset, headers=headers)


@dataclass(frozen=True)
class LargeZip:
    title: str
    file: IO[bytes]

    def response(self) -> FileResponse:
        response = FileResponse(self.file, content_type="application/zip")
        response.block_size = MB
        for name, value in _headers(self.title, "zip").items():
            response[name] = value
        return response


def _headers(title: str, extension: str) -> dict[str, str]:
    stem = slugify(title, allow_unicode=True)[:60] or "tenfold"
    return {
        "Content-Disposition": content_disposition_header(True, f"{stem}.{extension}"),
        "Cache-Control": "no-store",
    }
