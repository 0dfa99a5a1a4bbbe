"""The fault of a recording that gets no fingerprint."""


class Unusable(Exception):
    """It carries a key of `schemas.eeg.REASONS`, and nothing from the file or its path."""

    def __init__(self, reason: str) -> None:
        super().__init__(reason)
        self.reason = reason
