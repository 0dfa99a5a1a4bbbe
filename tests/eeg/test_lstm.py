import numpy as np
import pytest
from nightrounds.jobs.demo.eeg import PATTERNS
from nightrounds.models.fingerprint import train
from nightrounds.schemas.errors import InputError, SettingsError
from nightrounds.udfs.eeg import lstm
from nightrounds.udfs.eeg.fingerprint import Fingerprinter

SIGNAL = PATTERNS["normal"](np.random.default_rng(0))


def model(seed, spread=0.1):
    random = np.random.default_rng(seed)
    return lstm.to_bytes({name: random.normal(0, spread, shape) for name, shape in lstm.SHAPES.items()})


def test_the_version_follows_the_weights():
    versions = [Fingerprinter(weights).version for weights in (model(0), model(0), model(1), None)]
    assert [versions.index(version) for version in versions] == [0, 0, 2, 3]


@pytest.mark.parametrize("labels", [["EEG"], ["FP1-F7", "T3-T5"], None])
def test_any_channels_give_512_bytes_whatever_the_gain(save, labels):
    signal = SIGNAL[: len(labels or SIGNAL), :400]
    quiet, loud = (Fingerprinter(model(0)).read(str(save(signal * gain, labels))).values for gain in (5, 20))
    assert quiet.nbytes == 512
    assert quiet == pytest.approx(loud, abs=0.01)


@pytest.mark.parametrize("content", [b"", b"not a model", model(0)[:999], model(0, np.inf)], ids=range(4))
def test_a_broken_model_is_refused(content):
    with pytest.raises(SettingsError):
        Fingerprinter(content)


def test_a_model_of_another_format_is_refused(monkeypatch):
    content = model(0)
    monkeypatch.setattr(lstm, "FORMAT", lstm.FORMAT + 1)
    with pytest.raises(SettingsError, match="another version"):
        Fingerprinter(content)


def test_a_long_recording_keeps_to_its_quota_and_unusable_ones_are_counted(save, monkeypatch):
    monkeypatch.setattr(train, "MOST_WINDOWS", 9)
    said = []
    paths = [str(save(SIGNAL)), str(save(SIGNAL[:, :400])), "gone.edf"]
    train.sample_windows(paths, np.random.default_rng(0), said.append)
    assert said == ["5 windows from 2 recordings; 1 left out as missing_file"]


@pytest.mark.parametrize("paths", [[], ["gone.edf"]])
def test_training_needs_a_usable_recording(paths):
    with pytest.raises(InputError):
        train.sample_windows(paths, np.random.default_rng(0), print)


@pytest.mark.extras
def test_training_lowers_the_error_and_writes_a_model(save, tmp_path):
    pytest.importorskip("torch")
    said, path, out = [], str(save(SIGNAL[:3, :800])), tmp_path / "models" / "lstm.npz"
    train.train_fingerprint([path], out, epochs=6, progress=said.append)
    assert float(said[-1].split()[-1]) < 0.8 * float(said[1].split()[-1])
    assert np.isfinite(Fingerprinter(out.read_bytes()).read(path).values).all()


@pytest.mark.extras
def test_numpy_keeps_the_memory_that_torch_does():
    torch = pytest.importorskip("torch")
    from nightrounds.models.fingerprint.fit import Predictor

    predictor, batch = Predictor(), np.random.default_rng(0).standard_normal((3, 40, lstm.INPUTS), np.float32)
    *_, ours = lstm.Lstm(lstm.to_bytes(predictor.export())).memories(batch)
    _, (_, theirs) = predictor.lstm(torch.from_numpy(batch))
    assert theirs[0].detach().numpy() == pytest.approx(ours.T, abs=1e-5)
