"""The same measurements of any tool: in a new project, and in one that is nearly finished."""

from pathlib import Path
from typing import NamedTuple, get_args

from benchmarks.harness import workload
from benchmarks.harness.browser import script_and_style_bytes
from benchmarks.harness.client import require_equal
from benchmarks.harness.output import note
from benchmarks.harness.server import fresh_server
from benchmarks.harness.timing import Annotator, StepKind, measure_steps, timed
from benchmarks.peers.tool import Tool

WARM_UP_STEPS = 5
KINDS: tuple[StepKind, ...] = get_args(StepKind)

Figures = dict[str, float]


class Sizes(NamedTuple):
    segments: int = workload.OCA_SEGMENTS
    steps: int = 200
    clients: int = 8
    client_steps: int = 50
    late_steps: int = 30


def measure(kind_of_tool: type[Tool], venv: Path, sizes: Sizes) -> Figures:
    figures: Figures = {}
    for phase in (new_project, full_project):
        with fresh_server() as server:
            figures |= phase(kind_of_tool(server, venv), sizes)
        note(kind_of_tool.name, figures)
    return figures


def new_project(tool: Tool, sizes: Sizes) -> Figures:
    tool.segments = workload.generate(sizes.segments)
    figures = {"start": timed(tool.start)[0], "memory": tool.server.idle_megabytes()}
    tool.create_project(sizes.clients)
    figures["import"] = timed(tool.import_segments)[0]
    first = _opened(tool, 0)
    for kind in KINDS:
        measure_steps([first], kind, WARM_UP_STEPS)
        figures |= _steps(kind, [first], kind, sizes.steps)
    everyone = [first, *(_opened(tool, number) for number in range(1, sizes.clients))]
    for kind in KINDS:
        figures |= _steps(f"crowd {kind}", everyone, kind, sizes.client_steps)
    figures["assets"] = script_and_style_bytes(first.client, tool.annotation_page()) / 1e3
    return figures


def full_project(tool: Tool, sizes: Sizes) -> Figures:
    """All but the last segments are loaded in bulk, and those are labelled over HTTP."""
    tool.segments = workload.generate(sizes.segments + 1)  # a spare one, so that the last step has a next segment
    labelled = tool.segments[:-1]
    tool.start()
    tool.create_project(2)
    tool.load_annotated(sizes.segments - sizes.late_steps - WARM_UP_STEPS)
    figures: Figures = {}
    for number, kind in enumerate(KINDS):
        annotator = _opened(tool, number)
        measure_steps([annotator], kind, WARM_UP_STEPS)
        figures |= _steps(f"late {kind}", [annotator], kind, sizes.late_steps)
    seconds, kappa = timed(tool.kappa)
    if kappa is not None:
        require_equal("Kappa", round(kappa, 4), round(workload.kappa(labelled), 4))
        figures["agreement"] = seconds
    figures["export"], tally = timed(tool.export)
    require_equal("Labels and spans exported", tally(), workload.labels_and_spans(labelled))
    return figures


def _opened(tool: Tool, number: int) -> Annotator:
    annotator = tool.annotator(number)
    annotator.open()
    return annotator


def _steps(name: str, annotators: list[Annotator], kind: StepKind, count: int) -> Figures:
    steps = measure_steps(annotators, kind, count)
    return {
        f"{name} p50": steps.p50_ms,
        f"{name} p95": steps.p95_ms,
        f"{name} rate": steps.per_second,
        f"{name} errors": sum(steps.errors.values()),
        f"{name} requests": steps.requests_per_step,
    }
