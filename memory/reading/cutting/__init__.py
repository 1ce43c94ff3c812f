"""Decides where a message is cut into passages."""
