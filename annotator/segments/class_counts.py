"""How often each class was given, by each annotator and in each gold standard. For reviewers only."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

from django.db.models import Count
from django.utils.translation import gettext as _

from annotator.models import Annotation
from corpora.models import Project
from wifaq.records import CLASSES, POLARITIES, SIGNS, label_name
from wifaq.reporting.table import Column, Table, Value


def class_tables(project: Project) -> Iterator[Table]:
    """Those that have something to show."""
    names = dict(project.members.listed().values_list("pk", "name"))
    work = Annotation.objects.filter(segment__in=project.segments.live())
    labels, classes = defaultdict[int, Counter[str]](Counter), defaultdict[int, Counter[str]](Counter)
    for member, polarity, count in work.exclude(polarity=None).values_list("member", "polarity").annotate(Count("pk")):
        labels[member][polarity or ""] = count
    for member, expressions in (
        work.exclude(expressions=None).exclude(expressions=()).values_list("member", "expressions")
    ):
        for expression in expressions or ():
            classes[member][expression.class_code] += 1

    if rows := [(name, labels[pk]) for pk, name in names.items() if pk in labels]:
        yield _table("labels", _("Segment labels by annotator"), _("Annotator"), POLARITIES, rows)
    if rows := [(name, classes[pk]) for pk, name in names.items() if pk in classes]:
        ungraded = [sign for sign in SIGNS if any(counts[sign] for _name, counts in rows)]  # from other tools' files
        yield _table("expressions", _("Expressions by annotator"), _("Annotator"), [*CLASSES, *ungraded], rows)
    if rows := [(str(gold), gold.counts) for gold in project.gold_standards.all()]:
        yield _table("gold", _("Segment labels in gold"), _("Gold standard"), POLARITIES, rows)


def _table(
    slug: str, title: str, whose: str, codes: Sequence[str], rows: Sequence[tuple[str, Mapping[str, int]]]
) -> Table:
    columns = [Column(whose), *(Column(label_name(code), "count") for code in codes), Column(_("Total"), "count")]
    cells: list[list[Value]] = [
        [name, *(counts.get(code, 0) for code in codes), sum(counts.values())] for name, counts in rows
    ]
    return Table(slug, title, columns, cells)
