from django.urls import URLPattern, URLResolver, include, path, re_path
from drf_spectacular.views import SpectacularJSONAPIView, SpectacularSwaggerSplitView

from config.health import healthz
from config.http import problems

APPS = ("rules.web", "accounts", "campaigns", "characters", "combat", "scenes")

api: list[URLPattern | URLResolver] = [
    path("schema/", SpectacularJSONAPIView.as_view(), name="schema"),
    path("docs/", SpectacularSwaggerSplitView.as_view(url_name="api:schema"), name="docs"),
    *(path("", include(f"{app}.api")) for app in APPS),
]

urlpatterns = [
    re_path(r"^healthz/?$", healthz, name="healthz"),
    path("api/v1/", include((api, "api"))),
    *(path("", include(f"{app}.urls")) for app in APPS),
]

handler400 = problems.bad_request
handler403 = problems.forbidden
handler404 = problems.not_found
handler500 = problems.server_error
