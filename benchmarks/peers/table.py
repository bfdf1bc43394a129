"""The side-by-side table: each row sets Wifaq against whichever peer is best in that row."""

from collections.abc import Mapping
from typing import NamedTuple

from benchmarks.harness.output import figure, print_table, verdict
from benchmarks.peers.measuring import Figures
from benchmarks.peers.wifaq_tool import Wifaq


class Row(NamedTuple):
    key: str
    title: str
    times_better: int | None = None  # the target

    def shown(self, figures: Figures) -> str:
        if self.key not in figures:
            return "none"
        return (
            f"{figure(figures[self.key])} ({self.errors(figures):.0f})" if self.is_rate else figure(figures[self.key])
        )

    @property
    def is_rate(self) -> bool:
        return self.key.endswith(" rate")

    def errors(self, figures: Figures) -> float:
        return figures.get(f"{self.key.rpartition(' ')[0]} errors", 0)


ROWS = (
    Row("lean p50", "Lean step, p50 (ms)", 5),
    Row("lean p95", "Lean step, p95 (ms)", 5),
    Row("late lean p50", "Lean step, nearly finished, p50 (ms)", 5),
    Row("late lean p95", "Lean step, nearly finished, p95 (ms)", 5),
    Row("ui p50", "UI step, p50 (ms)", 5),
    Row("ui p95", "UI step, p95 (ms)", 5),
    Row("late ui p50", "UI step, nearly finished, p50 (ms)", 5),
    Row("late ui p95", "UI step, nearly finished, p95 (ms)", 5),
    Row("ui requests", "Requests in a UI step"),
    Row("crowd lean rate", "All at once, lean steps a second (errors)", 4),
    Row("crowd ui rate", "All at once, UI steps a second (errors)", 4),
    Row("import", "Import (s)", 3),
    Row("export", "Export (s)", 2),
    Row("agreement", "Agreement with spans (s)", 10),
    Row("assets", "Scripts and styles (kB)", 10),
    Row("start", "First start (s)", 1),
    Row("memory", "Idle memory, PSS (MB)", 1),
)


def print_comparison(results: Mapping[str, Figures]) -> None:
    rows = [[row.title, *map(row.shown, results.values()), *_against_best(row, results)] for row in ROWS]
    print_table(["", *results, "Times better", "Target", ""], rows)
    if ours := results.get(Wifaq.name):
        slowing = ours["late lean p50"] / ours["lean p50"]
        print(f"\nWifaq's lean step, nearly finished against new, p50: {slowing:.2f} times as long.")


def _against_best(row: Row, results: Mapping[str, Figures]) -> tuple[str, str, str]:
    ours = results.get(Wifaq.name)
    theirs = [figures[row.key] for name, figures in results.items() if name != Wifaq.name and row.key in figures]
    if not (ours and theirs and row.times_better):
        return "", "", ""
    ratio = ours[row.key] / max(theirs) if row.is_rate else min(theirs) / ours[row.key]
    return figure(ratio), str(row.times_better), verdict(ratio >= row.times_better and not row.errors(ours))
