"""Turns bytes or text into turns, passages and chunks. Nothing here touches the database."""
