"""Plumbing between the product and PostgreSQL: SQL files, bulk inserts and replicas."""
