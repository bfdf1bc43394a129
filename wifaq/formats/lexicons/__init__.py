"""Lexicon files. `files.read_lexicon` reads any of them."""
