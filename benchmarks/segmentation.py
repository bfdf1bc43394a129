"""Quality and speed of the segmenters: python benchmarks/segmentation.py DATA_FOLDER [--development-only]"""

import argparse
import json
import time
from pathlib import Path
from statistics import mean

from wifaq.text.segmenters import is_speaker_line, segment
from wifaq.text.tokens import WORD

LONG_SEGMENT = 40
STRESS_CHARACTERS = 2_000_000


def boundaries(text: str) -> set[int]:
    """The first letter of each segment after the first, as the treebank file counts a boundary."""
    return {word.start() for start, _ in segment(text)[1:] if (word := WORD.search(text, start))}


def report_clauses(name: str, lines: list[str]) -> None:
    proposed = allowed = wanted = found = 0
    for row in map(json.loads, lines):
        cuts = boundaries(row["text"])
        proposed += len(cuts)
        allowed += len(cuts & set(row["allowed"]))
        wanted += len(row["cuts"])
        found += len(cuts & set(row["cuts"]))
    print(
        f"Clauses, {name}: precision {allowed / proposed:.3f} ({allowed}/{proposed}),"
        f" recall {found / wanted:.3f} ({found}/{wanted})"
    )


def report_lengths(name: str, texts: list[str]) -> None:
    segments = [text[start:end] for text in texts for start, end in segment(text)]
    lengths = [len(text.split()) for text in segments]
    long = sum(length > LONG_SEGMENT for length in lengths)
    print(
        f"Debates, {name}: {len(lengths)} segments, mean {mean(lengths):.1f} words,"
        f" {long / len(lengths):.2%} over {LONG_SEGMENT}, {sum(map(is_speaker_line, segments))} speaker lines"
    )


def report_speed(name: str, texts: list[str]) -> None:
    began = time.process_time()
    for text in texts:
        segment(text)
    print(f"Speed, {name}: {time.process_time() - began:.2f} s of CPU")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="holds clauses/pud.jsonl and debates/")
    parser.add_argument("--development-only", action="store_true", help="leave the held-out halves unseen")
    arguments = parser.parse_args()
    lines = (arguments.data / "clauses" / "pud.jsonl").read_text(encoding="utf-8").splitlines()
    debates = [path.read_text(encoding="utf-8-sig") for path in sorted((arguments.data / "debates").glob("*.txt"))]

    # First, while no word has been seen yet.
    report_speed(f"{sum(len(text.split()) for text in debates):,} words of debate", debates)
    report_clauses("even lines (development)", lines[1::2])
    report_lengths("first ten (development)", debates[:10])
    if arguments.development_only:
        return
    report_clauses("odd lines (held out)", lines[::2])
    report_lengths("last ten (held out)", debates[10:])
    report_clauses("all", lines)
    report_lengths("all", debates)
    for name, unit in (("no punctuation", "كلمة أخرى "), ("only punctuation", ".،؟! ")):
        report_speed(f"{STRESS_CHARACTERS:,} characters, {name}", [unit * (STRESS_CHARACTERS // len(unit))])


if __name__ == "__main__":
    main()
