"""Read-only lists, counts and graphs of what banks hold."""
