"""The lexicon paper's experiments on negation."""

from collections.abc import Sequence
from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import replace

from wifaq.errors import WifaqError
from wifaq.learning.metrics import Scores, scores
from wifaq.learning.results import Example
from wifaq.learning.rules import rule_predictions
from wifaq.learning.settings import Settings, checked_settings
from wifaq.polarity.lexicon import Lexicon
from wifaq.polarity.settings import NEGATION_EFFECTS, WINDOWS
from wifaq.progress import Progress, part, silent
from wifaq.translation import gettext as _

Experiment = Literal["window", "negation", "shift", "final"]

SHIFTS = (0.4, 0.8, 1.2, 1.6, 2.0, 2.4, 2.8, 3.2, 3.6, 4.0)


class SweepPoint(Struct):
    experiment: Experiment
    value: int | float | str  # the window, the negation effect, the shift, or for the final run the preset
    scores: Scores
    agreed: Scores | None  # on the agreed examples alone, where they were named


def lexicon_sweeps(
    examples: Sequence[Example],
    settings: Settings | None = None,
    lexicon: Lexicon | None = None,
    agreed: Sequence[bool] | None = None,
    progress: Progress = silent,
) -> list[SweepPoint]:
    """Windows 1 to 5 under reversal, each negation effect, and the shift values; then the preset itself.

    As in the paper, only that final run has intensifiers. Without `settings` the preset is the paper's.
    `agreed` tells for each example whether its annotators agreed on it.
    """
    if not examples:
        raise WifaqError(_("There are no labelled texts to score."))
    base = checked_settings(settings or Settings(preset="paper"))
    plain = replace(base, intensifier_effect="none")
    runs: list[tuple[Experiment, Any, Settings]] = []
    runs += [("window", size, replace(plain, negation_effect="reversal", window=size)) for size in WINDOWS]
    runs += [("negation", effect, replace(plain, negation_effect=effect)) for effect in NEGATION_EFFECTS]
    runs += [("shift", shift, replace(plain, negation_effect="shift", shift=shift)) for shift in SHIFTS]
    runs += [("final", base.preset, base)]

    texts, gold = [example.text for example in examples], [example.label for example in examples]
    subset = [row for row, chosen in zip(range(len(gold)), agreed, strict=True) if chosen] if agreed else None
    points = []
    for done, (experiment, value, variant) in enumerate(runs):
        found = rule_predictions(texts, variant, lexicon, part(progress, done / len(runs), (done + 1) / len(runs)))
        labels = [prediction.label for prediction in found]
        apart = None if subset is None else scores([gold[row] for row in subset], [labels[row] for row in subset])
        points.append(SweepPoint(experiment, value, scores(gold, labels), apart))
    progress(1.0)
    return points
