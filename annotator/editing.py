"""The checks that a save goes through, whether it is an annotation or a decision."""

from typing import Annotated

from django.http import Http404
from django.utils.translation import gettext as _
from msgspec import Meta

from annotator.models import Annotation, Decision
from corpora.access import Access, Need, access_to
from corpora.errors import ConflictError
from corpora.models import Segment, User
from corpora.prepared import Prepared, slot
from wifaq.records import Expression, Expressions, shifted
from wifaq.text.spans import checked_expressions

MarkedExpressions = Annotated[tuple[Expression, ...], Meta(max_length=5000)]

_LOCKED = Prepared(Segment.objects.select_for_update().published().filter(pk=slot("segment")))
_WORK = Prepared(Annotation.objects.filter(segment=slot("segment")))
_DECISION = Prepared(Decision.objects.filter(pk=slot("segment")))


def locked_segment(user: User, segment_id: int, need: Need) -> tuple[Access, Segment]:
    """Call in a transaction. Whatever changes a segment's work or its range holds this lock first."""
    segment = _LOCKED.first(segment=segment_id) if segment_id < 2**63 else None
    if segment is None:
        raise Http404
    access = access_to(user, segment.project_id, need)
    if segment.state == Segment.State.RETIRED:
        successors = segment.document.segments.current().filter(start__lt=segment.end, end__gt=segment.start)
        raise ConflictError(
            _("This segment has been split or merged since it was loaded. Label the segments that replace it."),
            successors=list(successors.order_by("start").values_list("pk", flat=True)),
        )
    if segment.state == Segment.State.SKIPPED:
        raise ConflictError(_("This segment has been left out of annotation."), successors=[])
    return access, segment


def work_on(segment: Segment) -> tuple[list[Annotation], Decision | None]:
    return _WORK.all(segment=segment.pk), _DECISION.first(segment=segment.pk)


def in_document(segment: Segment, expressions: Expressions) -> Expressions:
    """Check expressions that come with the segment's offsets, and give them the document's."""
    return shifted(checked_expressions(segment.text, expressions), segment.start)


def require_same_text(segment: Segment, text_seen: str | None, current: object) -> None:
    if text_seen is not None and text_seen != segment.text:
        raise ConflictError(
            _("The text on your screen is not the stored text. It may have been corrected."), current=current
        )
