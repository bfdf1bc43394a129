"""A backup is one zip: a consistent copy of the SQLite database, and the file store."""

import shutil
import sqlite3
import tempfile
import zipfile
import zlib
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

from django.conf import settings
from django.db import connection
from django.db.migrations.loader import MigrationLoader

from corpora.files import SCRATCH
from wifaq.errors import WifaqError

DATABASE = "wifaq.sqlite3"
FILES = "files"


def database_file() -> Path:
    if connection.vendor != "sqlite":
        raise WifaqError("This installation uses PostgreSQL: use pg_dump and pg_restore, and copy the file store too.")
    return Path(connection.settings_dict["NAME"])


def copy_database(source: Path, target: Path) -> None:
    """SQLite's own backup call, in one step: it reads one snapshot while others go on writing."""
    with (
        closing(sqlite3.connect(source, timeout=30)) as reading,
        closing(sqlite3.connect(target, timeout=30)) as writing,
    ):
        try:
            reading.backup(writing)
        except sqlite3.Error as error:
            raise WifaqError(f"The database could not be copied to {target}: {error}") from error


def safety_copy_path(reason: str, suffix: str) -> Path:
    folder: Path = settings.HOME / "backups"
    folder.mkdir(exist_ok=True)
    return folder / f"before-{reason}-{datetime.now(UTC):%Y%m%d-%H%M%S-%f}{suffix}"


def write_backup(target: Path) -> None:
    """The target appears only once it is whole. The secret key stays out of it."""
    source, store = database_file(), Path(settings.MEDIA_ROOT)
    if not target.parent.is_dir():
        raise WifaqError(f"There is no folder {target.parent}.")
    with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
        copy, draft = Path(scratch, DATABASE), Path(scratch, "backup.zip")
        copy_database(source, copy)  # first: a file is stored before the row that names it, and never changes
        with zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            archive.write(copy, DATABASE)
            for path in sorted(store.rglob("*")):
                if path.is_file() and not path.is_relative_to(store / SCRATCH):
                    archive.write(path, Path(FILES, path.relative_to(store)))
        draft.chmod(0o600)
        draft.replace(target)


def holds_data() -> bool:
    if not database_file().exists():
        return False
    try:
        with closing(sqlite3.connect(database_file())) as database:
            return any(database.execute(f"SELECT 1 FROM corpora_{name}").fetchone() for name in ("user", "project"))
    except sqlite3.DatabaseError:
        return database_file().stat().st_size > 0  # damaged, but perhaps someone's only copy


def restore_backup(source: Path) -> Path | None:
    """Check the backup, keep what is here now, and put the backup in its place. Returns what was kept."""
    with tempfile.TemporaryDirectory(dir=settings.HOME) as scratch:
        _unpack(source, Path(scratch))
        kept = _set_aside() if holds_data() else None
        if Path(scratch, FILES).is_dir():
            shutil.copytree(Path(scratch, FILES), settings.MEDIA_ROOT, dirs_exist_ok=True)
        copy_database(Path(scratch, DATABASE), database_file())
    return kept


def _unpack(source: Path, folder: Path) -> None:
    try:
        with zipfile.ZipFile(source) as archive:
            archive.getinfo(DATABASE)
            if sum(entry.file_size for entry in archive.infolist()) > shutil.disk_usage(folder).free:
                raise WifaqError(f"There is not enough space in {folder.parent} to unpack {source.name}.")
            archive.extractall(folder)
        with closing(sqlite3.connect(folder / DATABASE)) as database:
            applied = set(database.execute("SELECT app, name FROM django_migrations"))
        if not _intact(folder / DATABASE):
            raise sqlite3.DatabaseError
    except (zipfile.BadZipFile, zlib.error, KeyError, sqlite3.DatabaseError) as error:
        raise WifaqError(f"{source.name} is not a backup made by `wifaq backup`, or it is damaged.") from error
    require_known(applied, f"{source.name} was made")


def require_known(applied: set[tuple[str, str]], what: str) -> None:
    """Refuse a database whose migrations this version has never heard of."""
    if applied - set(MigrationLoader(None).disk_migrations):
        raise WifaqError(f"{what} by a newer version of Wifaq. Upgrade this one first.")


def _set_aside() -> Path:
    if _intact(database_file()):
        write_backup(kept := safety_copy_path("restore", ".zip"))
        return kept
    kept = safety_copy_path("restore", ".damaged")
    for suffix in ("", "-wal", "-shm"):
        if (part := Path(f"{database_file()}{suffix}")).exists():
            part.replace(f"{kept}{suffix}")
    return kept


def _intact(path: Path) -> bool:
    try:
        with closing(sqlite3.connect(path)) as database:
            return bool(database.execute("PRAGMA quick_check").fetchone() == ("ok",))
    except sqlite3.DatabaseError:
        return False
