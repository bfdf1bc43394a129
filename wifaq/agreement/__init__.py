"""Agreement between annotators, and the gold standard that follows from it."""
