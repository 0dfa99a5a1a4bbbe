"""Why a recording gets no fingerprint, and the limits that a recording must keep to."""

MAX_FILE_BYTES = 1 << 40
MAX_DAYS = 14
MAX_CHANNELS = 1024
MAX_SAMPLES_A_SECOND = 10_000_000
MAX_RATE = 50_000
MIN_RATE = 50
MIN_SECONDS = 1

REASONS = {
    "missing_file": "There is no file at this path. Every executor must see the recordings at the same path.",
    "unreadable_file": "The file cannot be opened or read to its end. Check its permissions and its disk.",
    "not_edf": "The file is not EDF, EDF+ or BDF, or its header is damaged. Export it again as EDF+.",
    "no_eeg_channels": f"No signal is EEG sampled at {MIN_RATE} Hz or more. Export the EEG channels too.",
    "too_short": f"The recording has no unbroken stretch of {MIN_SECONDS} s. Check that the export finished.",
    "flat_signal": "Every EEG channel is constant. Check that the electrodes were connected.",
    "too_large": (
        f"The recording passes {MAX_FILE_BYTES >> 40} TiB, {MAX_DAYS} days, {MAX_CHANNELS:,} EEG channels, "
        f"{MAX_RATE:,} Hz in one or {MAX_SAMPLES_A_SECOND:,} samples a second in all. Split it, or lower its rate."
    ),
}


class Unusable(Exception):
    """A recording that cannot be used. It carries a key of `REASONS`, and nothing from the file or its path."""

    def __init__(self, reason: str) -> None:
        super().__init__(reason)
        self.reason = reason
