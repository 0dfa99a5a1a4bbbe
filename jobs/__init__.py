"""Spark stages, sources, publishing and the command line."""
