"""Runs durable background work. The `operations` row is the record, and django-q2 wakes the workers."""
