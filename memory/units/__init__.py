"""Writes a memory with its terms, entities, vector, links, sources and validity.

Retain, consolidation, curation, opinions and imports all write through this package.
"""
