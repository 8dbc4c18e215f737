"""Versions of the spoof gate, and what they are trained from."""
