import atexit
import os
import shutil
import tempfile

from tests.postgresql import Cluster

_folder = tempfile.mkdtemp(prefix="tenfold-tests-")
atexit.register(shutil.rmtree, _folder, ignore_errors=True)
os.environ["TENFOLD_DATA_DIR"] = _folder
for _name in ("TENFOLD_URL", "TENFOLD_SMTP_URL", "TENFOLD_PRIVATE_WEBHOOKS", "DATABASE_URL"):
    os.environ.pop(_name, None)

if os.environ.get("TENFOLD_TEST_DATABASE") == "postgresql":
    CLUSTER = Cluster()
    atexit.register(CLUSTER.remove)
    os.environ["DATABASE_URL"] = CLUSTER.url("postgres")

from config.settings import *  # noqa: E402, F403
from config.settings import DATABASES  # noqa: E402

if not os.environ.pop("DATABASE_URL", None):
    # A file, so that a live server's threads lock it as they do in production.
    DATABASES["default"]["TEST"] = {"NAME": f"{_folder}/test.sqlite3"}
    DATABASES["default"]["OPTIONS"]["init_command"] += "PRAGMA synchronous=OFF;"
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
# Every test client would otherwise scan the static files again.
WHITENOISE_AUTOREFRESH = True
