"""Answers that a browser saves as a file."""

from dataclasses import dataclass

from django.http import HttpResponse
from django.utils.http import content_disposition_header
from django.utils.text import slugify

MEDIA_TYPES = {"json": "application/json", "md": "text/markdown", "csv": "text/csv"}


@dataclass(frozen=True)
class Download:
    title: str
    extension: str
    content: bytes

    def response(self) -> HttpResponse:
        stem = slugify(self.title, allow_unicode=True)[:60] or "tenfold"
        headers = {
            "Content-Disposition": content_disposition_header(True, f"{stem}.{self.extension}"),
            "Cache-Control": "no-store",
        }
        charset = "" if self.extension == "json" else "; charset=utf-8"
        return HttpResponse(self.content, MEDIA_TYPES[self.extension] + charset, headers=headers)
