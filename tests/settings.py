"""The real settings, in a throwaway data folder. DATABASE_URL runs the tests on PostgreSQL."""

import atexit
import os
import shutil
import tempfile

os.environ["WIFAQ_HOME"] = tempfile.mkdtemp(prefix="wifaq-tests-")
os.environ["WIFAQ_SECRET_KEY"] = "only-for-tests"
atexit.register(shutil.rmtree, os.environ["WIFAQ_HOME"], ignore_errors=True)

from wifaq_site.settings import *  # noqa: E402, F403
from wifaq_site.settings import DATABASE_URL, DATABASES, HOME  # noqa: E402

DATABASES["default"]["CONN_MAX_AGE"] = 0  # the test server has a thread for each connection
if not DATABASE_URL:
    DATABASES["default"]["TEST"] = {"NAME": str(HOME / "test.sqlite3")}  # a file, so that threads share it
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
WHITENOISE_AUTOREFRESH = True  # saves scanning the static files for every test client
