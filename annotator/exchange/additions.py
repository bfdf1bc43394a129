"""What a file adds to documents that the project already has. It never replaces anything."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from annotator.exchange.rows import Placed, carries_work, write_work
from annotator.models import Annotation, Decision
from annotator.standings import refresh_standings
from corpora.bulk import chunks
from corpora.models import Document, Segment
from wifaq import records

Known = Sequence[tuple[int, records.Document]]  # each with the id of its stored document


def match_segments(known: Known) -> Placed:
    """The records with work whose range and words are still those of a stored segment. Each is given its id."""
    matched = []
    for chunk in chunks(known):
        current = Segment.objects.current().filter(document__in=[pk for pk, _document in chunk])
        stored = {row[:3]: row[3:] for row in current.values_list("document", "start", "text", "pk", "key")}
        for document_id, document in chunk:
            for segment in document.segments or ():
                if found := stored.get((document_id, segment.start, document.text[segment.start : segment.end])):
                    segment.id = found[1]
                    matched.append((found[0], segment))
                else:
                    segment.id = f"{document.id}@{segment.start}"
    return [(pk, segment) for pk, segment in matched if carries_work(segment)]


def add_work(matched: Placed, authors: Mapping[str, int]) -> Placed:
    """Call in a transaction. Returns what was added: work by those who had none there, and first decisions."""
    added = []
    for chunk in chunks(matched):
        locked = Segment.objects.select_for_update().current().filter(pk__in=[pk for pk, _segment in chunk])
        places = {pk: (start, end) for pk, start, end in locked.values_list("pk", "start", "end")}
        present = set(Annotation.objects.filter(segment__in=list(places)).values_list("segment", "member"))
        decided = set(Decision.objects.filter(pk__in=list(places)).values_list("pk", flat=True))
        additions = []
        for pk, segment in chunk:
            fresh = [work for work in segment.annotations if (pk, authors[work.annotator]) not in present]
            addition = replace(segment, annotations=fresh, decision=None if pk in decided else segment.decision)
            # The segment may have been split, merged or moved since it was matched.
            if carries_work(addition) and places.get(pk) == (segment.start, segment.end):
                additions.append((pk, addition))
        write_work(additions, authors)
        had_work = decided | {pk for pk, _member in present}
        refresh_standings(pk for pk, _segment in additions if pk in had_work)
        added += additions
    return added


def add_document_labels(known: Known) -> int:
    """Give their own labels to documents that have none."""
    by_label = defaultdict(list)
    for pk, document in known:
        if document.label:
            by_label[document.label].append(pk)
    return sum(
        Document.objects.filter(pk__in=chunk, label="").update(label=label)
        for label, ids in by_label.items()
        for chunk in chunks(ids)
    )
