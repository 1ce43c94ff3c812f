"""Deletes text, and everything that was derived from it. Start at delete.py."""
