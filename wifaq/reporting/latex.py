"""A table as LaTeX."""

from collections.abc import Sequence

import regex

from wifaq.reporting.direction import in_reading_order, is_mirrored, starts_right_to_left
from wifaq.reporting.table import Cell, Table, one_line

_LATEX_ESCAPES = str.maketrans(
    {character: "\\" + character for character in "&%$#_{}"}
    # At the start of a row, [ and * would be read as part of the \\ before them.
    | {character: "{" + character + "}" for character in "[]*"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "|": r"\textbar{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "—": "---", "–": "--"}
)
_ARABIC_RUN = regex.compile(r"\p{Arabic}(?:[\p{Arabic}\p{M}\d ،؛؟ـ]*[\p{Arabic}\p{M}؟])?")
_DIRECTION_MARKS = regex.compile(r"\p{Bidi_Control}")  # Arabic headings have some; LaTeX's fonts do not
# babel orders mixed text properly only in a paragraph. In a bare cell, digits and Latin letters come out backwards.
_BIDI_CELL = r"  \providecommand{\bidicell}[1]{\sbox0{#1}\parbox[t]{\dimexpr\wd0+1pt}{#1}}"


def _text(content: str) -> str:
    escaped = one_line(_DIRECTION_MARKS.sub("", content)).translate(_LATEX_ESCAPES)
    if starts_right_to_left(content):  # as a whole, or its clauses would follow each other from left to right
        return rf"\foreignlanguage{{arabic}}{{{escaped}}}"
    return _ARABIC_RUN.sub(lambda run: rf"\foreignlanguage{{arabic}}{{{run[0]}}}", escaped)


def _cell(cell: Cell) -> str:
    if cell.numeric and cell.text.startswith("-"):
        return f"$-${_text(cell.text[1:])}"
    return rf"\bidicell{{{_text(cell.text)}}}" if _ARABIC_RUN.search(cell.text) else _text(cell.text)


def _row(cells: Sequence[Cell]) -> str:
    return "    " + " & ".join(map(_cell, in_reading_order(cells))) + r" \\"


def to_latex(table: Table) -> str:
    """A booktabs float, under a comment that says what the preamble needs."""
    alignment = "".join("r" if column.numeric or is_mirrored() else "l" for column in in_reading_order(table.columns))
    rows = list(map(_row, (table.header, *table.cells)))
    lines = [
        r"\begin{table}[htbp]",
        r"  \centering",
        *([_BIDI_CELL] if any(map(_ARABIC_RUN.search, rows)) else []),
        rf"  \caption{{{_text(table.title)}}}",
        rf"  \label{{tab:{regex.sub(r'[^A-Za-z0-9]+', '-', table.slug)}}}",
        r"  \resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",  # shrinks only what is too wide
        rf"  \begin{{tabular}}{{{alignment}}}",
        r"    \toprule",
        rows[0],
        r"    \midrule",
        *rows[1:],
        r"    \bottomrule",
        r"  \end{tabular}}",
        *([rf"  \par\smallskip{{\footnotesize {_text(table.note)}\par}}"] if table.note else []),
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
