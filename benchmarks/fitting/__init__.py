"""Fits the ranking's constants to labelled questions, and measures them on questions that were held out."""
