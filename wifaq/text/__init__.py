"""Arabic text: tokens with offsets, normalisation, lemmas and roots, segmenters."""
