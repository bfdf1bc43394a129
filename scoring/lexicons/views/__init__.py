"""The pages of the lexicon workshop, and the sentence page."""
