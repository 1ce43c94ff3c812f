"""Holds a reader for each format. `memory.reading.content` and `memory.reading.files` list them."""
