"""EEG recordings: reading them, and the fingerprints by which they are compared."""
