"""HTTP as a signed-in browser speaks it, and waiting for an answer."""

import time
from collections.abc import Callable
from typing import Any, TypeVar

import requests

PATIENCE_SECONDS = 900

T = TypeVar("T")


class WrongResultError(Exception):
    """The tool did not do the work that was timed."""


def require_equal(what: str, found: object, expected: object) -> None:
    if found != expected:
        raise WrongResultError(f"{what}: {found}, where {expected} was expected")


def eventually(attempt: Callable[[], T | None], pause: float = 0.05) -> T:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while (result := attempt()) is None:
        if time.monotonic() > deadline:
            raise TimeoutError(f"No answer after {PATIENCE_SECONDS} s")
        time.sleep(pause)
    return result


class Client(requests.Session):
    """Keeps cookies, counts its requests, and raises on 4xx and 5xx."""

    def __init__(self, site: str, *, keep_alive: bool = True) -> None:
        super().__init__()
        self.site, self.keep_alive = site, keep_alive
        self.trust_env = False  # never through a proxy
        self.calls = 0

    def request(self, method: str | bytes, url: str | bytes, *arguments: Any, **options: Any) -> requests.Response:
        self.calls += 1
        if token := self.cookies.get("csrftoken"):
            self.headers["X-CSRFToken"] = token
        options.setdefault("timeout", PATIENCE_SECONDS)
        response = super().request(method, f"{self.site}{url!s}", *arguments, **options)
        if not self.keep_alive:
            self.close()  # drops the connection, and keeps the cookies
        response.raise_for_status()
        return response
