"""MNE's read and Welch spectrum of one EDF file; prints the processor time of each of several turns."""

import json
import sys
import time

import mne


def seconds(path: str) -> float:
    started = time.process_time()
    raw = mne.io.read_raw_edf(path, preload=True, verbose="error")
    mne.time_frequency.psd_array_welch(raw.get_data(), raw.info["sfreq"], n_fft=512, verbose="error")
    return time.process_time() - started


if __name__ == "__main__":
    print(json.dumps({"seconds": [seconds(sys.argv[1]) for _ in range(int(sys.argv[2]))]}))
