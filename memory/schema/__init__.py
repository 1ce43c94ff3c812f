"""The current text of the database's triggers."""
