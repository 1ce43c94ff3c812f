"""Turns bytes or text into messages, passages and chunks. Nothing here touches the database.

A file goes through `files` to text, and any text through `content` to passages. `formats` has a reader for
each format, and `cutting` decides where a message is cut.
"""
