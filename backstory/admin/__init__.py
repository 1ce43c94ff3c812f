"""The admin. Every change goes through the functions that the API calls, never through a form's `save`."""

from backstory.admin import access, banks, documents, entities, logs, memories, reflection, tables

__all__ = ["access", "banks", "documents", "entities", "logs", "memories", "reflection", "tables"]
