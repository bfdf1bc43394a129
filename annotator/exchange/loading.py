"""A project as the library's records."""

from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter
from typing import Any

from annotator.models import Decision
from annotator.standings import decision_record
from corpora.models import Project, Segment
from wifaq import records

_WORK = [f"annotations__{name}" for name in ("member", "version", "polarity", "expressions", "unsure", "note")]


def documents_of(project: Project) -> Iterator[records.Document]:
    """Every document in order, with its current segments, annotations and decisions. Streams, in four queries."""
    rows = (
        project.segments.current()
        .order_by("position", "annotations__member_id")
        .values_list("document", "pk", "key", "start", "end", "state", *_WORK)
    )
    documents = (
        project.documents.published().order_by("pk").values_list("pk", "key", "text", "label", "metadata", "training")
    )
    names = dict(project.members.values_list("pk", "name"))
    decisions = {decision.pk: decision for decision in Decision.objects.filter(member__project=project)}
    by_document = groupby(rows.iterator(), itemgetter(0))
    next_id, next_rows = next(by_document, (0, iter(())))
    for pk, key, text, label, metadata, training in documents.iterator():
        while 0 < next_id < pk:  # a document deleted between the two queries
            next_id, next_rows = next(by_document, (0, iter(())))
        segments = []
        if next_id == pk:
            segments = [_segment(list(work), names, decisions) for _, work in groupby(next_rows, itemgetter(1))]
            next_id, next_rows = next(by_document, (0, iter(())))
        own_label: Any = label or None
        yield records.Document(
            id=key, text=text, label=own_label, metadata=metadata, training=training, segments=segments
        )


def _segment(rows: list[Any], names: dict[int, str], decisions: dict[int, Decision]) -> records.Segment:
    _, pk, key, start, end, state, anyone = rows[0][:7]
    work = rows if anyone else []
    segment = records.Segment(id=key, start=start, end=end, skipped=state == Segment.State.SKIPPED)
    segment.annotations = [records.Annotation(names[row[6]], *row[8:]) for row in work]
    if decision := decisions.get(pk):
        segment.decision = decision_record(decision, {str(row[6]): row[7] for row in work}, names[decision.member_id])
    return segment
