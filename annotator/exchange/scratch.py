"""Files that wait between a request and a job. A token opens one only for the owner that it was kept for."""

import re
import secrets
from typing import IO

from django.core.files import File
from django.core.files.storage import default_storage
from django.utils.translation import gettext as _

from corpora.sweeping import SCRATCH
from wifaq.errors import WifaqError

_TOKEN = re.compile("[0-9a-f]{32}")


class Scratch:
    """`purpose` and `owner` are, say, uploads and a project's id."""

    def __init__(self, purpose: str, owner: int | None) -> None:
        self.prefix = f"{SCRATCH}/{purpose}-{owner}-"

    def keep(self, content: IO[bytes]) -> str:
        token = secrets.token_hex(16)
        default_storage.save(self.prefix + token, File(content))
        return token

    def open(self, token: str) -> IO[bytes]:
        if not (_TOKEN.fullmatch(token) and default_storage.exists(self.prefix + token)):
            raise WifaqError(_("That file is no longer here: it has been used, or is more than a day old."))
        file: IO[bytes] = default_storage.open(self.prefix + token)
        return file

    def drop(self, token: str) -> None:
        default_storage.delete(self.prefix + token)
