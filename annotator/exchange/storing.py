"""Records into a project: all or nothing, in transactions short enough for annotators to keep saving."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from django.db import transaction
from django.utils.translation import gettext as _
from msgspec.structs import replace

from annotator.exchange.identity import Keys, fingerprints
from annotator.exchange.rows import carries_work, write_documents, write_work
from annotator.gold.store import draft_gold, publish_gold
from annotator.models import BulkDecision, Decision, GoldStandard
from annotator.standings import annotations_by_segment, refresh_standings
from annotator.team.assignment import deal
from corpora.bulk import ROWS_PER_TRANSACTION, chunks
from corpora.models import Batch, Member, Project, Segment
from corpora.sweeping import discard_batch
from wifaq import records
from wifaq.errors import WifaqError
from wifaq.progress import Progress, part, silent
from wifaq.text.segmenters import segment as cut

Marked = list[tuple[str, records.Document]]  # each with its fingerprint


@dataclass
class Stored:
    documents: int = 0
    segments: int = 0
    annotations: int = 0
    decisions: int = 0
    known_documents: int = 0  # the project had them already
    renamed_documents: int = 0  # their id belonged to another text
    work_passed_over: int = 0  # for known documents: its author had work there, or the segment has changed
    gold: GoldStandard | None = None


def store_documents(project: Project, documents: Sequence[records.Document], progress: Progress = silent) -> Stored:
    """Cut what is uncut, and store it all. A known document is not stored again, but gains new authors' work.

    The records are given the ids and segments that they are stored with.
    """
    stored = Stored()
    earlier = list(project.batches.filter(published=True).values_list("pk", flat=True))
    present = {row[0]: row[1:] for row in project.documents.published().values_list("fingerprint", "pk", "key")}
    marked = list(zip(fingerprints(documents), documents, strict=True))
    new = [(mark, document) for mark, document in marked if mark not in present]
    known = [(present[mark][0], document) for mark, document in marked if mark in present]
    for mark, document in marked:
        document.id = present[mark][1] if mark in present else document.id
    _cut_and_name(project, new, Keys(key for _pk, key in present.values()), stored, part(progress, 0, 0.4))
    matched = _match_known(known, stored)

    batch = Batch.objects.create(project=project)
    try:
        segments = [segment for document in documents for segment in document.segments or ()]
        authors = _authors(batch, segments)
        bulk = _bulk_decision(project, [s for _m, d in new for s in d.segments or ()], authors)
        for chunk in _transactions(new):
            with transaction.atomic():
                placed = write_documents(batch, chunk)
                write_work(placed, authors, bulk)
                batch.save(update_fields=["touched_at"])
            stored.documents += len(chunk)
            _count_work(stored, [segment for _pk, segment in placed])
            progress(0.4 + 0.55 * stored.documents / len(new))
        deal(project)
        gold = _draft_imported_gold(project, documents)
        with transaction.atomic():
            _refuse_a_twin_import(batch, earlier)
            _add_work(matched, authors, stored)
            stored.gold = gold and publish_gold(gold)
            project.members.filter(pk__in=authors.values()).update(pending_batch=None)
            Batch.objects.filter(pk=batch.pk).update(published=True)
            project.members.rewind()
    except BaseException:
        discard_batch(batch)
        raise
    return stored


def _cut_and_name(project: Project, new: Marked, document_keys: Keys, stored: Stored, progress: Progress) -> None:
    segment_keys = Keys(project.segments.published().values_list("key", flat=True))
    for done, (_mark, document) in enumerate(new):
        wanted = document.id
        document.id = document_keys.claim(wanted or str(len(document_keys.taken) + 1))
        stored.renamed_documents += bool(wanted) and document.id != wanted
        whole = document.segments is not None and len(document.segments) == 1
        if document.segments is None:
            document.segments = [records.Segment(start=start, end=end) for start, end in cut(document.text)]
        for number, segment in enumerate(document.segments, 1):
            segment.id = segment_keys.claim(segment.id or (document.id if whole else f"{document.id}:{number}"))
        stored.segments += len(document.segments)
        progress(done / len(new))


def _transactions(new: Marked) -> Iterator[Marked]:
    chunk: Marked = []
    rows = 0
    for mark, document in new:
        chunk.append((mark, document))
        rows += len(document.segments or ()) or 1
        if rows >= ROWS_PER_TRANSACTION:
            yield chunk
            chunk, rows = [], 0
    if chunk:
        yield chunk


def _authors(batch: Batch, segments: Sequence[records.Segment]) -> dict[str, int]:
    """Members by name. A new name becomes a member who has no account and no role."""
    names = dict.fromkeys(annotation.annotator for segment in segments for annotation in segment.annotations)
    names |= dict.fromkeys(segment.decision.adjudicator for segment in segments if segment.decision)
    if too_long := next((name for name in names if len(name) > 150), None):
        raise WifaqError(_("An author's name has more than 150 characters: %(name)s…") % {"name": too_long[:60]})
    members = Member.objects.filter(project=batch.project)
    Member.objects.bulk_create(
        [Member(project=batch.project, name=name, pending_batch=batch) for name in names], ignore_conflicts=True
    )
    return {name: pk for name, pk in members.values_list("name", "pk") if name in names}


def _bulk_decision(
    project: Project, segments: Sequence[records.Segment], authors: dict[str, int]
) -> BulkDecision | None:
    made_in_bulk = [s.decision for s in segments if s.decision and s.decision.bulk]
    if not made_in_bulk:
        return None
    author = authors[made_in_bulk[0].adjudicator]
    return BulkDecision.objects.create(
        project=project, member_id=author, description=_("Imported"), count=len(made_in_bulk)
    )


def _match_known(known: Sequence[tuple[int, records.Document]], stored: Stored) -> list[tuple[int, records.Segment]]:
    """Pair the segments of known documents with the stored ones that still have the same range and words."""
    stored.known_documents = len(known)
    matched = []
    for chunk in chunks(known):
        rows = Segment.objects.current().filter(document__in=[pk for pk, _document in chunk])
        current = {row[:3]: row[3:] for row in rows.values_list("document", "start", "text", "pk", "key")}
        for document_id, document in chunk:
            for segment in document.segments or ():
                if found := current.get((document_id, segment.start, document.text[segment.start : segment.end])):
                    segment.id = found[1]
                    matched.append((found[0], segment))
                else:
                    segment.id = segment.id or f"{document.id}@{segment.start}"
                    stored.work_passed_over += len(segment.annotations) + bool(segment.decision)
    return [(pk, segment) for pk, segment in matched if carries_work(segment)]


def _add_work(matched: Sequence[tuple[int, records.Segment]], authors: dict[str, int], stored: Stored) -> None:
    for chunk in chunks(matched):
        ids = list(
            Segment.objects.select_for_update().filter(pk__in=[pk for pk, _s in chunk]).values_list("pk", flat=True)
        )
        work, decided = annotations_by_segment(ids), Decision.objects.in_bulk(ids)
        additions = []
        for pk, segment in chunk:
            present = {annotation.member_id for annotation in work[pk]}
            fresh = [a for a in segment.annotations if authors[a.annotator] not in present]
            addition = replace(segment, annotations=fresh, decision=None if pk in decided else segment.decision)
            stored.work_passed_over += (
                len(segment.annotations) - len(fresh) + (addition.decision is not segment.decision)
            )
            if carries_work(addition):
                additions.append((pk, addition))
        write_work(additions, authors, None)
        refresh_standings(pk for pk, _segment in additions)
        _count_work(stored, [segment for _pk, segment in additions])


def _count_work(stored: Stored, segments: Sequence[records.Segment]) -> None:
    stored.annotations += sum(len(segment.annotations) for segment in segments)
    stored.decisions += sum(segment.decision is not None for segment in segments)


def _draft_imported_gold(project: Project, documents: Sequence[records.Document]) -> GoldStandard | None:
    labelled = [
        replace(document, segments=gold)
        for document in documents
        if (gold := [segment for segment in document.segments or () if segment.gold])
    ]
    if not labelled:
        return None
    draft = draft_gold(project, labelled, GoldStandard.Rule.IMPORTED)
    return None if project.gold_standards.filter(checksum=draft.checksum).exists() else draft


def _refuse_a_twin_import(batch: Batch, earlier: Sequence[int]) -> None:
    """Two imports that ran side by side could not see each other's documents."""
    project = Project.objects.select_for_update().get(pk=batch.project_id)
    if meanwhile := list(project.batches.filter(published=True).exclude(pk__in=earlier)):
        theirs = project.documents.filter(batch__in=meanwhile)
        if theirs.filter(key__in=batch.documents.values("key")).exists():
            raise WifaqError(_("Another import added documents with the same ids meanwhile. Import this again."))
