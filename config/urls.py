from django.contrib.auth.decorators import login_not_required
from django.urls import URLPattern, URLResolver, include, path, re_path
from django.views.generic import TemplateView

from config.hosting.health import healthz
from config.openapi.document import get_schema
from web import problems
from web.api.routes import Operation, resource
from web.views import lost_answer

APPS = (
    *("config.reference", "accounts", "campaigns", "characters"),
    *("combat", "scenes", "journal", "transfer", "notify"),
)

api: list[URLPattern | URLResolver] = [
    path("schema/", resource(public=True, get=Operation(get_schema, listed=False)), name="schema"),
    path(
        "docs/",
        login_not_required(TemplateView.as_view(template_name="config/api_docs.html")),
        name="docs",
    ),
    *(path("", include(f"{app}.api")) for app in APPS),
]

urlpatterns = [
    re_path(r"^healthz/?$", healthz, name="healthz"),
    path("answers/<str:key>/", lost_answer, name="lost-answer"),
    path("api/v1/", include((api, "api"))),
    *(path("", include(f"{app}.urls")) for app in APPS),
]

handler400 = problems.bad_request
handler403 = problems.forbidden
handler404 = problems.not_found
handler500 = problems.server_error
