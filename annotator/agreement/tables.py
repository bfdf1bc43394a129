"""The tables that only a project has: its rounds, and labels that may not be independent."""

from collections.abc import Sequence

from django.utils.translation import gettext as _

from annotator.agreement.measuring import CountedWork, Independence
from wifaq.agreement import tables
from wifaq.agreement.labels import Agreement, measure
from wifaq.reporting.table import Column, Table, Value


def round_name(number: int, *, closed: bool) -> str:
    return (_("Round %(number)s") if closed else _("Round %(number)s, still open")) % {"number": number}


def round_of(counted: CountedWork) -> str:
    return round_name(counted.round, closed=counted.closed_round is not None)


def rounds_table(rounds: Sequence[CountedWork]) -> Table:
    """Kappa where there are two annotators, and alpha for any number."""
    measured = [measure(counted.study) for counted in rounds]
    two = all(len(agreement.annotators) <= 2 for agreement in measured)
    kappas = [Column(_("Kappa"), "coefficient"), Column(_("Kappa without neutral"), "coefficient")]
    columns = [
        Column(_("Round")),
        Column(_("Segments"), "count"),
        Column(_("Disagreements"), "count"),
        *([*kappas, Column(_("Dropped"), "count")] if two else []),
        Column(_("Alpha"), "coefficient"),
    ]
    rows = [
        [round_of(counted), found.n, found.n - found.unanimous, *(_kappas(found) if two else []), found.alpha]
        for counted, found in zip(rounds, measured, strict=True)
    ]
    note = _("Each round holds every label as it stood at the round’s close.")
    reasons = dict.fromkeys(found.alpha_reason for found in measured if found.alpha_reason)
    return Table("rounds", _("Agreement in each round"), columns, rows, " ".join([note, *reasons]))


def _kappas(agreement: Agreement) -> list[Value]:
    if not agreement.pairs or not (polar := agreement.pairs[0].without_neutral):
        return [None, None, None]
    return [agreement.pairs[0].kappa, polar.kappa, polar.dropped]


def independence_counts(independence: Independence) -> list[tuple[str, Value]]:
    return [
        (_("Labels given with a suggestion on the screen"), independence.helped),
        (_("Labels saved by someone who could see others’"), independence.sighted),
        (_("Labels left out for coming after their segment became an example"), independence.left_out_on_examples),
    ]


def independence_tables(independence: Independence) -> list[Table]:
    """Nothing where every label was given blind and unaided."""
    counts = [row for row in independence_counts(independence) if row[1]]
    columns = [Column(_("Labels")), Column(_("Count"), "count")]
    found = [Table("independence", _("Labels that may not be independent"), columns, counts)] if counts else []
    if independence.apart and independence.apart.groups:
        names = {
            "independent": _("All blind and unaided"),
            "helped": _("A suggestion was on the screen"),
            "sighted": _("Someone could see others’ labels"),
            "both": _("A suggestion, and others’ labels too"),
        }
        title = _("Agreement by how the labels were given")
        found.append(tables.breakdown_table(independence.apart, "conditions", title, _("Labels"), names.__getitem__))
    return found
