"""Django settings. Operators set environment variables; docs/settings.md lists them."""

from datetime import timedelta
from urllib.parse import urlsplit

from annotate.site import bundle, environment, offers, storage
from annotate.site.home import home, stored_secret_key

HOME = home()
DEMO = bool(environment.text("RASHOMON_DEMO"))
PUBLIC_URL = environment.public_url()
ADDRESS_HEADER = environment.address_header()
REDIS_URL = environment.service_url("REDIS", "redis", "rediss")
MERGE_MODEL = environment.text("RASHOMON_MERGE_MODEL")
MERGE_BASE_URL = environment.url("RASHOMON_MERGE_BASE_URL", "http", "https")
MERGE_CONTEXT_TOKENS = environment.number("RASHOMON_MERGE_CONTEXT_TOKENS", 0)
MODELS = offers.models(environment.text("RASHOMON_MODELS"))
WEIGHTS = offers.weights(environment.text("RASHOMON_WEIGHTS"))
MODEL_THREADS = environment.number("RASHOMON_MODEL_THREADS", 4)
CLAIM_LENGTH = timedelta(minutes=environment.number("RASHOMON_CLAIM_MINUTES", 60))
LIMITS = environment.limits()
MAX_UPLOAD_BYTES = environment.number("RASHOMON_MAX_UPLOAD_BYTES", 2 * 1024**3)
TRACE_QUIET = timedelta(seconds=environment.number("RASHOMON_TRACE_QUIET_SECONDS", 30))
TRACE_WAIT = timedelta(seconds=environment.number("RASHOMON_TRACE_WAIT_SECONDS", 1800))
SPANS_KEPT = timedelta(days=environment.number("RASHOMON_SPAN_DAYS", 7))
REFUSED_SPANS_KEPT = timedelta(days=environment.number("RASHOMON_REFUSED_SPAN_DAYS", 30))
MAX_BATCH_BYTES = environment.number("RASHOMON_MAX_BATCH_BYTES", 64 * 1024**2)

SECRET_KEY = environment.text("RASHOMON_SECRET_KEY") or stored_secret_key()
DEBUG = False
DATABASES = {"default": environment.database(HOME)}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
MEDIA_ROOT = HOME / "files"
STORAGES = storage.storages(HOME)
TIME_ZONE = "UTC"
USE_I18N = False

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
    "rest_framework",
    "drf_spectacular",
    "annotate.jobs",
    "annotate.projects",
    "annotate.accounts",
    "annotate.logs",
    "annotate.labeling",
    "annotate.tracing",
    "annotate.gold",
    "annotate.agreement",
    "annotate.screening",
    "annotate.releases",
    "annotate.runs",
    "annotate.rules",
    "annotate.launching",
    "annotate.judging",
    "annotate.leaderboard",
    "annotate.comparison",
    "annotate.diagnosis",
    "annotate.prelabeling",
    "annotate.oversight",
    "annotate.operations",
]

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "annotate.site.middleware.logged",
    "django.middleware.gzip.GZipMiddleware",
    "annotate.site.middleware.private_pages",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "annotate.site.middleware.AppendSlash",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.auth.middleware.LoginRequiredMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "annotate.site.middleware.RefusalPages",
]

OIDC_ISSUER = environment.oidc_issuer()
OIDC_CLIENT_ID = environment.text("RASHOMON_OIDC_CLIENT_ID")
OIDC_CLIENT_SECRET = environment.text("RASHOMON_OIDC_CLIENT_SECRET")
OIDC_AUTH_METHOD = environment.choice(
    "RASHOMON_OIDC_AUTH_METHOD", "client_secret_basic", "client_secret_post"
)
OIDC_NAME = environment.text("RASHOMON_OIDC_NAME") or "single sign-on"
OIDC_APPS = ["allauth", "allauth.account", "allauth.socialaccount"]
OIDC_MIDDLEWARE = ["allauth.account.middleware.AccountMiddleware"]
SOCIALACCOUNT_ADAPTER = "annotate.accounts.oidc.Outcomes"
if OIDC_ISSUER:
    INSTALLED_APPS += OIDC_APPS
    MIDDLEWARE += OIDC_MIDDLEWARE

