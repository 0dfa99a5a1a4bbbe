"""Readers of the files that users hand over: CSV, JSON Lines and FHIR's NDJSON."""
