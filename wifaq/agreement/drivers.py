"""What drives a pair's disagreement, in words."""

from collections.abc import Iterator
from itertools import combinations

from wifaq.agreement.confusion import Confusion
from wifaq.records import label_name
from wifaq.translation import gettext as _

_FEW_ITEMS = 30
_MOST = 0.75  # confusions are named until they cover this share of the disagreements


def drivers(confusion: Confusion, annotators: tuple[str, str]) -> list[str]:
    if not confusion.n:
        return []
    if confusion.disagreements:
        sentences = [*_main_confusions(confusion), *_habits(confusion, annotators)]
    else:
        sentences = [_("They agree on every segment that both labelled.")]
    if confusion.n < _FEW_ITEMS and confusion.kappa is not None:
        sentences.append(_("With so few segments, kappa and its interval are only a rough guide."))
    return sentences


def _main_confusions(confusion: Confusion) -> Iterator[str]:
    matrix, total = confusion.matrix, confusion.disagreements
    confused = [(matrix[a][b] + matrix[b][a], a, b) for a, b in combinations(range(len(matrix)), 2)]
    covered = 0
    for count, a, b in sorted(confused, key=lambda entry: -entry[0])[:3]:
        yield _(
            "“%(one)s” against “%(other)s” accounts for %(share)s of the disagreements (%(count)s of %(total)s)."
        ) % {
            "one": label_name(confusion.labels[a]),
            "other": label_name(confusion.labels[b]),
            "share": f"{count / total:.0%}",
            "count": f"{count:,}",
            "total": f"{total:,}",
        }
        covered += count
        if covered >= _MOST * total:
            return


def _habits(confusion: Confusion, annotators: tuple[str, str]) -> Iterator[str]:
    """The label that each annotator favours most, where the gap is beyond chance (McNemar's test, at 5%)."""
    for sign, (name, other) in ((1, annotators), (-1, annotators[::-1])):
        favoured = max(confusion.classes, key=lambda one: sign * (one.first - one.second))
        gap = sign * (favoured.first - favoured.second)
        if gap > 0 and (gap - 1) ** 2 > 3.841 * (favoured.first + favoured.second - 2 * favoured.both):
            yield _("%(annotator)s uses “%(label)s” more than %(other)s does: %(more)s against %(fewer)s.") % {
                "annotator": name,
                "other": other,
                "label": label_name(favoured.label),
                "more": f"{max(favoured.first, favoured.second):,}",
                "fewer": f"{min(favoured.first, favoured.second):,}",
            }
