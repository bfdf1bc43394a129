"""Chromium, signed in as a client is, and kept to that client's site."""

import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager

from playwright.sync_api import Page, sync_playwright

from benchmarks.harness.client import Client
from benchmarks.harness.server import HOST

_ARABIC_RUN = re.compile("([ء-ي]+ ){3}")
_ONLY_LOOPBACK = [
    "--disable-background-networking",
    "--disable-component-update",
    "--no-proxy-server",
    f"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE {HOST}",
]


@contextmanager
def page_of(client: Client) -> Iterator[Page]:
    """A blank page with an empty cache."""
    program = shutil.which(os.environ.get("WIFAQ_BROWSER", "chromium"))
    if program is None:
        raise SystemExit("This benchmark needs Chromium on PATH, or WIFAQ_BROWSER.")
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=program, args=_ONLY_LOOPBACK) as b:
        context = b.new_context(base_url=client.site, viewport={"width": 1280, "height": 860}, service_workers="block")
        context.add_cookies([{"name": c.name, "value": c.value or "", "url": client.site} for c in client.cookies])
        yield context.new_page()


def script_and_style_bytes(client: Client, path: str) -> int:
    """The files that the site serves for a page that shows a segment, uncompressed."""
    with page_of(client) as page:
        responses = []
        page.on("response", lambda response: responses.append(response))
        page.set_default_timeout(120_000)
        page.goto(path, wait_until="networkidle")
        page.get_by_text(_ARABIC_RUN).filter(visible=True).first.wait_for()
        page.wait_for_timeout(2000)  # for what is loaded once the text is there
        files = {r.url: r for r in responses if r.ok and r.request.resource_type in ("script", "stylesheet")}
        return sum(len(response.body()) for response in files.values())
