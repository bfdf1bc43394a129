"""A real Chromium against a live server with a job worker."""

import os
import shutil

import pytest

from tests.browser.background import PATIENCE_SECONDS, Gate, Worker
from tests.cast import Cast, signed_in

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


@pytest.fixture(scope="session")
def browser():
    names = (os.environ.get("WIFAQ_BROWSER", "chromium"), "chromium-browser", "google-chrome")
    path = next(filter(None, map(shutil.which, names)), None)
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Browser tests need Chromium on PATH, or WIFAQ_BROWSER.")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=PATIENCE_SECONDS * 1000)
    os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"  # Playwright keeps an event loop in the tests' thread
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=path, args=QUIET)
        yield chromium
        chromium.close()


@pytest.fixture
def cast(browser, transactional_db):
    return Cast()


@pytest.fixture
def worker(transactional_db):
    worker = Worker()
    worker.start()
    yield worker
    worker.stop()


@pytest.fixture(scope="session")
def gate(live_server):
    server = live_server.thread.httpd
    server.set_app(Gate(server.get_app()))
    return server.get_app()


@pytest.fixture
def visit(browser, live_server, gate, transactional_db, settings):
    """Open a path as a user, or as nobody. A script error or a breach of the security policy fails the test."""
    contexts, faults = [], []

    def open_page(user, path, **options):
        context = browser.new_context(
            base_url=live_server.url, **{"viewport": {"width": 1280, "height": 860}, **options}
        )
        contexts.append(context)
        context.set_default_timeout(PATIENCE_SECONDS * 1000)
        if user:
            session = signed_in(user).cookies[settings.SESSION_COOKIE_NAME].value
            context.add_cookies([{"name": settings.SESSION_COOKIE_NAME, "value": session, "url": live_server.url}])
        context.on("weberror", lambda error: faults.append(str(error.error)))
        context.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        page = context.new_page()
        page.goto(path)
        return page

    with gate.opened():
        yield open_page
        for context in contexts:
            context.close()
    assert not faults
