"""Time every page, API route and command at a corpus's size and at ten times it, and a key press to its paint."""

import argparse
import os
import sys
from tempfile import TemporaryDirectory
from typing import NamedTuple

from benchmarks.harness.output import begin, figure, print_table, verdict
from benchmarks.harness.server import fresh_server
from benchmarks.harness.wifaq_server import first_administrator, serve
from benchmarks.harness.workload import OCA_SEGMENTS, generate
from benchmarks.pages.calls import Calls
from benchmarks.pages.commands import Run, time_commands
from benchmarks.pages.fixed_sizes import HEADINGS, fixed_rows
from benchmarks.pages.project import FullProject
from benchmarks.pages.requesting import Timing, time_call
from wifaq_site.startup import load_django

TARGET_SECONDS = {1: 0.3, 10: 2.0}  # by the multiple of the size


class Results(NamedTuple):
    calls: dict[str, Timing]
    jobs: dict[str, float]
    commands: dict[str, Run]


def measure(segments: int, repeats: int) -> Results:
    with fresh_server() as server:
        serve(server)
        project = FullProject(first_administrator(server), generate(segments))
        calls = {call.title: time_call(project, call, repeats) for call in Calls(project).every()}
        server.stop()
        jobs = project.job_seconds | {title: timing.job for title, timing in calls.items() if timing.job}
        return Results(calls, jobs, time_commands(server, project.file))


def report(results: Results, target: float) -> None:
    timings = sorted(results.calls.items(), key=lambda item: -item[1].first)
    requests = [(title, timing) for title, timing in timings if not timing.is_download]
    print_table(
        ("Request", "First (ms)", "Again (ms)", f"Under {1000 * target:,.0f} ms"),
        (
            (title, figure(1000 * t.first), figure(1000 * t.again) if t.again else "", _outcome(t, target))
            for title, t in requests
        ),
    )
    print(f"\nMet by {sum(_outcome(t, target) == verdict(True) for _, t in requests)} of {len(requests)} requests.")
    print_table(("Download", "Seconds"), ((title, figure(t.first)) for title, t in timings if t.is_download))
    print_table(("Job", "Seconds"), ((title, figure(seconds)) for title, seconds in results.jobs.items()))
    print_table(
        ("Command", "Seconds", "Peak memory (MB)"),
        ((f"`wifaq {line}`", figure(run.seconds), figure(run.megabytes)) for line, run in results.commands.items()),
    )


def _outcome(timing: Timing, target: float) -> str:
    return f"**{timing.failure}**" if timing.failure else verdict(max(timing.first, timing.again or 0) < target)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.pages", description=__doc__)
    parser.add_argument("--parts", nargs="+", choices=("fixed", "1", "10"), default=["fixed", "1", "10"])
    parser.add_argument("--segments", type=int, default=OCA_SEGMENTS)
    parser.add_argument("--repeats", type=int, default=3, help="of each GET, after the first")
    parser.add_argument("--documents", type=int, default=1000, help="for the agreement of three annotators")
    parser.add_argument("--keyed-segments", type=int, default=250, help="how many are finished by key")
    arguments = parser.parse_args()
    begin()
    if "fixed" in arguments.parts:
        print_table(HEADINGS, fixed_rows(arguments.documents, arguments.keyed_segments))
    failed = False
    with TemporaryDirectory() as os.environ["WIFAQ_HOME"]:
        load_django()  # for its URL configuration only
        for times in map(int, filter(str.isdigit, arguments.parts)):
            results = measure(times * arguments.segments, arguments.repeats)
            print(f"\n## {times * arguments.segments:,} segments, 2 annotators")
            report(results, TARGET_SECONDS[times])
            failed |= any(timing.failure for timing in results.calls.values())
    sys.exit(failed)


if __name__ == "__main__":
    main()
