"""Telling a document that the project already has from a new one, and giving new ones ids of their own."""

from collections import Counter
from collections.abc import Iterable
from hashlib import blake2b

from wifaq.records import Document


def fingerprints(documents: Iterable[Document]) -> list[str]:
    """By id, text and how often that pair came before: repeats within an import differ, and a second import matches."""
    met = Counter[str]()
    marks = []
    for document in documents:
        digest = blake2b(f"{document.id}\0{document.text}".encode(), digest_size=12).hexdigest()
        marks.append(f"{digest}{met[digest]:x}")
        met[digest] += 1
    return marks


class Keys:
    """Ids that are free within a project."""

    def __init__(self, taken: Iterable[str]) -> None:
        self.taken = set(taken)
        self.repeats = Counter[str]()

    def claim(self, wanted: str) -> str:
        key = wanted
        while key in self.taken:
            self.repeats[wanted] += 1
            key = f"{wanted} ({self.repeats[wanted] + 1})"
        self.taken.add(key)
        return key
