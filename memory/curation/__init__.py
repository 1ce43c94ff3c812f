"""Applies a curator's changes. They outlive reprocessing, and retaining the same text again."""
