"""Lexicons, operators, the rule classifier and the lexicon workshop."""
