"""Speaker lines and headings."""

import re

_SPEAKER = re.compile(r"\W*(?:المتحدث|رئيس)[^:\n]{0,40}:\W*(?:\(\w+\))?\W*")
_HEADING = re.compile(r"(?:الفصل|الباب) [^.\n]{1,40}")


def is_speaker_line(text: str) -> bool:
    return bool(_SPEAKER.fullmatch(text))


def is_heading(text: str) -> bool:
    return bool(_HEADING.fullmatch(text))
