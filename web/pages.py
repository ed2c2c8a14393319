"""What every page view shares: signing in, and answering a form."""

from collections.abc import Callable
from functools import wraps
from typing import Any, Concatenate, ParamSpec, TypeVar, cast
from urllib.parse import urlsplit

from django.conf import settings
from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect, QueryDict
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_POST

from rules.values.gm_blocks import passages
from rules.values.refusals import BadInput
from web.bodies import FRAMEWORK_FIELDS
from web.idempotency import idempotent
from web.problems import problem

P = ParamSpec("P")
R = TypeVar("R", bound=HttpRequest)


class SignInMiddleware(LoginRequiredMiddleware):
    def handle_no_permission(self, request: HttpRequest, view_func: Any) -> Any:
        # A redirect would look like success to htmx or a stream, and drop a plain form's text.
        scripted = "HX-Request" in request.headers or not request.accepts("text/html")
        if request.method == "POST" or scripted:
            return problem(request, 401, "You are signed out. Sign in, then send it again.")
        return super().handle_no_permission(request, view_func)


def form_key(request: HttpRequest) -> str | None:
    """htmx sends a form's idempotency key as a header, and a plain form as a field."""
    return request.headers.get("Idempotency-Key") or request.POST.get("_key")


def _refuse_gm_blocks(form: QueryDict) -> None:
    for name, text in form.items():
        shared = not name.startswith("_") and name != "gm_notes"
        if shared and any(each.secret for each in passages(str(text))):
            raise BadInput(
                "A “:::gm” block hides text only in a journal page. Here it would be read with the "
                "rest, so nothing was sent. Use an aside, a whisper or the GM's notes.",
                field=name,
            )


def submission(
    view: Callable[Concatenate[R, P], HttpResponse],
) -> Callable[Concatenate[R, P], HttpResponse]:
    """A view that takes a form, for which a doubled click acts once."""

    @wraps(view)
    def checked(request: R, /, *args: P.args, **kwargs: P.kwargs) -> HttpResponse:
        _refuse_gm_blocks(request.POST)
        return view(request, *args, **kwargs)

    return submission_with_gm_blocks(checked)


def submission_with_gm_blocks(
    view: Callable[Concatenate[R, P], HttpResponse],
) -> Callable[Concatenate[R, P], HttpResponse]:
    """The same, for a form whose text becomes a journal page."""

    @require_POST
    @wraps(view)
    def keyed(request: R, /, *args: P.args, **kwargs: P.kwargs) -> HttpResponse:
        body = [field for field in request.POST.lists() if field[0] not in FRAMEWORK_FIELDS]
        return idempotent(request, form_key(request), body, lambda: view(request, *args, **kwargs))

    return cast(Callable[Concatenate[R, P], HttpResponse], keyed)


def done(request: HttpRequest, go_to: str | None = None) -> HttpResponse:
    """Answer a form that worked: the page refreshes itself, or moves on to `go_to`."""
    if "HX-Request" in request.headers:
        header = {"HX-Redirect": go_to} if go_to else {}
        return HttpResponse(status=204, headers=header)
    back = request.headers.get("Referer", "")
    if not url_has_allowed_host_and_scheme(
        back, {request.get_host(), urlsplit(settings.PUBLIC_URL).netloc}
    ):
        back = "/"
    return HttpResponseRedirect(go_to or back, status=303)


def public_link(request: HttpRequest, path: str) -> str:
    return (
        f"{settings.PUBLIC_URL}{path}" if settings.PUBLIC_URL else request.build_absolute_uri(path)
    )
