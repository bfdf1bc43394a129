"""The names that files give to polarities, intensities and parts of speech."""

import re

from wifaq.polarity.lexicon import PartOfSpeech
from wifaq.records import Intensity, Polarity
from wifaq.text.normalize import fold

_NAME_PART = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[^\W\d_A-Za-z]+")
_POLARITIES: dict[Polarity, str] = {
    "positive": "positive positives pos ايجابي ايجابيه موجب موجبه",
    "negative": "negative negatives neg weakneg سلبي سلبيه سالب سالبه",
    "neutral": "neutral neu both objective محايد محايده حيادي",
}
_INTENSITIES: dict[Intensity, str] = {
    "strong": "strong strongly strongsubj high قوي قويه",
    "weak": "weak weakly weaksubj low ضعيف ضعيفه",
}
_PARTS_OF_SPEECH: dict[PartOfSpeech, str] = {
    "noun": "noun n اسم",
    "adjective": "adjective adj a s صفه",
    "verb": "verb v فعل",
    "adverb": "adverb adv r ظرف",
}


def name_parts(name: str) -> list[str]:
    """The words of `StrongPos`, `strong_pos` or `الإيجابي القوي`, folded."""
    return [fold(part).removeprefix("ال") for part in _NAME_PART.findall(fold(name) if not name.isascii() else name)]


def polarity_in(name: str) -> Polarity | None:
    parts = name_parts(name)
    found = [polarity for polarity, names in _POLARITIES.items() if any(part in names.split() for part in parts)]
    return found[0] if len(found) == 1 and not {"not", "non", "غير"}.intersection(parts) else None


def intensity_in(name: str) -> Intensity | None:
    parts = name_parts(name)
    found = [intensity for intensity, names in _INTENSITIES.items() if any(part in names.split() for part in parts)]
    return found[0] if len(found) == 1 else None


def part_of_speech_named(name: str) -> PartOfSpeech | None:
    return next((tag for tag, names in _PARTS_OF_SPEECH.items() if fold(name).strip() in names.split()), None)
