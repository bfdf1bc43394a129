"""A confusion matrix drawn as a heat map with totals."""

from collections.abc import Callable, Sequence

from wifaq.reporting import svg
from wifaq.reporting.table import format_value
from wifaq.translation import gettext as _

_CELL_HEIGHT = 46
_TOP = 54
_PALEST, _DEEPEST = (240, 246, 252), (8, 64, 129)  # one hue, so it reads in grey and with any colour vision


def heat_map(
    slug: str,
    title: str,
    matrix: Sequence[Sequence[int]],
    row_labels: Sequence[str],
    column_labels: Sequence[str],
    *,
    row_title: str,
    column_title: str,
    link: Callable[[int, int], str] | None = None,
) -> svg.Figure:
    """`link` gives the address that a cell opens, from its row and column; empty cells open nothing."""
    rows = [svg.shortened(label, 24) for label in (*row_labels, _("Total"))]
    columns = [svg.shortened(label, 24) for label in (*column_labels, _("Total"))]
    counts = [[*row, sum(row)] for row in matrix]
    counts.append([sum(row[column] for row in counts) for column in range(len(columns))])
    largest = max((count for row in matrix for count in row), default=0)
    cell_width = max(72, svg.text_width(*columns, format_value(counts[-1][-1], "count")) + 10)
    left = 40 + svg.text_width(*rows)

    width = left + cell_width * len(columns)
    x = svg.mirror(width)
    centres = [x(left + cell_width * (at + 0.5)) for at in range(len(columns))]
    middle_x = x(left + cell_width * len(column_labels) / 2)
    middle_y = _TOP + _CELL_HEIGHT * len(row_labels) / 2
    height = _TOP + _CELL_HEIGHT * len(rows)
    row_heading, column_heading = svg.shortened(row_title, 20), svg.shortened(column_title, 28)
    parts = [
        svg.text(middle_x, 14, column_heading, "middle", font_weight="bold"),
        svg.text(
            x(12), middle_y, row_heading, "middle", font_weight="bold", transform=f"rotate(-90 {x(12)} {middle_y})"
        ),
    ]
    parts += [svg.text(centre, _TOP - 14, name, "middle") for centre, name in zip(centres, columns, strict=True)]
    for row, row_name in enumerate(rows):
        y = _TOP + _CELL_HEIGHT * row
        parts.append(svg.text(x(left - 8), y + _CELL_HEIGHT / 2, row_name, svg.mirrored("end")))
        for column, count in enumerate(counts[row]):
            centre, shown = centres[column], format_value(count, "count")
            if row == len(row_labels) or column == len(column_labels):
                parts.append(svg.text(centre, y + _CELL_HEIGHT / 2, shown, "middle", font_weight="bold"))
                continue
            meaning = f"{row_title}: {row_labels[row]} · {column_title}: {column_labels[column]} · {shown}"
            # The square root keeps the disagreements visible beside a large diagonal.
            depth = (count / largest) ** 0.5 if count else 0
            cell = svg.tooltip(meaning) + _cell(centre - cell_width / 2, y, cell_width, shown, depth)
            parts.append(svg.element("a", cell, href=link(row, column)) if link and count else svg.element("g", cell))
    return svg.Figure(slug, title, svg.drawing(title, width, height, parts, has_links=link is not None))


def _cell(x: float, y: float, width: float, shown: str, depth: float) -> str:
    colour = "#" + "".join(f"{round(a + (b - a) * depth):02x}" for a, b in zip(_PALEST, _DEEPEST, strict=True))
    box = svg.element("rect", x=x + 1, y=y + 1, width=width - 2, height=_CELL_HEIGHT - 2, rx=3, fill=colour)
    return box + svg.text(x + width / 2, y + _CELL_HEIGHT / 2, shown, "middle", fill="#fff" if depth > 0.66 else "#000")
