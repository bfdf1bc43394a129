"""Scores of predictions against gold labels. Light enough for a page to recompute them on any subset.

A prediction of None is undetermined, and counts as the opposite polarity. An undefined score is None.
"""

import math
from collections import Counter
from collections.abc import Sequence

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from wifaq.agreement.coefficients import Z_95
from wifaq.records import POLARITIES
from wifaq.reporting.table import Interval

_Values = NDArray[np.float64]

_OPPOSITE = {"positive": "negative", "negative": "positive"}
_RESAMPLES = 1000


class ConfusionMatrix(Struct):
    """Rows are gold and columns are predictions, both in the order of `labels`."""

    labels: list[str]
    matrix: list[list[int]]
    undetermined: list[int]  # for each gold label


class ClassScores(Struct):
    label: str
    support: int
    precision: float | None
    recall: float | None
    f1: float | None
    intervals: dict[str, Interval | None]


class Scores(Struct):
    """`precision`, `recall` and `f1` are the positive class's. `intervals` has the 95% interval of each score."""

    n: int
    accuracy: float | None
    precision: float | None
    recall: float | None
    f1: float | None
    macro_precision: float | None
    macro_recall: float | None
    macro_f1: float | None
    balanced_accuracy: float | None
    undetermined: float | None
    classes: list[ClassScores]
    confusion: ConfusionMatrix
    intervals: dict[str, Interval | None]


class PairedTest(Struct):
    """McNemar's exact test of two methods on the same examples."""

    n: int
    only_first: int  # right under the first method alone
    only_second: int
    difference: float | None  # the first's accuracy minus the second's
    p_value: float | None


def confusion(gold: Sequence[str], predicted: Sequence[str | None]) -> ConfusionMatrix:
    pairs = Counter(zip(gold, predicted, strict=True))
    used = {label for pair in pairs for label in pair if label is not None}
    labels: list[str] = [label for label in POLARITIES if label in used]
    labels += sorted(used.difference(labels))
    return ConfusionMatrix(
        labels, [[pairs[row, column] for column in labels] for row in labels], [pairs[row, None] for row in labels]
    )


def scores(gold: Sequence[str], predicted: Sequence[str | None]) -> Scores:
    """Every score. Macro scores average over the classes that occur in `gold`."""
    table = confusion(gold, predicted)
    n, size = len(gold), len(table.labels)
    if not n:
        return Scores(0, None, None, None, None, None, None, None, None, None, [], table, {})
    cells = np.column_stack([table.matrix, table.undetermined])
    resampled = np.random.default_rng(0).multinomial(n, cells.ravel() / n, _RESAMPLES).reshape(-1, size, size + 1)
    # Table 0 is the observed one, so the scores and their bootstrap come from one formula.
    ratios = _class_ratios(np.concatenate([cells[None], resampled]), table.labels)
    support = cells.sum(axis=1)

    classes = []
    for index, label in enumerate(table.labels):
        own = {name: values[:, index] for name, (values, _total) in ratios.items()}
        intervals = {name: wilson(int(cells[index, index]), int(ratios[name][1][0, index])) for name in own}
        intervals["f1"] = _bootstrap(own["f1"])
        precision, recall, f1 = (_observed(values) for values in own.values())
        classes.append(ClassScores(label, int(support[index]), precision, recall, f1, intervals))

    macro = {f"macro_{name}": values[:, support > 0].mean(axis=1) for name, (values, _total) in ratios.items()}
    macro["balanced_accuracy"] = macro["macro_recall"]
    absent = ClassScores("positive", 0, None, None, None, dict.fromkeys(ratios))
    positive = next((each for each in classes if each.label == "positive"), absent)
    right = int(np.trace(cells))
    return Scores(
        n=n,
        accuracy=right / n,
        precision=positive.precision,
        recall=positive.recall,
        f1=positive.f1,
        **{name: _observed(values) for name, values in macro.items()},
        undetermined=sum(table.undetermined) / n,
        classes=classes,
        confusion=table,
        intervals={"accuracy": wilson(right, n)}
        | positive.intervals
        | {name: _bootstrap(values) for name, values in macro.items()},
    )


def wilson(successes: int, total: int) -> Interval | None:
    """The 95% interval of a proportion."""
    if not total:
        return None
    centre = (successes + Z_95**2 / 2) / (total + Z_95**2)
    half = Z_95 * math.sqrt(successes * (total - successes) / total + Z_95**2 / 4) / (total + Z_95**2)
    return (centre - half if successes else 0.0), (centre + half if successes < total else 1.0)


def paired_test(gold: Sequence[str], first: Sequence[str | None], second: Sequence[str | None]) -> PairedTest:
    outcomes = Counter((one == label, other == label) for label, one, other in zip(gold, first, second, strict=True))
    n, only_first, only_second = len(gold), outcomes[True, False], outcomes[False, True]
    if not n:
        return PairedTest(0, 0, 0, None, None)
    trials = only_first + only_second
    tail = sum(
        math.exp(math.lgamma(trials + 1) - math.lgamma(k + 1) - math.lgamma(trials - k + 1) - trials * math.log(2))
        for k in range(min(only_first, only_second) + 1)
    )
    return PairedTest(n, only_first, only_second, (only_first - only_second) / n, min(1.0, 2 * tail))


def _class_ratios(tables: NDArray[np.int64], labels: list[str]) -> dict[str, tuple[_Values, _Values]]:
    """Each ratio and its denominator, by table and class. A table's last column is the undetermined."""
    right = np.diagonal(tables, axis1=1, axis2=2)
    actual = tables.sum(axis=2, dtype=float)
    claimed = tables[:, :, :-1].sum(axis=1, dtype=float)
    for index, label in enumerate(labels):
        if _OPPOSITE.get(label) in labels:
            claimed[:, index] += tables[:, labels.index(_OPPOSITE[label]), -1]
    totals = {"precision": claimed, "recall": actual, "f1": (claimed + actual) / 2}
    with np.errstate(invalid="ignore"):
        return {name: (right / total, total) for name, total in totals.items()}


def _observed(values: _Values) -> float | None:
    return None if np.isnan(values[0]) else float(values[0])


def _bootstrap(values: _Values) -> Interval | None:
    if np.isnan(values[0]):
        return None
    low, high = np.nanquantile(values, [0.025, 0.975])
    return float(low), float(high)
