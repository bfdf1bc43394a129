"""A real Chromium against a live server with a job worker."""

import pytest
from playwright.sync_api import expect

from tests.browser.background import PATIENCE_SECONDS, Gate, Worker
from tests.cast import Cast, signed_in

expect.set_options(timeout=PATIENCE_SECONDS * 1000)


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
