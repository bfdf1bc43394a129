"""Dealing documents out to annotators. Dealing only ever adds, so nothing that someone holds is reshuffled."""

import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils.translation import gettext as _

from annotator.models import Annotation, Assignment
from annotator.work.stream import finished
from corpora.bulk import chunks, insert_rows
from corpora.models import Member, Project, Segment
from wifaq.errors import WifaqError


def annotators_wanted(project: Project, document_key: str, team_size: int) -> int:
    if project.sharing == Project.Sharing.SOME:
        return project.annotators_per_document
    if project.sharing == Project.Sharing.OVERLAP and zlib.crc32(document_key.encode()) % 100 >= project.shared_percent:
        return 1  # by a hash, so that adding documents does not change which are shared
    return max(team_size, 2)


def deal(project: Project) -> None:
    """Give each document that lacks annotators to those with the least work. A former member's share is dealt
    again, except for the documents that they finished."""
    if project.sharing == Project.Sharing.EVERYONE:
        return
    team = list(project.members.annotators().values_list("pk", flat=True))
    assignments = Assignment.objects.filter(member__project=project)
    # An author from an archive has no account until invited, and keeps their share for that day.
    _unfinished(project, assignments.exclude(member__in=team).exclude(member__user=None)).delete()
    holders, load = defaultdict(set), Counter[int]()
    for member, document in assignments.values_list("member", "document"):
        holders[document].add(member)
        load[member] += 1
    dealt = []
    for document, key in project.documents.filter(training=False).order_by("pk").values_list("pk", "key"):
        lacking = annotators_wanted(project, key, len(team)) - len(holders[document])
        if lacking > 0:
            free = [member for member in team if member not in holders[document]]
            # Ties turn with the document, so that every pair of annotators shares some work.
            free.sort(key=lambda member: (load[member], zlib.crc32(f"{member} {key}".encode()) * 2654435761 % 2**32))
            dealt += [(member, document) for member in free[:lacking]]
            load.update(free[:lacking])
    _give(project, dealt)


def deal_after_team_change(project: Project, **_signal: Any) -> None:
    deal(project)


def deal_afresh(project: Project) -> None:
    """After a change of plan: people keep the documents that they have begun, and the rest are dealt again."""
    begun = Annotation.objects.filter(segment__project=project).values_list("member", "segment__document").distinct()
    with transaction.atomic():
        Assignment.objects.filter(member__project=project).delete()
        if project.sharing != Project.Sharing.EVERYONE:
            _give(project, list(begun))
    deal(project)
    project.members.rewind()


@transaction.atomic
def hand_over(giver: Member, taker: Member, limit: int | None = None) -> int:
    """Move unfinished documents, the last first, that the taker does not hold already. Labels stay where they are."""
    if giver == taker:
        raise WifaqError(_("Choose two different people."))
    movable = _unfinished(giver.project, giver.assignments.exclude(document__in=taker.assignments.values("document")))
    moved = Assignment.objects.filter(pk__in=movable.order_by("-document").values("pk")[:limit]).update(member=taker)
    Member.objects.filter(pk=taker.pk).rewind()
    return moved


def _unfinished(project: Project, assignments: QuerySet[Assignment]) -> QuerySet[Assignment]:
    done = Annotation.objects.filter(finished(project), segment=OuterRef("pk"), member=OuterRef(OuterRef("member")))
    return assignments.filter(
        Exists(Segment.objects.filter(~Exists(done), document=OuterRef("document"), state=Segment.State.LIVE))
    )


def _give(project: Project, pairs: Iterable[tuple[int, int]]) -> None:
    for chunk in chunks(pairs):
        with transaction.atomic():
            Project.objects.select_for_update().get(pk=project.pk)  # two dealers at once must not repeat a pair
            held = set(Assignment.objects.filter(document__in={d for _m, d in chunk}).values_list("member", "document"))
            insert_rows(Assignment, ("member", "document"), [pair for pair in chunk if pair not in held])
            project.members.filter(pk__in={member for member, _d in chunk}).rewind()
