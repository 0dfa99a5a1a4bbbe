"""Fever of unknown origin: the criteria that a record meets, and the FID models of its cause."""
