"""Records written as rows, many at a time."""

import json
from collections.abc import Mapping, Sequence

from django.utils import timezone

from annotator.models import Annotation, BulkDecision, Decision, Standing
from annotator.models.fields import stored_expressions
from annotator.standings import STANDING_FIELDS, standing_row
from corpora.bulk import insert_rows, stored_time
from corpora.models import Batch, Document, Segment
from wifaq import records
from wifaq.text.normalize import fold

Placed = Sequence[tuple[int, records.Segment]]  # each record with the id of its stored segment


def write_documents(batch: Batch, documents: Sequence[tuple[str, records.Document]]) -> Placed:
    """Write documents, given with their fingerprints, and their segments. Returns the segments that carry work."""
    project = batch.project_id
    insert_rows(
        Document,
        ("project", "batch", "key", "fingerprint", "text", "label", "metadata", "training"),
        [
            (
                project,
                batch.pk,
                d.id,
                mark,
                d.text,
                d.label or "",
                json.dumps(d.metadata) if d.metadata else "{}",
                d.training,
            )
            for mark, d in documents
        ],
    )
    ids = list(batch.documents.order_by("-pk").values_list("pk", flat=True)[: len(documents)])[::-1]
    segments, rows = [], []
    for pk, (_, document) in zip(ids, documents, strict=True):
        usual = (Segment.State.TRAINING if document.training else Segment.State.LIVE).value
        for segment in document.segments or ():
            text = document.text[segment.start : segment.end]
            state = Segment.State.SKIPPED.value if segment.skipped else usual
            rows.append((project, batch.pk, pk, segment.id, segment.start, segment.end, state, text, fold(text)))
            segments.append(segment)
    insert_rows(Segment, ("project", "batch", "document", "key", "start", "end", "state", "text", "folded"), rows)
    if not any(map(carries_work, segments)):
        return []
    stored = Segment.objects.filter(document__in=ids).order_by("pk").values_list("pk", flat=True)
    return [(pk, segment) for pk, segment in zip(stored, segments, strict=True) if carries_work(segment)]


def carries_work(segment: records.Segment) -> bool:
    return bool(segment.annotations or segment.decision)


def write_work(placed: Placed, authors: Mapping[str, int], bulk: BulkDecision | None) -> None:
    """Write annotations, decisions and standings. `bulk` stands for the bulk decisions that the records mention."""
    now = stored_time(timezone.now())
    insert_rows(
        Annotation,
        ("segment", "member", "polarity", "expressions", "unsure", "note", "saved_at", "started_at"),
        [
            (pk, authors[a.annotator], a.polarity, stored_expressions(a.expressions), a.unsure, a.note, now, now)
            for pk, segment in placed
            for a in segment.annotations
        ],
    )
    insert_rows(
        Decision,
        (
            "segment",
            "member",
            "polarity",
            "expressions",
            "excluded",
            "reason",
            "referred",
            "bulk",
            "seen",
            "decided_at",
        ),
        [
            (
                *(
                    pk,
                    authors[d.adjudicator],
                    d.polarity,
                    stored_expressions(d.expressions),
                    d.excluded,
                    d.reason,
                    d.stale,
                ),
                bulk.pk if bulk and d.bulk else None,
                json.dumps({authors[a.annotator]: 1 for a in segment.annotations}),
                now,
            )
            for pk, segment in placed
            if (d := segment.decision)
        ],
    )
    insert_rows(
        Standing, STANDING_FIELDS, [standing_row(pk, s.annotations, s.decision) for pk, s in placed], replace=True
    )
