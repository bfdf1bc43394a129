"""Everything that touches labels."""
