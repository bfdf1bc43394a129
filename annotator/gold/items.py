"""A frozen version as a flat list of items, and how two versions differ."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from msgspec import Struct

from annotator.gold.store import gold_documents
from annotator.models import GoldStandard
from wifaq.records import Document, Expressions, ExpressionStatus, GoldSource, Segment, shifted

Change = Literal["added", "removed", "label", "expressions", "text"]


class Item(Struct, gc=False):
    document: Document
    segment: Segment

    @property
    def text(self) -> str:
        return self.document.text[self.segment.start : self.segment.end]

    @property
    def expressions(self) -> Expressions:
        """The gold ones, by offsets into `text`."""
        return shifted(self.segment.gold_expressions, -self.segment.start)

    @property
    def source(self) -> GoldSource:
        return self.segment.gold_source or "imported"

    @property
    def expression_status(self) -> ExpressionStatus:
        """Expressions that a file gave as gold were decided by whoever made it."""
        segment = self.segment
        return segment.gold_expression_status or ("not-annotated" if segment.gold_expressions is None else "decided")


def items_of(gold: GoldStandard) -> list[Item]:
    return [Item(document, segment) for document in gold_documents(gold) for segment in document.segments or ()]


class Difference(NamedTuple):
    changes: list[Change]
    before: Item | None
    after: Item | None

    @property
    def id(self) -> str:
        return next(item.segment.id for item in (self.before, self.after) if item)


def differences(before: Sequence[Item], after: Sequence[Item]) -> Iterator[Difference]:
    """Items are matched by id. A segment that was split or merged is removed, and its successors are added."""
    earlier = {item.segment.id: item for item in before}
    for item in after:
        old = earlier.pop(item.segment.id, None)
        if changes := _changes(old, item):
            yield Difference(changes, old, item)
    yield from (Difference(["removed"], item, None) for item in earlier.values())


def _changes(old: Item | None, new: Item) -> list[Change]:
    if old is None:
        return ["added"]
    a, b = old.segment, new.segment
    changes: list[Change] = []
    if a.gold != b.gold:
        changes.append("label")
    if a.gold_expressions != b.gold_expressions if a.start == b.start else old.expressions != new.expressions:
        changes.append("expressions")
    if old.text != new.text:
        changes.append("text")
    return changes
