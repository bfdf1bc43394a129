"""The list of contents by which an archive is known. Raise VERSION when older code would misread an archive."""

from typing import Literal

import msgspec
from django.utils.translation import gettext as _
from msgspec import Struct

from wifaq.errors import WifaqError
from wifaq.formats.limits import SafeZip

VERSION = 1
MANIFEST = "wifaq-archive.json"
FILES = "files"


class TableEntry(Struct):
    columns: list[str]
    rows: int
    parts: list[str]  # JSONL files, with each row as a list of values


class _Heading(Struct):
    format: Literal["wifaq-archive"]
    version: int


class Manifest(_Heading):
    tables: dict[str, TableEntry]
    files: list[str]  # of the project's folder in the file store, kept under FILES


def read_manifest(archive: SafeZip) -> Manifest:
    if MANIFEST not in archive.names():
        raise WifaqError(
            _("%(file)s is not an archive of a project. Other files go to a project's Import page.")
            % {"file": archive.name}
        )
    content = archive.read(MANIFEST)
    try:
        if msgspec.json.decode(content, type=_Heading).version > VERSION:
            raise too_new(archive.name)
        return msgspec.json.decode(content, type=Manifest)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise damaged(archive.name, MANIFEST, error) from error


def too_new(name: str) -> WifaqError:
    return WifaqError(_("%(file)s was made by a newer version of Wifaq. Upgrade to open it.") % {"file": name})


def damaged(name: str, part: str, cause: object) -> WifaqError:
    message = _("%(file)s is damaged or has been changed, in %(part)s: %(cause)s")
    return WifaqError(message % {"file": name, "part": part, "cause": cause})
