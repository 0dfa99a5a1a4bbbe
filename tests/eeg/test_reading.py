import edfio
import numpy as np
import pytest
from nightrounds.udfs.eeg import edf, windows
from nightrounds.udfs.eeg.channels import eeg_channels, electrodes_of
from nightrounds.udfs.eeg.edf import opened


def noise(*shape):
    return np.random.default_rng(0).normal(0, 30, shape)


def sine(hertz, rate, seconds=8):
    return 50 * np.sin(2 * np.pi * hertz * np.arange(round(rate * seconds)) / rate)


def windows_of(path):
    with opened(str(path)) as recording:
        found = windows.blocks(recording, eeg_channels(recording.header), 100)
        return np.concatenate([block.samples for block in found], axis=1)


def patch(path, at, text):
    content = bytearray(path.read_bytes())
    content[at : at + len(text)] = text
    path.write_bytes(content)
    return path


@pytest.mark.parametrize("kind", [edfio.EdfSignal, edfio.BdfSignal])
@pytest.mark.parametrize("large_record", [0, 1 << 22])
def test_any_part_is_read_as_edfio_reads_it(save_with_edfio, monkeypatch, kind, large_record):
    monkeypatch.setattr(edf, "LARGE_RECORD_BYTES", large_record)
    signals = [kind(noise(400) + 900, 100), kind(noise(1024), 256), kind(noise(4), 1)]
    with opened(str(save_with_edfio(signals))) as recording:
        for ours, theirs in zip(recording.header.signals, signals, strict=True):
            start, stop = len(theirs.data) // 3, len(theirs.data) - 1
            stored = recording.stored([ours], start, stop)[0].astype(float)
            assert stored * ours.gain + ours.offset == pytest.approx(theirs.data[start:stop])


@pytest.mark.parametrize(
    ("at", "text", "cut", "seconds"),
    [
        (176, b"08.15.61", 0, 6),
        (168, b"42.00.00", 0, 6),
        (8, "张三".encode("gbk"), 0, 6),
        (236, b"-1", 0, 6),
        (236, b"0 ", 0, 6),
        (236, b"4 ", 0, 4),
        (236, b"6 ", 3, 5),
        (244, b"0,5", 0, 3),
        (252, b"2\0\0\0", 0, 6),
    ],
)
def test_faulty_headers_are_read(save, at, text, cut, seconds):
    path = patch(save(noise(1, 600)), at, text)
    path.write_bytes(path.read_bytes()[: -cut or None])
    with opened(str(path)) as recording:
        assert recording.header.seconds == seconds


@pytest.mark.parametrize(
    ("onsets", "stretches"),
    [
        (["+0", "+1", "+60", "+61"], [(0, 2), (2, 4)]),
        (["+0.39", "+1.39", "+2.3901", "+3.39"], [(0, 4)]),
        (["+0", "?", "+2", "+3.5"], [(0, 3), (3, 4)]),
        (["+5", "+6", "+0", "+1"], [(0, 2), (2, 4)]),
    ],
)
def test_no_window_spans_a_gap(save, onsets, stretches):
    levels = np.concatenate([np.full((stop - start) * 100, 1000 * start) for start, stop in stretches])
    path = patch(save([levels + sine(10, 100, 4)]), 192, b"EDF+D")
    for record, onset in enumerate(onsets):
        patch(path, 768 + 216 * record + 200, f"{onset}\x14\x14".encode())
    with opened(str(path)) as recording:
        assert [(each.start, each.stop) for each in recording.stretches()] == stretches
    assert abs(windows_of(path)).max() < 70


@pytest.mark.parametrize(("unit", "scale"), [("uV", 1), ("mV", 1e-3), ("V", 1e-6), ("", 1)])
def test_every_rate_and_unit_comes_out_alike(save_with_edfio, unit, scale):
    signals = [
        edfio.EdfSignal(
            (sine(10, rate) + 500) * scale, rate, physical_dimension=unit, physical_range=(-1e3 * scale, 1e3 * scale)
        )
        for rate in (64, 100, 250, 2048, 250)
    ]
    inner = windows_of(save_with_edfio(signals))[:, 1:-1]
    assert abs(inner - sine(10, 100, 2)).max() < 3
    assert abs(inner - inner[0]).max() < 0.3


def test_an_inverted_range_turns_the_signal_over(save):
    upright = windows_of(save(noise(1, 400)))
    inverted = patch(patch(save(noise(1, 400)), 256 + 2 * 104, b"3276.7  "), 256 + 2 * 112, b"-3276.7 ")
    assert windows_of(inverted) == pytest.approx(-upright)


@pytest.mark.parametrize("hertz", [50, 60, 100])
def test_mains_hum_is_filtered_out(save, hertz):
    assert windows_of(save([sine(hertz, 256)], rate=256))[:, 1:-1].std() < 0.5


def test_the_last_second_is_read(save):
    signal = noise(1, 500)
    signal[0, 470:480] = 2000
    assert windows_of(save(signal)).max() > 1000


def test_the_size_of_a_block_changes_nothing(save, monkeypatch):
    path = save(noise(3, 250 * 9), rate=250)
    whole = windows_of(path)
    monkeypatch.setattr(windows, "BLOCK_ROWS", 1)
    assert windows_of(path) == pytest.approx(whole, abs=1e-3)


@pytest.mark.parametrize(
    ("label", "electrodes"),
    [
        ("EEG FP1-REF", "FP1"),
        ("EEG FP1-LE", "FP1"),
        ("EEG T3-Ref", "T7"),
        ("T6", "P8"),
        ("O1..", "O1"),
        ("Fcz.", "FCZ"),
        ("POL T1", "FT9"),
        ("EEG F10-Ref", "F10"),
        ("C3:A2", "C3"),
        ("C4M1", "C4"),
        ("FP1-F7", "FP1 F7"),
        ("EEG Fpz-Cz", "FPZ CZ"),
        ("T8-P8-1", "T8 P8"),
        ("EEG C3P-REF", ""),
        ("F12", ""),
        ("EEG 26-REF", ""),
    ],
)
def test_spellings(label, electrodes):
    assert electrodes_of(label) == tuple(electrodes.split())


@pytest.mark.parametrize(
    ("labels", "chosen"),
    [
        ("EEG FP1-REF,EEG EKG1-REF,PHOTIC-REF,EEG A1-REF,EEG LOC-REF,IBI,EEG CZ-REF", "FP1 CZ"),
        ("Fp1,Fp2," + ",".join(f"EEG {number}-REF" for number in range(30, 50)), "FP1 FP2"),
        ("FP1-F7,-,F7-T7,VNS,ECG", "FP1-F7 F7-T7"),
        ("F3-Cz,F4-Cz,O1-Cz", "F3 F4 O1"),
        ("C4-M1,E1-M2,Belt,Sound,Light", "C4"),
        ("A1,A2,B1,B2,C3,D1", "? ? ? ? ? ?"),
        ("EEG,EEG(sec),Light,Sound,EOG(L)", "? ?"),
        ("通道1,通道2,心电", "? ?"),
    ],
)
def test_which_signals_are_eeg(save, labels, chosen):
    labels = labels.split(",")
    with opened(str(save(noise(len(labels), 100), labels))) as recording:
        assert ["-".join(channel.electrodes) or "?" for channel in eeg_channels(recording.header)] == chosen.split()
