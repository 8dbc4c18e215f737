"""Measures a gate through the served pipeline. Spoof is the positive class."""
