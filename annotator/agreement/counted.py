"""Which version of each annotation counts toward agreement."""

from typing import Any

from django.db.models import Case, F, OuterRef, Q, QuerySet, Subquery, Value, When
from django.db.models.functions import Coalesce, Least
from django.utils.translation import gettext as _

from annotator.models import Annotation, Example, Revision
from corpora.models import Project
from wifaq.errors import WifaqError

COUNTED = {"label": "polarity", "marks": "expressions", "helped": "suggested", "sighted": "saw_others"}


def counted_work(project: Project, round_number: int | None = None) -> QuerySet[Any]:
    """Annotations with `label`, `marks`, `helped` and `sighted` as they stood when that round closed (None: now).

    On a segment that became an example in the guidelines, they are as they stood just before. All four are null
    where the annotator had not begun. The caller chooses the segments.
    """
    cutoff: Any = F("segment__example__added_at")
    if round_number:
        closed = project.rounds.filter(number=round_number).first()
        if closed is None:
            raise WifaqError(_("Round %(number)s has not been closed.") % {"number": round_number})
        cutoff = Least(Coalesce(cutoff, Value(closed.closed_at)), Value(closed.closed_at))
    elif not Example.objects.filter(segment__project=project).exists():
        return Annotation.objects.annotate(**{name: F(field) for name, field in COUNTED.items()})
    earlier = Revision.objects.filter(annotation=OuterRef("pk"), saved_at__lte=OuterRef("cutoff")).order_by("-version")
    return Annotation.objects.alias(cutoff=cutoff).annotate(
        **{
            name: Case(When(Q(saved_at__gt=F("cutoff")), then=Subquery(earlier.values(field)[:1])), default=F(field))
            for name, field in COUNTED.items()
        }
    )
