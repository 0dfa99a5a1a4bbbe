"""Measures the text pass against a site's own annotations."""
