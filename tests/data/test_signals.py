"""Recordings: from files to windows, and from windows to features."""

import shutil

import numpy as np
import pandas as pd
import pytest
import soundfile
from helpers import read
from scipy import stats
from scipy.io import savemat, wavfile
from scipy.signal import lfilter, welch

from tangentlab.errors import InputError
from tangentlab.prepare.signals import log_spectrum, segments, statistics

NAMES = [f"{label}/{take}" for label in ("good", "worn") for take in (1, 2)]
WAVES = (np.random.default_rng(0).integers(-9000, 9000, (4, 1100, 2)) / 2**15).astype("f4")
TIME = np.arange(1100) / 8000


def as_table(path, wave):
    frame = pd.DataFrame({"time": TIME, "x": wave[:, 0], "y": wave[:, 1]})
    frame.assign(load=len(path.parent.name)).to_csv(path, index=False)


def with_units(path, wave):
    np.savetxt(path, np.c_[TIME, wave], delimiter=";", header="t;x;y\ns;g;g", comments="")


def as_matlab(path, wave):
    number = sum(map(ord, str(path)))
    named = {f"X{number}_DE_time": wave[:, :1], f"X{number}_FE_time": wave[:, 1:]}
    savemat(path, named | {f"X{number}RPM": 1797, "fs": 8000})


WRITERS = {
    "16.wav": lambda path, wave: wavfile.write(path, 8000, (wave * 2**15).astype("i2")),
    "24.WAV": lambda path, wave: soundfile.write(path, wave, 8000, "PCM_24"),
    "float.wav": lambda path, wave: wavfile.write(path, 8000, wave),
    ".npy": np.save,
    "across.npy": lambda path, wave: np.save(path, wave.T),
    ".txt": np.savetxt,
    ".csv": as_table,
    "units.csv": with_units,
    ".mat": as_matlab,
}


def write(folder, form="16.wav", names=NAMES):
    for name, wave in zip(names, WAVES, strict=False):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        WRITERS[form](folder / f"{name}{form}", wave)
    return folder


@pytest.mark.parametrize("packed", [False, True])
@pytest.mark.parametrize("form", WRITERS)
def test_every_format_gives_the_same_windows(tmp_path, form, packed):
    path = write(tmp_path / "data", form)
    found = read(shutil.make_archive(path, "gztar", path) if packed else path, window=500, hop=300)
    expected = [wave[start : start + 500].T for wave in WAVES for start in (0, 300, 600)]
    np.testing.assert_allclose(found.samples, expected, atol=1e-7)
    assert found.index.labels == ["good"] * 6 + ["worn"] * 6
    assert pd.factorize(np.array(found.index.groups))[0].tolist() == sorted([0, 1, 2, 3] * 3)
    assert found.index.ids[1] == f"good/1{form}:300"
    assert found.kind.rate == (None if form.endswith(("npy", "txt")) else 8000)


def test_a_flat_folder_takes_labels_from_a_pattern_or_a_table_and_channels_by_glob(tmp_path):
    names = [name.replace("/", "_") for name in NAMES]
    write(tmp_path, ".mat", names)
    pd.DataFrame({"file": names, "label": [*"ggww"]}).to_csv(tmp_path / "about.csv", index=False)
    found = read(tmp_path, label_pattern="^(.)", variable=["*_FE_time", "*_DE_time"])
    assert found.index.found == {"window": 256}
    np.testing.assert_array_equal(found.samples[0], WAVES[0, :256, ::-1].T)
    tabled = read(tmp_path, labels=str(tmp_path / "about.csv"))
    assert tabled.index.labels == found.index.labels == ["g"] * 8 + ["w"] * 8
    assert tabled.index.found["variable"] == ["X*_DE_time", "X*_FE_time"]


