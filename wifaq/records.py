"""The plain records that files, the database and the measures all go to and from.

Offsets are code points into the document's text, end excluded. The JSON form of a `Document` is a line of
Wifaq's JSONL format.
"""

from collections.abc import Callable, Iterable
from typing import Any, Literal, Self, get_args

from msgspec import Struct, field
from msgspec.structs import astuple

from wifaq.translation import gettext, gettext_noop

Polarity = Literal["positive", "negative", "neutral"]
Sign = Literal["positive", "negative"]
Intensity = Literal["strong", "weak"]
IntroducerKind = Literal["evaluative", "non-evaluative"]
GoldSource = Literal["agreed", "decided", "bulk", "single", "imported"]
ExpressionStatus = Literal["agreed", "decided", "unresolved", "not-annotated"]

POLARITIES: tuple[Polarity, ...] = get_args(Polarity)
SIGNS: tuple[Sign, ...] = get_args(Sign)
INTENSITIES: tuple[Intensity, ...] = get_args(Intensity)
INTRODUCER_KINDS: tuple[IntroducerKind, ...] = get_args(IntroducerKind)
CLASSES = ("positive-strong", "positive-weak", "negative-weak", "negative-strong")

_LABEL_NAMES = {
    "positive": gettext_noop("Positive"),
    "negative": gettext_noop("Negative"),
    "neutral": gettext_noop("Neutral"),
    "undetermined": gettext_noop("Undetermined"),
    "strong": gettext_noop("Strong"),
    "weak": gettext_noop("Weak"),
    "positive-strong": gettext_noop("Strong positive"),
    "positive-weak": gettext_noop("Weak positive"),
    "negative-weak": gettext_noop("Weak negative"),
    "negative-strong": gettext_noop("Strong negative"),
    "evaluative": gettext_noop("Evaluative"),
    "non-evaluative": gettext_noop("Non-evaluative"),
}


def label_name(code: str) -> str:
    """A label as people read it. A file's own labels stay as they are."""
    return gettext(_LABEL_NAMES[code]) if code in _LABEL_NAMES else code


class Introducer(Struct, frozen=True, gc=False):
    start: int
    end: int
    kind: IntroducerKind


class Expression(Struct, frozen=True, gc=False):
    start: int
    end: int
    polarity: Sign
    intensity: Intensity | None = None  # other tools' files may not have it
    introducer: Introducer | None = None

    @property
    def class_code(self) -> str:
        """One of `CLASSES`, or the bare polarity where the intensity is unknown."""
        return f"{self.polarity}-{self.intensity}" if self.intensity else self.polarity

    def moved(self, move: Callable[[int, int], tuple[int, int]]) -> Self:
        """The same expression with `move` applied to its range and to its introducer's."""
        introducer = self.introducer and Introducer(
            *move(self.introducer.start, self.introducer.end), self.introducer.kind
        )
        return type(self)(*move(self.start, self.end), self.polarity, self.intensity, introducer)


# None means that expressions were not asked for; an empty tuple, that none was marked.
Expressions = tuple[Expression, ...] | None


def shifted(expressions: Expressions, by: int) -> Expressions:
    """Convert between a segment's offsets and its document's."""
    if not expressions or not by:
        return expressions
    return tuple(expression.moved(lambda start, end: (start + by, end + by)) for expression in expressions)


def in_order(expressions: Iterable[Expression]) -> tuple[Expression, ...]:
    """Reading order without repeats, so that equal work compares equal."""
    return tuple(sorted(set(expressions), key=_order))


def _order(e: Expression) -> tuple[Any, ...]:
    return e.start, e.end, e.class_code, astuple(e.introducer) if e.introducer else ()


class Annotation(Struct, gc=False):
    """One person's work on one segment."""

    annotator: str
    polarity: Polarity | None = None
    expressions: Expressions = None
    unsure: bool = False
    note: str = ""


class Decision(Struct, gc=False):
    """An adjudicator's ruling on the label, the expressions or both, or an exclusion with its reason."""

    adjudicator: str
    polarity: Polarity | None = None
    expressions: Expressions = None
    excluded: bool = False
    reason: str = ""
    bulk: bool = False
    stale: bool = False  # an annotation changed after it


class Segment(Struct, kw_only=True, gc=False):
    id: str = ""
    start: int
    end: int
    annotations: list[Annotation] = field(default_factory=list)
    decision: Decision | None = None
    gold: Polarity | None = None
    gold_source: GoldSource | None = None
    gold_expressions: Expressions = None
    gold_expression_status: ExpressionStatus | None = None
    skipped: bool = False  # left out of annotation, such as a speaker line


class Document(Struct, kw_only=True, gc=False):
    id: str = ""  # empty where the file gives none
    text: str
    label: Polarity | None = None  # the document's own; segments never inherit it
    metadata: dict[str, Any] = field(default_factory=dict)
    training: bool = False
    segments: list[Segment] | None = None  # None: still to be cut
