"""Marks out of five or ten, such as 9/10 and ٢ من ٥."""

import re

from wifaq.polarity.reading import Reading, apply

# Not part of a date or of a longer number. Starting with a digit lets the search skip the other letters quickly.
_RATING = re.compile(r"(\d(?<![\d/.,-]\d)\d?(?:[.,٫]\d\d?)?) ?(/|من) ?(\d\d?)(?! ?/|\d)")
_SCALES = (5, 10)
_MIDDLING = 0.65  # reviewers are generous: 3 of 5 is a complaint, and 7 of 10 mild praise
_STEEPNESS = 10
_LOWEST = -4.0


def add_ratings(reading: Reading) -> None:
    for rating in _RATING.finditer(reading.text):
        mark, scale = (float(re.sub("[,٫]", ".", number)) for number in (rating[1], rating[3]))
        if rating[2] == "/" and mark > scale:
            mark, scale = scale, mark  # right-to-left typing turns a fraction round
        tokens = reading.tokens_in(*rating.span())
        if scale in _SCALES and mark <= scale and tokens and reading.last_token.keys().isdisjoint(tokens):
            score = max(round(_STEEPNESS * (mark / scale - _MIDDLING), 2), _LOWEST)
            apply(reading.add_match(tokens[0], tokens[-1], None, 0.0), "ratings", "+", score)
