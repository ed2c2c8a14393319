"""What became of a form whose answer never came."""

from django.http import HttpRequest, JsonResponse
from django.views.decorators.cache import never_cache

from web.idempotency import answers_to


@never_cache
def lost_answer(request: HttpRequest, key: str) -> JsonResponse:
    """`go_to` is the page that it led to, and `edit` is where to change what it made."""
    headers = answers_to(request.user.pk, [key]).values_list("headers", flat=True).first()
    if headers is None:
        return JsonResponse({"landed": False})
    leads = {"go_to": headers.get("HX-Redirect"), "edit": headers.get("Edit-Location")}
    return JsonResponse({"landed": True, **leads})
