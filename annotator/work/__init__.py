"""The workbench: an annotator's stream of segments, and saving."""
