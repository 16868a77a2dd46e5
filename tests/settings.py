"""The product's settings, on a throwaway folder.

With RASHOMON_DATABASE_URL and RASHOMON_REDIS_URL set, the tests run on those services, in
databases of their own.
"""

import atexit
import os
import shutil
import tempfile

_KEPT = ("RASHOMON_DATABASE_URL", "RASHOMON_REDIS_URL")
for _name in list(os.environ):
    if _name.startswith(("RASHOMON_", "OPENAI_", "ANTHROPIC_")) and _name not in _KEPT:
        del os.environ[_name]
os.environ["RASHOMON_HOME"] = _home = tempfile.mkdtemp(prefix="rashomon-test-")
atexit.register(shutil.rmtree, _home, ignore_errors=True)

from annotate.site.settings import *  # noqa: E402, F403
from annotate.site.settings import (  # noqa: E402
    DATABASES,
    INSTALLED_APPS,
    MIDDLEWARE,
    OIDC_APPS,
    OIDC_MIDDLEWARE,
)

# So that a test can switch single sign-on on. Real installations run without them.
INSTALLED_APPS = INSTALLED_APPS + OIDC_APPS
MIDDLEWARE = MIDDLEWARE + OIDC_MIDDLEWARE
SECRET_KEY = "only for tests"
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
# A file, not memory, so that threads meet the same locks as they do in use.
_SQLITE = "sqlite" in DATABASES["default"]["ENGINE"]
DATABASES["default"]["TEST"] = {
    "NAME": f"{_home}/test.sqlite3" if _SQLITE else f"rashomon_test_{os.getpid()}"
}
WHITENOISE_AUTOREFRESH = True  # or every test client would first list the static files
