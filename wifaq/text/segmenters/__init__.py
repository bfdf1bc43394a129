"""Cut Arabic text into sentences or clause-sized discourse segments, by rule."""

from wifaq.text.segmenters.cutting import Unit, segment
from wifaq.text.segmenters.lines import is_heading, is_speaker_line

__all__ = ["Unit", "is_heading", "is_speaker_line", "segment"]
