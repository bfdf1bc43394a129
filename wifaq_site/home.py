"""The data folder: the SQLite database, stored files and the secret key."""

import os
import secrets
import tempfile
from pathlib import Path

from platformdirs import user_data_path


def data_folder() -> Path:
    folder = Path(os.environ.get("WIFAQ_HOME") or user_data_path("wifaq", appauthor=False)).expanduser().resolve()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def kept_secret(name: str, length: int = 50) -> str:
    """A random secret, made on first use and readable only by its owner."""
    path = data_folder() / name
    if not path.exists():
        with tempfile.NamedTemporaryFile("w", dir=path.parent, delete=False) as draft:
            draft.write(secrets.token_urlsafe(length))
        Path(draft.name).replace(path)
    return path.read_text().strip()