@pytest.mark.parametrize("hop", [10, 25, 40, 100])
def test_stretches_of_a_lone_recording_lie_a_window_apart(tmp_path, hop):
    index = read(write(tmp_path, names=NAMES[:3]), window=40, hop=hop).index
    starts, groups = np.array([int(n.split(":")[1]) for n in index.ids]), np.array(index.groups)
    lone = np.array(index.labels) == "worn"
    assert (len(set(groups[lone])), len(set(groups[~lone]))) == (5, 2)
    apart = np.abs(starts[lone][:, None] - starts[lone])[groups[lone][:, None] != groups[lone]]
    assert apart.min() >= 2 * 40
    assert any("flatters" in note for note in index.notes)


@pytest.mark.parametrize(
    ("rate", "wave", "message"),
    [
        (16000, WAVES[0], r"8000 Hz.*odd\.wav.*16000"),
        (8000, WAVES[0, :, 0], r"2 channel.*odd\.wav"),
        (8000, WAVES[0, :10], r"shorter than a window.*odd\.wav"),
        (8000, WAVES[0, :0], r"odd\.wav.*empty"),
        (8000, np.where(TIME[:, None] == TIME[7], np.nan, WAVES[0]), r"odd\.wav: point 8"),
        (None, None, r"odd\.wav.*damaged"),
    ],
)
def test_a_recording_that_does_not_fit_is_named(tmp_path, rate, wave, message):
    odd = write(tmp_path) / "worn/odd.wav"
    wavfile.write(odd, rate, wave) if rate else odd.write_bytes(b"RIFF and no more")
    with pytest.raises(InputError, match=message):
        read(tmp_path)


@pytest.mark.parametrize("shape", [(1024, 1), (1, 1024), (2, 1024), (128, 9), (1, 300, 1)])
def test_thin_arrays_are_windows_unless_they_are_declared_a_table(tmp_path, random, shape):
    values = random.normal(size=(6, *shape))
    np.savez(tmp_path / "a.npz", X=values, y=[0, 1] * 3)
    expected = values.mT if shape == (128, 9) else values.reshape(6, -1, max(shape))
    np.testing.assert_array_equal(read(tmp_path / "a.npz").samples, expected)
    assert read(tmp_path / "a.npz", kind="table").samples.shape == (6, values[0].size)


def test_rows_are_windows_only_if_they_are_alike_along_their_length_and_have_tones(
    tmp_path, random
):
    noise = random.normal(size=(60, 500))
    ringing = lfilter([1], [1, -1, 0.9], noise)
    cases = [
        (ringing, "signals"),
        (noise, "table"),
        (ringing - ringing.mean(axis=0), "table"),
        (ringing + 3 * noise[0], "table"),
        (noise[:, :3] @ noise[:3], "table"),
    ]
    for rows, kind in cases:
        np.savez(tmp_path / "a.npz", X=rows, y=[0, 1] * 30)
        assert read(tmp_path / "a.npz").kind.name == kind
    cut = read(tmp_path / "a.npz", window=250)
    assert (cut.samples.shape, len(set(cut.index.groups))) == ((120, 1, 250), 60)


@pytest.mark.parametrize("segment", [None, 64, 1024])
def test_the_log_spectrum_is_welchs_whatever_the_gain(random, segment):
    windows = random.normal(size=(3, 2, 1024))
    power = welch(windows, nperseg=segment or 256)[1]
    power[..., [0, -1]] *= 2  # SciPy does not fold the two ends
    found = log_spectrum(segments(30 * windows, segment) if segment else windows / 30)
    np.testing.assert_allclose(found, np.log(power) - np.log(power).mean(-1)[..., None], atol=1e-3)


def test_the_statistics_of_a_sine_are_the_textbook_ones(random):
    sine, skewed = 5 + 2 * np.sin(2 * np.pi * np.arange(2048) / 64), random.gamma(2, size=2048)
    of_sine, of_skewed, of_silence = statistics(np.array([[sine, skewed, 0 * sine]]))[0]
    expected = [5, 2**0.5, 2, 4, 0, 1.5, 2**0.5, np.pi / 8**0.5, np.pi / 2]
    np.testing.assert_allclose(of_sine[:9], expected, atol=2e-3)
    assert of_sine[10] == pytest.approx(1 / 64)
    np.testing.assert_allclose(of_skewed[4:6], [stats.skew(skewed), stats.kurtosis(skewed) + 3])
    assert not of_silence.any()
