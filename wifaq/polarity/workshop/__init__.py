"""The three phases of building a lexicon. Each step proposes changes; `changes.apply_changes` makes them."""
