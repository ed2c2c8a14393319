"""A browser fetches these without cookies, and they are the same for everyone."""

from pathlib import Path

from django.contrib.auth.decorators import login_not_required
from django.contrib.staticfiles import finders
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.urls import path, reverse
from django.views.decorators.cache import cache_control

from campaigns.access.viewers import found
from notify.home_screen import icons

A_DAY = 24 * 60 * 60
PURPOSES = {"192": "any", "512": "any", "maskable": "maskable"}


@login_not_required
@cache_control(max_age=A_DAY)
def manifest(request: HttpRequest) -> HttpResponse:
    described = {
        "id": "/",
        "name": "Tenfold",
        "short_name": "Tenfold",
        "description": "A table for dice-pool storytelling games.",
        "start_url": "/",
        "scope": "/",
        "display": "standalone",
        "background_color": icons.NIGHT,
        "theme_color": icons.NIGHT,
        "icons": [
            {
                "src": reverse("icon", args=[name]),
                "sizes": f"{icons.ICONS[name].pixels}x{icons.ICONS[name].pixels}",
                "type": "image/png",
                "purpose": purpose,
            }
            for name, purpose in PURPOSES.items()
        ],
    }
    return JsonResponse(described, content_type="application/manifest+json")


@login_not_required
@cache_control(max_age=A_DAY)
def icon(request: HttpRequest, icon: str) -> HttpResponse:
    return HttpResponse(icons.png(found(icons.ICONS.get(icon))), "image/png")


@login_not_required
@cache_control(no_cache=True)
def service_worker(request: HttpRequest) -> HttpResponse:
    """Served from the root, as it acts only for the addresses below its own."""
    script = Path(str(finders.find("notify/service-worker.js")))
    return HttpResponse(script.read_bytes(), "text/javascript; charset=utf-8")


urlpatterns = [
    path("manifest.webmanifest", manifest, name="manifest"),
    path("icons/<slug:icon>.png", icon, name="icon"),
    path("service-worker.js", service_worker, name="service_worker"),
]
