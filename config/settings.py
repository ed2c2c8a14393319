"""Production settings that need no file. The environment variables are in docs/hosting.md."""

import re
from datetime import timedelta
from pathlib import Path
from urllib.parse import urlsplit

import environ
import platformdirs
from django.core.exceptions import ImproperlyConfigured

from config.hosting.data_folder import database_at, secret_key
from config.hosting.smtp import mail_settings

env = environ.Env()

# A wheel carries the templates and static files inside this package; a checkout, beside it.
PACKAGE = Path(__file__).resolve().parent
ASSETS = PACKAGE if (PACKAGE / "templates").is_dir() else PACKAGE.parent

DATA_DIR = Path(env.str("TENFOLD_DATA_DIR", "") or platformdirs.user_data_dir("tenfold"))
SECRET_KEY = secret_key(DATA_DIR)
DEBUG = False

PUBLIC_URL = env.str("TENFOLD_URL", "").rstrip("/").lower()
if PUBLIC_URL and not re.fullmatch(r"https?://[^/?#@\s]+", PUBLIC_URL):
    raise ImproperlyConfigured("TENFOLD_URL is like https://table.example.org:8443, with no path.")
RATE_LIMITS = {"on": True, "off": False}.get(env.str("TENFOLD_RATE_LIMITS", "").lower() or "on")
if RATE_LIMITS is None:
    raise ImproperlyConfigured("TENFOLD_RATE_LIMITS is “on” or “off”.")
_quota = env.str("TENFOLD_PICTURE_QUOTA_MB", "") or "500"
if not re.fullmatch("[0-9]{1,9}", _quota):
    raise ImproperlyConfigured("TENFOLD_PICTURE_QUOTA_MB is a whole number, such as 500.")
PICTURE_QUOTA_MB = int(_quota)
PRIVATE_WEBHOOKS = env.str("TENFOLD_PRIVATE_WEBHOOKS", "").lower() == "on"

SMTP_URL = env.str("TENFOLD_SMTP_URL", "")
MAIL = bool(SMTP_URL)
if MAIL:
    globals().update(mail_settings(SMTP_URL, env.str("TENFOLD_MAIL_FROM", ""), PUBLIC_URL))

ALLOWED_HOSTS = ["*"]
if PUBLIC_URL:
    ALLOWED_HOSTS = [urlsplit(PUBLIC_URL).hostname, "localhost", "127.0.0.1", "[::1]"]
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = PUBLIC_URL.startswith("https://")
SECURE_SSL_HOST = urlsplit(PUBLIC_URL).netloc or None
SECURE_HSTS_SECONDS = 30 * 24 * 60 * 60 if SECURE_SSL_REDIRECT else 0
SESSION_COOKIE_AGE = 90 * 24 * 60 * 60
CSRF_FAILURE_VIEW = "web.problems.csrf_failure"

DATABASES = {"default": database_at(env.str("DATABASE_URL", ""), DATA_DIR)}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

INSTALLED_APPS = [
    "config",
    "web",
    "accounts",
    "campaigns",
    "characters",
    "combat",
    "scenes",
    "journal",
    "transfer",
    "notify",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "django_htmx",
    "template_partials",
    "axes",
    "corsheaders",
    "rest_framework",
    "drf_spectacular",
    "drf_spectacular_sidecar",
]

MIDDLEWARE = [
    "web.redirects.KeepMethodMiddleware",
    "django.middleware.security.SecurityMiddleware",
    "web.compression.CompressionMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "corsheaders.middleware.CorsMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "web.problems.ProblemMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "web.pages.SignInMiddleware",
    "accounts.zones.ZoneMiddleware",
    "accounts.scope.ScopeMiddleware",
    "campaigns.viewing_as.ViewingAsMiddleware",
    "characters.views.refusals.CharacterNamingMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "campaigns.live.pages.PanelsMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "axes.middleware.AxesMiddleware",
]

ROOT_URLCONF = "config.urls"
DATA_UPLOAD_MAX_MEMORY_SIZE = 1024 * 1024
DATA_UPLOAD_MAX_NUMBER_FIELDS = 2000

