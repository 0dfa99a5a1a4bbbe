"""Wording, in lower case and simplified characters with ASCII punctuation, as `plain` gives it."""
