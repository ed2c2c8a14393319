import atexit
import os
import shutil
import tempfile

_folder = tempfile.mkdtemp(prefix="tenfold-tests-")
atexit.register(shutil.rmtree, _folder, ignore_errors=True)
os.environ["TENFOLD_DATA_DIR"] = _folder
for _name in ("TENFOLD_URL", "TENFOLD_SMTP_URL", "TENFOLD_PRIVATE_WEBHOOKS", "DATABASE_URL"):
    os.environ.pop(_name, None)

from config.settings import *  # noqa: E402, F403
from config.settings import DATABASES  # noqa: E402

# A file, so that a live server's threads lock it as they do in production.
DATABASES["default"]["TEST"] = {"NAME": f"{_folder}/test.sqlite3"}
DATABASES["default"]["OPTIONS"]["init_command"] = "PRAGMA journal_mode=WAL; PRAGMA synchronous=OFF;"
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
# Every test client would otherwise scan the static files again.
WHITENOISE_AUTOREFRESH = True
