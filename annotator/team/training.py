"""The training round: documents with reference labels, which stay out of agreement and gold."""

from collections import defaultdict
from typing import NamedTuple, cast

from django import forms
from django.db import transaction
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from annotator.models import Annotation
from annotator.team.assignment import deal
from annotator.team.progress import own_tally
from corpora.access import Access, Need, project_page, project_view
from corpora.forms import valid
from corpora.models import Member, Project, Segment
from wifaq.agreement.labels import Pair, measure
from wifaq.agreement.study import Study
from wifaq.errors import WifaqError
from wifaq.records import Expressions, shifted

OFFERED_DOCUMENTS = 200


class TrainingForm(forms.Form):
    document = forms.CharField()
    remove = forms.BooleanField(required=False)


class Comparison(NamedTuple):
    text: str
    mine: str | None
    my_expressions: Expressions
    reference: str | None
    reference_expressions: Expressions
    reason: str


def set_training(project: Project, document_key: str, *, training: bool) -> None:
    document = project.documents.published().filter(key=document_key).first()
    if document is None:
        raise WifaqError(_("This project has no document with the id “%(id)s”.") % {"id": document_key})
    before, after = (Segment.State.LIVE, Segment.State.TRAINING)[:: 1 if training else -1]
    with transaction.atomic():
        segments = document.segments.select_for_update().filter(state=before)
        labelled = Annotation.objects.filter(segment__in=list(segments)).exists()
        # Trainees see the reference, so neither real decisions nor labels made after seeing it may cross over.
        if labelled and training:
            raise WifaqError(_("That document has been labelled already. Choose one that nobody has begun."))
        if labelled:
            raise WifaqError(_("Trainees have labelled that document, so it cannot count toward agreement or gold."))
        segments.update(state=after)
        project.documents.filter(pk=document.pk).update(training=training)
        project.members.rewind()
    deal(project)


def trainee_scores(project: Project) -> dict[int, Pair]:
    """Each trainee's labels against the reference."""
    work = Annotation.objects.filter(segment__project=project, segment__state=Segment.State.TRAINING)
    compared = work.filter(segment__decision__polarity__isnull=False, polarity__isnull=False)
    rows: dict[int, list[tuple[int, str, str | None]]] = defaultdict(list)
    for member, segment, given, reference in compared.values_list(
        "member", "segment", "polarity", "segment__decision__polarity"
    ):
        rows[member] += [(segment, "trainee", given), (segment, "reference", reference)]
    return {member: measure(Study.from_rows(labels)).pairs[0] for member, labels in rows.items()}


@project_view(Need.MANAGE)
def training(request: HttpRequest, access: Access) -> HttpResponse:
    project = access.project
    if request.method == "POST":
        chosen = valid(TrainingForm(request.POST))
        set_training(project, chosen["document"], training=not chosen["remove"])
        return redirect("training", project.slug)
    asked = Q(segments__state=Segment.State.TRAINING)
    answer = "polarity" if project.asks_labels else "expressions"
    documents = project.documents.published().order_by("pk")
    scores = trainee_scores(project)
    return project_page(
        request,
        access,
        "team/training.html",
        documents=documents.filter(training=True)
        .only("key")
        .annotate(
            size=Count("segments", filter=asked),
            answered=Count("segments", filter=asked & Q(**{f"segments__decision__{answer}__isnull": False})),
        ),
        offered=documents.filter(training=False).values_list("key", flat=True)[:OFFERED_DOCUMENTS],
        trainees=[(member, scores.get(member.pk)) for member in project.members.annotators()],
    )


@project_view(Need.ANNOTATE)
def training_result(request: HttpRequest, access: Access) -> HttpResponse:
    member = cast(Member, access.member)
    tally = own_tally(member, training=True)
    if tally.left or not tally.total:
        raise WifaqError(_("The reference is shown once you have labelled the whole training round."))
    work = member.annotations.filter(segment__state=Segment.State.TRAINING, segment__decision__isnull=False)
    fields = (
        "polarity",
        "expressions",
        *(f"segment__decision__{name}" for name in ("polarity", "expressions", "reason")),
    )
    rows = [
        Comparison(text, mine, shifted(marks, -start), reference, shifted(reference_marks, -start), reason)
        for text, start, mine, marks, reference, reference_marks, reason in work.order_by(
            "segment__position"
        ).values_list("segment__text", "segment__start", *fields)
    ]
    score = trainee_scores(access.project).get(member.pk)
    return project_page(request, access, "team/training_result.html", rows=rows, score=score)
