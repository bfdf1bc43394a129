"""A table in each format that it downloads in."""

import math
import textwrap
from collections.abc import Callable, Sequence
from itertools import accumulate
from typing import NamedTuple

import regex

from wifaq.errors import WifaqError
from wifaq.formats.grid import write_csv
from wifaq.reporting import svg
from wifaq.reporting.table import Cell, Table
from wifaq.translation import gettext as _

_LATEX_ESCAPES = str.maketrans(
    {character: "\\" + character for character in "&%$#_{}"}
    # At the start of a row, [ and * would be read as part of the \\ before them.
    | {character: "{" + character + "}" for character in "[]*"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "|": r"\textbar{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "—": "---", "–": "--"}
)
_ARABIC_RUN = regex.compile(r"\p{Arabic}(?:[\p{Arabic}\p{M}\d ،؛؟ـ]*[\p{Arabic}\p{M}؟])?")
_BREAKS = regex.compile(r"[\s\p{Cc}]+")
_DIRECTION_MARKS = regex.compile(r"\p{Bidi_Control}")  # Arabic headings have some; LaTeX's fonts do not
_MARKDOWN_SPECIAL = regex.compile(r"[\\`*_\[\]<>|&~#$]")


def to_csv(table: Table) -> bytes:
    """The values unrounded, percentages as fractions, and an empty cell for what is undefined."""
    rows = [[None if isinstance(v, float) and not math.isfinite(v) else v for v in row] for row in table.rows]
    return b"".join(write_csv([[column.title for column in table.columns], *rows]))


def _latex(content: str) -> str:
    escaped = _BREAKS.sub(" ", _DIRECTION_MARKS.sub("", content)).translate(_LATEX_ESCAPES)
    return _ARABIC_RUN.sub(lambda run: rf"\foreignlanguage{{arabic}}{{{run[0]}}}", escaped)


def _latex_row(cells: Sequence[Cell]) -> str:
    written = (f"$-${_latex(c.text[1:])}" if c.numeric and c.text.startswith("-") else _latex(c.text) for c in cells)
    return "    " + " & ".join(written) + r" \\"


def to_latex(table: Table) -> str:
    """A booktabs float, under a comment that says what the preamble needs."""
    alignment = "".join("r" if column.numeric else "l" for column in table.columns)
    lines = [
        r"\begin{table}[htbp]",
        r"  \centering",
        rf"  \caption{{{_latex(table.title)}}}",
        rf"  \label{{tab:{regex.sub(r'[^A-Za-z0-9]+', '-', table.slug)}}}",
        r"  \resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",  # shrinks only what is too wide
        rf"  \begin{{tabular}}{{{alignment}}}",
        r"    \toprule",
        _latex_row(table.header),
        r"    \midrule",
        *map(_latex_row, table.cells),
        r"    \bottomrule",
        r"  \end{tabular}}",
        *([rf"  \par\smallskip{{\footnotesize {_latex(table.note)}\par}}"] if table.note else []),
        r"\end{table}",
    ]
    body = "\n".join(lines) + "\n"
    preamble = "% \\usepackage{booktabs,graphicx}\n"
    if _ARABIC_RUN.search(body):
        preamble += (
            "% LuaLaTeX: \\usepackage[english,bidi=basic]{babel} \\babelprovide[import]{arabic}"
            " \\babelfont[arabic]{rm}{Amiri}\n"
        )
    return preamble + body


def markdown_text(content: str) -> str:
    return _MARKDOWN_SPECIAL.sub(r"\\\g<0>", _BREAKS.sub(" ", content).strip())


def to_markdown(table: Table) -> str:
    header, *rows = ([markdown_text(cell.text) for cell in row] for row in (table.header, *table.cells))
    rule = ["---:" if column.numeric else "---" for column in table.columns]
    grid = "\n".join(f"| {' | '.join(row)} |" for row in (header, rule, *rows))
    return "\n\n".join(filter(None, (f"**{markdown_text(table.title)}**", grid, markdown_text(table.note)))) + "\n"


def to_svg(table: Table) -> str:
    rows = [table.header, *table.cells]
    widths = [svg.text_width(*(cell.text for cell in column)) * 1.08 + 16 for column in zip(*rows, strict=True)]
    edges = [0, *accumulate(widths)]
    top, row_height = 30, 26
    width, bottom = max(edges[-1], svg.text_width(table.title) * 1.1 + 16), top + row_height * len(rows)
    parts = [svg.text(8, 14, table.title, font_weight="bold")]
    parts += [svg.line(0, y, edges[-1], y) for y in (top, top + row_height, bottom)]
    for at, row in enumerate(rows):
        y, weight = top + row_height * (at + 0.5), "normal" if at else "bold"
        parts += [
            svg.text(edges[column + 1] - 8, y, cell.text, "end", font_weight=weight)
            if cell.numeric
            else svg.text(edges[column] + 8, y, cell.text, font_weight=weight)
            for column, cell in enumerate(row)
        ]
    note = textwrap.wrap(table.note, int(width / svg.text_width("n")))
    parts += [svg.text(8, bottom + 16 + 18 * at, content) for at, content in enumerate(note)]
    return svg.drawing(table.title, width, bottom + 10 + 18 * len(note), parts)


def to_html(table: Table) -> str:
    """A `<table>` whose numeric cells have the class `number`, and its note."""

    def row(tag: str, cells: Sequence[Cell]) -> str:
        start = {True: f'<{tag} class="number">', False: f"<{tag}>"}
        return f"<tr>{''.join(f'{start[c.numeric]}<bdi>{svg.escape(c.text)}</bdi></{tag}>' for c in cells)}</tr>"

    body = "".join(row("td", cells) for cells in table.cells)
    note = f'<p class="note">{svg.escape(table.note)}</p>' if table.note else ""
    return (
        f"<table><caption>{svg.escape(table.title)}</caption>"
        f"<thead>{row('th', table.header)}</thead><tbody>{body}</tbody></table>{note}"
    )


class Download(NamedTuple):
    filename: str
    media_type: str
    content: bytes


TABLE_FORMATS: dict[str, tuple[str, Callable[[Table], bytes]]] = {
    "csv": ("text/csv", to_csv),
    "tex": ("application/x-tex", lambda table: to_latex(table).encode()),
    "svg": ("image/svg+xml", lambda table: to_svg(table).encode()),
    "md": ("text/markdown", lambda table: to_markdown(table).encode()),
}


def download(exhibit: Table | svg.Figure, extension: str) -> Download:
    """A table as a file in any of `TABLE_FORMATS`, or a figure as SVG."""
    offered = list(TABLE_FORMATS) if isinstance(exhibit, Table) else ["svg"]
    if extension not in offered:
        raise WifaqError(
            _("This cannot be downloaded as “%(format)s”. The formats are: %(offered)s.")
            % {"format": extension, "offered": ", ".join(offered)}
        )
    media_type, render = TABLE_FORMATS[extension]
    content = render(exhibit) if isinstance(exhibit, Table) else exhibit.svg.encode()
    return Download(f"{exhibit.slug}.{extension}", f"{media_type}; charset=utf-8", content)
