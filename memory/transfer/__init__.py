"""Moves a bank to and from an archive, and in from Hindsight. No LLM is called."""
