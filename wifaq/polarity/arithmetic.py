"""What negation and intensifiers do to a score, and how scores add up to a text's."""

from collections.abc import Callable, Sequence
from math import copysign, prod
from statistics import geometric_mean, harmonic_mean

from wifaq.polarity.explanation import Operation
from wifaq.polarity.settings import Aggregation, IntensifierEffect, Settings

# A score s is the angle sπ/3, so angles are worked in score units: π is 3, and π/6 is 0.5.
_HALF_TURN = 3.0
_WIDEST = 2.99
_NOTCH = 0.5


def sign(score: float) -> int:
    return (score > 0) - (score < 0)


def negation(score: float, settings: Settings) -> tuple[Operation, float]:
    if settings.negation_effect == "reversal":
        return "×", -1.0
    return "+", -sign(score) * (settings.shift if settings.negation_effect == "shift" else _HALF_TURN)


def intensification(score: float, percentage: int, effect: IntensifierEffect) -> tuple[Operation, float]:
    if effect == "multiply":
        return "×", 1 + percentage / 100
    magnitude = max(abs(score) + sign(percentage) * _NOTCH, 0.0)
    if effect == "angle":
        magnitude = min(magnitude, _WIDEST)
    return "+", sign(score) * magnitude - score


def _on_greater_side(mean: Callable[[list[float]], float]) -> Callable[[Sequence[float]], float]:
    def aggregate(scores: Sequence[float]) -> float:
        side = sign(round(sum(scores), 9))
        return copysign(mean([abs(score) for score in scores if sign(score) == side]), side) if side else 0.0

    return aggregate


_AGGREGATES: dict[Aggregation, Callable[[Sequence[float]], float]] = {
    "mean": lambda scores: sum(scores) / len(scores),
    "sum": sum,
    "count": lambda scores: sum(map(sign, scores)) / len(scores),
    "product": lambda scores: prod(map(sign, scores)),
    "harmonic": _on_greater_side(harmonic_mean),
    "geometric": _on_greater_side(geometric_mean),
}


def aggregate(scores: Sequence[float], aggregation: Aggregation) -> float:
    """Rounded, so that scores which cancel out give exactly 0."""
    return round(_AGGREGATES[aggregation](scores), 9) + 0.0 if scores else 0.0
