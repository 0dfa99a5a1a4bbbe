"""The limits that an EEG recording must keep to, and why one gets no fingerprint."""

MAX_FILE_BYTES = 1 << 40
MAX_DAYS = 14
MAX_CHANNELS = 1024
MAX_SAMPLES_A_SECOND = 10_000_000
MAX_RATE = 50_000
MIN_RATE = 50
MIN_SECONDS = 1

REASONS = {
    "missing_file": "there is no file at the path; every executor must see the recordings at the same path",
    "unreadable_file": "the recording's file could not be opened or read to its end; check its permissions and disk",
    "not_edf": "the file is not EDF, EDF+ or BDF, or its header is damaged; export it again as EDF+",
    "no_eeg_channels": f"no signal is EEG sampled at {MIN_RATE} Hz or more; export the EEG channels too",
    "too_short": f"the recording has no unbroken stretch of {MIN_SECONDS} s; check that the export finished",
    "flat_signal": "every EEG channel is constant; check that the electrodes were connected",
    "too_large": (
        f"over {MAX_FILE_BYTES >> 40} TiB, {MAX_DAYS} days, {MAX_CHANNELS:,} EEG channels, {MAX_RATE:,} Hz in one "
        f"or {MAX_SAMPLES_A_SECOND:,} samples a second in all; split the recording, or lower its rate"
    ),
}
