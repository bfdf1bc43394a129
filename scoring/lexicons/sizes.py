"""The paper's table of each class's size after each phase, drawn from a lexicon's history."""

from django.utils.translation import gettext as _

from scoring.lexicons.steps import Step, phase_of
from scoring.models.lexicons import StoredLexicon
from wifaq.polarity.workshop.changes import PHASES, size_table
from wifaq.records import label_name
from wifaq.reporting.table import Column, Table, Value


def _lineage(stored: StoredLexicon) -> list[tuple[str, dict[str, int]]]:
    """The steps that led to the latest version, oldest first. Those that a restore undid are not among them."""
    steps: list[tuple[str, dict[str, int]]] = []
    restored = None
    for number, step, detail, sizes in stored.versions.values_list("number", "step", "detail", "sizes"):
        if restored in (None, str(number)):
            restored = detail if step == Step.RESTORE else None
            steps.append((step, sizes))
    return steps[::-1]


def sizes_by_phase(stored: StoredLexicon) -> Table:
    steps = _lineage(stored)
    sizes = size_table(steps[0][1], [(phase_of(step), sizes) for step, sizes in steps])
    titles = [_(PHASES[name]) if name in PHASES else _("At the start") for name in sizes.columns]
    now = steps[-1][1] | {"total": sum(steps[-1][1].values())}
    if any(row[-1] != now[code] for code, row in sizes.rows.items()):  # edited by hand since
        titles.append(_("Now"))
        for code, row in sizes.rows.items():
            row.append(now[code])
    rows: list[list[Value]] = [
        [_("Total") if code == "total" else label_name(code), *row] for code, row in sizes.rows.items()
    ]
    columns = [Column(_("Class")), *(Column(title, "count") for title in titles)]
    return Table("lexicon-sizes", _("Size after each phase"), columns, rows)
