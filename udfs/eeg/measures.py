"""What is measured in each window of each channel. Skewed quantities are given as logarithms."""

import numpy as np

from .spectrum import BAND_SUMS, BANDS, FLOOR, HERTZ, LENGTH, band_matrix

RHYTHM_BANDS = {"": (1, 30), "delta_": (1, 4), "theta_": (4, 8), "alpha_": (8, 13), "beta_": (13, 30)}
# Suppression and bursts are judged on half seconds.
PARTS = 4
LEAST_SHARE = 1e-12

_RHYTHM_SUMS = band_matrix(RHYTHM_BANDS.values())
_RHYTHM_PITCHES = _RHYTHM_SUMS * np.log(HERTZ)[:, None]
_MEAN = np.full(LENGTH, 1 / LENGTH, np.float32)

Measures = dict[str, np.ndarray]


def difference(samples: np.ndarray, undefined: int) -> np.ndarray:
    """Each sample less the one before, and 0 for the first `undefined` of each window."""
    steps = np.empty_like(samples, order="C")
    flat = samples.reshape(-1)
    np.subtract(flat[1:], flat[:-1], out=steps.reshape(-1)[1:])
    steps[..., :undefined] = 0
    return steps


def waveform(samples: np.ndarray, slope: np.ndarray) -> Measures:
    """Size and shape of the wave, of its slope (which favours fast activity) and of its curvature (spikes)."""
    found: Measures = {}
    for prefix, wave in (("", samples), ("slope_", slope), ("curve_", difference(slope, 2))):
        found.update({prefix + name: values for name, values in _shape(wave).items()})
    found["mobility"] = found["slope_power"] - found["power"]
    return found


def _shape(wave: np.ndarray) -> Measures:
    parts = wave.reshape(*wave.shape[:-1], PARTS, -1)
    # With the parts first, NumPy reduces over them a whole array at a time.
    part_power = np.moveaxis(np.vecdot(parts, parts), -1, 0).copy() * (PARTS / LENGTH) + FLOOR
    power, log_parts = part_power.mean(axis=0), np.log(part_power)
    size = np.abs(wave)
    # 0.11 for a sine, 0.23 for noise, and far more where a few samples hold the power.
    peakedness = np.log(np.sqrt(power) / (size @ _MEAN + FLOOR**0.5))
    return {
        "power": np.log(power),
        "quietest": log_parts.min(axis=0),
        "burstiness": np.log(np.log(power) - log_parts.mean(axis=0) + 0.02),
        "sharpness": np.log(np.maximum(peakedness - 0.15, 0) + 0.03),
        # Its sign would depend on the montage.
        "skew": np.abs(np.vecdot(wave, size)) / (LENGTH * power),
    }


def bands(power: np.ndarray) -> Measures:
    """Power in each band, and its share of the whole."""
    sums = power @ BAND_SUMS
    logs, total = np.log(sums), np.log(sums @ np.ones(len(BANDS), np.float32))
    found: Measures = {}
    for column, band in enumerate(BANDS):
        found[f"{band}_power"], found[f"{band}_share"] = logs[..., column], logs[..., column] - total
    return found


def rhythms(power: np.ndarray) -> Measures:
    """How far power gathers at one frequency, and at which, once the 1/f background is levelled."""
    level = power * HERTZ
    total = level @ _RHYTHM_SUMS[:, 0]
    # Squared, a file's powers could leave the range of float32; its shares cannot.
    level /= total[..., None]
    level += LEAST_SHARE
    sums = level @ _RHYTHM_SUMS
    level *= level
    squares = level @ _RHYTHM_SUMS
    rhythmicity, frequency = np.log(squares / sums**2), level @ _RHYTHM_PITCHES / squares
    found = {"centroid": np.log(total / (power @ _RHYTHM_SUMS[:, 0]))}
    for column, prefix in enumerate(RHYTHM_BANDS):
        found[f"{prefix}rhythmicity"], found[f"{prefix}frequency"] = rhythmicity[..., column], frequency[..., column]
    return found
