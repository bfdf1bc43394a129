"""From a key press to the end of the frame that shows it, in Chromium."""

from collections.abc import Sequence

from playwright.sync_api import expect

from benchmarks.harness.browser import page_of
from benchmarks.harness.client import Client, require_equal

PAUSE_MS = 40
MARK_AND_LABEL = ("ArrowLeft", "KeyQ", "Digit1")

# A task queued from an animation frame runs once that frame's style, layout and paint are done.
_WATCH = """() => {
  window.delays = [];
  addEventListener("keydown", ({ timeStamp }) => requestAnimationFrame(() => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => window.delays.push(performance.now() - timeStamp);
    port2.postMessage(null);
  }), { capture: true });
}"""


def key_delays(client: Client, path: str, segments: int, keys: Sequence[str] = MARK_AND_LABEL) -> list[float]:
    """In milliseconds, for the keys that finish each of that many segments."""
    with page_of(client) as page:
        page.goto(path)
        current = page.locator("li.current")
        first = int(current.get_attribute("data-id") or 0)
        page.evaluate(_WATCH)
        for key in [*keys] * segments:
            page.keyboard.press(key)
            page.wait_for_timeout(PAUSE_MS)
        expect(page.locator("#status")).to_have_attribute("data-state", "saved", timeout=60_000)
        require_equal("Segments passed", int(current.get_attribute("data-id") or 0) - first, segments)
        return list(page.evaluate("window.delays"))
