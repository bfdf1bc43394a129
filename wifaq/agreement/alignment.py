"""Which of one annotator's expressions is which of another's. Agreement, adjudication and scoring all use this."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from wifaq.records import Expression

Difference = Literal["boundaries", "polarity", "intensity", "introducer"]


class Alignment(Struct, gc=False):
    """Each list is in the order in which the expressions were given; pairs follow the first annotator."""

    pairs: list[tuple[Expression, Expression]]
    only_first: list[Expression]
    only_second: list[Expression]

    @property
    def identical(self) -> bool:
        return not self.only_first and not self.only_second and all(a == b for a, b in self.pairs)


def differences(first: Expression, second: Expression) -> list[Difference]:
    """What an aligned pair disagrees on."""
    same: dict[Difference, bool] = {
        "boundaries": (first.start, first.end) == (second.start, second.end),
        "polarity": first.polarity == second.polarity,
        "intensity": first.intensity == second.intensity,
        "introducer": first.introducer == second.introducer,
    }
    return [aspect for aspect, agreed in same.items() if not agreed]


def align(first: Sequence[Expression], second: Sequence[Expression]) -> Alignment:
    """Pair expressions one to one: those with the same boundaries, then the rest by how much they overlap.

    Swapping the annotators swaps the result and changes nothing else.
    """
    if first == second:
        return Alignment(list(zip(first, second, strict=True)), [], [])
    candidates = [
        (i, j) for i, a in enumerate(first) for j, b in enumerate(second) if a.start < b.end and b.start < a.end
    ]
    if not candidates:
        return Alignment([], list(first), list(second))
    partners = dict(candidates)
    taken = set(partners.values())
    if len(taken) < len(candidates):  # some expression overlaps two others
        partners, taken = {}, set()
        for i, j in sorted(candidates, key=lambda pair: _priority(first[pair[0]], second[pair[1]])):
            if i not in partners and j not in taken:
                partners[i] = j
                taken.add(j)
    return Alignment(
        [(first[i], second[j]) for i, j in sorted(partners.items())],
        [a for i, a in enumerate(first) if i not in partners],
        [b for j, b in enumerate(second) if j not in taken],
    )


def _priority(a: Expression, b: Expression) -> tuple[float, bool, list[tuple[int, int, str]]]:
    """Best first, and the same for (b, a). Classes decide only between spans with the very same boundaries."""
    overlap = (min(a.end, b.end) - max(a.start, b.start)) / (max(a.end, b.end) - min(a.start, b.start))
    return -overlap, a != b, sorted((e.start, e.end, repr(e)) for e in (a, b))
