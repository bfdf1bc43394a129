import re
import shutil
import subprocess
import sys
from collections import Counter
from datetime import UTC, datetime
from pathlib import Path

import pytest
from babel.messages.pofile import read_po
from django.contrib.auth.password_validation import MinimumLengthValidator
from django.core.exceptions import ValidationError
from django.utils.formats import date_format
from django.utils.translation import override

ROOT = Path(__file__).parent.parent
CATALOGUE = Path("locale/ar/LC_MESSAGES/django.po")
SOURCES = ("annotator", "corpora", "scoring", "templates", "wifaq", "wifaq_site")
PLACEHOLDER_TAG_OR_OPTION = re.compile(r"%(?:\(\w+\))?[.\d]*[sdf%]|</?[a-z][^>]*>|--[a-z-]+")


def messages(root):
    with (root / CATALOGUE).open("rb") as file:
        return [message for message in read_po(file, abort_invalid=True) if message.id]


def fixed_parts(text):
    return Counter(PLACEHOLDER_TAG_OR_OPTION.findall(text))


def forms(text):
    """The one form of an ordinary message, or the several of a plural."""
    return [text] if isinstance(text, str) else list(text)


def test_every_message_is_translated():
    assert [message.id for message in messages(ROOT) if message.fuzzy or not all(forms(message.string))] == []


def test_translations_keep_their_placeholders_tags_and_options():
    pairs = [(forms(message.id)[-1], form) for message in messages(ROOT) for form in forms(message.string)]
    assert [source for source, translation in pairs if fixed_parts(source) != fixed_parts(translation)] == []


@pytest.mark.skipif(not shutil.which("xgettext"), reason="extracting messages needs xgettext, from GNU gettext")
def test_the_catalogue_has_every_message_of_the_source(tmp_path, command_environment):
    # makemessages writes beside the templates and into LOCALE_PATHS, so it gets a copy and no settings.
    for name in SOURCES:
        shutil.copytree(ROOT / name, tmp_path / name, ignore=shutil.ignore_patterns("__pycache__", "data"))
    (tmp_path / "locale").mkdir()
    command = [sys.executable, "-m", "django", "makemessages", "--locale", "ar"]
    subprocess.run(command, cwd=tmp_path, env=command_environment, check=True)

    found = {(message.context, message.id) for message in messages(tmp_path)}
    assert {(None, "Sign in to Wifaq"), (None, "Weak positive")} <= found  # a template's and the library's
    assert found - {(message.context, message.id) for message in messages(ROOT)} == set()


def test_arabic_dates_are_not_in_american_order():
    with override("ar"):
        assert date_format(datetime(2025, 3, 4, 15, 6, tzinfo=UTC), "DATETIME_FORMAT") == "4 مارس 2025، 15:06"


def test_a_short_password_is_refused_in_arabic():
    with override("ar"), pytest.raises(ValidationError, match="قصيرة"):
        MinimumLengthValidator().validate("short")


def test_the_rest_frameworks_own_refusals_are_in_arabic(cast):
    answer = cast.client(cast.first).delete(cast.api("queue/"), headers={"accept-language": "ar"})
    assert answer.status_code == 405
    assert re.search("[ء-ي]", answer.json()["detail"])
