"""The answers that pages and the API share."""

import hashlib
from uuid import UUID

from django.http import HttpRequest, HttpResponse, JsonResponse
from pydantic import ConfigDict, Field

from accounts.models import User
from campaigns.access.viewers import found
from campaigns.pictures import services
from campaigns.pictures.selectors import Size, picture_for
from rules.values.model import Model
from web.idempotency import idempotent

THUMB_SECONDS = 300
"""Every page has many. The rest are asked for anew, so that a share ends when it is taken back."""


class PictureQuery(Model):
    model_config = ConfigDict(extra="ignore")

    size: Size = Field(
        "full", description="At most 4,096 pixels a side, 1,280 for `page`, or a square of 192."
    )


def upload(request: HttpRequest, user: User, campaign_id: UUID, data: bytes) -> HttpResponse:
    files = services.prepare_picture(user, campaign_id, data)

    def added() -> HttpResponse:
        return JsonResponse(services.add_picture(user, campaign_id, files).stored(), status=201)

    key = request.headers.get("Idempotency-Key")
    return idempotent(request, key, hashlib.sha256(data).hexdigest(), added)


def picture_file(request: HttpRequest, user: User, picture_id: UUID, size: Size) -> HttpResponse:
    picture = picture_for(user, picture_id)
    freshness = f"max-age={THUMB_SECONDS}" if size == "thumb" else "no-cache"
    headers = {
        "ETag": f'"{picture.id.hex}-{size}"',
        "Cache-Control": f"private, {freshness}",
        "Vary": "Authorization, Cookie",
        # Opened by itself, it is centred by styles that the browser adds.
        "Content-Security-Policy": "default-src 'none'; img-src 'self'; style-src 'unsafe-inline'",
    }
    if headers["ETag"] in request.headers.get("If-None-Match", ""):
        return HttpResponse(status=304, headers=headers)
    files = picture.files.values_list("data", flat=True)
    data = found(files.filter(size=size).first() or files.filter(size="full").first())
    return HttpResponse(bytes(data), "image/webp", headers=headers)
