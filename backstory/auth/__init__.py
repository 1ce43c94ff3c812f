"""Decides who may do what: API keys, people's roles and rate limits."""
