from collections.abc import Callable

from django.http import HttpRequest, HttpResponse


class KeepMethodMiddleware:
    """Django adds a last slash, or HTTPS, with a 301, which clients follow with a GET."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        response = self.get_response(request)
        if response.status_code == 301 and request.method not in ("GET", "HEAD"):
            response.status_code = 308
        return response
