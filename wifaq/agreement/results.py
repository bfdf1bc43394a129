"""Agreement on labels and on expressions together, as the command and the API give it."""

from collections.abc import Sequence
from typing import Any, Self

from msgspec.structs import asdict

from wifaq.agreement.expressions import ExpressionPair, marked_segments, measure_expressions
from wifaq.agreement.labels import Agreement, measure
from wifaq.agreement.study import Study
from wifaq.records import Document


class Results(Agreement, kw_only=True):
    expressions: list[ExpressionPair] | None  # None if they were not measured

    @classmethod
    def of(cls, labels: Agreement, expressions: list[ExpressionPair] | None, **more: Any) -> Self:
        """`more` fills a subclass's fields."""
        return cls(**asdict(labels), expressions=expressions, **more)


def measure_documents(
    documents: Sequence[Document], without: str | None = None, *, expressions: bool = True
) -> Results:
    return Results.of(
        measure(Study.from_documents(documents), without),
        measure_expressions(marked_segments(documents)) if expressions else None,
    )
