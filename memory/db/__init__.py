"""Connects the product to PostgreSQL: SQL files, bulk inserts, locks, limits and replicas."""
