"""Stores the text that callers retain. Start at pipeline.py."""
