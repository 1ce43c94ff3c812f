"""Holds what Backstory stores, and the path by which text gets there."""
