"""Timing one piece of work, and annotators' steps."""

import math
import time
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from typing import Literal, TypeVar

import requests
from msgspec import Struct

from benchmarks.harness.client import Client

T = TypeVar("T")
StepKind = Literal["ui", "lean"]


def timed(work: Callable[[], T]) -> tuple[float, T]:
    started = time.perf_counter()
    result = work()
    return time.perf_counter() - started, result


def percentile(values: Sequence[float], share: float) -> float:
    """By nearest rank."""
    return sorted(values)[math.ceil(share * len(values)) - 1]


class Annotator(ABC):
    """One signed-in account that gives the workload's answers."""

    client: Client

    @abstractmethod
    def open(self) -> None:
        """Bring a segment on screen, at first or after an error."""

    @abstractmethod
    def ui_step(self) -> None:
        """Save the answer and show the next segment, with every request that the tool's page makes."""

    @abstractmethod
    def lean_step(self) -> None:
        """The same with the fewest requests that the tool allows."""


class Steps(Struct):
    succeeded: int
    errors: dict[str, int]
    p50_ms: float
    p95_ms: float
    per_second: float
    requests_per_step: float


def measure_steps(annotators: Sequence[Annotator], kind: StepKind, steps: int) -> Steps:
    """Each takes that many steps without a pause, all at the same time."""
    calls = sum(annotator.client.calls for annotator in annotators)
    with ThreadPoolExecutor(len(annotators)) as pool:
        seconds, runs = timed(lambda: list(pool.map(partial(_annotate, kind=kind, steps=steps), annotators)))
    times = [milliseconds for run, _errors in runs for milliseconds in run]
    errors = Counter(error for _run, errors in runs for error in errors)
    if not times:
        raise RuntimeError(f"Every step failed: {dict(errors)}")
    calls = sum(annotator.client.calls for annotator in annotators) - calls
    p50, p95 = percentile(times, 0.5), percentile(times, 0.95)
    return Steps(len(times), dict(errors), p50, p95, len(times) / seconds, calls / steps / len(annotators))


def _annotate(annotator: Annotator, kind: StepKind, steps: int) -> tuple[list[float], list[str]]:
    step = annotator.ui_step if kind == "ui" else annotator.lean_step
    times, errors = [], []
    for _ in range(steps):
        try:
            times.append(1000 * timed(step)[0])
        except requests.RequestException as error:
            errors.append(type(error).__name__ if error.response is None else f"HTTP {error.response.status_code}")
            with suppress(requests.RequestException):
                annotator.open()
    return times, errors
