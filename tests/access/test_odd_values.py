"""Each value of each valid request, and each field of each form, is replaced in turn by something odd."""

import pytest

from tests.access.crawling import forms_on, is_page
from tests.access.routes import admin_calls_in

# Python takes ² for a digit but not for a number, and refuses to read a number of 5,000 digits.
ODD = ("", "\0", "-1", "0", str(2**31), str(2**63), "9" * 5000, "nan", "²")
ODD_JSON = ("", "\0", "\ud800", -1, 2**31, 2**63, 1e308, None, ["\0"], {"\0": "\0"})
ODD_NUMBERS = (0, 2**31, 2**63, 10**30)
ODD_NAMES = ("\0", "..", "\n", "ع" * 300)


def faults(visitor, attempts):
    answers = ((call, visitor.ask("everything", call)) for call in attempts)
    return "\n".join(f"{call}: {answer.status} {answer.fault}" for call, answer in answers if answer.status >= 500)


def once_each(fields):
    """From calls, each with a part and a name in it."""
    return {(call.route, call.method, part, name): (call, part, name) for call, part, name in fields}.values()


def varied(fields):
    for call, part, name in once_each(fields):
        as_json = part == "body" and call.route.startswith("api-") and call.route != "api-import"
        yield from (call.changed(part, **{name: value}) for value in (ODD_JSON if as_json else ODD))


@pytest.fixture(scope="module")
def listed(calls):
    return [(call, part, name) for call in calls for part in ("query", "body") for name in getattr(call, part)]


def test_odd_values_in_an_address(visitor, team, calls):
    distinct = {(call.route, call.method): call for call in calls + admin_calls_in(team)}.values()
    attempts = [
        call.changed("parameters", **{name: value})
        for call in distinct
        for name, real in call.parameters.items()
        if name not in ("slug", "app_label") or call.route in ("overview", "api-queue")
        for value in (ODD_NUMBERS if isinstance(real, int) else ODD_NAMES)
    ]
    assert not (found := faults(visitor, attempts)), found


@pytest.mark.parametrize("part", ["query", "body"])
def test_odd_values_in_a_valid_request(visitor, listed, part):
    assert not (found := faults(visitor, varied(field for field in listed if field[1] == part))), found


def test_odd_values_in_the_other_fields_that_pages_offer(visitor, calls, listed):
    """All of a form's remaining fields at once, since each is checked by itself and there are hundreds."""
    covered = {(call.route, call.method, name) for call, _part, name in listed}
    attempts = {}
    for page in calls:
        if page.method == "GET" and is_page(answer := visitor.ask("everything", page)):
            for form, names in forms_on(page, answer):
                rest = frozenset(name for name in names if (form.route, form.method, name) not in covered)
                part = "body" if form.method == "POST" else "query"
                attempts[form.route, rest] = [form.changed(part, **dict.fromkeys(rest, v)) for v in ODD if rest]
    assert sum(map(bool, attempts.values())) > 10
    assert not (found := faults(visitor, [call for each in attempts.values() for call in each])), found


def test_odd_values_in_the_admins_filters(visitor, team):
    lists = [call for call in admin_calls_in(team) if call.route.endswith("changelist")]
    names = ("q", "p", "o", "segment__project__id__exact")
    assert not (found := faults(visitor, varied((call, "query", name) for call in lists for name in names))), found


def test_odd_files_and_file_names(visitor, listed):
    attempts = [
        call.changed("body", **{name: file})
        for call, _part, name in once_each(listed)
        if isinstance(real := call.body.get(name), tuple)
        for file in [(real[0], b""), (real[0], b"\0"), *((f"a{odd}.txt", real[1]) for odd in ODD_NAMES)]
    ]
    assert attempts
    assert not (found := faults(visitor, attempts)), found
