"""Wifaq's library: Arabic text, agreement, classifiers and file formats. It needs no Django."""
