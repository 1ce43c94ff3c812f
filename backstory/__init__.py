"""Wiring, and the doors onto Backstory: settings, commands and the REST API."""

__version__ = "0.3.0"
