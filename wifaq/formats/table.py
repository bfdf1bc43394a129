"""A table with named columns, from a CSV, TSV, XLSX, JSON or JSONL file."""

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import chain, zip_longest
from typing import Any

from msgspec import Struct

from wifaq.formats import headings
from wifaq.formats.cells import HEADER_DEPTH, IsHeading, Row
from wifaq.formats.context import Context
from wifaq.formats.grid import is_workbook, split_rows
from wifaq.formats.json_input import as_text, read_objects
from wifaq.formats.limits import MAX_COLUMNS, too_many_columns
from wifaq.formats.options import ReadOptions
from wifaq.formats.source import Source, error_at, place
from wifaq.formats.spellings import class_of
from wifaq.translation import gettext as _


class Table(Struct):
    name: str
    columns: dict[str, Sequence[Any]]  # strings from a grid, any values from JSON
    size: int
    where: Callable[[int], str]  # the place of the row with this index
    from_json: bool = False

    def texts(self, column: str | None, most: int | None = None) -> Sequence[str]:
        """The column's cells as strings; blanks if there is no such column."""
        if column is None or column not in self.columns:
            return [""] * min(self.size, most or self.size)
        cells = self.columns[column][:most]
        return [cell if type(cell) is str else as_text(cell) for cell in cells] if self.from_json else cells

    def other_values(self, columns: Sequence[str], index: int) -> dict[str, Any]:
        return {name: value for name in columns if (value := self.columns[name][index]) not in ("", None)}


def json_table(source: Source, context: Context) -> Table:
    objects = read_objects(source, context, context.most_rows)
    context.check_complete(len(objects.items))
    names = dict.fromkeys(chain.from_iterable(objects.items))
    if len(names) > MAX_COLUMNS:
        raise too_many_columns(source.name)
    columns: dict[str, Sequence[Any]] = {name: [item.get(name) for item in objects.items] for name in names}
    return Table(source.name, columns, len(objects.items), objects.where, from_json=True)


def grid_table(source: Source, context: Context) -> Table:
    options = context.options
    is_expected = _expected_headings(options)
    if is_workbook(source):
        from wifaq.formats.workbook import read_sheet

        sheet = read_sheet(source, is_expected, context.most_rows)
        rows = sheet.rows
        for name in sheet.unread:
            context.note(_("Only one sheet of a workbook is read. The others were skipped."), f"{source.name}: {name}")
    else:
        rows = split_rows(source.name, context.text(source), is_expected, context.most_rows)
    if rows:
        context.check_complete(rows[-1][0] if is_workbook(source) else len(rows))
    if max((len(cells) for _line, cells in rows), default=0) > MAX_COLUMNS:
        raise too_many_columns(source.name)
    index = None if options.has_header is False or not rows else _header_index(rows, options, is_expected)
    header = None
    if index is not None:
        if index:
            context.note(_("Rows above the header were skipped."), place(source.name, rows[0][0]), index)
        header = rows[index][1]
        rows = _rows_under(header, rows[index + 1 :], source.name, context)
    lines = [line for line, _cells in rows]
    columns = list(zip_longest(*(cells for _line, cells in rows), fillvalue=""))
    named = _named(header or [], columns, len(rows))
    return Table(source.name, named, len(rows), lambda row: place(source.name, lines[row]))


def _expected_headings(options: ReadOptions) -> IsHeading:
    chosen = (options.text_column, options.id_column, options.label_column, *(options.annotator_columns or ()))
    keys = {headings.heading_key(name) for name in chosen if name and not name.isdigit()}
    return lambda cell: headings.is_heading(cell) or headings.heading_key(cell) in keys


def _header_index(rows: list[Row], options: ReadOptions, is_expected: IsHeading) -> int | None:
    """Which row names the columns, past any titles above it; None if the first row is already data."""
    filled = [[cell for cell in cells if cell.strip()] for _line, cells in rows[:HEADER_DEPTH]]
    headed = [index for index, cells in enumerate(filled) if any(map(is_expected, cells))]
    # A title may be a heading's word too, or be followed by lines such as "Annotator, Amal".
    for index in headed:
        if len(filled[index]) > 1 and any(map(headings.is_text_heading, filled[index])):
            return index
    wide = [index for index in headed if len(filled[index]) > 1]
    if headed:
        return max(wide, key=lambda index: len(filled[index])) if wide else headed[0]
    usual_width = Counter(map(len, filled)).most_common(1)[0][0]
    index = next(index for index, cells in enumerate(filled) if len(cells) >= min(usual_width, 2))
    return None if options.has_header is None and any(map(class_of, filled[index])) else index


def _rows_under(header: list[str], rows: list[Row], name: str, context: Context) -> list[Row]:
    width = len(header)
    kept = []
    for row in rows:
        line, cells = row
        if len(cells) > width and "".join(cells[width:]).strip():
            cause = _(
                "This row has more cells than the header. A text that holds the delimiter must be in quotation marks."
            )
            raise error_at(place(name, line), cause)
        if cells == header and width > 1:
            context.note(_("Repeats of the header were skipped."), place(name, line))
        else:
            kept.append(row)
    return kept


def _named(header: list[str], columns: Sequence[Sequence[str]], size: int) -> dict[str, Sequence[str]]:
    """A column with no heading goes by its number, and a repeated heading gets the number too."""
    named: dict[str, Sequence[str]] = {}
    for number, (heading, cells) in enumerate(zip_longest(header, columns), 1):
        name = (heading or "").strip()
        if not name and not any(map(str.strip, cells or ())):
            continue
        name = name or str(number)
        while name in named:
            name = f"{name} ({number})"
        named[name] = cells or [""] * size
    return named