_CACHED_LOADER = (
    "django.template.loaders.cached.Loader",
    ["web.loaders.CompactLoader", "django.template.loaders.app_directories.Loader"],
)
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS / "templates"],
        "OPTIONS": {
            "loaders": [("template_partials.loader.Loader", [_CACHED_LOADER])],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
            "builtins": [
                "template_partials.templatetags.partials",
                "web.templatetags.forms",
                "web.templatetags.figures",
                "campaigns.templatetags.campaign",
                "campaigns.templatetags.pictures",
            ],
        },
    }
]

STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSETS / "static"]
WHITENOISE_USE_FINDERS = True

AUTH_USER_MODEL = "accounts.User"
# Accounts are found by `folded_name`, which is unique. Only a placeholder can share a `name`.
SILENCED_SYSTEM_CHECKS = ["auth.W004"]
# HSTS for subdomains, and preloading, bind other sites than this one. They are the proxy's to add.
SILENCED_SYSTEM_CHECKS += ["security.W005", "security.W021"]
LOGIN_URL = "/sign-in/"
LOGIN_REDIRECT_URL = "/"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
PASSWORD_RESET_TIMEOUT = 7 * 24 * 60 * 60
AUTHENTICATION_BACKENDS = [
    "axes.backends.AxesStandaloneBackend",
    "django.contrib.auth.backends.ModelBackend",
]

AXES_ENABLED = RATE_LIMITS
AXES_FAILURE_LIMIT = 10
AXES_COOLOFF_TIME = timedelta(minutes=10)
# By name and address together, so that a stranger can't lock a player out, nor one player the rest.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_USERNAME_CALLABLE = "accounts.lockout.target"
AXES_LOCKOUT_CALLABLE = "accounts.lockout.locked_out"
AXES_RESET_ON_SUCCESS = True
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_DISABLE_ACCESS_LOG = True
API_CALLS_A_MINUTE = 6000

USE_I18N = False
TIME_ZONE = "UTC"

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": ["'self'"],
        "img-src": ["'self'", "data:"],
        "base-uri": ["'none'"],
        "form-action": ["'self'"],
        "frame-ancestors": ["'none'"],
    }
}

# The API takes tokens and never cookies, so any origin may call it.
CORS_URLS_REGEX = r"^/api/"
CORS_ALLOW_ALL_ORIGINS = True
CORS_ALLOW_HEADERS = [
    "authorization",
    "content-type",
    "idempotency-key",
    "if-match",
    "last-event-id",
]
CORS_EXPOSE_HEADERS = ["etag", "link", "retry-after", "tenfold-warning"]

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": ["accounts.tokens.BearerAuthentication"],
    "DEFAULT_PERMISSION_CLASSES": ["accounts.tokens.WithinTokenRights"],
    "DEFAULT_THROTTLE_CLASSES": ["web.api.policies.RateThrottle"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_PARSER_CLASSES": ["rest_framework.parsers.JSONParser"],
    "DEFAULT_CONTENT_NEGOTIATION_CLASS": "web.api.policies.OneFormat",
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "EXCEPTION_HANDLER": "web.problems.api_problem",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Tenfold",
    "VERSION": "1",
    "OAS_VERSION": "3.1.0",
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "SERVE_INCLUDE_SCHEMA": False,
    "SERVE_AUTHENTICATION": [],
    "POSTPROCESSING_HOOKS": ["config.openapi.document.finish"],
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "filters": {"redact": {"()": "config.hosting.logs.RedactAddresses"}},
    "formatters": {"dated": {"format": "%(asctime)s %(levelname)s %(message)s"}},
    "handlers": {
        "console": {"class": "logging.StreamHandler", "filters": ["redact"], "formatter": "dated"}
    },
    "root": {"handlers": ["console"], "level": "WARNING"},
    # A refusal is no fault of the server's.
    "loggers": {"django.request": {"level": "ERROR"}, "axes": {"level": "ERROR"}},
}
