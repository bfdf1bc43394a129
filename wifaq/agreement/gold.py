"""Where a segment stands, given its annotations and any decision, and whether that makes it gold."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from wifaq.records import Annotation, Decision, Expressions, ExpressionStatus, Polarity

Status = Literal["unlabelled", "single", "agreed", "disputed", "decided", "stale", "excluded"]
Rule = Literal["paper", "agreed", "three-class"]
Reason = Literal[
    "unlabelled", "labelled-once", "undecided", "stale", "excluded", "agreed-neutral", "decided-neutral", "not-agreed"
]


class Standing(NamedTuple):
    status: Status
    polarity: Polarity | None  # the agreed, decided or only label
    expression_status: ExpressionStatus
    expressions: Expressions  # the agreed or decided ones
    expressions_differ: bool  # between annotators, with no decision on them


def standing(annotations: Sequence[Annotation], decision: Decision | None) -> Standing:
    markings = [a.expressions for a in annotations if a.expressions is not None]
    same = all(marking == markings[0] for marking in markings)
    status, polarity = _label_standing([a.polarity for a in annotations if a.polarity], decision)
    if decision and decision.expressions is not None and not decision.stale:
        return Standing(status, polarity, "decided", decision.expressions, False)
    if len(markings) > 1 and same and status != "stale":
        return Standing(status, polarity, "agreed", markings[0], False)
    return Standing(status, polarity, "unresolved" if markings else "not-annotated", None, not same)


def _label_standing(labels: Sequence[Polarity], decision: Decision | None) -> tuple[Status, Polarity | None]:
    agreed = labels[0] if len(labels) > 1 and len(set(labels)) == 1 else None
    if decision and decision.stale:
        return "stale", None
    if decision and decision.excluded:
        return "excluded", None
    if decision and decision.polarity and decision.polarity != agreed:  # a confirmed agreement is still one
        return "decided", decision.polarity
    if agreed:
        return "agreed", agreed
    if len(labels) == 1:
        return "single", labels[0]
    return ("disputed" if labels else "unlabelled"), None


_NEVER_GOLD: dict[Status, Reason] = {
    "unlabelled": "unlabelled",
    "disputed": "undecided",
    "stale": "stale",
    "excluded": "excluded",
}


def reason_left_out(
    status: Status, polarity: Polarity | None, rule: Rule, *, single_allowed: bool = False
) -> Reason | None:
    """None if the segment enters the gold standard.

    The paper's rule takes agreed and decided segments unless they are neutral; "agreed" takes no decided ones;
    "three-class" takes neutral ones too. `single_allowed` is for a segment given to one person by design.
    """
    if status in _NEVER_GOLD:
        return _NEVER_GOLD[status]
    if status == "single" and not single_allowed:
        return "labelled-once"
    if status == "decided" and rule == "agreed":
        return "not-agreed"
    if polarity == "neutral" and rule != "three-class":
        return "decided-neutral" if status == "decided" else "agreed-neutral"
    return None


def majority(labels: Sequence[Polarity]) -> Polarity | None:
    """The label that more than half gave."""
    return next((label for label in set(labels) if 2 * labels.count(label) > len(labels)), None)