_mail = environment.mail()
EMAIL_HOST, EMAIL_PORT = _mail.host, _mail.port
EMAIL_HOST_USER, EMAIL_HOST_PASSWORD = _mail.user, _mail.password
EMAIL_USE_TLS, EMAIL_USE_SSL = _mail.scheme == "smtp+tls", _mail.scheme == "smtps"
EMAIL_TIMEOUT = environment.number("RASHOMON_SMTP_TIMEOUT_SECONDS", 10)
DEFAULT_FROM_EMAIL = _mail.sender

ROOT_URLCONF = "annotate.site.urls"
FORM_RENDERER = "annotate.site.forms.Renderer"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [bundle.TEMPLATES],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "annotate.site.demo.context",
            ],
            "builtins": [
                "django.contrib.humanize.templatetags.humanize",
                "django.templatetags.static",
                "annotate.site.filters",
                "annotate.site.inlining",
                "annotate.site.navigation",
            ],
        },
    }
]

STATIC_URL = f"/static/{bundle.static_version()}/"
STATICFILES_DIRS = [bundle.STATIC]
STATICFILES_FINDERS = ["django.contrib.staticfiles.finders.FileSystemFinder"]
WHITENOISE_USE_FINDERS = True
WHITENOISE_IMMUTABLE_FILE_TEST = "."

AUTH_USER_MODEL = "projects.User"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword")
]
LOGIN_URL = "login"
LOGIN_REDIRECT_URL = "projects"
LOGOUT_REDIRECT_URL = "login"
# With it, Chromium starts a second process for each new tab, a quarter of a log's opening time.
# No page can be framed, and links in logs open without an opener.
SECURE_CROSS_ORIGIN_OPENER_POLICY = None
CSRF_FAILURE_VIEW = "annotate.site.errors.stale_form"
# Browsers share cookies between ports, and the demo may run beside a real installation.
SESSION_COOKIE_NAME = "rashomon_demo_session" if DEMO else "sessionid"

ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
if PUBLIC_URL:
    _public = urlsplit(PUBLIC_URL)
    ALLOWED_HOSTS.append(_public.hostname or "")
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
    if _public.scheme == "https":
        SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = True
        SECURE_REDIRECT_EXEMPT = ["^healthz$"]
        # On localhost it would bind every other port too.
        SECURE_HSTS_SECONDS = 0 if _public.hostname == "localhost" else 365 * 24 * 3600
        # Forcing HTTPS on subdomains, and having browsers ship that rule, binds hosts that are
        # not ours and takes months to undo. Only the domain's owner can choose it, in the proxy.
        SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]

FILE_UPLOAD_HANDLERS = ["annotate.logs.uploads.FolderUploadHandler"]
DATA_UPLOAD_MAX_NUMBER_FILES = 100_000
DATA_UPLOAD_MAX_NUMBER_FIELDS = DATA_UPLOAD_MAX_NUMBER_FILES + 100
DATA_UPLOAD_MAX_MEMORY_SIZE = 32 * 1024**2

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "annotate.accounts.tokens.BearerAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "DEFAULT_METADATA_CLASS": "annotate.site.openapi.NoMetadata",
    "DEFAULT_PAGINATION_CLASS": "rest_framework.pagination.PageNumberPagination",
    "PAGE_SIZE": 100,
    "EXCEPTION_HANDLER": "annotate.site.errors.api_error",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Rashomon",
    "DESCRIPTION": "Blind step labels for the logs of agent teams, and the gold made from them.",
    "VERSION": "1",
    "OAS_VERSION": "3.1.0",
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "COMPONENT_SPLIT_REQUEST": True,
    "SERVE_INCLUDE_SCHEMA": False,
    "POSTPROCESSING_HOOKS": [
        "drf_spectacular.hooks.postprocess_schema_enums",
        "annotate.site.openapi.add_errors",
    ],
    "ENUM_NAME_OVERRIDES": {
        "ImportKind": "annotate.logs.models.ImportKind",
        "JobState": "annotate.jobs.models.JobState",
        "AnnotationState": "annotate.labeling.models.State",
        "ProjectState": "annotate.projects.models.ProjectState",
        "InvitationState": "annotate.accounts.models.InvitationState",
        "TraceState": "annotate.tracing.models.TraceState",
        "CheckStanding": ["replayed", "verified", "imagined", "unverified"],
    },
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"lines": {"()": "annotate.site.log_lines.Lines"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "lines"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "annotate": {"level": environment.choice("RASHOMON_LOG_LEVEL", "warning", "info").upper()},
        "django": {"handlers": [], "level": "ERROR"},
        "waitress.queue": {"level": "ERROR"},
    },
}
