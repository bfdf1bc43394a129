"""Unsaved work is shown as such, survives, and is saved exactly once."""

import errno

from django.contrib.sessions.models import Session
from playwright.sync_api import expect

from annotator.models import Annotation, Revision
from annotator.work.saving import save_annotation
from corpora.models import Segment
from tests.browser.bench import click, press, ready, saved, sign_in, status, stored_labels, stored_spans


def full_disk(**_):
    """Saves fail at the server, since the browser's own interception now and then lets a request through."""
    raise OSError(errno.ENOSPC, "No space left on device")


def test_r32_work_done_offline_warns_on_leaving_and_is_saved_once(cast, visit):
    cast.add_segments("جيد", "سيئ", "عادي")
    page = ready(visit(cast.first, cast.url("annotate/")))
    click(page, 1)
    press(page, "1")
    saved(page)
    page.context.set_offline(True)
    press(page, "2", "3")
    status(page, "offline")
    expect(page.locator(".badge.unsaved:visible")).to_have_count(2)
    with page.expect_event("dialog") as warning:
        page.close(run_before_unload=True)
    assert warning.value.type == "beforeunload"
    warning.value.dismiss()
    assert stored_labels(cast.first) == ["positive"]
    page.context.set_offline(False)
    saved(page)
    page.reload()
    expect(page.locator("#tally")).to_have_text("3 / 3")
    assert stored_labels(cast.first) == ["positive", "negative", "neutral"]
    assert not Revision.objects.exists()


def test_unsaved_work_survives_a_reload_while_the_server_takes_no_saves(cast, visit, monkeypatch):
    cast.add_segments("جيد", "سيئ")
    page = ready(visit(cast.first, cast.url("annotate/")))
    page.on("dialog", lambda warning: warning.accept())
    monkeypatch.setattr("annotator.work.api.save_annotation", full_disk)
    press(page, "1", "2")
    status(page, "offline")
    page.reload()
    expect(page.locator("#rows .badges")).to_have_text(["PositiveUnsaved", "NegativeUnsaved"])
    monkeypatch.undo()
    saved(page)
    assert stored_labels(cast.first) == ["positive", "negative"]


def test_a_save_whose_answer_was_lost_is_not_stored_twice_and_does_not_block_the_next(cast, visit, monkeypatch):
    def stored_but_not_acknowledged(**arguments):
        save_annotation(**arguments)
        full_disk()

    cast.add_segments("جيد")
    page = ready(visit(cast.first, cast.url("annotate/")))
    monkeypatch.setattr("annotator.work.api.save_annotation", stored_but_not_acknowledged)
    press(page, "1")
    status(page, "offline")
    assert stored_labels(cast.first) == ["positive"]
    press(page, "ArrowUp", "2")
    monkeypatch.undo()
    saved(page)
    assert Annotation.objects.values_list("polarity", "version").get() == ("negative", 2)


def test_work_waits_through_an_expired_sign_in_and_never_goes_to_someone_else(cast, visit):
    cast.add_segments("جيد")
    # This list fetches no earlier rows, and with the clock stopped the page tries again only when it is returned to.
    other = visit(cast.first, "/")
    other.clock.install(time=0)
    other.clock.pause_at(3600)
    page = other.context.new_page()
    page.goto(cast.url("annotate/?show=unlabelled"))
    ready(page)

    def come_back_as(name):
        sign_in(other, name)
        with page.expect_request_finished(lambda request: request.method == "PUT") as retry:
            page.evaluate("dispatchEvent(new Event('focus'))")
        return retry.value.response().status

    Session.objects.all().delete()
    press(page, "1")
    status(page, "signed-out")
    assert come_back_as("second") == 401
    assert come_back_as("first") == 200
    saved(page)
    assert (stored_labels(cast.first), stored_labels(cast.second)) == (["positive"], [])


def test_r33_a_stale_tab_overwrites_nothing_until_the_person_chooses(cast, visit):
    cast.add_segments("جيد", "سيئ")
    page = ready(visit(cast.first, cast.url("annotate/")))
    stale = page.context.new_page()
    stale.goto(page.url)
    ready(stale)
    press(page, "1")
    saved(page)
    press(stale, "ArrowDown", "2")
    saved(stale)
    press(stale, "ArrowUp", "ArrowUp", "3")
    status(stale, "refused")
    expect(stale.locator("#refusals")).to_contain_text("another tab")
    assert stored_labels(cast.first) == ["positive", "negative"]
    stale.get_by_role("button", name="Save mine").click()
    saved(stale)
    assert stored_labels(cast.first) == ["neutral", "negative"]

    press(page, "ArrowUp", "2")
    page.get_by_role("button", name="Discard mine").click()
    expect(page.locator("#rows .badges").first).to_have_text("Neutral")
    assert stored_labels(cast.first) == ["neutral", "negative"]


def test_a_mark_made_on_text_that_was_corrected_meanwhile_follows_its_word(cast, visit):
    [segment] = cast.add_segments("الفلم رائع")
    page = ready(visit(cast.first, cast.url("annotate/")))
    Segment.objects.update(text="الفيلم رائع", end=11)
    click(page, 7)
    press(page, "q")
    page.get_by_role("button", name="Save mine").click()
    assert stored_spans(page, segment) == [(7, 11)]
    expect(page.locator("li.current .text")).to_have_text("الفيلم رائع")
