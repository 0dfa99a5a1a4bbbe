import pickle
import traceback

import edfio
import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from nightrounds.jobs.demo.eeg import PATTERNS, write_recording
from nightrounds.schemas.eeg import REASONS
from nightrounds.udfs.eeg import features, windows
from nightrounds.udfs.eeg.channels import eeg_channels
from nightrounds.udfs.eeg.edf import opened
from nightrounds.udfs.eeg.fingerprint import Fingerprinter, Unusable
from nightrounds.udfs.eeg.labels import TEN_TWENTY
from nightrounds.udfs.eeg.similarity import nearest, standardised
from scipy.signal import resample_poly

pytestmark = pytest.mark.filterwarnings("error")


def pattern(name="normal", seed=0):
    return PATTERNS[name](np.random.default_rng(seed))


def values(path):
    return Fingerprinter().read(str(path)).values


def named(path):
    with opened(str(path)) as recording:
        channels = eeg_channels(recording.header)
        return features.named_features(channels, windows.blocks(recording, channels, 100, overlap=True))


def neighbours_share_class(rows, classes):
    unit = standardised(np.array(rows))
    return all(classes[nearest(unit, vector, 2)[0][1]] == classes[row] for row, vector in enumerate(unit))


def test_the_version_names_these_values(save):
    """When this fails, raise the version with the figure: stored fingerprints no longer match new ones."""
    assert (Fingerprinter().version, abs(values(save(pattern()))).sum()) == (
        "features-2",
        pytest.approx(111.51, abs=0.02),
    )


@pytest.mark.parametrize("labels", [["EEG"], ["O1"], ["FP1-F7", "FP2-F8"], TEN_TWENTY, [f"E{n}" for n in range(257)]])
@pytest.mark.parametrize("seconds", [1, 5])
def test_every_recording_has_512_finite_bytes(save, labels, seconds):
    path = save(np.random.default_rng(0).normal(0, 30, (len(labels), 100 * seconds)), labels)
    found = pickle.loads(pickle.dumps(Fingerprinter())).read(str(path))
    assert (found.values.nbytes, found.channels, found.seconds) == (512, len(labels), seconds)
    assert np.isfinite(found.values).all()


def test_each_demo_pattern_is_nearest_to_its_own_kind(tmp_path):
    kinds, rows = [*PATTERNS] * 3, []
    for seed, kind in enumerate(kinds):
        write_recording(tmp_path / "demo.edf", kind, seed, "Ada Quill")
        rows.append(values(tmp_path / "demo.edf"))
    assert neighbours_share_class(rows, kinds)
    assert edfio.read_edf(tmp_path / "demo.edf").patient.name == "Ada_Quill"


def test_a_brief_seizure_is_not_averaged_away(save):
    kinds = ["normal", "seizure", "spike_and_wave"] * 3
    parts = [
        [pattern(kind, n), *(pattern(seed=100 * n + part) for part in range(1, 23))] for n, kind in enumerate(kinds)
    ]
    assert neighbours_share_class([values(save(np.hstack(each))) for each in parts], kinds)


@pytest.mark.parametrize(
    ("kind", "feature", "sign"),
    [
        ("generalized_slowing", "delta_share.mean", 1),
        ("generalized_slowing", "occipital.alpha", -1),
        ("temporal_spikes", "focal_slope_sharpness.high", 1),
        ("temporal_spikes", "right_less_left.delta", -1),
        ("seizure", "right_slope_power.lean", 1),
        ("seizure", "focal_theta_rhythmicity.peak", 1),
        ("spike_and_wave", "power.rise", 1),
        ("spike_and_wave", "coupling.11-16", 1),
        ("burst_suppression", "quietest.low", -1),
        ("delta_brush", "delta_rhythmicity.mean", 1),
        ("delta_brush", "synchrony.delta", 1),
    ],
)
def test_a_finding_moves_its_feature(save, kind, feature, sign):
    normal = [named(save(pattern(seed=seed)))[feature] for seed in range(4)]
    assert sign * (named(save(pattern(kind)))[feature] - np.mean(normal)) > 3 * np.std(normal)


def test_coupling_tells_spikes_from_noise_with_their_spectrum(save):
    random = np.random.default_rng(0)
    spikes = random.normal(0, 5, 3000) + 200 * (random.random(3000) < 0.01)
    noise = np.fft.irfft(np.fft.rfft(spikes) * np.exp(2j * np.pi * random.random(1501)))
    assert named(save([spikes]))["coupling.11-23"] > 0.6 > 0.2 > abs(named(save([noise]))["coupling.11-23"])


