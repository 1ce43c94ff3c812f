"""Tells other servers that a retain or a consolidation has ended."""
