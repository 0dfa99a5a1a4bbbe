"""How the measures of a recording's windows are summed up over channels, and then over time."""

from collections.abc import Callable, Sequence

import numpy as np

from .channels import Channel
from .measures import Measures

# Of the mean over channels. Only a level of `power` or `quietest` depends on the amplifier's gain, so few are kept.
# Values that repeat the spectrum's slope are few too: standardised, each would add to its weight in the cosine.
WHOLE_HEAD = {
    "mean": """
        delta_power theta_power alpha_power beta_power delta_share
        delta_frequency alpha_frequency rhythmicity delta_rhythmicity beta_rhythmicity
        slope_sharpness curve_sharpness skew slope_skew curve_skew burstiness slope_burstiness
    """,
    "spread": "power slope_quietest theta_share alpha_share beta_share mobility centroid frequency",
    "low": "quietest",
    "high": "delta_share",
    "rise": "power slope_power alpha_power theta_share mobility rhythmicity",
}
# Of the channels where the measure is greatest, so that a focal event is not lost among the other channels.
FOCAL = {
    "mean": "delta_share theta_share",
    "high": "slope_sharpness curve_sharpness",
    "peak": "slope_power theta_share rhythmicity delta_rhythmicity theta_rhythmicity slope_sharpness",
    "rise": "theta_power curve_sharpness",
}
# Of right less left, and of front less back: where the events are.
CONTRASTS = {"lean": "slope_power slope_sharpness"}
# A discharge reaches the next electrode and a loose lead does not, so from this many channels the greatest is ignored.
FIELD_CHANNELS = 8
# In interquartile ranges. An event ten of them high moves the peak even if it lasts one window in a week.
SOFTNESS = 0.5


def _spread(series: np.ndarray) -> np.ndarray:
    """The usual distance from the median. Roots are averaged, or a few seconds of movement would decide it."""
    return np.log(np.sqrt(np.abs(series - np.median(series, axis=0))).mean(axis=0) ** 2 + 0.03)


def _peak(series: np.ndarray) -> np.ndarray:
    """A soft maximum. It follows a brief event, while a true one also grows with a quiet recording's length."""
    low, high = np.quantile(series, [0.25, 0.75], axis=0)
    softness, top = SOFTNESS * (high - low) + 0.01, series.max(axis=0)
    return top + softness * np.log(np.exp((series - top) / softness).mean(axis=0, dtype=np.float64))


def _lean(series: np.ndarray) -> np.ndarray:
    """How much further the series goes above zero than below."""
    return np.arcsinh(_peak(series) - _peak(-series))


OVER_TIME: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "mean": lambda series: series.mean(axis=0, dtype=np.float64),
    "spread": _spread,
    "low": lambda series: np.quantile(series, 0.1, axis=0),
    "high": lambda series: np.quantile(series, 0.9, axis=0),
    "peak": _peak,
    "rise": lambda series: np.log(_peak(series) - series.mean(axis=0) + 0.1),
    "lean": _lean,
}


class Series:
    """Some measures, with one value of each for every window so far."""

    def __init__(self, prefix: str, table: dict[str, str]) -> None:
        self.prefix = prefix
        self.table = {statistic: names.split() for statistic, names in table.items()}
        self.names = sorted({name for names in self.table.values() for name in names})
        self.blocks: list[np.ndarray] = []

    def pick(self, measures: Measures) -> np.ndarray:
        """Measure, channel, window."""
        return np.array([measures[name] for name in self.names])

    def features(self) -> dict[str, float]:
        series = np.concatenate(self.blocks, axis=1)
        found = {}
        for statistic, names in self.table.items():
            values = OVER_TIME[statistic](series[[self.names.index(name) for name in names]].T)
            found.update({f"{self.prefix}{name}.{statistic}": value for name, value in zip(names, values, strict=True)})
        return found


class Course:
    """The measures over the length of one recording."""

    def __init__(self, channels: Sequence[Channel]) -> None:
        self.whole_head, self.focal = Series("", WHOLE_HEAD), Series("focal_", FOCAL)
        self.contrasts = [Series("right_", CONTRASTS), Series("front_", CONTRASTS)]
        self.signs = np.sign([channel.place or (0, 0) for channel in channels]).T[..., None]

    def add(self, measures: Measures, live: np.ndarray, sound: np.ndarray) -> None:
        """`live` and `sound` say of each channel and window whether it is not flat, and not an artefact either."""
        self.whole_head.blocks.append(channel_mean(self.whole_head.pick(measures), sound))
        ranked = np.sort(np.where(live, self.focal.pick(measures), -np.inf), axis=1)
        second = ranked[:, max(len(live) - 2, 0)]
        self.focal.blocks.append(np.where(live.sum(axis=0) >= FIELD_CHANNELS, second, ranked[:, -1]))
        for series, signs in zip(self.contrasts, self.signs, strict=True):
            values, one, other = series.pick(measures), live & (signs > 0), live & (signs < 0)
            both = one.any(axis=0) & other.any(axis=0)
            series.blocks.append((channel_mean(values, one) - channel_mean(values, other)) * both)

    def features(self) -> dict[str, float]:
        every = [self.whole_head, self.focal, *self.contrasts]
        return {name: value for series in every for name, value in series.features().items()}


def channel_mean(values: np.ndarray, chosen: np.ndarray) -> np.ndarray:
    """The mean of each measure over the chosen channels of each window, or 0 where there are none."""
    weights = (chosen / np.maximum(chosen.sum(axis=0), 1)).astype(np.float32)
    return np.einsum("mcw,cw->mw", values, weights)
