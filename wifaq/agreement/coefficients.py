"""The arithmetic of agreement, on counts. None stands for a coefficient that is undefined."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wifaq.agreement.study import MISSING, Codes

Counts = NDArray[np.int64]
Floats = NDArray[np.float64]

Z_95 = 1.959963984540054


class Estimate(NamedTuple):
    value: float
    interval: tuple[float, float]


def ratio(part: float, whole: float) -> float | None:
    return part / whole if whole else None


def pair_matrices(codes: Codes, label_count: int) -> dict[tuple[int, int], Counts]:
    """The confusion matrix of every pair of columns, over the rows that both have filled."""
    annotators, side = codes.shape[1], label_count + 1  # gaps are counted in an extra first column, then cut off
    matrices = {}
    for first in range(annotators - 1):
        labelled = codes[codes[:, first] != MISSING, first:]
        others = annotators - first - 1
        cells = labelled[:, :1].astype(np.intp) * side + (np.arange(others) * label_count * side + 1) + labelled[:, 1:]
        counts = np.bincount(cells.ravel(), minlength=others * label_count * side).reshape(others, label_count, side)
        matrices.update({(first, first + 1 + other): counts[other, :, 1:] for other in range(others)})
    return matrices


def cohen_kappa(matrix: Counts, credit: Floats | None = None) -> Estimate | None:
    """Kappa with its asymptotic 95% interval (Fleiss, Cohen and Everitt), weighted if cells have partial `credit`."""
    n = int(matrix.sum())
    if not n:
        return None
    credit = np.eye(len(matrix)) if credit is None else credit
    shares = matrix / n
    rows, columns = shares.sum(axis=1), shares.sum(axis=0)
    row_credit, column_credit = credit @ columns, rows @ credit
    chance = float(rows @ row_credit)
    if chance == 1:
        return None
    kappa = (float((matrix * credit).sum()) / n - chance) / (1 - chance)
    deviations = credit - np.add.outer(row_credit, column_credit) * (1 - kappa)
    spread = float((shares * deviations**2).sum()) - (kappa - chance * (1 - kappa)) ** 2
    margin = Z_95 * math.sqrt(max(spread, 0) / n) / (1 - chance)
    return Estimate(kappa, (max(kappa - margin, -1.0), min(kappa + margin, 1.0)))


def linear_credit(ranks: Counts) -> Floats:
    """Full credit for the same rank, falling evenly to none for the two ends of the scale."""
    credit: Floats = 1 - np.abs(np.subtract.outer(ranks, ranks)) / max(len(ranks) - 1, 1)
    return credit


def coincidences(votes: Counts) -> Floats:
    """Krippendorff's coincidence matrix, from the votes on items that have at least two."""
    weighted = votes / (votes.sum(axis=1, keepdims=True) - 1)
    matrix: Floats = weighted.T @ votes - np.diag(weighted.sum(axis=0))
    return matrix


def krippendorff_alpha(coincidence: Floats, ranks: Counts | None = None) -> float | None:
    """Nominal alpha, or ordinal if the labels have `ranks`."""
    totals = coincidence.sum(axis=0)
    if ranks is None:
        distances = 1 - np.eye(len(totals))
    else:
        middles = np.cumsum(totals[np.argsort(ranks)])[ranks] - totals / 2
        distances = np.subtract.outer(middles, middles) ** 2
    expected = float(totals @ distances @ totals)
    return 1 - float((totals.sum() - 1) * (coincidence * distances).sum()) / expected if expected else None


def fleiss_kappa(votes: Counts) -> float | None:
    """For items that all have the same number of votes, two or more."""
    total = int(votes.sum())
    chance = sum(count**2 for count in votes.sum(axis=0).tolist())
    if chance == total**2:
        return None
    observed = (int((votes**2).sum()) - total) / (total * (total // len(votes) - 1))
    return (observed - chance / total**2) / (1 - chance / total**2)