def test_where_a_short_recording_was_cut_hardly_matters(save):
    signal = np.pad(pattern("temporal_spikes"), ((0, 0), (300, 300)), "reflect")
    first, second = (named(save(signal[:, start : start + 3100])) for start in (0, 75))
    assert first == pytest.approx(second, abs=0.15)


def loose_lead(signal):
    signal[3] = np.random.default_rng(0).normal(0, 500, signal.shape[1])
    return signal


@pytest.mark.parametrize(
    ("change", "rate"),
    [
        (lambda signal: signal * 2, 100),
        (lambda signal: signal + 2000, 100),
        (lambda signal: -signal, 100),
        (lambda signal: np.tile(signal, 5), 100),
        (lambda signal: np.hstack([signal, np.zeros((19, 6000))]), 100),
        (lambda signal: signal * (np.arange(19) != 3)[:, None], 100),
        (loose_lead, 100),
        (lambda signal: resample_poly(signal, 64, 25, axis=1) + 90 * np.sin(np.arange(6656) * 120 * np.pi / 256), 256),
    ],
    ids=["gain", "offset", "polarity", "length", "unplugged", "dead lead", "loose lead", "rate and hum"],
)
def test_a_change_of_equipment_leaves_a_recording_nearest_to_itself(save, change, rate):
    corpus = np.array([values(save(pattern(kind, seed))) for kind in PATTERNS for seed in range(2)])
    changed = standardised(values(save(change(pattern()), rate=rate)), corpus)
    assert nearest(standardised(corpus), changed, 1)[0] == [0]


def test_the_order_of_named_channels_changes_nothing(save):
    assert values(save(pattern()[::-1], TEN_TWENTY[::-1])) == pytest.approx(values(save(pattern())), abs=1e-3)


def rewrite(change):
    return lambda path: path.write_bytes(change(path.read_bytes()))


@pytest.mark.parametrize(
    ("spoil", "reason"),
    [
        (lambda path: path.unlink(), "missing_file"),
        (lambda path: (path.unlink(), path.mkdir()), "missing_file"),
        (rewrite(lambda _: b""), "not_edf"),
        (rewrite(lambda _: b"Ada Quill, born 1970\n" * 99), "not_edf"),
        (rewrite(lambda content: content[:400]), "not_edf"),
        (rewrite(lambda content: content[:252] + b"Ada " + content[256:]), "not_edf"),
        (rewrite(lambda content: content.replace(b"FP1", b"EKG")), "no_eeg_channels"),
        (rewrite(lambda content: content.replace(b"uV", b"% ", 1)), "no_eeg_channels"),
        (rewrite(lambda content: content[:900]), "too_short"),
        (rewrite(lambda content: content[:768] + bytes(2160)), "flat_signal"),
        (rewrite(lambda content: content[:244] + b"99999   " + content[252:]), "too_large"),
        (rewrite(lambda content: content[:244] + b"0.001   " + content[252:]), "too_large"),
    ],
)
def test_an_unusable_file_gives_a_reason_and_nothing_else(save, spoil, reason):
    path = save(pattern()[:1])
    spoil(path)
    with pytest.raises(Unusable) as caught:
        values(path)
    assert str(caught.value) == pickle.loads(pickle.dumps(caught.value)).reason == reason
    assert reason in REASONS
    assert not any(secret in "".join(traceback.format_exception(caught.value)) for secret in ("Ada", str(path)))


def test_the_systems_error_does_not_give_the_path_away():
    path = "Quill" * 999
    with pytest.raises(Unusable) as caught:
        values(path)
    assert path not in "".join(traceback.format_exception(caught.value))


FIELD = st.sampled_from([b"0", b"-1", b"1", b"1e-9", b"1e30", b"99999999", b"nan", b"0.001", b"V", b"\xff", b"EDF+D"])


@settings(
    derandomize=True, deadline=None, max_examples=200, suppress_health_check=[HealthCheck.function_scoped_fixture]
)
@given(st.dictionaries(st.sampled_from([0, 192, 236, 244, 252, *range(544, 664, 8), 904, 912, 920]), FIELD, max_size=4))
def test_a_damaged_header_gives_finite_values_or_a_reason(save, damage):
    path = save(pattern()[:2, :500])
    content = bytearray(path.read_bytes())
    for at, text in damage.items():
        content[at : at + 8] = text.ljust(8)
    path.write_bytes(content)
    try:
        outcome = np.isfinite(values(path)).all()
    except Unusable as fault:
        outcome = fault.reason in REASONS
    assert outcome
