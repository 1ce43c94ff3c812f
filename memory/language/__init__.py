"""Finds words, names, speakers and dates in text, with no Django and no database."""
