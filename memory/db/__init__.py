"""Plumbing between the product and PostgreSQL: SQL files, bulk inserts, locks, limits and replicas."""
