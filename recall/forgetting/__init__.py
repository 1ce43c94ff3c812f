"""Forgetting by description: a preview lists memories, and a second call erases exactly those."""
