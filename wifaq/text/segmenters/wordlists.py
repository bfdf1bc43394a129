"""The segmenters' word lists, from the files in data/."""

from functools import cache
from importlib.resources import files

from wifaq.text.normalize import fold

PRONOUN_ENDINGS = ("ه", "ها", "هم", "هما", "هن", "ك", "كم", "نا", "ني", "ي")


@cache
def wordlist(name: str) -> frozenset[str]:
    """A file's entries, folded. One that ends in + also stands for its forms with an attached pronoun."""
    entries: set[str] = set()
    for line in files(__package__).joinpath("data", f"{name}.txt").read_text(encoding="utf-8").splitlines():
        if line and not line.startswith("#"):
            for entry in fold(line).split(", "):
                stem = entry.removesuffix("+")
                entries.add(stem)
                if stem != entry:
                    entries.update(stem + ending for ending in PRONOUN_ENDINGS)
    return frozenset(entries)
