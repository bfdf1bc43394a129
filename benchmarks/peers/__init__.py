"""Wifaq beside Label Studio, doccano and Potato."""
